// Neighbour lists over time. They hold while every grain stays within its leash of its anchor.
// Anchors drift with the grains' mean velocity, so a pile in flight costs no more than one at rest,
// and a fast grain gets a long leash, so one escaper does not force rebuilds on the rest.
#ifndef SPACE_NEIGHBOURS_H
#define SPACE_NEIGHBOURS_H

#include "space/cells.h"
#include "space/order.h"

// With the anchors and leashes, all that the lists and their next rebuild depend on.
typedef struct {
    Grid grid;
    double time;     // when the anchors were set
    Vector fall;     // their acceleration, which matters beside a planet
    Vector drift;    // their velocity
    double crowding; // listed pairs a grain, over the mean of (reach / radius)^dim
    double fewest_tests,
        wasted_tests; // the search's least cost since the last sort, and its excess
} Anchoring;

static inline Vector anchoring_drifted(const Anchoring *anchoring, double time)
{
    double age = time - anchoring->time;
    return vector_scale(age, vector_add(anchoring->drift, age / 2, anchoring->fall));
}

// Whether the next rebuild will sort the grains.
bool anchoring_wants_sort(const Anchoring *anchoring, const Grains *grains);
void anchoring_demand_sort(Anchoring *anchoring);

// Takes the anchors as already set, at `time`; chooses the leashes, sorts if that is due, and
// lists.
Status neighbours_rebuild(Anchoring *anchoring, Cells *cells, Grains *grains, double time,
                          double dt, Isa isa, Pool *pool, Error *error);

#endif
