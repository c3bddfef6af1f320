// Identifies what compiles kernels besides our own code. A package upgrade can replace it under an
// installed tool, and results must not then look current.
#include "compiler/program.h"

#include <llvm-c/Core.h>
#include <sys/stat.h>

char *le1_program_toolchain(void) {
    unsigned major, minor, patch;
    LLVMGetVersion(&major, &minor, &patch);
    // Packages keep their files' dates, so these agree between hosts, and cost no reading.
    struct stat clang = {0}, libclc = {0};
    (void)stat(LE1_CLANG, &clang);
    (void)stat(LE1_LIBCLC, &libclc);
    return g_strdup_printf("%u.%u.%u %lld %lld %lld %lld", major, minor, patch,
                           (long long)clang.st_size, (long long)clang.st_mtime,
                           (long long)libclc.st_size, (long long)libclc.st_mtime);
}
