// What an edit changed: two versions of a workload, by kernel and machine.
#pragma once

#include "dse/analysis/study.h"

// `study` has two parts, the earlier first; only its kept machines are compared, each version on
// the chip that it needs. A kernel that only one version has gets rows with half their values. The
// summary goes to the study's notes.
Le1Table *le1_compare(Le1Study *study, GError **error);
