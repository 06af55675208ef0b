// A copy of the run that goes on under the other integrator.
#ifndef VIEWER_RUN_TWIN_H
#define VIEWER_RUN_TWIN_H

#include "viewer/run/frame.h"

typedef struct {
    rubble_sim *sim;      // NULL while there is none
    Readings at_split[2]; // the main run's and the twin's
    bool leads;
} Twin;

// Starts again from the present state of `sim`. False without memory.
bool twin_split(Twin *twin, rubble_sim *sim);
void twin_end(Twin *twin);
// Called before the main run takes the same steps. Whichever goes first finds the caches cold, so
// they take turns.
void twin_lead(Twin *twin, double time, int64_t max_steps);
// Brings the comparison up to date, with the measures that cost if `costly`.
void twin_compare(Twin *twin, rubble_sim *sim, const Readings *readings, bool costly,
                  Comparison *comparison);

#endif
