// The live rows of the parameter table, copied so that the panel needs no handle.
#ifndef VIEWER_RUN_KNOBS_H
#define VIEWER_RUN_KNOBS_H

#include "viewer/run/readings.h"

enum { KNOBS_MAX = 96 };

typedef struct {
    Label key, unit, choices, text;
    Label start; // the text that it had when the run started
    char help[192];
    bool numeric, whole, can_be_auto;
    double value; // in force, under auto too
    double min, max;
    double low, high; // the ends of its slider
    bool logarithmic;
    bool off_at_left; // the slider's left end is 0, which a logarithm would never reach
} Knob;

typedef struct {
    Knob rows[KNOBS_MAX];
    size_t count;
} Knobs;

// Sliders are ranged round the values that the run starts with, and again when one leaves its
// range.
void knobs_list(Knobs *knobs, rubble_sim *sim);
void knobs_refresh(Knobs *knobs, rubble_sim *sim);
// NULL if the key is not live.
const Knob *knob_named(const Knobs *knobs, const char *key);

// Between a value and a place along the slider, from 0 to 1.
double knob_place(const Knob *knob, double value);
double knob_value_at(const Knob *knob, double place);

#endif
