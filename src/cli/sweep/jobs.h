// The cases that run on this rank. Each has a process, so that a crash takes only its own case.
#ifndef CLI_SWEEP_JOBS_H
#define CLI_SWEEP_JOBS_H

#include <sys/types.h>

#include "cli/sweep/case.h"

typedef struct {
    size_t index;
    pid_t process; // 0 if none could be started
    int cause;     // of that, as errno
    int pipe;      // brings its report
} Job;

typedef struct {
    const Plan *plan;
    int threads; // of each
    size_t count, capacity;
    bool stopping;
    Job running[MOST_JOBS];
} Jobs;

// Shares this machine's cores among `cases`. Among several ranks, a rank stands for one core.
void jobs_init(Jobs *jobs, const Plan *plan, size_t cases, bool among_ranks);
// Needs `count` to be below `capacity`.
void jobs_start(Jobs *jobs, size_t index);
// Asks the cases to stop, once. They still report.
void jobs_stop(Jobs *jobs);
// Waits a moment, or until a case ends, `descriptor` can be read or a signal comes. Returns whether
// a case has ended.
bool jobs_await(Jobs *jobs, int descriptor, Report *report);

#endif
