// Files whose whole name the user chose.
#pragma once

#include "machine/error.h"

// Creates the file's folder, and replaces an earlier file, but never a database named by mistake.
// It writes through links, and into pipes and devices such as /dev/stdout.
bool le1_write_output(const char *path, const void *data, size_t bytes, GError **error);
