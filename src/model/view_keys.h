// The keys that say how a run is shown. They never change its physics. Columns are as in keys.h.
#ifndef MODEL_VIEW_KEYS_H
#define MODEL_VIEW_KEYS_H

// clang-format off
#define VIEW_KEYS(ROW)                                                                             \
    ROW(view, colouring, CHOICE, NONE, "rock", ONE_OF("rock speed clump"), LIVE | SHOWN,           \
        "What the colour of a grain shows.")                                                       \
    ROW(view, centre, VECTOR, LENGTH, "auto", ANY, LIVE | SHOWN | AUTO,                            \
        "The point that the camera looks at; auto follows the action.")
// clang-format on

#endif
