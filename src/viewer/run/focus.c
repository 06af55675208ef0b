// Finds the action by medians and quantiles, on which a few far grains have no pull.
#include "viewer/run/cloud.h"

static const double BULK = 0.88; // the share of the grains that is always in view
static const float BEYOND_BULK = 1.2f;

// Hoare's selection.
float quantile(float *values, size_t count, double share)
{
    ptrdiff_t wanted = (ptrdiff_t)ceil(share * (double)(count - 1));
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1;
    while (low < high) {
        float pivot = values[wanted];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (left < high && values[left] < pivot)
                left++;
            while (right > low && pivot < values[right])
                right--;
            if (left <= right) {
                float kept = values[left];
                values[left++] = values[right];
                values[right--] = kept;
            }
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
    return values[wanted];
}

// Fills `reaches` with each sample's far side from `centre`, and returns how far the action goes.
static float reach_from(const Cloud *cloud, const double centre[3], float *reaches)
{
    float sorted[CLOUD_SAMPLES] = {0}, farthest = 0;
    for (size_t index = 0; index < cloud->sample_count; index++) {
        const float *grain = cloud_sample(cloud, index);
        double x = grain[0] - centre[0], y = grain[1] - centre[1], z = grain[2] - centre[2];
        sorted[index] = reaches[index] = (float)sqrt(x * x + y * y + z * z) + grain[GRAIN_RADIUS];
        farthest = fmaxf(farthest, reaches[index]);
    }
    return fminf(farthest, BEYOND_BULK * quantile(sorted, cloud->sample_count, BULK));
}

Focus focus_on_action(const Cloud *cloud)
{
    float values[CLOUD_SAMPLES] = {0};
    double median[3];
    if (!cloud->sample_count)
        return (Focus){.radius = 1};
    for (int axis = 0; axis < 3; axis++) {
        for (size_t index = 0; index < cloud->sample_count; index++)
            values[index] = cloud_sample(cloud, index)[axis];
        median[axis] = quantile(values, cloud->sample_count, 0.5);
    }

    // The centre of volume of the grains within reach of the median.
    float reach = reach_from(cloud, median, values);
    double sum[3] = {0}, volume = 0;
    for (size_t index = 0; index < cloud->sample_count; index++) {
        const float *grain = cloud_sample(cloud, index);
        // A boulder among the samples does not stand for others like it.
        double radius =
            fminf(grain[GRAIN_RADIUS],
                  cloud->count > cloud->sample_count ? 2 * cloud->typical_radius : INFINITY);
        double weight = values[index] <= reach ? radius * radius * radius : 0;
        volume += weight;
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += weight * grain[axis];
    }
    Focus focus;
    for (int axis = 0; axis < 3; axis++)
        focus.centre[axis] = volume > 0 ? sum[axis] / volume : median[axis];
    focus.radius = clamp(reach_from(cloud, focus.centre, values), 1e-30, 1e30);
    for (int axis = 0; axis < 3; axis++)
        focus.centre[axis] = cloud->origin[axis] + clamp(focus.centre[axis], -1e30, 1e30);
    return focus;
}
