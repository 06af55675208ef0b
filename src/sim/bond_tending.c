#include "sim/bond_tending.h"

#include "sim/heat.h"

#define WORSENING 100.0 // of the rigid bonds' error, before it is warned of again

// What a bond held when it broke is lost, less what the contact that takes its place now holds.
static Status break_bonds(Sim *sim, Error *error)
{
    RunState *state = &sim->state;
    Rates before = state->rates;
    heat_note_breaks(sim);
    if (!bonding_break(&sim->forces.bonding, sim->grains.dim))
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
    if (sim->forces.rigging.shortfall <= WORSENING * sim->warned_shortfall)
        return;
    sim->warned_shortfall = sim->forces.rigging.shortfall;
    warn(
        &sim->warnings,
        "at step %lld the rigid bonds did not converge in %lld sweeps, leaving an error of %.2g of "
        "a length; raise rigid.sweeps or rigid.tolerance, shorten dt, or use stiff springs",
        (long long)sim->state.clock.steps, (long long)sim->forces.settings.rigid.most_sweeps,
        sim->forces.rigging.shortfall);
}

Status tend_bonds(Sim *sim, Error *error)
{
    warn_of_sweeps(sim);
    return break_bonds(sim, error);
}
