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
    double *values = count && count == rubble_count(b) ? calloc(2 * count, sizeof *values) : NULL;
    if (!values)
        return NAN;
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        Label field = word_at("x y z", axis);
        if (rubble_read(a, field.text, values, count) ||
            rubble_read(b, field.text, values + count, count))
            sum = NAN;
        for (size_t row = 0; row < count; row++)
            sum += (values[row] - values[count + row]) * (values[row] - values[count + row]);
    }
    free(values);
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
