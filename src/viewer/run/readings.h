// The numbers that are shown of a run.
#ifndef VIEWER_RUN_READINGS_H
#define VIEWER_RUN_READINGS_H

#include "rubble/rubble.h"
#include "viewer/basics.h"

typedef enum {
    // Free to read.
    READ_TIME,
    READ_STEPS,
    READ_DT,
    READ_K,
    READ_GAMMA,
    READ_STEP_SECONDS,
    // They follow from the parameters.
    READ_IMPACT_SPEED,
    READ_RESTITUTION,
    READ_CONTACT_TIME,
    READ_STEPS_PER_CONTACT,
    READ_IMPACT_OVERLAP,
    // They cost many steps.
    READ_KINETIC,
    READ_POTENTIAL,
    READ_ELASTIC,
    READ_DISSIPATED,
    READ_WORK,
    READ_ENERGY_ERROR,
    READ_LARGEST_FRACTION,
    READ_MAX_OVERLAP,
    READ_LARGEST_X, // and y and z
    READ_COUNT = READ_LARGEST_X + 3
} Reading;

typedef struct {
    double of[READ_COUNT]; // NaN until read
    bool rk4;
} Readings;

typedef struct {
    const char *length, *time, *mass, *speed, *force, *pressure, *energy;
    Label k, gamma;
} Units;

// What changes only with the scene or an edit.
typedef struct {
    Label name;
    Units units;
    int dim;
    double seed, G;
    double span; // of simulated time, in which the scene plays out
} Setting;

Readings readings_unread(void);
void read_clock(Readings *readings, rubble_sim *sim);
void read_implied(Readings *readings, rubble_sim *sim);
void read_costly(Readings *readings, rubble_sim *sim);
Setting read_setting(rubble_sim *sim);

// NaN where the library has none.
double measure(rubble_sim *sim, const char *name);
double key_number(rubble_sim *sim, const char *key);

static inline const char *integrator_name(bool rk4)
{
    return rk4 ? "rk4" : "verlet";
}

// Simulated time for each second of playback.
double playback_rate(const Setting *setting, double speed);

#endif
