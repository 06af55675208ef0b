// The value that each grain's colour shows, and the range of the values.
#include <stdlib.h>

#include "viewer/run/cloud.h"

const char *colouring_fields(Colouring colouring)
{
    static const char *const fields[COLOURINGS] = {[BY_ROCK] = "",
                                                   [BY_SPEED] = "vx vy vz",
                                                   [BY_PRESSURE] = "pressure",
                                                   [BY_CLUMP] = "clump",
                                                   [BY_SIZE] = "radius",
                                                   [BY_SPIN] = "wx wy wz",
                                                   [BY_ORIGIN] = "x0 y0 z0",
                                                   [BY_TEMPERATURE] = "temperature"};
    return fields[colouring];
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
    cloud->high = quantile(values, cloud->sample_count, cloud->colouring == BY_SIZE ? 1 : 0.98);
    if (cloud->high <= cloud->low)
        cloud->high = quantile(values, cloud->sample_count, 1);
}

// A collapse warms its grains by nanokelvins, which single precision would lose beside 200 K.
static bool reduce_to_warmth(Cloud *cloud, rubble_sim *sim)
{
    double *kelvins = field_values(sim, "temperature");
    if (!kelvins)
        return false;
    cloud->base = kelvins[0];
    for (size_t row = 1; row < cloud->count; row++)
        cloud->base = fmin(cloud->base, kelvins[row]);
    for (size_t index = 0; index < cloud->count; index++) {
        float *grain = cloud->grains + index * cloud->stride;
        grain[GRAIN_VALUE] = (float)(kelvins[cloud_row(cloud, index)] - cloud->base);
    }
    free(kelvins);
    return true;
}

bool cloud_read_values(Cloud *cloud, rubble_sim *sim)
{
    cloud->base = 0;
    if (cloud->colouring == BY_ROCK)
        return true;
    if (cloud->colouring == BY_CLUMP)
        return name_clumps(cloud);
    if (cloud->colouring == BY_SPEED || cloud->colouring == BY_SPIN)
        reduce_to_lengths(cloud, (float[3]){0});
    if (cloud->colouring == BY_ORIGIN)
        reduce_to_starting_distances(cloud);
    if (cloud->colouring == BY_TEMPERATURE && !reduce_to_warmth(cloud, sim))
        return false;
    find_range(cloud);
    return true;
}
