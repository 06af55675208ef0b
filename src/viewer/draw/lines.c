// The lines among the grains: trails and force chains.
#include "viewer/draw/stage.h"

static const size_t CROWD_MOMENTS = TRAIL_POINTS / TRAIL_GRAINS, MOST_MOMENTS = 192;
static const size_t MOST_CHAINS = 40000;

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

static bool find_ends(const Lens *lens, const float *chain, Spot *from, Spot *to)
{
    return !lens_cuts(lens, chain) && !lens_cuts(lens, chain + 3) &&
           lens_project(lens, chain, from) && lens_project(lens, chain + 3, to) &&
           (lens_shows(lens, from, 0) || lens_shows(lens, to, 0));
}

// The load, in mean forces, that leaves no more lines in view than can be told apart.
static float least_load(const Cloud *cloud, const Lens *lens)
{
    enum { BINS = 64, BINS_A_MEAN = 8 };
    size_t counts[BINS] = {0}, total = 0;
    if (cloud->chain_count <= MOST_CHAINS)
        return 0;
    for (size_t index = 0; index < cloud->chain_count; index++) {
        const float *chain = cloud->chains + index * CHAIN_FLOATS;
        Spot from, to;
        if (find_ends(lens, chain, &from, &to))
            counts[(int)clampf(chain[CHAIN_FORCE] / cloud->mean_force * BINS_A_MEAN, 0,
                               BINS - 1)]++;
    }
    int bin = BINS;
    while (bin > 0 && total + counts[bin - 1] <= MOST_CHAINS)
        total += counts[--bin];
    return (float)bin / BINS_A_MEAN;
}

void chains_draw(Canvas *canvas, const Cloud *cloud, const Lens *lens)
{
    float least = least_load(cloud, lens), deep = (float)cloud->focus.radius;
    float grain = cloud->typical_radius * lens->scale;
    for (size_t index = 0; index < cloud->chain_count; index++) {
        const float *chain = cloud->chains + index * CHAIN_FLOATS;
        float load = chain[CHAIN_FORCE] / cloud->mean_force;
        Spot from, to;
        if (load < least || !find_ends(lens, chain, &from, &to))
            continue;
        float width = clampf(0.16f * load, 0, 1) * clampf(grain, 5, 7);
        // In 3D the far ones are dimmer, which gives the web its depth.
        float opacity = lens->nearness > 0 ? clampf(0.45f + 0.7f * from.depth / deep, 0.1f, 1) : 1;
        canvas_line(
            canvas, (Point){from.x, from.y}, (Point){to.x, to.y}, width,
            colour_faded(colour_mix(ACCENT, INK, clampf(0.2f * (load - 1.5f), 0, 1)), opacity));
    }
}
