// Lets a cloud fall together, prints how it goes, and saves the pile.
#include <stdio.h>

#include <rubble/rubble.h>

static rubble_status collapse(rubble_sim *sim)
{
    rubble_status status;
    if ((status = rubble_load(sim, "asteroid")) ||
        (status = rubble_set(sim, "grains.count", "300")) || (status = rubble_start(sim)))
        return status;
    for (int hours = 0; hours <= 20; hours += 5) {
        double share;
        if ((status = rubble_step_until(sim, hours, INT64_MAX)) ||
            (status = rubble_measure(sim, "largest_fraction", &share)))
            return status;
        printf("after %2d h the largest clump has %3.0f%% of the mass\n", hours, 100 * share);
    }
    return rubble_save(sim, "pile.csv");
}

int main(void)
{
    rubble_sim *sim = rubble_create();
    rubble_status status = collapse(sim);
    for (const char *warning; (warning = rubble_next_warning(sim));)
        fprintf(stderr, "warning: %s\n", warning);
    if (status != RUBBLE_OK)
        fprintf(stderr, "%s\n", rubble_error(sim));
    rubble_destroy(sim);
    return status != RUBBLE_OK;
}
