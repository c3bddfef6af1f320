#include "machine/error.h"

bool le1_fail(GError **error, Le1ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(LE1_ERROR, code, format, arguments));
    va_end(arguments);
    return false;
}
