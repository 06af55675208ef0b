// Where the camera stands, and how it maps the world to a box on the screen.
#ifndef VIEWER_DRAW_CAMERA_H
#define VIEWER_DRAW_CAMERA_H

#include "viewer/run/frame.h"

typedef struct {
    double centre[3];
    double width;               // spans the picture's shorter side, at the centre's depth
    double action[3], drift[3]; // where the action last was, and its last move
    double largest[3],
        to_largest[3]; // the largest clump as last measured, and from the action then
    bool placed;
    bool racing;  // the action would leave a fixed view within moments
    bool hurried; // to the width that fits, as when the user asks for it
} Camera;

// Float positions are those of a cloud. Depth grows towards the eye, from 0 at the centre.
typedef struct {
    Box box;
    float centre[3], right[3], up[3], back[3];
    float scale;                    // screen units a length, at the centre's depth
    float nearness;                 // one over the distance to the eye; 0 in 2D
    float cut_normal[3], cut_level; // what lies further along the normal is cut away
} Lens;

typedef struct {
    float x, y, depth;
    float scale; // at that depth
} Spot;

// Eases towards what the view asks for, over `seconds`. A `followed` point, if not NULL, takes the
// place of the action. Returns whether the camera has further to go.
bool camera_ease(Camera *camera, const Frame *frame, const View *view, const double *followed,
                 double seconds);

Lens lens_make(const Camera *camera, const Frame *frame, const View *view, Box box);
// The place at `depth` that is seen at `point`.
void lens_unproject(const Lens *lens, Point point, float depth, float place[3]);
// The nearest grain under `point` or, failing that, within `slack` of it. NULL if there is none.
const float *lens_pick(const Lens *lens, const Cloud *cloud, Point point, float slack);

static inline float dot3(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline bool lens_cuts(const Lens *lens, const float place[3])
{
    return dot3(place, lens->cut_normal) > lens->cut_level;
}

// False for a place that is behind the eye, or nearly.
static inline bool lens_project(const Lens *lens, const float place[3], Spot *spot)
{
    float from[3] = {place[0] - lens->centre[0], place[1] - lens->centre[1],
                     place[2] - lens->centre[2]};
    spot->depth = dot3(from, lens->back);
    float distance = 1 - spot->depth * lens->nearness;
    spot->scale = lens->scale / distance;
    spot->x = lens->box.x + lens->box.w / 2 + dot3(from, lens->right) * spot->scale;
    spot->y = lens->box.y + lens->box.h / 2 - dot3(from, lens->up) * spot->scale;
    return distance > 0.1f;
}

// Whether a circle reaches into the box. Never true of NaN.
static inline bool lens_shows(const Lens *lens, const Spot *spot, float radius)
{
    const Box *box = &lens->box;
    return spot->x + radius > box->x && spot->x - radius < box->x + box->w &&
           spot->y + radius > box->y && spot->y - radius < box->y + box->h;
}

// Projects a grain. False if it is off screen or cut away.
static inline bool lens_finds(const Lens *lens, const float *grain, Spot *spot)
{
    return lens_project(lens, grain, spot) &&
           lens_shows(lens, spot, grain[GRAIN_RADIUS] * spot->scale + 1) && !lens_cuts(lens, grain);
}

// Projects a place in the world's own coordinates.
bool lens_project_world(const Lens *lens, const Cloud *cloud, const double place[3], Spot *spot);

#endif
