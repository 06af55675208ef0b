#include "viewer/run/exaggeration.h"

#include <stdlib.h>
#include <string.h>

static double exaggerated(double place, double start, double factor)
{
    return start + factor * (place - start);
}

// In id order, and in double precision, since the factor enlarges rounding too. The caller frees
// it.
static double *drawn_places(rubble_sim *sim, int axis, double factor)
{
    double *places = field_values(sim, word_at("x y z", axis).text);
    double *starts = places ? field_values(sim, word_at("x0 y0 z0", axis).text) : NULL;
    for (size_t row = 0, count = rubble_count(sim); starts && row < count; row++)
        starts[row] = exaggerated(places[row], starts[row], factor);
    free(places);
    return starts;
}

bool exaggerate_grains(Cloud *cloud, rubble_sim *sim)
{
    for (int axis = 0; axis < 3 && cloud->exaggeration != 1; axis++) {
        double *places = drawn_places(sim, axis, cloud->exaggeration);
        if (!places)
            return false;
        for (size_t index = 0; index < cloud->count; index++)
            cloud->grains[index * cloud->stride + (size_t)axis] =
                (float)(places[cloud_row(cloud, index)] - cloud->origin[axis]);
        free(places);
    }
    return true;
}

typedef struct {
    float place[3], index;
} Located;

static int compare_places(const void *a, const void *b)
{
    return memcmp(a, b, 3 * sizeof(float));
}

// A contact gives only its grains' centres, so they are looked up by those.
bool exaggerate_chains(Cloud *cloud, rubble_sim *sim)
{
    if (cloud->exaggeration == 1 || !cloud->chain_count)
        return true;
    Located *grains = calloc(cloud->count, sizeof *grains);
    if (!grains ||
        rubble_read_floats(sim, "x y z row", cloud->origin, (float *)grains, cloud->count)) {
        free(grains);
        return false;
    }
    for (size_t index = 0; index < cloud->count; index++)
        grains[index].index = (float)index;
    qsort(grains, cloud->count, sizeof *grains, compare_places);
    for (size_t end = 0; end < 2 * cloud->chain_count; end++) {
        float *centre = cloud->chains + end / 2 * CHAIN_FLOATS + end % 2 * 3;
        const Located *grain =
            bsearch(centre, grains, cloud->count, sizeof *grains, compare_places);
        if (grain)
            memcpy(centre, cloud_grain(cloud, (size_t)grain->index % cloud->count),
                   sizeof grain->place);
    }
    free(grains);
    return true;
}

void exaggerate_place(rubble_sim *sim, size_t row, double factor, double place[3])
{
    double start[3];
    if (factor != 1 && !rubble_read_grain(sim, row, "x0 y0 z0", start))
        for (int axis = 0; axis < 3; axis++)
            place[axis] = exaggerated(place[axis], start[axis], factor);
}

void exaggerate_largest(Readings *readings, rubble_sim *sim, const View *view)
{
    if (view->of[VIEW_EXAGGERATE] == 1 || !view_on(view, VIEW_FOLLOW))
        return;
    double *clumps = field_values(sim, "clump"), *masses = field_values(sim, "mass");
    for (int axis = 0; clumps && masses && axis < 3; axis++) {
        double *places = drawn_places(sim, axis, view->of[VIEW_EXAGGERATE]), moment = 0, mass = 0;
        for (size_t row = 0, count = rubble_count(sim); places && row < count; row++) {
            moment += clumps[row] == 0 ? masses[row] * places[row] : 0;
            mass += clumps[row] == 0 ? masses[row] : 0;
        }
        readings->of[READ_LARGEST_X + axis] = moment / mass;
        free(places);
    }
    free(clumps);
    free(masses);
}
