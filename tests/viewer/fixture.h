// A run, its link and a lab, worked from one thread with no window.
#ifndef VIEWER_FIXTURE_H
#define VIEWER_FIXTURE_H

#include "support/check.h"
#include "viewer/run/runner.h"
#include "viewer/ui/lab.h"

typedef struct {
    Driver driver;
    Runner runner;
    Lab lab;
    Font *font;
    float width, height;
} Fixture;

// The default scene with this many grains, started.
rubble_sim *started_scene(int count, int dim);

Fixture *fixture_create(int count, int dim);
void fixture_destroy(Fixture *fixture);
// Carries out what the lab has asked for, and gives it a frame and a pass.
void fixture_settle(Fixture *fixture);
// Takes `slices` of `steps` steps, and settles after each.
void fixture_play(Fixture *fixture, int slices, int steps);

// Fails unless both runs have their grains at the very same places.
void assert_same_places(rubble_sim *a, rubble_sim *b);

#endif
