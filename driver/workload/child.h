// A host program as a child process. It and all that it starts die when we do, however we do.
#pragma once

#include "machine/error.h"

typedef struct Le1Child Le1Child;

// The child ends with the calling thread. It reads our standard input only if `shares_input`, and
// never a terminal, where its prompts could not be seen.
Le1Child *le1_child_start(const char *const *argv, char **environment, bool shares_input,
                          GError **error);

// Kills whatever still runs.
void le1_child_free(Le1Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Child, le1_child_free)

// Collects its output for up to `milliseconds`, and says whether it has ended.
bool le1_child_wait(Le1Child *child, int milliseconds);

// Once it has ended: its exit status, or minus the signal that killed it.
int le1_child_status(const Le1Child *child);

// The last lines of its standard output and error, as valid UTF-8. The caller frees them.
char *le1_child_last_words(const Le1Child *child);
