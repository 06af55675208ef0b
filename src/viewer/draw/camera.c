#include "viewer/draw/camera.h"

#include <cglm/cglm.h>

static const double MARGIN = 1.2; // the view's width over the action's
// How long the camera takes to cover most of the way, in seconds.
static const double PANNING = 0.45, WIDENING = 0.35, CHASING = 0.08;
static const double CLOSING_IN = 5; // slow, or a collapse would not be seen to shrink
static const double RACING = 0.3;   // radii of the action, from one frame to the next
static const size_t FEW_GRAINS = 16;
static const float CUT_TURN = 0.6f; // radians from facing the camera, so that the face shows depth

static double share_covered(double seconds, double time_scale)
{
    return 1 - exp(-seconds / time_scale);
}

static double ease_width(const Camera *camera, const Frame *frame, double seconds)
{
    const Cloud *cloud = frame->clouds;
    double wanted = 2 * MARGIN * cloud->focus.radius;
    if (!camera->placed)
        return wanted;
    double spare = camera->width / wanted;
    if (spare < 1 || camera->hurried)
        return camera->width / pow(spare, share_covered(seconds, WIDENING));
    // A paused picture holds still, and a few bodies on orbits would make it pump in and out.
    if (frame->status.paused || (cloud->count <= FEW_GRAINS && spare < 20))
        return camera->width;
    return camera->width / pow(spare, share_covered(seconds, CLOSING_IN / fmax(1, spare - 2)));
}

// Easing alone would lose a body that crosses its own width each frame, so the camera rides along
// with steady motion. A lone jump, as when a clump is counted in, is left to the easing.
static void ride_along(Camera *camera, const Focus *focus)
{
    double move[3], distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        move[axis] = camera->placed ? focus->centre[axis] - camera->action[axis] : 0;
        distance = hypot(distance, move[axis]);
        camera->action[axis] = focus->centre[axis];
    }
    if (distance == 0)
        return;
    camera->racing = distance > RACING * focus->radius;
    for (int axis = 0; axis < 3; axis++) {
        double before = camera->drift[axis];
        camera->centre[axis] +=
            camera->racing ? move[axis] : clamp(move[axis], fmin(before, 0), fmax(before, 0));
        camera->drift[axis] = move[axis];
    }
}

// It is measured only now and then, and moves with the action in between.
static const double *find_largest(Camera *camera, const Frame *frame, double place[3])
{
    const double *measured = &frame->status.readings.of[READ_LARGEST_X];
    bool fresh =
        measured[0] != camera->largest[0] || measured[1] != camera->largest[1] || !camera->placed;
    for (int axis = 0; axis < 3; axis++) {
        if (fresh)
            camera->to_largest[axis] = measured[axis] - camera->action[axis];
        camera->largest[axis] = measured[axis];
        place[axis] = camera->action[axis] + camera->to_largest[axis];
    }
    return isnan(*place) ? camera->action : place;
}

bool camera_ease(Camera *camera, const Frame *frame, const View *view, const double *followed,
                 double seconds)
{
    ride_along(camera, &frame->clouds->focus);
    double largest[3];
    const double *target = followed                     ? followed
                           : view_on(view, VIEW_FOLLOW) ? find_largest(camera, frame, largest)
                                                        : camera->action;
    bool fixed = !isnan(view->of[VIEW_CENTRE]);
    if (fixed)
        target = &view->of[VIEW_CENTRE];

    double width = view->of[VIEW_WIDTH];
    if (isnan(width))
        width = ease_width(camera, frame, seconds);
    bool moving =
        isnan(view->of[VIEW_WIDTH]) && fabs(width / camera->width - 1) > 4e-3 * seconds + 1e-12;
    camera->hurried &= isnan(view->of[VIEW_WIDTH]) && (moving || seconds == 0);
    camera->width = clamp(width, 1e-30, 1e30);

    double left =
        fixed || !camera->placed ? 0 : 1 - share_covered(seconds, followed ? CHASING : PANNING);
    for (int axis = 0; axis < 3; axis++) {
        // However fast the target, it stays in the picture.
        double lag = clamp((camera->centre[axis] - target[axis]) * left, -0.4 * width, 0.4 * width);
        camera->centre[axis] = target[axis] + lag;
        moving |= fabs(lag) > 5e-4 * width;
    }
    camera->placed = true;
    return moving || camera->hurried;
}

static void face(float yaw, float pitch, vec3 back)
{
    glm_vec3_copy((vec3){sinf(yaw) * cosf(pitch), -cosf(yaw) * cosf(pitch), sinf(pitch)}, back);
}

static void stand_in_3d(Lens *lens, const Camera *camera, const Frame *frame, const View *view)
{
    const Cloud *cloud = frame->clouds;
    double played = frame->status.readings.of[READ_TIME] / frame->status.setting.span;
    float yaw =
        (float)fmod(view->of[VIEW_YAW] + 2 * M_PI * view->of[VIEW_ORBIT] * played, 2 * M_PI);
    float pitch = (float)view->of[VIEW_PITCH];
    face(yaw, pitch, lens->back);
    glm_vec3_copy((vec3){cosf(yaw), sinf(yaw), 0}, lens->right);
    glm_vec3_cross(lens->back, lens->right, lens->up);
    // Zooming in lengthens the lens, so that the eye stays outside the body.
    lens->nearness = (float)(1 / fmax(2.2 * camera->width, 4 * cloud->focus.radius));

    if (!view_on(view, VIEW_CUT))
        return;
    vec3 middle;
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (float)(cloud->focus.centre[axis] - cloud->origin[axis]);
    face(yaw - CUT_TURN, pitch, lens->cut_normal);
    lens->cut_level = glm_vec3_dot(middle, lens->cut_normal) +
                      (float)(cloud->focus.radius * (1 - 2 * view->of[VIEW_CUT]));
}

Lens lens_make(const Camera *camera, const Frame *frame, const View *view, Box box)
{
    Lens lens = {.box = box, .right = {1, 0, 0}, .up = {0, 1, 0}, .back = {0, 0, 1}};
    lens.scale = (float)(fminf(box.w, box.h) / camera->width);
    for (int axis = 0; axis < 3; axis++)
        lens.centre[axis] = (float)(camera->centre[axis] - frame->clouds->origin[axis]);
    if (frame->status.setting.dim == 3)
        stand_in_3d(&lens, camera, frame, view);
    return lens;
}

void lens_unproject(const Lens *lens, Point point, float depth, float place[3])
{
    Point middle = box_middle(lens->box);
    float length = (1 - depth * lens->nearness) / lens->scale;
    for (int axis = 0; axis < 3; axis++)
        place[axis] = lens->centre[axis] + lens->back[axis] * depth +
                      length * (lens->right[axis] * (point.x - middle.x) -
                                lens->up[axis] * (point.y - middle.y));
}

bool lens_project_world(const Lens *lens, const Cloud *cloud, const double place[3], Spot *spot)
{
    float relative[3];
    for (int axis = 0; axis < 3; axis++)
        relative[axis] = (float)(place[axis] - cloud->origin[axis]);
    return lens_project(lens, relative, spot);
}

const float *lens_pick(const Lens *lens, const Cloud *cloud, Point point, float slack)
{
    const float *under = NULL, *near = NULL;
    float depth = -INFINITY;
    for (size_t index = 0; index < cloud->count; index++) {
        const float *grain = cloud_grain(cloud, index);
        Spot spot;
        if (lens_cuts(lens, grain) || !lens_project(lens, grain, &spot))
            continue;
        float x = spot.x - point.x, y = spot.y - point.y;
        float gap = sqrtf(x * x + y * y) - grain[GRAIN_RADIUS] * spot.scale;
        if (gap <= 0 && spot.depth > depth) {
            under = grain;
            depth = spot.depth;
        } else if (gap > 0 && gap < slack) {
            near = grain;
            slack = gap;
        }
    }
    return under ? under : near;
}
