#include "sim/bond_tending.h"

#include "sim/heat.h"

// What a bond held when it broke is lost, less what the contact that takes its place now holds.
static Status break_bonds(Sim *sim, Error *error)
{
    RunState *state = &sim->state;
    Rates before = state->rates;
    heat_note_breaks(sim);
    if (bonding_break(&sim->forces.bonding) == 0)
        return RUBBLE_OK;
    TRY(forces_list_again(&sim->forces, &sim->grains, error));
    TRY(sim_refresh(sim, error));
    double lost = before.elastic - state->rates.elastic;
    state->budget.dissipated += lost;
    heat_add(sim, lost);
    return RUBBLE_OK;
}

static void warn_of_sweeps(Sim *sim)
{
    if (sim->forces.rigging.shortfall == 0 || sim->warned_of_sweeps)
        return;
    sim->warned_of_sweeps = true;
    warn(
        &sim->warnings,
        "at step %lld the rigid bonds did not converge in %lld sweeps, leaving an error of %.2g of "
        "a length; raise rigid.sweeps or rigid.tolerance, shorten dt, or use stiff springs",
        (long long)sim->state.clock.steps, (long long)sim->params.rigid_sweeps,
        sim->forces.rigging.shortfall);
}

Status tend_bonds(Sim *sim, Error *error)
{
    warn_of_sweeps(sim);
    return break_bonds(sim, error);
}
