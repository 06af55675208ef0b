// What the API lists, and what it does with wrong arguments.
#include "support/run.h"

static void measures_have_the_scenes_units(void **state)
{
    (void)state;
    static const char *const units[][3] = {{"kinetic", "t m2/h2", "J"},
                                           {"momentum_y", "t m/h", "kg m/s"},
                                           {"angular_momentum_z", "t m2/h", "kg m2/s"},
                                           {"bulk_density", "t/m3", "kg/m3"},
                                           {"spin_period", "h", "s"},
                                           {"step_seconds", "s", "s"},
                                           {"porosity", "", ""}};
    rubble_sim *course = loaded("asteroid", ""), *si = loaded("asteroid", "world.units=si");
    for (size_t m = 0; m < sizeof units / sizeof *units; m++) {
        assert_string_equal(rubble_measure_unit(course, units[m][0]), units[m][1]);
        assert_string_equal(rubble_measure_unit(si, units[m][0]), units[m][2]);
    }
    assert_null(rubble_measure_unit(si, "kinetik"));
    assert_contains(rubble_error(si), "did you mean \"kinetic\"");
    rubble_destroy(course);
    rubble_destroy(si);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_have_the_scenes_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
