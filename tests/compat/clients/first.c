// Calls every function of release 1.0. Takes the folder of stored files.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <rubble/dense.h>
#include <rubble/rubble.h>

static rubble_sim *sim;
static const char *folder;

static void check(int holds, const char *what, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s (last error: %s)\n", line, what, rubble_error(sim));
    exit(1);
}

#define CHECK(claim) check(!!(claim), #claim, __LINE__)
#define OK(call) check((call) == RUBBLE_OK, #call, __LINE__)

static int same(const char *text, const char *expected)
{
    return text && strcmp(text, expected) == 0;
}

static int near(double value, double expected)
{
    return fabs(value - expected) <= 1e-9 * (1 + fabs(expected));
}

static double measured(rubble_sim *of, const char *name)
{
    double value = NAN;
    OK(rubble_measure(of, name, &value));
    return value;
}

static void load_stored(const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    OK(rubble_load(sim, path));
    CHECK(same(rubble_input_path(sim, 0), path));
}

static int lists(const char *(*list)(size_t), const char *name)
{
    size_t index = 0;
    while (list(index) && !same(list(index), name))
        index++;
    return list(index) != NULL;
}

static void catalogue(void)
{
    CHECK(strtol(rubble_version(), NULL, 10) >= 1);
    CHECK(lists(rubble_scene_name, "asteroid") && *rubble_scene_summary(0));
    CHECK(lists(rubble_key_name, "contact.k") && lists(rubble_field_name, "radius"));
    CHECK(lists(rubble_measure_name, "momentum_x"));
    CHECK(same(rubble_key_info(sim, "time.integrator", "default"), "verlet"));
    CHECK(same(rubble_field_unit(sim, "vx"), "m/h"));
    CHECK(same(rubble_measure_unit(sim, "largest_mass"), "t"));
    CHECK(rubble_set(sim, "no.such", "1") == RUBBLE_BAD_INPUT && *rubble_error(sim));
}

static void scene(void)
{
    double number = 0, point[3], normal[3];
    load_stored("groups.ini");
    CHECK(same(rubble_name(sim), "groups") && same(rubble_scene_key(sim, 0), "world.dim"));
    CHECK(same(rubble_section_name(sim, "grains", 1), "pair"));
    CHECK(same(rubble_change(sim, 0, &number), "contact.k") && number == 0.25);
    CHECK(strtod(rubble_change_value(sim, 0), NULL) == 2e5);
    OK(rubble_set_number(sim, "grains.cloud.count", 10));
    CHECK(same(rubble_get(sim, "time.dt"), "auto") && !rubble_started(sim));
    OK(rubble_start(sim));
    CHECK(rubble_count(sim) == 12 && rubble_started(sim));
    CHECK(rubble_wall(sim, 0, point, normal) && point[1] == -30 && normal[1] == 1);
    OK(rubble_parse_time(sim, "30 min", &number));
    OK(rubble_step_until(sim, number, INT64_MAX));
    CHECK(rubble_reached(sim, 0.5) && !rubble_reached(sim, 0.6));
    OK(rubble_get_number(sim, "contact.k", &number));
    CHECK(number == 2e5);
    OK(rubble_set(sim, "time.dt", "1 h"));
    CHECK(rubble_next_warning(sim));
    rubble_stop(sim);
    CHECK(rubble_count(sim) == 0);
}

static void arrays(void)
{
    const double grains[] = {0, 0, 1, 2, 1.96, 0, 1, 3}, origin[3] = {1, 0, 0};
    double values[4];
    float floats[7];
    size_t contacts = 0;
    OK(rubble_load(sim, "asteroid"));
    OK(rubble_set(sim, "gravity.G", "1"));
    OK(rubble_set(sim, "contact.k", "1000"));
    OK(rubble_set_grains(sim, "", "x y radius mass", grains, 2));
    OK(rubble_start(sim));
    OK(rubble_read(sim, "fgx fcx", values, 2));
    CHECK(near(values[0], 6 / (1.96 * 1.96)) && near(values[3], 8));
    OK(rubble_read_contacts(sim, origin, floats, 1, &contacts));
    CHECK(contacts == 1 && fabsf(floats[6] - 8) < 1e-4);
    OK(rubble_read_floats(sim, "row x", origin, floats, 2));
    CHECK(floats[floats[0] == 0 ? 1 : 3] == -1);
    OK(rubble_write(sim, "vy", (const double[]){1, 2}, 2));
    OK(rubble_read_grain(sim, 1, "vy mass", values));
    CHECK(values[0] == 2 && values[1] == 3 && near(measured(sim, "work"), 7));
}

static void rewind_and_files(void)
{
    rubble_snapshot *snapshot = NULL;
    rubble_trajectory *trajectory = NULL;
    rubble_sim *clone = rubble_clone(sim);
    OK(rubble_snapshot_take(sim, &snapshot));
    CHECK(rubble_snapshot_bytes(snapshot) > 0);
    OK(rubble_trajectory_open(sim, "run.xyz", &trajectory));
    OK(rubble_step(sim, 7));
    OK(rubble_trajectory_append(sim, trajectory));
    OK(rubble_trajectory_close(sim, trajectory));
    OK(rubble_snapshot_restore(sim, snapshot));
    rubble_snapshot_free(snapshot);
    CHECK(rubble_check_save(sim, "run.doc") == RUBBLE_BAD_INPUT);
    CHECK(rubble_save(sim, "no/such/folder.csv") == RUBBLE_WRITE_FAILED);
    OK(rubble_save(sim, "run.rubble"));
    OK(rubble_load(sim, "run.rubble"));
    OK(rubble_step(sim, 20));
    OK(rubble_step(clone, 20));
    CHECK(measured(sim, "steps") == 20 && measured(sim, "kinetic") == measured(clone, "kinetic"));
    rubble_destroy(clone);
}

static void bonds(void)
{
    double length = 0, times[3], accelerations[3];
    load_stored("spring.ini");
    OK(rubble_start(sim));
    CHECK(rubble_bond_count(sim) == 1 && rubble_ground_count(sim) == 3);
    OK(rubble_read_bonds(sim, "length", &length, 1));
    OK(rubble_read_ground(sim, times, accelerations, 3));
    CHECK(length == 10 && times[2] == 2 && accelerations[1] == 2);
}

static void course(void)
{
    char message[RUBBLE_MESSAGE_SIZE];
    const double R[] = {1, 1}, mass = 4 * acos(-1);
    double x[4], v[4] = {0}, f[4], sRad[4], iM[2], mmG[4];
    OK(rubble_random_initial_conditions(2, 1, 0, 10, 20, 30, 1, x, message));
    CHECK(x[0] >= 1 && x[0] <= 9 && x[3] >= 21 && x[3] <= 29);
    OK(rubble_compute_prefactors(2, 3, 2, R, sRad, iM, mmG, message));
    CHECK(sRad[1] == 2 && near(iM[0], 1 / mass) && near(mmG[1], 2 * mass * mass));
    memcpy(x, (const double[]){0, 0, 1, 0}, sizeof x);
    OK(rubble_compute_gravity(2, x, mmG, f, message));
    CHECK(near(f[0], mmG[1]));
    OK(rubble_compute_contacts(2, x, v, sRad, 5, 0, f, NULL));
    CHECK(near(f[2], 5));
    OK(rubble_runge_kutta(2, x, v, sRad, iM, mmG, 5, 0, 1e-6, message));
    OK(rubble_velocity_verlet(2, x, v, sRad, iM, mmG, 5, 0, 1e-6, message));
    CHECK(near(v[0], 2e-6 * (mmG[1] - 5) / mass));
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    folder = argv[1];
    sim = rubble_create();
    catalogue();
    scene();
    arrays();
    rewind_and_files();
    bonds();
    course();
    rubble_destroy(sim);
    return 0;
}
