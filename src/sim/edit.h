// Changes to a run under way: the scene's timed changes, and live edits, which become ones.
#ifndef SIM_EDIT_H
#define SIM_EDIT_H

#include "sim/sim.h"

// What is known of the grains before there are any lists to look at.
Conditions sim_starting_conditions(const Sim *sim);
// A change takes effect at the first step at or after its time.
Status sim_apply_due_changes(Sim *sim, Error *error);
// Setting the value that a key already has does nothing, even to a key that is not live.
Status sim_edit(Sim *sim, const KeyRef *ref, const char *text, Error *error);
// The value of a key as asked for, with "auto" left standing.
Status sim_asked_value(const Sim *sim, const KeyRef *ref, Value *value, Error *error);
// The same, with what "auto" came to in its place.
Status sim_resolved_value(const Sim *sim, const KeyRef *ref, Value *value, Error *error);
Params sim_resolve_params(const Sim *sim, const Params *asked, const Tuning *tuning);
// Chooses the automatic values for the present state.
Status sim_retune(Sim *sim, Error *error);

#endif
