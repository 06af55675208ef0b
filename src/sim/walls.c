#include "sim/walls.h"

#include "sim/ground.h"

// The spin-up reaches this far, over the starting body's extent, so that it holds a long one too.
#define SPIN_UP_REACH 2.0

Status check_in_plane(int dim, Vector vector, const char *key, Error *error)
{
    if (dim == 2 && vector.at[2] != 0)
        return BAD_INPUT(error, "%s leaves the plane of a 2D scene; set world.dim = 3", key);
    return RUBBLE_OK;
}

static Status make_wall(const WallParams *params, const char *label, int dim, Wall *wall,
                        Error *error)
{
    double length = vector_length(params->normal);
    if (!(length > 0))
        return BAD_INPUT(error, "wall.%s%snormal must point to the grains' side, such as %s", label,
                         *label ? "." : "", dim == 2 ? "0 1" : "0 0 1");
    *wall = (Wall){params->point, vector_scale(1 / length, params->normal)};
    return check_in_plane(dim, wall->normal, "a wall's normal", error);
}

Status surroundings_build(Sim *sim, Error *error)
{
    const char *labels[MAX_GROUPS];
    Surroundings *surroundings = &sim->forces.settings.surroundings;
    size_t count = scene_labels(&sim->scene, "wall", labels);
    if (count > MAX_WALLS)
        return BAD_INPUT(error, "more than %d walls, which is the limit", MAX_WALLS);
    for (size_t w = 0; w < count; w++) {
        WallParams params;
        TRY(scene_record(&sim->scene, "wall", labels[w], &params, error));
        if (make_wall(&params, labels[w], sim->grains.dim, &surroundings->walls[w], error) !=
            RUBBLE_OK) {
            scene_blame(&sim->scene, isnan(params.normal.at[0]) ? "wall.point" : "wall.normal",
                        labels[w], error);
            return RUBBLE_BAD_INPUT;
        }
    }
    surroundings->wall_count = count;
    Status status =
        check_in_plane(sim->grains.dim, sim->params.gravity_uniform, "gravity.uniform", error);
    if (status != RUBBLE_OK)
        scene_blame(&sim->scene, "gravity.uniform", "", error);
    return status;
}

void surroundings_update(Sim *sim)
{
    Surroundings *surroundings = &sim->forces.settings.surroundings;
    surroundings->gravity = sim->params.gravity_uniform;
    surroundings->spin_up = sim->params.drive_spin_up;
    surroundings->reach = SPIN_UP_REACH * sim->state.start.extent;
    surroundings->hub = sim->state.outset.centre;
    surroundings->hub_velocity = sim->state.outset.velocity;
}

WallContacts wall_contacts(const Sim *sim)
{
    const Grains *grains = &sim->grains;
    const Surroundings *surroundings = &sim->forces.settings.surroundings;
    WallContacts found = {0};
    for (size_t w = 0; w < surroundings->wall_count; w++) {
        for (size_t i = 0; i < grains->count; i++) {
            double radius = grains->field[FIELD_RADIUS][i];
            double overlap =
                radius - height_above(&surroundings->walls[w], grains_get(grains, FIELD_X, i));
            found.count += overlap > 0;
            found.deepest = fmax(found.deepest, overlap);
            if (overlap > found.share * radius)
                found = (WallContacts){found.count, found.deepest, overlap / radius, i, w};
        }
    }
    return found;
}

Status surroundings_start(Sim *sim, Error *error)
{
    const char *labels[MAX_GROUPS];
    const Grains *grains = &sim->grains;
    WallContacts dent = wall_contacts(sim);
    double id = grains->field[FIELD_ID][dent.grain];
    scene_labels(&sim->scene, "wall", labels);
    if (dent.share >= 1) {
        error_set(error,
                  "grain %.0f starts behind the wall \"%s\"; move one, or turn the normal round",
                  id, labels[dent.wall]);
        scene_blame(&sim->scene, "wall.normal", labels[dent.wall], error);
        return RUBBLE_BAD_INPUT;
    }
    if (dent.share > VIOLENT_OVERLAP)
        warn(&sim->warnings,
             "grain %.0f starts %.2g of its radius into the wall \"%s\", and will be thrown off",
             id, dent.share, labels[dent.wall]);
    sim->state.outset = (Outset){(int64_t)grains->count, top_speed(sim),
                                 grains_mean(grains, FIELD_X), grains_mean(grains, FIELD_VX)};
    return RUBBLE_OK;
}

// Twice the energy, for unit mass, of a fall from here into the corner of all the walls in the way.
// That is exact for walls at right angles, and counts a slide along a slope.
static double squared_fall_speed(const Surroundings *surroundings, Vector gravity, Vector position)
{
    double energy = 0;
    for (const Wall *wall = surroundings->walls;
         wall < surroundings->walls + surroundings->wall_count; wall++)
        energy += fmax(-vector_dot(gravity, wall->normal), 0) * height_above(wall, position);
    return 2 * energy;
}

// A grain may fall as low as the lowest fixed grain, and then by its distance from that grain.
static double squared_drop_speed(Vector gravity, Vector position, Vector support)
{
    Vector offset = vector_subtract(position, support);
    double height = fmax(-vector_dot(gravity, offset), 0);
    return 2 * (height + vector_length(gravity) * vector_length(offset));
}

double fall_speed(const Sim *sim, bool from_start)
{
    const Grains *grains = &sim->grains;
    const Surroundings *surroundings = &sim->forces.settings.surroundings;
    Vector gravity = sim->params.gravity_uniform;
    Field place = from_start ? FIELD_START_X : FIELD_X;
    size_t support = lowest_fixed_grain(grains, gravity);
    bool walled = surroundings->wall_count > 0;
    double most = 0;
    for (size_t i = 0; i < grains->count && (walled || support < grains->count); i++) {
        if (from_start && grains->field[FIELD_RANK][i] >= (double)sim->state.outset.count)
            continue;
        Vector position = grains_get(grains, place, i);
        if (walled)
            most = fmax(most, squared_fall_speed(surroundings, gravity, position));
        if (support < grains->count)
            most = fmax(most,
                        squared_drop_speed(gravity, position, grains_get(grains, place, support)));
    }
    return sqrt(most);
}

double top_speed(const Sim *sim)
{
    const Grains *grains = &sim->grains;
    bool walled = sim->forces.settings.surroundings.wall_count > 0;
    double most = 0;
    for (size_t i = 0; i < grains->count; i++) {
        if (is_planet(grains, i))
            continue;
        double rim =
            grains->field[FIELD_RADIUS][i] * vector_length(grains_get_axial(grains, FIELD_WX, i));
        most = fmax(most, rim + (walled ? vector_length(grains_get(grains, FIELD_VX, i)) : 0));
    }
    return most + ground_speed(sim);
}
