// The two clocks: the run's and the wall's.
#ifndef CLI_GAUGES_H
#define CLI_GAUGES_H

#include <math.h>
#include <time.h>

#include "rubble/rubble.h"

// NaN if the measure fails.
static inline double gauge(rubble_sim *sim, const char *name)
{
    double value = NAN;
    rubble_measure(sim, name, &value);
    return value;
}

static inline int64_t steps_taken(rubble_sim *sim)
{
    double steps = gauge(sim, "steps");
    return isnan(steps) ? -1 : (int64_t)steps;
}

static inline double real_seconds(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return 1e-9 * (double)clock.tv_nsec + (double)clock.tv_sec;
}

#endif
