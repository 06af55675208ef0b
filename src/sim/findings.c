#include "sim/findings.h"

#include "base/memory.h"
#include "sim/survey.h"

static Status look_at_gravity(Sim *sim, Error *error)
{
    Forces *forces = &sim->forces;
    TRY(gravity_look(&forces->state.schedule, &forces->solver, &forces->settings.gravity,
                     &sim->grains, &sim->findings.potential, error));
    sim->findings.potential += sim->state.rates.lifted;
    sim->findings.has_potential = true;
    return RUBBLE_OK;
}

Status sim_find_potential(Sim *sim, Error *error)
{
    TRY(sim_ready(sim, error));
    return sim->findings.has_potential ? RUBBLE_OK : look_at_gravity(sim, error);
}

static Status find_pulls(Sim *sim, Error *error)
{
    Grains *grains = &sim->grains;
    if (sim->findings.has_pulls)
        return RUBBLE_OK;
    TRY(grains_add_vector(grains, FIELD_FGX, error));
    TRY(look_at_gravity(sim, error));
    for (size_t i = 0; i < grains->count; i++)
        grains_put(
            grains, FIELD_FGX, i,
            vector_scale(grains->field[FIELD_MASS][i], grains_get(grains, FIELD_NEXT_AX, i)));
    sim->findings.has_pulls = true;
    return RUBBLE_OK;
}

Status sim_find_order(Sim *sim, Error *error)
{
    const Grains *grains = &sim->grains;
    TRY(sim_ready(sim, error));
    if (sim->findings.has_order)
        return RUBBLE_OK;
    if (!RESERVE(sim->order, sim->order_capacity, grains->count))
        return NO_MEMORY(error);
    for (uint32_t i = 0; i < grains->count; i++)
        sim->order[(size_t)grains->field[FIELD_RANK][i]] = i;
    sim->findings.has_order = true;
    return RUBBLE_OK;
}

Status sim_find_clumps(Sim *sim, size_t wanted, ClumpFacts *facts, Error *error)
{
    TRY(sim_survey(sim, error));
    return describe_clumps(&sim->grains, &sim->forces.cells, sim->findings.survey.clumps, wanted,
                           sim->params.gravity_G, facts, &sim->findings.totals, error);
}

Status sim_find_largest(Sim *sim, Error *error)
{
    TRY(sim_ready(sim, error));
    if (!sim->findings.has_largest)
        TRY(sim_find_clumps(sim, 1, &sim->findings.largest, error));
    sim->findings.has_largest = true;
    return RUBBLE_OK;
}

Status sim_find_field(Sim *sim, Field field, Error *error)
{
    TRY(sim_ready(sim, error));
    if (!field_is(field, FIELD_DERIVED, sim->grains.dim))
        return RUBBLE_OK;
    if (field >= FIELD_FGX && field <= FIELD_FGZ)
        return find_pulls(sim, error);
    return field == FIELD_CLUMP ? sim_survey(sim, error) : sim_find_loads(sim, error);
}
