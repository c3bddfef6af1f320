// A technology: every coefficient of the silicon model, and the chips that were measured in it.
// It never changes once made, so threads may share one.
#pragma once

#include "machine/error.h"

typedef struct Le1Technology Le1Technology;

// The thesis's UMC 65 nm.
Le1Technology *le1_technology_default(void);

// A user's file. Whatever it leaves out is as in the default.
Le1Technology *le1_technology_read(const char *path, GError **error);

// As le1_technology_read, from text; messages call it `origin`.
Le1Technology *le1_technology_parse(const char *text, const char *origin, GError **error);

// The whole technology as a file, which parses to an equal one. The caller frees it.
char *le1_technology_text(const Le1Technology *technology);

const char *le1_technology_name(const Le1Technology *technology);

void le1_technology_free(Le1Technology *technology);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Technology, le1_technology_free)
