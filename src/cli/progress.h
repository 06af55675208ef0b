// A bar with the time left, on standard error if that is a terminal.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli/run.h"

typedef struct {
    bool wanted;
    double first_time, first_step;
    double next_draw;
    // The pace is taken since the older of two marks, since it changes as grains gather.
    struct {
        double seconds, share;
    } older, newer;
} Progress;

Progress progress_start(rubble_sim *sim);
void progress_update(Progress *progress, const Run *run, rubble_sim *sim);

#endif
