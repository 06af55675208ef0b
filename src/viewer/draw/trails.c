#include "viewer/draw/trails.h"

static const size_t CROWD_MOMENTS = TRAIL_POINTS / TRAIL_GRAINS, MOST_MOMENTS = 192;

static double *trail_place(const Trails *trails, size_t age, size_t grain)
{
    size_t moment = (trails->newest + trails->length - age) % trails->length;
    return (double *)trails->places[moment * trails->grains + grain];
}

void trails_update(Trails *trails, const Cloud *cloud, double time, double span)
{
    size_t stride = 1;
    while (cloud->sample_count > stride * TRAIL_GRAINS)
        stride *= 2;
    size_t grains = (cloud->sample_count + stride - 1) / stride;
    // A few bodies get trails that are finer, and last longer.
    bool few = grains <= TRAIL_POINTS / MOST_MOMENTS;
    double apart = span / (double)CROWD_MOMENTS / (few ? 4 : 1);
    if (grains != trails->grains || stride != trails->stride || time < trails->time)
        trails->moments = 0;
    if (!grains || (trails->moments && time < trails->time + apart))
        return;
    trails->grains = grains;
    trails->stride = stride;
    trails->length = few ? MOST_MOMENTS : CROWD_MOMENTS;
    trails->time = time;
    trails->newest = (trails->newest + 1) % trails->length;
    trails->moments += trails->moments < trails->length;
    for (size_t grain = 0; grain < grains; grain++)
        for (int axis = 0; axis < 3; axis++)
            trail_place(trails, 0, grain)[axis] =
                cloud->origin[axis] + cloud_sample(cloud, grain * stride)[axis];
}

static void draw_trail(Canvas *canvas, const Trails *trails, const Cloud *cloud, const Lens *lens,
                       size_t grain)
{
    Spot head, tail;
    const float *now = cloud_sample(cloud, grain * trails->stride);
    if (!lens_project(lens, now, &head))
        return;
    // A trail that has not left its grain would only scribble on it.
    float shortest = fmaxf(3, now[GRAIN_RADIUS] * head.scale);
    for (size_t age = 0; age < trails->moments; age++) {
        if (!lens_project_world(lens, cloud, trail_place(trails, age, grain), &tail))
            return;
        float length = hypotf(tail.x - head.x, tail.y - head.y);
        if (length < shortest)
            continue;
        shortest = 3;
        float fresh = 1 - (float)age / (float)trails->length;
        if (lens_shows(lens, &head, length))
            canvas_line(canvas, (Point){head.x, head.y}, (Point){tail.x, tail.y}, 1.3f,
                        colour_faded(TRAIL, 0.8f * fresh * fresh));
        head = tail;
    }
}

void trails_draw(Canvas *canvas, const Trails *trails, const Cloud *cloud, const Lens *lens)
{
    for (size_t grain = 0; trails->moments && grain < trails->grains; grain++)
        if (grain * trails->stride < cloud->sample_count)
            draw_trail(canvas, trails, cloud, lens, grain);
}
