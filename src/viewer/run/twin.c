#include "viewer/run/twin.h"

#include <stdlib.h>

bool twin_split(Twin *twin, rubble_sim *sim)
{
    twin_end(twin);
    read_clock(&twin->at_split[0], sim);
    twin->sim = rubble_clone(sim);
    if (twin->sim &&
        rubble_set(twin->sim, "time.integrator", integrator_name(!twin->at_split[0].rk4)))
        twin_end(twin);
    if (twin->sim)
        read_clock(&twin->at_split[1], twin->sim);
    return twin->sim != NULL;
}

void twin_end(Twin *twin)
{
    rubble_destroy(twin->sim);
    twin->sim = NULL;
}

void twin_lead(Twin *twin, double time, int64_t max_steps)
{
    if (!twin->sim || rubble_reached(twin->sim, time))
        return;
    // A failure comes again, and is reported, when the twin catches up.
    if (twin->leads)
        rubble_step_until(twin->sim, time, max_steps);
    twin->leads = !twin->leads;
}

static double rms_distance(rubble_sim *a, rubble_sim *b)
{
    size_t count = rubble_count(a);
    double sum = count == rubble_count(b) ? 0 : NAN;
    for (int axis = 0; axis < 3 && !isnan(sum); axis++) {
        Label field = word_at("x y z", axis);
        double *in_a = field_values(a, field.text), *in_b = field_values(b, field.text);
        for (size_t row = 0; row < count; row++)
            sum += in_a && in_b ? (in_a[row] - in_b[row]) * (in_a[row] - in_b[row]) : NAN;
        free(in_a);
        free(in_b);
    }
    return sqrt(sum / count);
}

static double step_cost(const Readings *now, const Readings *before)
{
    return (now->of[READ_STEP_SECONDS] - before->of[READ_STEP_SECONDS]) /
           (now->of[READ_STEPS] - before->of[READ_STEPS]);
}

void twin_compare(Twin *twin, rubble_sim *sim, const Readings *readings, bool costly,
                  Comparison *comparison)
{
    if (!twin->sim || !comparison->on)
        *comparison = (Comparison){twin->sim != NULL, readings_unread(), NAN, {NAN, NAN}};
    if (!twin->sim)
        return;
    read_clock(&comparison->readings, twin->sim);
    if (!costly)
        return;
    comparison->readings.of[READ_ENERGY_ERROR] = measure(twin->sim, "energy_error");
    comparison->distance = rms_distance(sim, twin->sim);
    comparison->step_costs[0] = step_cost(readings, &twin->at_split[0]);
    comparison->step_costs[1] = step_cost(&comparison->readings, &twin->at_split[1]);
}
