// One HTML page that needs no other file.
#pragma once

#include "dse/report/plots.h"

// A section for the subject's mix, if it has several workloads, and one for each of them.
GString *le1_report(Le1Subject *subject, GError **error);
