#include "viewer/run/readings.h"

#include <stdlib.h>
#include <string.h>

static const double PLAYBACK_SECONDS = 20;
static const double STEPS_IN_AN_ENDLESS_SCENE = 10000;

double measure(rubble_sim *sim, const char *name)
{
    double value;
    return rubble_measure(sim, name, &value) ? NAN : value;
}

double key_number(rubble_sim *sim, const char *key)
{
    double value;
    return rubble_get_number(sim, key, &value) ? NAN : value;
}

void key_vector(rubble_sim *sim, const char *key, double vector[3])
{
    const char *text = rubble_get(sim, key);
    bool automatic = !strcmp(text, "auto");
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        double value = strtod(text, &end);
        vector[axis] = automatic ? NAN : value;
        text = end;
    }
}

double wall_height(const Wall *wall, const double place[3])
{
    double height = 0;
    for (int axis = 0; axis < 3; axis++)
        height += (place[axis] - wall->point[axis]) * wall->normal[axis];
    return height;
}

static void read_from(Readings *readings, rubble_sim *sim, Reading first, const char *names)
{
    for (int index = 0; *word_at(names, index).text; index++)
        readings->of[first + index] = measure(sim, word_at(names, index).text);
}

Readings readings_unread(void)
{
    Readings readings = {0};
    for (Reading reading = 0; reading < READ_COUNT; reading++)
        readings.of[reading] = NAN;
    return readings;
}

void read_clock(Readings *readings, rubble_sim *sim)
{
    read_from(readings, sim, READ_TIME, "time steps dt k gamma step_seconds");
    readings->rk4 = !strcmp(rubble_get(sim, "time.integrator"), integrator_name(true));
}

void read_implied(Readings *readings, rubble_sim *sim)
{
    read_from(readings, sim, READ_IMPACT_SPEED,
              "impact_speed restitution contact_time steps_per_contact impact_overlap");
}

void read_costly(Readings *readings, rubble_sim *sim)
{
    read_from(readings, sim, READ_KINETIC,
              "kinetic potential elastic dissipated work energy_error largest_fraction "
              "max_overlap largest_x largest_y largest_z");
}

void read_body(Readings *readings, rubble_sim *sim)
{
    read_from(readings, sim, READ_LARGEST_MASS,
              "largest_mass bound_mass spin_period axis_ratio_b axis_ratio_c bulk_density porosity "
              "contacts_per_grain");
}

Setting read_setting(rubble_sim *sim)
{
    static const Units course = {.length = "m",
                                 .time = "h",
                                 .mass = "t",
                                 .speed = "m/h",
                                 .force = "t m/h²",
                                 .pressure = "t/(m h²)",
                                 .energy = "t m²/h²",
                                 .density = "t/m³",
                                 .spin = "rad/h"};
    static const Units si = {.length = "m",
                             .time = "s",
                             .mass = "kg",
                             .speed = "m/s",
                             .force = "N",
                             .pressure = "Pa",
                             .energy = "J",
                             .density = "kg/m³",
                             .spin = "rad/s"};
    Setting setting = {.name = label("%s", rubble_name(sim))};
    setting.units = strcmp(rubble_get(sim, "world.units"), "si") ? course : si;
    setting.units.k = unit_label(rubble_key_info(sim, "contact.k", "unit"));
    setting.units.gamma = unit_label(rubble_key_info(sim, "contact.gamma", "unit"));
    setting.dim = key_number(sim, "world.dim") == 3 ? 3 : 2;
    setting.seed = key_number(sim, "world.seed");
    setting.has_count = rubble_get(sim, "grains.count") != NULL;
    setting.G = key_number(sim, "gravity.G");
    setting.hertz = !strcmp(rubble_get(sim, "contact.model"), "hertz-mindlin");
    setting.young = key_number(sim, "contact.young");
    setting.friction = key_number(sim, "contact.friction");
    key_vector(sim, "gravity.uniform", setting.uniform);
    for (Wall *wall = setting.walls;
         setting.wall_count < MOST_WALLS &&
         rubble_wall(sim, setting.wall_count, wall->point, wall->normal);
         wall++)
        setting.wall_count++;
    setting.span = key_number(sim, "time.until");
    if (!(setting.span > 0 && isfinite(setting.span)))
        setting.span = STEPS_IN_AN_ENDLESS_SCENE * measure(sim, "dt");
    return setting;
}

double playback_rate(const Setting *setting, double speed)
{
    return speed * setting->span / PLAYBACK_SECONDS;
}
