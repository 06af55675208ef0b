#include "viewer/draw/stage.h"

static const double TRAIL_SECONDS = 1.2; // of playback, for a crowd; a few bodies get longer ones
static const double RANGE_SECONDS = 0.6;

static bool ease_range(Stage *stage, const Cloud *cloud, bool at_once, double seconds)
{
    float share = at_once || cloud->colouring != stage->palette.colouring
                      ? 1
                      : (float)(1 - exp(-seconds / RANGE_SECONDS));
    stage->low = cloud->low;
    stage->high = share < 1 && isfinite(stage->high)
                      ? stage->high + share * (cloud->high - stage->high)
                      : cloud->high;
    palette_make(&stage->palette, cloud->colouring, stage->low, stage->high);
    return fabsf(cloud->high - stage->high) > 0.005f * fmaxf(cloud->high, 1e-6f);
}

bool stage_update(Stage *stage, const Frame *frame, const View *view, const double *followed,
                  double seconds)
{
    const Status *status = &frame->status;
    bool new_run = status->run_number != stage->run_number;
    stage->run_number = status->run_number;
    stage->camera.placed &= !new_run;

    double span = TRAIL_SECONDS * playback_rate(&status->setting, view->of[VIEW_SPEED]);
    for (int side = 0; side < 2; side++) {
        bool wanted = view_on(view, VIEW_TRAILS) && side < frame_sides(frame);
        if (new_run || !wanted)
            stage->trails[side].moments = 0;
        if (wanted)
            trails_update(&stage->trails[side], &frame->clouds[side],
                          status->readings.of[READ_TIME], span);
    }
    bool recolouring = ease_range(stage, frame->clouds, !stage->camera.placed, seconds);
    return camera_ease(&stage->camera, frame, view, followed, seconds) || recolouring;
}

Box stage_side(const Frame *frame, Box box, int side)
{
    if (frame_sides(frame) == 1)
        return box;
    // Verlet is always on the left.
    Box left = cut_left(&box, floorf(box.w / 2));
    return frame->status.readings.rk4 == (side == 1) ? left : box;
}
