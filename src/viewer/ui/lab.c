#include "viewer/ui/lab.h"

#include <string.h>

#include "viewer/draw/overlay.h"

static const float BAR_HEIGHT = 40, PANEL_WIDTH = 284;
static const double TOAST_SECONDS[] = {
    [NOTICE_INFO] = 4, [NOTICE_WARNING] = 10, [NOTICE_ERROR] = 12};

void lab_init(Lab *lab, Link *link, const Font *font)
{
    lab->link = link;
    lab->ui.canvas.font = font;
    lab->ui.input.pointer = (Point){-1, -1};
    lab->picked_row = NO_ROW;
    lab->boulder_share = 0.15;
    lab->frames_per_second = NAN;
}

static void send_wishes(Lab *lab)
{
    Wishes wishes = {lab->view, lab->picked_row,
                     lab->tab == TAB_BODY && view_on(&lab->view, VIEW_PANEL)};
    // The bits are compared, since auto is NaN.
    if (memcmp((char *)&wishes, (char *)&lab->wished, sizeof wishes) != 0)
        link_wish(lab->link, &wishes);
    lab->wished = wishes;
}

// Another scene brings its own view, but the window stays as the user has arranged it.
static void take_scene(Lab *lab, const Status *status)
{
    View before = lab->view;
    lab->view = status->script;
    if (!lab->scene_number)
        return;
    lab->view.of[VIEW_PANEL] = before.of[VIEW_PANEL];
    lab->view.of[VIEW_SCALE] = before.of[VIEW_SCALE];
    lab->view.of[VIEW_REWIND] = before.of[VIEW_REWIND];
    lab->view.of[VIEW_PLOTS] = fmax(before.of[VIEW_PLOTS], lab->view.of[VIEW_PLOTS]);
}

void lab_take_frame(Lab *lab, const Frame *frame)
{
    const Status *status = &frame->status;
    lab->frame = frame;
    if (status->scene_number != lab->scene_number)
        take_scene(lab, status);
    else
        view_follow_script(&lab->view, &lab->script, &status->script);
    if (status->run_number != lab->run_number) {
        lab->picked_row = NO_ROW;
        lab->follows_picked = false;
        lab->drag.kind = DRAG_NONE;
        lab->wished = (Wishes){0};
    }
    lab->script = status->script;
    lab->scene_number = status->scene_number;
    lab->run_number = status->run_number;
    send_wishes(lab);
}

bool lab_ease(Lab *lab, double seconds)
{
    const Status *status = &lab->frame->status;
    bool follows = lab->follows_picked && status->picked_row != NO_ROW;
    // The view holds still under a hand that is aiming or pulling.
    if (lab->drag.kind == DRAG_AIM || lab->drag.kind == DRAG_GRAIN)
        seconds = 0;
    return stage_update(&lab->stage, lab->frame, &lab->view, follows ? status->picked : NULL,
                        seconds);
}

void lab_pass(Lab *lab, float width, float height)
{
    Ui *ui = &lab->ui;
    Box window = {0, 0, width, height}, rest = window;
    Box bar = cut_bottom(&rest, BAR_HEIGHT);
    Box plots = cut_bottom(
        &rest, view_on(&lab->view, VIEW_PLOTS) ? roundf(clampf(height / 4.5f, 140, 220)) : 0);
    Box panel = cut_right(&rest, view_on(&lab->view, VIEW_PANEL) ? PANEL_WIDTH : 0);
    lab->stage_box = rest;

    // While the help is up, a click anywhere only closes it.
    bool had_help = lab->shows_help;
    Input input = ui->input;
    if (had_help)
        ui->input = (Input){.pointer = {-1, -1}};
    ui_begin(ui, window);
    hands_draw(lab);
    overlay_draw(&ui->canvas, lab->frame, &lab->view, &lab->stage, rest, &lab->frames_per_second);
    cards_draw(lab, rest);
    if (panel.w > 0)
        panel_draw(lab, panel);
    if (plots.h > 0)
        plots_draw(ui, &lab->frame->status, plots);
    bar_draw(lab, bar);
    hands_work(lab);
    if (had_help) {
        ui->input = input;
        lab->shows_help = !input.released;
    }
    if (lab->shows_help)
        help_draw(lab, window);
    ui_end(ui, window);
    send_wishes(lab);
}

static void drop_toast(Lab *lab, size_t index)
{
    memmove(lab->toasts + index, lab->toasts + index + 1,
            (--lab->toast_count - index) * sizeof(Toast));
}

// The library's remedies name the option, and here there is the panel's row.
static Message without_options(const char *text)
{
    Message message;
    message_write(&message, "%s", text);
    for (const char *option; (option = strstr(message.text, "--dt "));) {
        Message before = message;
        int start = (int)(option - message.text);
        message_write(&message, "%.*sdt = %s", start, before.text,
                      before.text + start + strlen("--dt "));
    }
    return message;
}

void lab_notify(Lab *lab, Severity severity, const char *text)
{
    Message message = without_options(text);
    // A newer warning or remark takes the place of an older one; errors are all kept in view.
    for (size_t index = lab->toast_count; index-- > 0;) {
        const Notice *older = &lab->toasts[index].notice;
        if (older->severity == severity &&
            (severity != NOTICE_ERROR || !strcmp(older->message.text, message.text)))
            drop_toast(lab, index);
    }
    if (lab->toast_count == COUNT_OF(lab->toasts))
        drop_toast(lab, 0);
    Toast *toast = &lab->toasts[lab->toast_count++];
    toast->notice = (Notice){severity, message};
    toast->until = lab->now + TOAST_SECONDS[severity];
}

void lab_drop_errors(Lab *lab)
{
    for (size_t index = lab->toast_count; index-- > 0;)
        if (lab->toasts[index].notice.severity == NOTICE_ERROR)
            drop_toast(lab, index);
}

bool lab_expire_toasts(Lab *lab)
{
    size_t before = lab->toast_count;
    for (size_t index = before; index-- > 0;) {
        const Toast *toast = &lab->toasts[index];
        // An error may be why the run is paused, so it stays until the run goes on or it is
        // clicked.
        bool held = toast->notice.severity == NOTICE_ERROR && lab->frame->status.paused;
        if (toast->until == 0 || (toast->until < lab->now && !held))
            drop_toast(lab, index);
    }
    return lab->toast_count != before;
}

Label lab_title(const Lab *lab)
{
    const Status *status = &lab->frame->status;
    return label("rubble - %.56s - %s%s%s", status->setting.name.text,
                 integrator_name(status->readings.rk4), status->paused ? " - paused" : "",
                 lab->recording ? " - recording" : "");
}

float lab_scale(const View *view, int width, int height, float density)
{
    double scale = view->of[VIEW_SCALE];
    // Not every desktop tells its density, so a window of many pixels is taken to have small ones.
    if (isnan(scale))
        scale = fmax(density, floor(4 * fmin(width / 1500.0, height / 860.0)) / 4);
    // The layout needs 800 by 600 points.
    return (float)fmax(0.1, fmin(scale, fmin(width / 800.0, height / 600.0)));
}
