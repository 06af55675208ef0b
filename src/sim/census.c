#include "sim/census.h"

#include "model/sphere.h"

// Random close packing of discs and of spheres.
static double packing(int dim)
{
    return dim == 2 ? 0.82 : 0.63;
}

double cloud_extent(const Grains *grains)
{
    Vector centre = {0};
    double mass = 0, moment = 0;
    for (size_t i = 0; i < grains->count; i++) {
        mass += debris_mass(grains, i);
        centre = vector_add(centre, debris_mass(grains, i), grains_get(grains, FIELD_X, i));
    }
    centre = vector_scale(1 / mass, centre);
    for (size_t i = 0; i < grains->count; i++) {
        Vector offset = vector_subtract(grains_get(grains, FIELD_X, i), centre);
        moment += debris_mass(grains, i) * vector_dot(offset, offset);
    }
    return sqrt(moment / mass * (grains->dim + 2) / grains->dim);
}

// The diameter of a ball about the middle of the velocities' bounding box that holds them all.
static double speed_range(const Grains *grains)
{
    Vector low = {{INFINITY, INFINITY, INFINITY}}, high = vector_scale(-1, low);
    for (size_t i = 0; i < grains->count; i++) {
        Vector velocity = grains_get(grains, FIELD_VX, i);
        for (int axis = 0; axis < 3 && !is_planet(grains, i); axis++) {
            low.at[axis] = fmin(low.at[axis], velocity.at[axis]);
            high.at[axis] = fmax(high.at[axis], velocity.at[axis]);
        }
    }
    Vector middle = vector_scale(0.5, vector_add(low, 1, high));
    double most = 0;
    for (size_t i = 0; i < grains->count; i++)
        if (!is_planet(grains, i))
            most =
                fmax(most, vector_length(vector_subtract(grains_get(grains, FIELD_VX, i), middle)));
    return 2 * most;
}

Census take_census(const Grains *grains)
{
    Census census = {
        .speed_range = speed_range(grains), .least_mass = INFINITY, .least_radius = INFINITY};
    double content = 0, log_mass = 0, log_radius = 0, most_heft = 0, count = 0;
    for (size_t i = 0; i < grains->count; i++) {
        if (is_planet(grains, i))
            continue;
        double mass = grains->field[FIELD_MASS][i], radius = grains->field[FIELD_RADIUS][i];
        double heft = mass / (radius * radius * sqrt(radius));
        count++;
        census.mass += mass;
        content += ball_content(radius, grains->dim);
        log_mass += log(mass);
        log_radius += log(radius);
        census.least_mass = fmin(census.least_mass, mass);
        census.least_radius = fmin(census.least_radius, radius);
        census.compactness = fmax(census.compactness, mass / (radius * radius * radius));
        census.heft = fmax(census.heft, fmin(heft, most_heft));
        most_heft = fmax(most_heft, heft);
    }
    if (count == 1)
        census.heft = most_heft;
    census.pile_radius = ball_radius(content / packing(grains->dim), grains->dim);
    census.extent = fmax(cloud_extent(grains), census.pile_radius);
    census.typical_mass = exp(log_mass / count);
    census.typical_radius = exp(log_radius / count);
    return census;
}
