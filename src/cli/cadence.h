// The steps nearest the multiples of an interval of simulated time.
#ifndef CLI_CADENCE_H
#define CLI_CADENCE_H

#include <stdbool.h>

#include "rubble/rubble.h"

// The first multiple whose step is still to come. It is the present time if every step has one.
double cadence_next(double interval, rubble_sim *sim);
// Whether the present step is the nearest to a multiple.
bool cadence_hits(double interval, rubble_sim *sim);
// A round interval that cuts `span` into `parts` or somewhat more.
double cadence_round_interval(double span, double parts);

#endif
