// Snapshots spread over the run so far, within a memory budget.
#ifndef VIEWER_RUN_REWIND_H
#define VIEWER_RUN_REWIND_H

#include "viewer/run/readings.h"

enum { REWIND_STOPS = 256 };

typedef struct {
    struct {
        rubble_snapshot *snapshot;
        double time;
    } stops[REWIND_STOPS];
    size_t count, bytes;
    size_t stop_bytes; // of the latest snapshot
    double spacing;    // the least time between stops; grows each time that they fill the budget
} Rewind;

// Whether the run is at least `spacing`, and the rewind's own spacing, past the last stop.
bool rewind_due(const Rewind *rewind, double time, double spacing);
// Adds the present state if it is past the last stop. Room is made by thinning the stops.
void rewind_keep(Rewind *rewind, rubble_sim *sim, size_t budget);
// Restores the stop nearest `time`. Does nothing if there is none.
rubble_status rewind_to(const Rewind *rewind, rubble_sim *sim, double time);
// -INFINITY frees everything.
void rewind_drop_after(Rewind *rewind, double time);

#endif
