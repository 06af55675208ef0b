// Errors are budgeted against each cell's field, a guess from masses and radii alone. Where pulls
// cancel, as along an even ring, the true accelerations are far smaller, and so must the errors be.
#ifndef GRAVITY_PROBE_H
#define GRAVITY_PROBE_H

#include "gravity/tree.h"

// The median of acceleration / field over a few grains of a graded tree, at most 1.
double probe_field_share(const Tree *tree);

#endif
