// Rigid bonds: distance constraints held by impulses, which Gauss-Seidel sweeps find. Under Verlet
// this is Andersen's (1983) RATTLE.
#ifndef FORCES_RIGID_H
#define FORCES_RIGID_H

#include "forces/trial.h"
#include "model/bonds.h"

typedef struct {
    double tolerance, dt;
    int64_t most_sweeps;
} RigidSettings;

typedef struct Joint Joint;
typedef struct Link Link;

// Scratch and counts. What lasts between steps is the bonds' tension.
typedef struct {
    Joint *joints; // by row
    Link *links;
    size_t rows, link_count;
    int64_t sweeps;   // so far
    double shortfall; // the worst error over length that a solve gave up at; 0 if none has
    double stopped;   // the kinetic energy that the last solve took out
} Rigging;

Status rigging_prepare(Rigging *rigging, size_t rows, size_t rigid_bonds, Error *error);
void rigging_free(Rigging *rigging);

// Before the evaluation that ends a step: adds to the trial's `bent_by` what brings each bond to
// its length.
void rigid_hold_lengths(Rigging *rigging, const Bonds *bonds, Grains *grains, const Trial *trial,
                        const RigidSettings *settings);
// After an evaluation: takes the stretching out of its velocities and accelerations, and corrects
// the tensions. Returns the change of kinetic energy.
double rigid_hold_rates(Rigging *rigging, Bonds *bonds, Grains *grains, const Trial *trial,
                        const RigidSettings *settings);

#endif
