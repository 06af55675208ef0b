#include "viewer/run/cloud.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/run/readings.h"

static const double PLANET = 1000; // typical radii

static const struct {
    const char *fields;
    size_t count;
} value_fields[COLOURINGS] = {
    [BY_ROCK] = {"", 0},           [BY_SPEED] = {" vx vy vz", 3}, [BY_PRESSURE] = {" pressure", 1},
    [BY_CLUMP] = {" clump", 1},    [BY_SIZE] = {" radius", 1},    [BY_SPIN] = {" wx wy wz", 3},
    [BY_ORIGIN] = {" x0 y0 z0", 3}};

static void take_samples(Cloud *cloud)
{
    unsigned shift = 0;
    while ((cloud->count - 1) >> shift >= CLOUD_SAMPLES)
        shift++;
    cloud->sample_count = ((cloud->count - 1) >> shift) + 1;
    memset(cloud->samples, 0, sizeof cloud->samples);
    for (size_t index = 0; index < cloud->count; index++) {
        uint32_t row = (uint32_t)cloud_grain(cloud, index)[GRAIN_ROW];
        if (!(row & ((1U << shift) - 1)) && row >> shift < cloud->sample_count)
            cloud->samples[row >> shift] = (uint32_t)index;
    }
}

// A planet among the grains is left out.
static void find_sizes(Cloud *cloud)
{
    float radii[CLOUD_SAMPLES] = {0};
    for (size_t index = 0; index < cloud->sample_count; index++)
        radii[index] = cloud_sample(cloud, index)[GRAIN_RADIUS];
    cloud->typical_radius = quantile(radii, cloud->sample_count, 0.5);
    cloud->cubes = 0;
    for (size_t index = 0; index < cloud->count; index++) {
        double radius = cloud_grain(cloud, index)[GRAIN_RADIUS];
        cloud->cubes += radius < PLANET * cloud->typical_radius ? radius * radius * radius : 0;
    }
}

// Replaces a vector by its distance from `from`.
static void reduce_to_lengths(Cloud *cloud, const float from[3])
{
    for (size_t index = 0; index < cloud->count; index++) {
        float *value = cloud->grains + index * cloud->stride + GRAIN_VALUE;
        float x = value[0] - from[0], y = value[1] - from[1], z = value[2] - from[2];
        *value = sqrtf(x * x + y * y + z * z);
    }
}

static void reduce_to_starting_distances(Cloud *cloud)
{
    float middle[3] = {0};
    for (size_t index = 0; index < cloud->sample_count; index++)
        for (int axis = 0; axis < 3; axis++)
            middle[axis] += cloud_sample(cloud, index)[GRAIN_VALUE + axis] / cloud->sample_count;
    reduce_to_lengths(cloud, middle);
}

// Clumps are numbered by mass, so their numbers swap from state to state and would flicker.
static bool name_clumps(Cloud *cloud)
{
    struct {
        float lowest_row;
        uint32_t members;
    } *clumps = calloc(cloud->count, sizeof *clumps);
    if (!clumps)
        return false;
    for (size_t index = 0; index < cloud->count; index++) {
        const float *grain = cloud_grain(cloud, index);
        size_t clump = (size_t)grain[GRAIN_VALUE] % cloud->count;
        if (!clumps[clump].members++ || grain[GRAIN_ROW] < clumps[clump].lowest_row)
            clumps[clump].lowest_row = grain[GRAIN_ROW];
    }
    for (size_t index = 0; index < cloud->count; index++) {
        float *value = cloud->grains + index * cloud->stride + GRAIN_VALUE;
        size_t clump = (size_t)*value % cloud->count;
        *value = clumps[clump].members == 1 ? CLUMP_ALONE
                 : clump == 0               ? CLUMP_LARGEST
                                            : clumps[clump].lowest_row;
    }
    free(clumps);
    return true;
}

// A few extreme grains must not wash out the colours of the rest.
static void find_range(Cloud *cloud)
{
    float values[CLOUD_SAMPLES];
    for (size_t index = 0; index < cloud->sample_count; index++)
        values[index] = cloud_sample(cloud, index)[GRAIN_VALUE];
    cloud->low = cloud->colouring == BY_SIZE ? quantile(values, cloud->sample_count, 0) : 0;
    cloud->high = quantile(values, cloud->sample_count, 0.98);
    if (cloud->high <= cloud->low)
        cloud->high = quantile(values, cloud->sample_count, 1);
}

static bool read_values(Cloud *cloud)
{
    if (cloud->colouring == BY_ROCK)
        return true;
    if (cloud->colouring == BY_CLUMP)
        return name_clumps(cloud);
    if (cloud->colouring == BY_SPEED || cloud->colouring == BY_SPIN)
        reduce_to_lengths(cloud, (float[3]){0});
    if (cloud->colouring == BY_ORIGIN)
        reduce_to_starting_distances(cloud);
    find_range(cloud);
    return true;
}

static bool read_chains(Cloud *cloud, rubble_sim *sim)
{
    size_t count = cloud->count;
    do {
        if (!array_fit(&cloud->chains, &cloud->chain_capacity, count,
                       CHAIN_FLOATS * sizeof(float)) ||
            rubble_read_contacts(sim, cloud->origin, cloud->chains, cloud->chain_capacity, &count))
            return false;
    } while (count > cloud->chain_capacity);
    double total = 0;
    for (size_t index = 0; index < count; index++)
        total += cloud->chains[index * CHAIN_FLOATS + CHAIN_FORCE];
    cloud->mean_force = count ? (float)(total / count) : 0;
    for (size_t index = 0; index < count; index++) {
        const float *contact = cloud->chains + index * CHAIN_FLOATS;
        if (contact[CHAIN_FORCE] > 0 && contact[CHAIN_FORCE] >= cloud->mean_force)
            memmove(cloud->chains + cloud->chain_count++ * CHAIN_FLOATS, contact,
                    CHAIN_FLOATS * sizeof(float));
    }
    return true;
}

static bool read_grains(Cloud *cloud, rubble_sim *sim, const double origin[3])
{
    Label fields = label("x y z radius row%s", value_fields[cloud->colouring].fields);
    memmove(cloud->origin, origin, sizeof cloud->origin);
    if (!array_fit(&cloud->grains, &cloud->capacity, cloud->count * cloud->stride, sizeof(float)) ||
        rubble_read_floats(sim, fields.text, cloud->origin, cloud->grains, cloud->count))
        return false;
    take_samples(cloud);
    find_sizes(cloud);
    cloud->focus = focus_on_action(cloud);
    return true;
}

// Single precision serves only near the origin, so without a hint a first reading finds the action.
static bool read_near(Cloud *cloud, rubble_sim *sim, const double *near)
{
    if (near)
        return read_grains(cloud, sim, near);
    double first[3];
    return !rubble_read_grain(sim, 0, "x y z", first) && read_grains(cloud, sim, first) &&
           read_grains(cloud, sim, cloud->focus.centre);
}

bool cloud_capture(Cloud *cloud, rubble_sim *sim, const View *view, const double *near)
{
    cloud->captures++;
    cloud->count = rubble_count(sim);
    cloud->colouring = (Colouring)view->of[VIEW_COLOURING];
    cloud->stride = GRAIN_VALUE + value_fields[cloud->colouring].count;
    cloud->chain_count = 0;
    if (!isnan(view->of[VIEW_CENTRE]))
        near = &view->of[VIEW_CENTRE];
    if (cloud->count && read_near(cloud, sim, near) && read_values(cloud) &&
        (!view_on(view, VIEW_CHAINS) || read_chains(cloud, sim)))
        return true;
    cloud->count = cloud->sample_count = 0;
    cloud->focus = (Focus){.radius = 1};
    return !rubble_count(sim);
}

bool cloud_is_costly(const View *view)
{
    Colouring colouring = (Colouring)view->of[VIEW_COLOURING];
    return colouring == BY_PRESSURE || colouring == BY_CLUMP || view_on(view, VIEW_CHAINS);
}

void cloud_free(Cloud *cloud)
{
    free(cloud->grains);
    free(cloud->chains);
}
