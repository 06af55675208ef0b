#include "sim/step.h"

#include "base/stopwatch.h"
#include "sim/edit.h"
#include "sim/heat.h"
#include "sim/integrators.h"

// Contact forces are bounded, so a failing scheme seldom overflows: it throws the grains apart. It
// has blown up when one step's contact force alone would move a grain this many radii.
#define BLOW_UP_RADII 4.0

bool sim_reached(const Sim *sim, double time)
{
    return sim_time(sim) >= time - sim->state.tuning.dt / 2;
}

// Steps so long that grains miss each other blow up with no contact at all, so a run has also blown
// up when it has made this many times the energy that its fall and its start could give. A lone
// pair is left to fail, since that is the lesson and nothing feeds on it.
#define BLOW_UP_ENERGY 4.0

static double energy_made(const Sim *sim, const Step *step)
{
    const RunState *state = &sim->state;
    const Budget *budget = &state->budget;
    double potential = sim->forces.state.schedule.potential + step->end.lifted;
    double speed = state->tuning.hardest.speed, work = budget->work + step->work;
    double supply = state->start.mass * speed * speed / 2 + fabs(budget->initial) + fabs(work) +
                    fabs(potential);
    double held = step->end.kinetic + step->end.elastic + potential;
    return (held + budget->dissipated + step->dissipated - work - budget->initial) / supply;
}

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

static Status take_step(Sim *sim, Error *error)
{
    RunState *state = &sim->state;
    Step step = {&sim->forces, &sim->grains, sim_time(sim), state->tuning.dt,
                 .start = state->rates};
    TRY(sim->params.time_integrator == INTEGRATOR_RK4 ? rk4_step(&step, error)
                                                      : verlet_step(&step, error));
    double thrown = step.end.jolt * step.dt * step.dt / 2;
    if (thrown > BLOW_UP_RADII)
        return FAIL(error, RUBBLE_UNSTABLE,
                    "a contact%s%s would throw a grain %.3g radii in one step",
                    sim->forces.bonding.bonds.count > 0 ? " or a bond" : "",
                    sim->forces.potentials.count > 0 ? " or a potential" : "", thrown);
    // Friction's work is not lost while its springs hold it.
    step.dissipated -= step.end.gripped - step.start.gripped;
    double made = energy_made(sim, &step);
    if (made > BLOW_UP_ENERGY && sim->grains.count > 2 && step.dt > state->tuning.safe_dt)
        return FAIL(error, RUBBLE_UNSTABLE,
                    "it would make %.3g times the energy that it has to draw on", made);
    TRY(heat_step(sim, step.dissipated, error));
    sim_accept(sim, &step.end);
    state->clock.steps++;
    state->budget.dissipated += step.dissipated;
    state->budget.work += step.work;
    TRY(break_bonds(sim, error));
    warn_of_sweeps(sim);
    sim_note_peak(sim);
    return RUBBLE_OK;
}

static void explain_blow_up(const Sim *sim, Error *error)
{
    const Tuning *tuning = &sim->state.tuning;
    Error cause = *error;
    char unit[UNIT_NAME_SIZE];
    unit_name((Dimension)DIM_TIME, sim->params.world_units, unit);
    bool too_long = tuning->dt > tuning->safe_dt;
    error_set(error,
              "the run blew up at t = %g %s (step %lld): %s. It stands at its last good state. "
              "With dt = %g %s now, use --dt %g or %s",
              sim_time(sim), unit, (long long)sim->state.clock.steps, cause.message, tuning->dt,
              unit, two_digits(too_long ? tuning->safe_dt : tuning->dt / 4),
              too_long ? "--dt auto" : "a larger k");
}

static Status advance(Sim *sim, double time, int64_t max_steps, Error *error)
{
    TRY(sim_apply_due_changes(sim, error));
    for (int64_t taken = 0; taken < max_steps && !sim_reached(sim, time); taken++) {
        Status status = take_step(sim, error);
        if (status == RUBBLE_UNSTABLE)
            explain_blow_up(sim, error);
        sim->shaken = status != RUBBLE_OK;
        TRY(status);
        TRY(sim_apply_due_changes(sim, error));
    }
    return RUBBLE_OK;
}

Status sim_advance(Sim *sim, double time, int64_t max_steps, Error *error)
{
    TRY(sim_ready(sim, error));
    double start = wall_seconds();
    Status status = advance(sim, time, max_steps, error);
    sim->step_seconds += wall_seconds() - start;
    return status;
}
