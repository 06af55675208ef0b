// `rubble sweep`.
#ifndef CLI_SWEEP_SWEEP_H
#define CLI_SWEEP_SWEEP_H

#include "cli/options.h"

Outcome sweep(const Options *options);

#endif
