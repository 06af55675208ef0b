#include "viewer/draw/overlay.h"

static const float LEGEND_WIDTH = 170, PADDING = 9;

void overlay_row(Canvas *canvas, Box *box, const char *name, Label value)
{
    if (box->h < OVERLAY_ROW)
        return;
    Box row = cut_top(box, OVERLAY_ROW);
    canvas_text(canvas, cut_left(&row, font_width(canvas->font, name, TEXT_SMALL) + 6), ALIGN_LEFT,
                TEXT_SMALL, INK_SOFT, name);
    canvas_text(canvas, row, ALIGN_RIGHT, TEXT_SMALL, INK, value.text);
}

// A card for up to `rows` rows at the top left of `box`. Returns its inside.
static Box card(Canvas *canvas, Box box, int rows)
{
    float fitting = floorf((box.h - PADDING) / OVERLAY_ROW);
    box.h = fminf((float)rows, fitting) * OVERLAY_ROW + PADDING;
    if (fitting < 1 || box.w < OVERLAY_WIDTH)
        return (Box){0};
    box.w = OVERLAY_WIDTH;
    canvas_box(canvas, box, 6, CARD);
    Box inside = box_inset(box, PADDING, PADDING / 2);
    inside.h += 0.01f;
    return inside;
}

static void draw_readings(Canvas *canvas, const Frame *frame, Box box,
                          const double *frames_per_second)
{
    const Status *status = &frame->status;
    const Units *units = &status->setting.units;
    const double *of = status->readings.of;
    const Setting *setting = &status->setting;
    Box rows =
        card(canvas, box, (frames_per_second ? 11 : 9) - setting->hertz + (setting->friction > 0));
    overlay_row(canvas, &rows, "integrator", label("%s", status->readings.rk4 ? "RK4" : "Verlet"));
    overlay_row(canvas, &rows, "dt", quantity_label(of[READ_DT], units->time));
    if (setting->hertz)
        overlay_row(canvas, &rows, "modulus", quantity_label(setting->young, units->pressure));
    else {
        overlay_row(canvas, &rows, "k", quantity_label(of[READ_K], units->k.text));
        overlay_row(canvas, &rows, "gamma", quantity_label(of[READ_GAMMA], units->gamma.text));
    }
    if (setting->friction > 0)
        overlay_row(canvas, &rows, "friction", number_label(setting->friction));
    overlay_row(canvas, &rows, "restitution",
                setting->hertz || isnan(of[READ_RESTITUTION])
                    ? number_label(of[READ_RESTITUTION])
                    : label("%.2f at %s", of[READ_RESTITUTION],
                            quantity_label(of[READ_IMPACT_SPEED], units->speed).text));
    overlay_row(canvas, &rows, "largest overlap", percent_label(of[READ_MAX_OVERLAP]));
    overlay_row(canvas, &rows, "energy error", number_label(of[READ_ENERGY_ERROR]));
    overlay_row(canvas, &rows, "grains", count_label((double)frame->clouds->count));
    overlay_row(canvas, &rows, "steps", count_label(of[READ_STEPS]));
    if (!frames_per_second)
        return;
    overlay_row(canvas, &rows, "steps a second", count_label(status->steps_per_second));
    overlay_row(canvas, &rows, "frames a second",
                status->paused ? number_label(NAN) : count_label(*frames_per_second));
}

static void draw_comparison(Canvas *canvas, const Frame *frame, Box whole, float top,
                            Overlay overlay)
{
    const Status *status = &frame->status;
    const Comparison *comparison = &status->comparison;
    canvas_box(canvas, (Box){whole.x + floorf(whole.w / 2), whole.y, 1, whole.h}, 0, CONTROL_HOT);
    for (int side = 0; side < 2 && overlay != OVERLAY_NONE; side++) {
        const Readings *readings = side ? &comparison->readings : &status->readings;
        Box box = box_inset(stage_side(frame, whole, side), OVERLAY_MARGIN, OVERLAY_MARGIN);
        cut_top(&box, top);
        canvas_text(canvas, cut_top(&box, 26), ALIGN_LEFT, 16, readings->rk4 ? SKY_BLUE : ACCENT,
                    readings->rk4 ? "RK4" : "Verlet");
        if (overlay != OVERLAY_FULL)
            continue;
        Box rows = card(canvas, box, 4);
        overlay_row(canvas, &rows, "energy error", number_label(readings->of[READ_ENERGY_ERROR]));
        overlay_row(canvas, &rows, "cost of a step",
                    quantity_label(1e6 * comparison->step_costs[side], "µs"));
        overlay_row(canvas, &rows, "force evaluations", label("%d a step", readings->rk4 ? 4 : 1));
        overlay_row(canvas, &rows, "distance apart",
                    quantity_label(comparison->distance, status->setting.units.length));
    }
}

// Its decimals come from the scene's span, so that they do not come and go as it runs.
static Label clock_label(const Status *status)
{
    double time = status->readings.of[READ_TIME];
    int decimals = (int)clamp(3 - floor(log10(status->setting.span)), 0, 99);
    if (decimals > 6 || time >= 1e8)
        return quantity_label(time, status->setting.units.time);
    return label("%.*f %s", decimals, time, status->setting.units.time);
}

// Lengths are in metres in either system of units.
static Label length_label(double length)
{
    if (length >= 1000)
        return quantity_label(length / 1000, "km");
    return length < 0.1 ? quantity_label(length * 1000, "mm") : quantity_label(length, "m");
}

static void draw_scale_bar(Canvas *canvas, const Lens *lens, Box box)
{
    double length = round_below(fminf(130, box.w / 3) / lens->scale);
    Box bar = cut_bottom(&box, 6);
    bar.w = (float)length * lens->scale;
    canvas_box(canvas, (Box){bar.x, bar.y + 5, bar.w, 1}, 0, INK);
    canvas_box(canvas, (Box){bar.x, bar.y, 1, 6}, 0, INK);
    canvas_box(canvas, (Box){bar.x + bar.w - 1, bar.y, 1, 6}, 0, INK);
    canvas_text(canvas, cut_bottom(&box, 18), ALIGN_LEFT, TEXT_BODY, INK,
                length_label(length).text);
}

static void draw_clump_legend(Canvas *canvas, Box box)
{
    const Colour colours[] = {ORANGE, SKY_BLUE, LONE_GREY};
    for (int index = 0; index < 3; index++) {
        Label name = word_at("largest others alone", index);
        Box cell = cut_left(&box, font_width(canvas->font, name.text, TEXT_SMALL) + 19);
        canvas_circle(canvas, box_middle(cut_left(&cell, 12)), 4, 0, colours[index]);
        canvas_text(canvas, box_inset(cell, 2, 0), ALIGN_LEFT, TEXT_SMALL, INK, name.text);
    }
}

static void draw_legend(Canvas *canvas, const Frame *frame, const Stage *stage, Box box)
{
    const Units *units = &frame->status.setting.units;
    const Label titles[COLOURINGS] = {[BY_SPEED] = label("speed, %s", units->speed),
                                      [BY_PRESSURE] = label("pressure, %s", units->pressure),
                                      [BY_SPIN] = label("spin, %s", units->spin),
                                      [BY_CLUMP] = label("clump"),
                                      [BY_SIZE] = label("radius, %s", units->length),
                                      [BY_ORIGIN] =
                                          label("start from the centre, %s", units->length)};
    Colouring colouring = stage->palette.colouring;
    canvas_box(canvas, box, 6, CARD);
    box = box_inset(box, 7, 3);
    canvas_text(canvas, cut_top(&box, 16), ALIGN_LEFT, TEXT_SMALL, INK_SOFT,
                titles[colouring].text);
    if (colouring == BY_CLUMP) {
        draw_clump_legend(canvas, box);
        return;
    }
    Box bar = cut_top(&box, 7);
    for (int step = 0; step < 39; step++)
        canvas_box(canvas, (Box){bar.x + bar.w * (float)step / 39, bar.y, bar.w / 39, bar.h}, 0,
                   scale_colour(colouring, (float)step / 38));
    canvas_text(canvas, box, ALIGN_LEFT, TEXT_SMALL, INK, number_label(stage->low).text);
    canvas_text(canvas, box, ALIGN_RIGHT, TEXT_SMALL, INK, number_label(stage->high).text);
}

void overlay_draw(Canvas *canvas, const Frame *frame, const View *view, const Stage *stage, Box box,
                  const double *frames_per_second)
{
    const float clock_height = 32;
    Overlay overlay = (Overlay)view->of[VIEW_OVERLAY];
    canvas_layer(canvas, box);
    if (frame_sides(frame) == 2)
        draw_comparison(canvas, frame, box, clock_height, overlay);
    if (overlay == OVERLAY_NONE)
        return;

    Lens lens = lens_make(&stage->camera, frame, view, stage_side(frame, box, 0));
    Box inside = box_inset(box, OVERLAY_MARGIN, OVERLAY_MARGIN);
    Box clock = cut_top(&inside, clock_height),
        foot = cut_bottom(&inside, OVERLAY_FOOT - OVERLAY_MARGIN);
    clock.y -= 3;
    canvas_text(canvas, clock, ALIGN_LEFT, TEXT_LARGE, INK, clock_label(&frame->status).text);
    draw_scale_bar(canvas, &lens, foot);
    if (overlay != OVERLAY_FULL)
        return;
    if (stage->palette.colouring != BY_ROCK && foot.w > 2 * LEGEND_WIDTH)
        draw_legend(canvas, frame, stage, cut_right(&foot, LEGEND_WIDTH));
    // In a small picture the readings would hide the grains.
    if (frame_sides(frame) == 1 && inside.w > 2.2f * OVERLAY_WIDTH)
        draw_readings(canvas, frame, inside, frames_per_second);
}
