// From a tolerance to the settings that meet it. docs/gravity.md has the errors measured with them.
#ifndef GRAVITY_ACCURACY_H
#define GRAVITY_ACCURACY_H

#include "gravity/passes.h"

typedef struct {
    int choice;      // among the FAR_ORDERS orders of series
    Criterion fresh; // for making a plan
    Criterion kept;  // beyond which it is stale
    double closest;  // these two as in Job
    bool rough;
} Accuracy;

// For a graded tree.
Accuracy accuracy_for(const Tree *tree, double tolerance);

#endif
