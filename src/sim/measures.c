#include "sim/measures.h"

#include <string.h>

#include "base/memory.h"
#include "base/spelling.h"
#include "model/sphere.h"
#include "sim/findings.h"
#include "sim/survey.h"
#include "sim/walls.h"

static Vector momentum(const Grains *grains, bool angular)
{
    Vector sum = {0};
    for (size_t i = 0; i < grains->count; i++) {
        Vector v = grains_get(grains, FIELD_VX, i);
        double radius = grains->field[FIELD_RADIUS][i];
        sum = vector_add(sum, grains->field[FIELD_MASS][i],
                         angular ? vector_add(vector_cross(grains_get(grains, FIELD_X, i), v),
                                              SPHERE_INERTIA * radius * radius,
                                              grains_get_axial(grains, FIELD_WX, i))
                                 : v);
    }
    return sum;
}

static double energy_error(const RunState *state, double potential)
{
    const Budget *budget = &state->budget;
    double held = state->rates.kinetic + potential + state->rates.elastic;
    double scale = budget_scale(state, potential);
    return scale > 0 ? (held + budget->dissipated - budget->work - budget->initial) / scale : 0;
}

static double share(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static double axis_ratio(const Figure *figure, int axis)
{
    return share(figure->axes.at[axis], figure->axes.at[0]);
}

#define LARGEST (sim->findings.largest)

// ROW(name, what must be found first, value)
// clang-format off
#define VECTOR_MEASURE(ROW, name, finder, vector) \
    ROW(name##_x, finder, (vector).at[0])         \
    ROW(name##_y, finder, (vector).at[1])         \
    ROW(name##_z, finder, (vector).at[2])

#define SUMMARY_MEASURES(ROW)                                                                   \
    ROW(time, NULL, sim_time(sim))                                                              \
    ROW(steps, NULL, sim->state.clock.steps)                                                    \
    ROW(dt, NULL, sim->state.tuning.dt)                                                         \
    ROW(grains, NULL, sim->grains.count)                                                        \
    ROW(k, NULL, sim->state.tuning.k)                                                           \
    ROW(gamma, NULL, sim->state.tuning.gamma)                                                   \
    ROW(kinetic, NULL, sim->state.rates.kinetic)                                                \
    ROW(potential, sim_find_potential, sim->findings.potential)                                 \
    ROW(elastic, NULL, sim->state.rates.elastic)                                                \
    ROW(dissipated, NULL, sim->state.budget.dissipated)                                         \
    ROW(work, NULL, sim->state.budget.work)                                                     \
    ROW(energy_error, sim_find_potential, energy_error(&sim->state, sim->findings.potential))   \
    VECTOR_MEASURE(ROW, momentum, NULL, momentum(&sim->grains, false))                          \
    VECTOR_MEASURE(ROW, angular_momentum, NULL, momentum(&sim->grains, true))                   \
    ROW(contacts, sim_survey, sim->findings.survey.contacts + wall_contacts(sim).count)         \
    ROW(max_overlap, sim_survey,                                                                 \
        fmax(sim->findings.survey.max_overlap, wall_contacts(sim).share))                       \
    ROW(clumps, sim_survey, sim->findings.survey.clumps)                                        \
    ROW(largest_fraction, sim_find_largest, share(LARGEST.bulk.mass, sim->findings.totals.mass)) \
    ROW(largest_mass, sim_find_largest, LARGEST.bulk.mass)                                      \
    ROW(bound_mass, sim_find_largest, sim->findings.totals.bound_mass)                          \
    ROW(spin_period, sim_find_largest, LARGEST.figure.spin_period)                              \
    ROW(axis_ratio_b, sim_find_largest, axis_ratio(&LARGEST.figure, 1))                         \
    ROW(axis_ratio_c, sim_find_largest, axis_ratio(&LARGEST.figure, 2))                         \
    ROW(bulk_density, sim_find_largest, LARGEST.figure.bulk_density)                            \
    ROW(porosity, sim_find_largest, LARGEST.figure.porosity)                                    \
    ROW(contacts_per_grain, sim_find_largest, LARGEST.contacts_per_grain)

#define OTHER_MEASURES(ROW)                                                                     \
    VECTOR_MEASURE(ROW, largest, sim_find_largest, LARGEST.bulk.centre)                         \
    ROW(impact_speed, NULL, sim->state.tuning.typical_speed)                                    \
    ROW(restitution, NULL, sim->state.tuning.restitution)                                       \
    ROW(contact_time, NULL, sim->state.tuning.hardest.duration)                                 \
    ROW(steps_per_contact, NULL, sim->state.tuning.hardest.duration / sim->state.tuning.dt)     \
    ROW(impact_overlap, NULL, sim->state.tuning.hardest.overlap / sim->state.start.least_radius) \
    ROW(safe_dt, NULL, sim->state.tuning.safe_dt)                                               \
    ROW(step_seconds, NULL, sim->step_seconds)                                                  \
    ROW(gravity_seconds, NULL, sim->forces.solver.sum_seconds)                                  \
    ROW(tree_seconds, NULL, sim->forces.solver.tree_seconds)                                    \
    ROW(list_seconds, NULL, sim->forces.list_seconds)
// clang-format on

#define MEASURE_FUNCTION(name, finder, value)    \
    static double measure_##name(const Sim *sim) \
    {                                            \
        return (double)(value);                  \
    }
SUMMARY_MEASURES(MEASURE_FUNCTION)
OTHER_MEASURES(MEASURE_FUNCTION)

typedef struct {
    const char *name;
    Status (*find)(Sim *sim, Error *error);
    double (*value)(const Sim *sim);
} Measure;

#define MEASURE_ROW(name, finder, value) {#name, finder, measure_##name},
static const Measure measures[] = {SUMMARY_MEASURES(MEASURE_ROW) OTHER_MEASURES(MEASURE_ROW)};

#define MEASURE_NAME(name, finder, value) #name,
static const char *const summary[] = {SUMMARY_MEASURES(MEASURE_NAME)};

const char *summary_measure(size_t index)
{
    return index < COUNT_OF(summary) ? summary[index] : NULL;
}

static Status unknown_measure(const char *name, Error *error)
{
    Guess guess = {.typed = name};
    for (size_t m = 0; m < COUNT_OF(measures); m++)
        guess_consider(&guess, measures[m].name);
    if (guess.best)
        return BAD_INPUT(error, "unknown measure \"%.200s\"; did you mean \"%s\"?", name,
                         guess.best);
    return BAD_INPUT(error, "unknown measure \"%.200s\"; rubble_measure_name() lists them", name);
}

Status sim_measure(Sim *sim, const char *name, double *value, Error *error)
{
    for (const Measure *measure = measures; measure < measures + COUNT_OF(measures); measure++) {
        if (strcmp(measure->name, name) != 0)
            continue;
        TRY(sim_ready(sim, error));
        if (measure->find)
            TRY(measure->find(sim, error));
        *value = measure->value(sim) + 0; // adding 0 turns -0 into 0
        return RUBBLE_OK;
    }
    return unknown_measure(name, error);
}
