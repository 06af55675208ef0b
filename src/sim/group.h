// Makes one group's grains whole: sizes, masses, places and motion.
#ifndef SIM_GROUP_H
#define SIM_GROUP_H

#include "base/random.h"
#include "sim/populate.h"

// Leaves the group with every FIELD_INPUT field but the ids. On failure `key` names the key at
// fault.
Status group_complete(Group *group, int dim, double G, Random random, const char **key,
                      Error *error);

#endif
