// The measures over a whole run, for the plots, in a fixed space.
#ifndef VIEWER_RUN_HISTORY_H
#define VIEWER_RUN_HISTORY_H

#include "viewer/run/readings.h"

enum { HISTORY_SAMPLES = 320, HISTORY_MARKS = 96 };

// The first seven are the readings from READ_KINETIC on.
typedef enum {
    SERIES_KINETIC,
    SERIES_POTENTIAL,
    SERIES_ELASTIC,
    SERIES_DISSIPATED,
    SERIES_WORK,
    SERIES_ERROR,
    SERIES_LARGEST,
    SERIES_TWIN_ERROR,
    SERIES_COUNT
} Series;

typedef struct {
    double time, of[SERIES_COUNT];
} Sample;

// A timed change.
typedef struct {
    double time;
    char name[16];
} Mark;

typedef struct {
    Sample samples[HISTORY_SAMPLES];
    size_t count;
    double spacing; // the least time between samples; doubles each time that they fill the space
    Mark marks[HISTORY_MARKS];
    size_t mark_count;
} History;

// A time that is already held is passed over, since playing on after a rewind repeats it.
void history_add(History *history, const Readings *readings, double twin_error);
void history_drop_after(History *history, double time);
void history_read_marks(History *history, rubble_sim *sim);

#endif
