#include "viewer/draw/light.h"

#include <cglm/cglm.h>
#include <string.h>

const float SUN[3] = {-0.68f, 0.50f, 0.536f};

// These are chosen for the look.
static const float REACH = 1.5f;           // of the grid, in radii of the action
static const float FINEST_CELL = 2.8f;     // in typical radii
static const float PACKED = 0.6f;          // the fill of a settled pile
static const float SOLID_DIMMING = 2.2f;   // by one full cell, in 3D
static const float FLAT_DIMMING = 1.7f;    // by a full path of the action's radius, in 2D
static const size_t MOST_GRAINS = 1 << 17; // that are summed; the rest are like them

// The cell at the low corner of a place and the place within it. NULL outside the grid.
static const LightCell *locate(const Light *light, const float *place, float sunward, float part[3])
{
    float from[3] = {place[0] - light->centre[0], place[1] - light->centre[1],
                     place[2] - light->centre[2]};
    int index = 0;
    part[0] = part[1] = part[2] = 0;
    for (int axis = light->dim == 3 ? 2 : 1; axis >= 0; axis--) {
        float at = dot3(from, light->axes[axis]) + (float)(light->side - 1) / 2;
        // Shadows reach on past the far side of the grid.
        if (axis == 0 && sunward > 0)
            at = at + sunward < 0 ? 0 : at + sunward;
        if (!(at >= 0 && at < (float)(light->side - 1)))
            return NULL;
        part[axis] = at - (float)(int)at;
        index = index * light->side + (int)at;
    }
    return light->cells + index;
}

static int corner_offset(const Light *light, int corner)
{
    return (corner & 1) + light->side * ((corner >> 1 & 1) + light->side * (corner >> 2));
}

static float corner_weight(const float part[3], int corner)
{
    return (corner & 1 ? part[0] : 1 - part[0]) * (corner & 2 ? part[1] : 1 - part[1]) *
           (corner & 4 ? part[2] : 1 - part[2]);
}

static void deposit(Light *light, const Cloud *cloud, const Lens *lens)
{
    uint32_t skipped = 0;
    while (cloud->count > MOST_GRAINS * (skipped + 1))
        skipped = 2 * skipped + 1;
    for (size_t index = 0; index < cloud->count; index++) {
        const float *grain = cloud_grain(cloud, index);
        float part[3];
        if ((uint32_t)grain[GRAIN_ROW] & skipped || lens_cuts(lens, grain))
            continue;
        const LightCell *low = locate(light, grain, 0, part);
        float size = grain[GRAIN_RADIUS] / light->cell;
        // A grain that fills its cell is shaded as a sphere, and must not darken itself.
        if (!low || size > 1)
            continue;
        float fill = GLM_PIf * size * size * (light->dim == 3 ? size * 4 / 3 : 1) * (skipped + 1);
#pragma GCC unroll 8
        for (int corner = 0; corner < 8; corner++)
            light->cells[low - light->cells + corner_offset(light, corner)].fill +=
                fill * corner_weight(part, corner);
    }
}

// Along each row of cells, from the sun's side.
static void shine(Light *light, int rows, float dimming)
{
    for (int row = 0; row < rows; row++) {
        float sun = 1;
        for (int index = light->side - 1; index >= 0; index--) {
            LightCell *cell = &light->cells[row * light->side + index];
            cell->sun = sun;
            sun /= 1 + dimming * cell->fill;
        }
    }
}

void light_cast(Light *light, const Cloud *cloud, const Lens *lens, int dim)
{
    float radius = (float)cloud->focus.radius;
    float cell = fmaxf(FINEST_CELL * cloud->typical_radius, 2 * REACH * radius / (LIGHT_CELLS - 6));
    // An even side keeps the cells in place as the grid grows.
    light->side = 2 * (int)clampf(REACH * radius / cell + 3, 3, LIGHT_CELLS / 2.0f);
    light->dim = dim;
    light->cell = cell;
    for (int axis = 0; axis < 3; axis++) {
        light->centre[axis] = (float)(cloud->focus.centre[axis] - cloud->origin[axis]);
        light->axes[0][axis] = SUN[0] * lens->right[axis] + SUN[1] * lens->up[axis] +
                               (dim == 3 ? SUN[2] * lens->back[axis] : 0);
    }
    glm_vec3_cross(light->axes[0], (float *)lens->back, light->axes[1]);
    glm_vec3_cross(light->axes[0], light->axes[1], light->axes[2]);
    for (int axis = 0; axis < 3; axis++)
        glm_vec3_scale_as(light->axes[axis], 1 / cell, light->axes[axis]);

    int rows = light->side * (dim == 3 ? light->side : 2);
    memset(light->cells, 0, (size_t)rows * (size_t)light->side * sizeof *light->cells);
    deposit(light, cloud, lens);
    shine(light, rows, dim == 3 ? SOLID_DIMMING : FLAT_DIMMING * cell / radius);
}

void light_at(const Light *light, const float *grain, float *sun, float *sky)
{
    float part[3], fill = 0;
    *sun = *sky = 1;
    // Taken a little sunward, or a grain would stand in its own blurred shadow.
    const LightCell *low = locate(light, grain, 0.3f + grain[GRAIN_RADIUS] / light->cell, part);
    if (!low)
        return;
    *sun = 0;
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++) {
        const LightCell *cell = low + corner_offset(light, corner);
        fill += cell->fill * corner_weight(part, corner);
        *sun += cell->sun * corner_weight(part, corner);
    }
    if (light->dim == 3)
        *sky = 1 - 0.7f * clampf(fill / PACKED, 0, 1);
}
