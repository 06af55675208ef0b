// Turns SDL's events into the lab's input and actions.
#ifndef VIEWER_EVENTS_H
#define VIEWER_EVENTS_H

#include <SDL.h>

#include "viewer/ui/lab.h"

typedef enum {
    EVENT_IGNORED,
    EVENT_REDRAW,
    EVENT_PASS // the lab must have a pass before the next event, or this one would be lost
} EventEffect;

// `points` is the size of one of the window's own units, in which the pointer comes.
EventEffect event_apply(Lab *lab, const SDL_Event *event, float points);

#endif
