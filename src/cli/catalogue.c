#include "cli/catalogue.h"

#include <stdio.h>
#include <string.h>

void print_scenes(void)
{
    int width = 0;
    for (size_t s = 0; rubble_scene_name(s); s++)
        if ((int)strlen(rubble_scene_name(s)) > width)
            width = (int)strlen(rubble_scene_name(s));
    for (size_t s = 0; rubble_scene_name(s); s++)
        printf("%-*s  %s\n", width, rubble_scene_name(s), rubble_scene_summary(s));
}

void print_params(rubble_sim *sim)
{
    for (size_t k = 0; rubble_key_name(k); k++) {
        const char *key = rubble_key_name(k);
        // Each fact lasts only until the next is asked for.
        printf("%s%s\n    %s\n", k ? "\n" : "", key, rubble_key_info(sim, key, "help"));
        printf("    default: %s\n", rubble_key_info(sim, key, "default"));
        printf("    range:   %s\n", rubble_key_info(sim, key, "range"));
        const char *unit = rubble_key_info(sim, key, "unit");
        if (*unit)
            printf("    unit:    %s\n", unit);
        if (strcmp(rubble_key_info(sim, key, "live"), "yes") == 0)
            puts("    live:    can change during a run");
    }
}
