// The one force pipeline that both integrators call.
#ifndef FORCES_FORCES_H
#define FORCES_FORCES_H

#include "forces/hand.h"
#include "forces/pass.h"
#include "gravity/schedule.h"
#include "space/neighbours.h"

typedef struct {
    double k, gamma, dt;
    GravitySettings gravity; // its instruction set and pool serve the rest too
    int threads;
    Hand hand;
} ForceSettings;

// With the grains' fields, all that lasts between steps.
typedef struct {
    Anchoring anchoring;
    Schedule schedule;
} ForceState;

// Only `state` is saved. The rest is made again from it, to the same bits.
typedef struct {
    ForceState state;
    ForceSettings settings;
    Cells cells;
    Solver solver;
    Tile *tiles;
    int tile_count;
    Tally *tallies;
    size_t held; // where the held grain was last seen
    double list_seconds;
} Forces;

// Sums over the grains at a trial motion. `loss` and `effort` are powers: the dashpots' and the
// hand's.
typedef struct {
    double kinetic, elastic, loss, effort;
    double jolt; // the largest contact acceleration over radius
} Rates;

// Evaluates at the trial motion from the state at `time`, into FIELD_NEXT_X, FIELD_NEXT_VX and
// FIELD_NEXT_AX. It may sort the grains. Fails with RUBBLE_UNSTABLE if a result is not finite.
Status forces_evaluate(Forces *forces, Grains *grains, const Trial *trial, double time,
                       Rates *rates, Error *error);
// Anchors the grains where they are, and lists their neighbours.
Status forces_anchor(Forces *forces, Grains *grains, double time, Error *error);
// Makes the lists from the anchors, unless they are there.
Status forces_list(Forces *forces, const Grains *grains, Error *error);
// Frees what can be made again. Needed when the grains, the state or the pool are replaced.
void forces_forget(Forces *forces);

#endif
