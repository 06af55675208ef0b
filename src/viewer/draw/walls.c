#include "viewer/draw/walls.h"

#include <cglm/cglm.h>

static const float HATCH = 9;         // points
static const float GRID_REACH = 2.2f; // in radii of the action

// Its foot is the point of the wall that is nearest `near`. All are relative to the cloud's origin.
typedef struct {
    vec3 foot, normal, along[2];
} Patch;

static Patch patch_near(const Wall *wall, const Cloud *cloud, const double near[3])
{
    Patch patch;
    double height = wall_height(wall, near);
    for (int axis = 0; axis < 3; axis++) {
        patch.foot[axis] = (float)(near[axis] - height * wall->normal[axis] - cloud->origin[axis]);
        patch.normal[axis] = (float)wall->normal[axis];
    }
    glm_vec3_crossn(fabsf(patch.normal[2]) < 0.9f ? GLM_ZUP : GLM_YUP, patch.normal,
                    patch.along[0]);
    glm_vec3_cross(patch.normal, patch.along[0], patch.along[1]);
    return patch;
}

// How far the foot is past a grid line, so that the grid stays with the wall as the camera moves.
static float past_line(const Patch *patch, const Cloud *cloud, int direction, double spacing)
{
    double along = 0;
    for (int axis = 0; axis < 3; axis++)
        along += (cloud->origin[axis] + patch->foot[axis]) * patch->along[direction][axis];
    return (float)fmod(along, spacing);
}

// The stretch of a wall, in points from its foot, that lies on the grains' side of the others.
static void find_corners(const Setting *setting, const Wall *wall, const Patch *patch,
                         const Cloud *cloud, float scale, float ends[2])
{
    double foot[3];
    for (int axis = 0; axis < 3; axis++)
        foot[axis] = cloud->origin[axis] + patch->foot[axis];
    for (const Wall *other = setting->walls; other < setting->walls + setting->wall_count;
         other++) {
        double rise = other->normal[0] * patch->along[0][0] + other->normal[1] * patch->along[0][1];
        if (other == wall || fabs(rise) < 1e-6)
            continue;
        float corner = (float)(-wall_height(other, foot) / rise * scale);
        ends[rise < 0] = rise < 0 ? fminf(ends[1], corner) : fmaxf(ends[0], corner);
    }
}

static Point moved(Point from, Point way, float distance)
{
    return (Point){from.x + distance * way.x, from.y + distance * way.y};
}

static void draw_edge(Canvas *canvas, const Setting *setting, const Wall *wall, const Cloud *cloud,
                      const Lens *lens)
{
    double centre[3];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = cloud->origin[axis] + lens->centre[axis];
    Patch patch = patch_near(wall, cloud, centre);
    float reach = hypotf(lens->box.w, lens->box.h) / 2, ends[2] = {-reach, reach};
    find_corners(setting, wall, &patch, cloud, lens->scale, ends);
    Spot spot;
    if (!(ends[0] < ends[1]) || !lens_project(lens, patch.foot, &spot) ||
        !lens_shows(lens, &spot, reach))
        return;
    Point along = {patch.along[0][0], -patch.along[0][1]},
          inward = {-patch.normal[0], patch.normal[1]};
    Point foot = moved((Point){spot.x, spot.y}, inward, 1);
    for (int stroke = (int)ceilf(ends[0] / HATCH); HATCH * (float)stroke < ends[1]; stroke++) {
        Point from = moved(foot, along, HATCH * (float)stroke);
        canvas_line(canvas, from, moved(moved(from, along, HATCH), inward, HATCH), 1,
                    colour_faded(INK_FAINT, 0.7f));
    }
    canvas_line(canvas, moved(foot, along, ends[0] - 2), moved(foot, along, ends[1] + 2), 2,
                INK_SOFT);
}

static bool project_on(const Patch *patch, const Lens *lens, Point on, Point *seen)
{
    vec3 place;
    Spot spot;
    for (int axis = 0; axis < 3; axis++)
        place[axis] =
            patch->foot[axis] + on.x * patch->along[0][axis] + on.y * patch->along[1][axis];
    bool before_eye = lens_project(lens, place, &spot);
    *seen = (Point){spot.x, spot.y};
    return before_eye;
}

static void draw_grid(Canvas *canvas, const Wall *wall, const Cloud *cloud, const Lens *lens)
{
    Patch patch = patch_near(wall, cloud, cloud->focus.centre);
    float reach = GRID_REACH * (float)cloud->focus.radius, spacing = (float)round_below(reach / 6);
    Point past = {past_line(&patch, cloud, 0, spacing), past_line(&patch, cloud, 1, spacing)};
    int cells = (int)clampf(reach / spacing + 1, 0, 32);
    for (int row = -cells; row <= cells; row++) {
        for (int column = -cells; column <= cells; column++) {
            Point on = {(float)column * spacing - past.x, (float)row * spacing - past.y}, from, to;
            const Point ends[2] = {{on.x + spacing, on.y}, {on.x, on.y + spacing}};
            for (int end = 0; end < 2; end++) {
                float near = 1 - hypotf(on.x + ends[end].x, on.y + ends[end].y) / (2 * reach);
                if (near > 0 && project_on(&patch, lens, on, &from) &&
                    project_on(&patch, lens, ends[end], &to))
                    canvas_line(canvas, from, to, 1, colour_faded(INK_SOFT, near));
            }
        }
    }
}

void walls_draw(Canvas *canvas, const Setting *setting, const Cloud *cloud, const Lens *lens)
{
    for (const Wall *wall = setting->walls; wall < setting->walls + setting->wall_count; wall++) {
        if (setting->dim == 3)
            draw_grid(canvas, wall, cloud, lens);
        else
            draw_edge(canvas, setting, wall, cloud, lens);
    }
}
