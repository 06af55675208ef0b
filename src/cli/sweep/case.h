// One case of a sweep, run as `rubble run` would run it.
#ifndef CLI_SWEEP_CASE_H
#define CLI_SWEEP_CASE_H

#include "cli/summary.h"
#include "cli/sweep/plan.h"

typedef enum {
    VERDICT_NONE, // not run, or stopped on the way
    VERDICT_OK,
    VERDICT_FAILED, // as it would again: a bad value or a blow-up
    VERDICT_MISHAP, // failed through the machine: a crash, a kill, too little memory or disk
    VERDICT_COUNT
} Verdict;

typedef struct {
    size_t index;
    Verdict verdict;
    bool warned;
    char text[ROW_SIZE]; // the measures as a line of CSV, or the reason for a failure
} Report;

// Needs a process of its own, whose standard error it sends to the case's folder.
void case_run(const Plan *plan, size_t index, int threads, Report *report);
// Whether every file of a case that went well is there.
bool case_is_whole(const Plan *plan, size_t index);

#endif
