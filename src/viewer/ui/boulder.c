#include "viewer/ui/boulder.h"

#include <string.h>

double escape_speed(const Frame *frame)
{
    const Setting *setting = &frame->status.setting;
    const double *g = setting->uniform, radius = frame->clouds->focus.radius;
    return sqrt(2 * setting->G * frame->status.inventory.mass / radius + 2 * length3(g) * radius);
}

// The samples share the whole mass by their volumes. Returns whether the boulder touches one, or a
// wall.
static bool pull(const Frame *frame, const Boulder *boulder, double acceleration[3])
{
    const Cloud *cloud = frame->clouds;
    double volume = 0, sum[3] = {0};
    bool touches = false;
    for (size_t index = 0; index < cloud->sample_count; index++) {
        const float *grain = cloud_sample(cloud, index);
        double to[3], radius = cloud->sample_radii[index], weight = radius * radius * radius;
        for (int axis = 0; axis < 3; axis++)
            to[axis] = cloud->origin[axis] + grain[axis] - boulder->place[axis];
        double distance = sqrt(to[0] * to[0] + to[1] * to[1] + to[2] * to[2]);
        touches |= distance < boulder->radius + radius;
        volume += weight;
        weight /= distance * distance * distance;
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += weight * to[axis];
    }
    const Setting *setting = &frame->status.setting;
    for (int axis = 0; axis < 3; axis++)
        acceleration[axis] =
            setting->uniform[axis] + setting->G * frame->status.inventory.mass * sum[axis] / volume;
    for (size_t wall = 0; wall < setting->wall_count; wall++)
        touches |= wall_height(&setting->walls[wall], boulder->place) < boulder->radius;
    return touches;
}

size_t boulder_path(const Frame *frame, Boulder boulder, double reach, double path[PATH_POINTS][3])
{
    double *v = boulder.velocity, a[3], slowest = 0.3 * escape_speed(frame);
    size_t count = 0;
    memcpy(path[count++], boulder.place, sizeof boulder.place);
    for (bool touches = pull(frame, &boulder, a); !touches && count < PATH_POINTS;) {
        double dt = reach / PATH_POINTS / fmax(slowest, length3(v));
        for (int axis = 0; axis < 3; axis++) {
            v[axis] += a[axis] * dt / 2;
            boulder.place[axis] += v[axis] * dt;
        }
        touches = pull(frame, &boulder, a);
        for (int axis = 0; axis < 3; axis++)
            v[axis] += a[axis] * dt / 2;
        memcpy(path[count++], boulder.place, sizeof boulder.place);
    }
    return count;
}
