// Prints the library's version and the steps that a short run has taken.
#include <stdio.h>

#include <rubble/rubble.h>

int main(void)
{
    rubble_sim *sim = rubble_create();
    if (!sim)
        return 1;
    double steps = 0;
    int failed = rubble_load(sim, "orbit") || rubble_start(sim) || rubble_step(sim, 10) ||
                 rubble_measure(sim, "steps", &steps);
    if (failed)
        fprintf(stderr, "%s\n", rubble_error(sim));
    else
        printf("%s %g\n", rubble_version(), steps);
    rubble_destroy(sim);
    return failed;
}
