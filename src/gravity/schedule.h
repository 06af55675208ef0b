// When gravity is evaluated. Contacts set the step, thousands to a free fall, so gravity is
// evaluated every few steps and extrapolated linearly in between. Holding it constant instead would
// look the same and lose angular momentum.
#ifndef GRAVITY_SCHEDULE_H
#define GRAVITY_SCHEDULE_H

#include <stdint.h>

#include "gravity/fmm.h"
#include "model/grains.h"

typedef struct {
    double G, tolerance;
    bool multipole;
    int64_t every;
    Isa isa;
    Pool *pool;
} GravitySettings;

// With FIELD_GX, FIELD_JERK_X and FIELD_PLAN_X, all that gravity keeps between steps.
typedef struct {
    double time, potential; // of the last evaluation
    int64_t interval, wait; // steps from it to the next, and steps left; no interval: start afresh
    int64_t planned;        // whether FIELD_PLAN_X holds a plan's positions, in the present order
} Schedule;

typedef struct {
    Fmm *fmm;
    bool holds_plan; // the schedule's, and not one made for a look
    double tree_seconds, sum_seconds;
} Solver;

// Whether an evaluation of the forces needs gravity. Only one that ends a step counts as a step.
bool schedule_due(const Schedule *schedule, const GravitySettings *settings, bool ends_step);

// Evaluates at the positions in FIELD_NEXT_X, which are for `time`. Overwrites FIELD_NEXT_AX.
Status gravity_update(Schedule *schedule, Solver *solver, const GravitySettings *settings,
                      Grains *grains, double time, Error *error);

// Evaluates at the present positions without changing what later steps give. The accelerations go
// to FIELD_NEXT_AX.
Status gravity_look(const Schedule *schedule, Solver *solver, const GravitySettings *settings,
                    Grains *grains, double *potential, Error *error);

#endif
