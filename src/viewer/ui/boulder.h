// A boulder that is being aimed, and the path that it would take.
#ifndef VIEWER_UI_BOULDER_H
#define VIEWER_UI_BOULDER_H

#include "viewer/run/frame.h"

enum { PATH_POINTS = 96 };

typedef struct {
    double place[3], velocity[3], radius;
} Boulder;

// The speed that just leaves the surface of the action or, in uniform gravity, rises by its radius.
double escape_speed(const Frame *frame);
// Flies it over about `reach` in the pull of a sample of the grains, held still, until it meets one
// of them. Returns the number of points.
size_t boulder_path(const Frame *frame, Boulder boulder, double reach, double path[PATH_POINTS][3]);

#endif
