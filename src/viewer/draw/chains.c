#include "viewer/draw/chains.h"

static const size_t MOST_CHAINS = 40000;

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
