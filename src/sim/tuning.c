#include "sim/tuning.h"

#include "gravity/fmm.h"

#define IMPACT_OVERLAP 0.1 // of the radius, in the hardest impact
#define TYPICAL_SHARE 0.3  // a typical impact's speed over the hardest's
#define TYPICAL_RESTITUTION 0.5
#define STEPS_A_CONTACT 15.0
#define DASHPOTS_A_GRAIN 8.0   // the stiffest mode of a close packing, in single dashpots
#define TRAVEL_A_STEP 0.2      // of the smallest radius, so that no contact is jumped
#define ORBIT_A_STEP 0.05      // radians of a grazing orbit, in a step or between evaluations
#define TRAVEL_AN_INTERVAL 0.5 // of a typical radius, between evaluations of gravity
#define MOST_EVERY 32.0
#define RISKY_STEP 2.0      // times the safe one
#define IDLE_SPEED "1 mm/s" // where nothing sets a speed
#define CLOUD_FALLS 1.2     // free falls of the cloud, and then of the pile, until all is settled
#define PILE_FALLS 1.5
#define FEW_GRAINS 100.0 // this many take twice as long, since they bounce and orbit more
#define CROSSINGS 4.0

static double escape_speed(double G, const Census *census)
{
    return sqrt(2 * G * census->mass / census->pile_radius);
}

static double hardest_speed(const Params *params, const Census *start)
{
    double speed = hypot(escape_speed(params->gravity_G, start), start->speed_range);
    size_t count = 0;
    Error unused;
    if (speed == 0)
        parse_quantities(IDLE_SPEED, (Dimension)DIM_SPEED, params->world_units, &speed, 1, &count,
                         &unused);
    return speed;
}

// Overlap over radius depends on a grain only through its heft, so unit radius stands for all.
// The pile's own weight then overlaps grains by about a tenth as much, whatever their number.
static double stiffness_for(const Census *census, double speed)
{
    return pow(impact_at_speed(1, census->heft / 2, speed).overlap / IMPACT_OVERLAP, 2.5);
}

// The load on a contact at the pile's centre is about a grain's surface weight for each layer.
static double resting_overlap(double G, double k, const Census *census)
{
    double speed = escape_speed(G, census);
    double load = census->typical_mass * speed * speed / (4 * census->typical_radius);
    return fmin(pow(load / k, 2.0 / 3), census->least_radius);
}

static Impact hardest_impact(const Params *params, double k, const Conditions *conditions)
{
    const Census *now = &conditions->now;
    double mass = now->least_mass / 2, G = params->gravity_G;
    double speed = fmax(hardest_speed(params, &conditions->start),
                        fmax(escape_speed(G, now), now->speed_range));
    Impact thrown = impact_at_speed(k, mass, speed);
    double pressed = fmax(conditions->overlap, resting_overlap(G, k, now));
    return pressed > thrown.overlap ? impact_to_overlap(k, mass, pressed) : thrown;
}

static double orbit_limit(double G, const Census *census)
{
    return G > 0 ? ORBIT_A_STEP / sqrt(G * census->compactness) : INFINITY;
}

static double safe_step(double G, const Tuning *tuning, const Census *now)
{
    double dt = fmin(tuning->hardest.duration / STEPS_A_CONTACT, orbit_limit(G, now));
    if (tuning->gamma > 0)
        dt = fmin(dt, now->least_mass / (DASHPOTS_A_GRAIN * tuning->gamma));
    return fmin(dt, TRAVEL_A_STEP * now->least_radius / tuning->hardest.speed);
}

static int64_t gravity_interval(double G, const Tuning *tuning, const Census *now)
{
    double span =
        fmin(orbit_limit(G, now), TRAVEL_AN_INTERVAL * now->typical_radius / tuning->hardest.speed);
    return tuning->multipole ? (int64_t)fmin(fmax(span / tuning->dt, 1), MOST_EVERY) : 1;
}

static bool wants_multipole(const Params *params, const Conditions *conditions)
{
    if (params->gravity_method != METHOD_AUTO)
        return params->gravity_method == METHOD_FMM;
    return params->gravity_tolerance >= FMM_FINEST_TOLERANCE &&
           fmm_pays(conditions->count, conditions->dim, params->gravity_tolerance);
}

Status tuning_check(const Params *params, Error *error)
{
    if (params->gravity_method == METHOD_FMM && params->gravity_tolerance < FMM_FINEST_TOLERANCE)
        return BAD_INPUT(error,
                         "gravity.tolerance = %g is finer than the multipole method reaches (%g); "
                         "raise it, or use gravity.method = direct",
                         params->gravity_tolerance, FMM_FINEST_TOLERANCE);
    return RUBBLE_OK;
}

Tuning tune(const Params *params, const Conditions *conditions)
{
    const Census *start = &conditions->start;
    double speed = hardest_speed(params, start), mass = start->typical_mass / 2;
    Tuning tuning = {.k = params->contact_k,
                     .gamma = params->contact_gamma,
                     .dt = params->time_dt,
                     .every = params->gravity_every,
                     .multipole = wants_multipole(params, conditions),
                     .typical_speed = TYPICAL_SHARE * speed};
    if (isnan(tuning.k))
        tuning.k = stiffness_for(start, speed);
    if (isnan(tuning.gamma))
        tuning.gamma =
            gamma_for_restitution(tuning.k, TYPICAL_RESTITUTION, mass, tuning.typical_speed);
    tuning.restitution = restitution_of(tuning.k, tuning.gamma, mass, tuning.typical_speed);
    tuning.hardest = hardest_impact(params, tuning.k, conditions);
    tuning.safe_dt = safe_step(params->gravity_G, &tuning, &conditions->now);
    if (isnan(tuning.dt))
        tuning.dt = tuning.safe_dt;
    if (tuning.every == UNSET)
        tuning.every = gravity_interval(params->gravity_G, &tuning, &conditions->now);
    return tuning;
}

double two_digits(double value)
{
    double exponent = floor(log10(value)) - 1, scale = pow(10, fabs(exponent));
    return exponent < 0 ? floor(value * scale) / scale : floor(value / scale) * scale;
}

void tuning_warn(const Params *params, const Tuning *tuning, const Census *census,
                 Warnings *warnings)
{
    char unit[UNIT_NAME_SIZE];
    unit_name((Dimension)DIM_TIME, params->world_units, unit);
    double contact = tuning->hardest.duration, advice = two_digits(tuning->safe_dt);
    if (params->time_advice && tuning->dt > contact)
        warn(warnings, "dt = %g %s is longer than a contact (%.2g %s); use --dt %g or --dt auto",
             tuning->dt, unit, contact, unit, advice);
    else if (params->time_advice && tuning->dt > RISKY_STEP * tuning->safe_dt)
        warn(warnings,
             "dt = %g %s is too long for these grains at this k and gamma, so energy will not be "
             "kept; use --dt %g or --dt auto",
             tuning->dt, unit, advice);
    if (tuning->hardest.overlap > 2 * census->least_radius && !isnan(params->contact_k))
        warn(warnings,
             "k = %g is so soft that grains can pass through each other; use --k %g or --k auto",
             tuning->k, two_digits(stiffness_for(census, tuning->hardest.speed)));
}

static double free_fall(double G, double mass, double radius)
{
    return M_PI / 2 * sqrt(radius * radius * radius / (2 * G * mass));
}

double settling_time(const Params *params, const Census *start, size_t count)
{
    double G = params->gravity_G;
    if (G == 0 || start->speed_range > 4 * escape_speed(G, start))
        return two_digits(CROSSINGS * start->extent / hardest_speed(params, start));
    double falling = CLOUD_FALLS * free_fall(G, start->mass, start->extent) +
                     PILE_FALLS * free_fall(G, start->mass, start->pile_radius);
    return two_digits(falling * (1 + sqrt(FEW_GRAINS / (double)count)));
}
