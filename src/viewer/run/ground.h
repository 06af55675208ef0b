// The run's accelerogram, reduced to what a small plot can show without losing a peak.
#ifndef VIEWER_RUN_GROUND_H
#define VIEWER_RUN_GROUND_H

#include "viewer/run/readings.h"

enum { GROUND_POINTS = 1024 };

// Accelerations are in standard gravities.
typedef struct {
    size_t count; // 0 if the ground stands still
    float times[GROUND_POINTS], accelerations[GROUND_POINTS];
    float peak;
    double start, end;
    bool repeats;
    double scale; // the ground.scale that they were read at
} Ground;

void ground_read(Ground *ground, rubble_sim *sim);
// The time in the record that the run has reached.
double ground_time(const Ground *ground, double time);
// Reads it again only if ground.scale has changed.
void ground_refresh(Ground *ground, rubble_sim *sim);

#endif
