// The grains of one state, in the form in which they are drawn.
#ifndef VIEWER_RUN_CLOUD_H
#define VIEWER_RUN_CLOUD_H

#include "viewer/run/view.h"

// A grain's floats. The value is what its colour shows, and is absent under BY_ROCK.
enum { GRAIN_RADIUS = 3, GRAIN_ROW, GRAIN_VALUE };
// Under BY_CLUMP the value is one of these, or else the lowest row in the clump, which lasts.
enum { CLUMP_ALONE = -1, CLUMP_LARGEST = -2 };
enum { CHAIN_FORCE = 6, CHAIN_FLOATS, CLOUD_SAMPLES = 2048 };

// Where most of the grains are.
typedef struct {
    double centre[3], radius;
} Focus;

typedef struct {
    uint64_t captures; // counts them, so that a drawing can tell whether it still holds
    double origin[3];  // every float position is relative to it
    float *grains;
    size_t count, stride, capacity;
    float *chains; // the contacts above the mean force: two centres and the force
    size_t chain_count, chain_capacity;
    float mean_force;
    // Where in `grains` every so many rows are: the same grains from state to state, in row order.
    uint32_t samples[CLOUD_SAMPLES];
    size_t sample_count;
    Colouring colouring;
    float low, high; // the values at the ends of the colour scale
    float typical_radius;
    double cubes; // the sum of radius^3
    Focus focus;
} Cloud;

// `near` is a point near what will be looked at, or NULL. False without memory; the cloud is then
// empty.
bool cloud_capture(Cloud *cloud, rubble_sim *sim, const View *view, const double *near);
// Whether a capture for this view computes contacts or clumps.
bool cloud_is_costly(const View *view);
void cloud_free(Cloud *cloud);

// The bulk of the samples, without the escapers.
Focus focus_on_action(const Cloud *cloud);

static inline const float *cloud_grain(const Cloud *cloud, size_t index)
{
    return cloud->grains + index * cloud->stride;
}

static inline const float *cloud_sample(const Cloud *cloud, size_t index)
{
    return cloud_grain(cloud, cloud->samples[index]);
}

// The value below which `share` of them lie. Reorders the values.
float quantile(float *values, size_t count, double share);

#endif
