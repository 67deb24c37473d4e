/* Puts a diagnosis into the porter's terms. */
#ifndef EMBM_CHECK_WORDING_H
#define EMBM_CHECK_WORDING_H

#include "check/check.h"

/* Fills in the rest of a report that has its viewport and its diagnosis. */
void report_word(Report *report, const Task *task, const CheckParams *params);

#endif
