// The side panel. Its rows come from the parameter table.
#include <stdlib.h>
#include <string.h>

#include "viewer/draw/overlay.h"
#include "viewer/ui/rows.h"

static void draw_meaning(Ui *ui, Box *rows, const Status *status)
{
    const double *of = status->readings.of;
    const Units *units = &status->setting.units;
    Box card = cut_top(rows, 4 * OVERLAY_ROW + 9);
    canvas_box(&ui->canvas, card, 4, SUNKEN);
    ui_tip(ui, card,
           "What these mean now: the share of its speed that a typical impact keeps, then "
           "the length, steps and overlap of the hardest likely impact.");
    card = box_inset(card, 8, 4);
    overlay_row(
        &ui->canvas, &card,
        label("restitution at %s", quantity_label(of[READ_IMPACT_SPEED], units->speed).text).text,
        isnan(of[READ_RESTITUTION]) ? number_label(NAN) : label("%.2f", of[READ_RESTITUTION]));
    overlay_row(&ui->canvas, &card, "contact time",
                quantity_label(of[READ_CONTACT_TIME], units->time));
    overlay_row(&ui->canvas, &card, "steps in a contact", number_label(of[READ_STEPS_PER_CONTACT]));
    overlay_row(&ui->canvas, &card, "overlap of an impact", percent_label(of[READ_IMPACT_OVERLAP]));
    cut_top(rows, GAP);
}

// The panel leaves out what the present contact model does not read.
static bool is_in_use(const Knob *knob, const Setting *setting)
{
    const char *unused = setting->hertz ? "contact.k contact.gamma"
                                        : "contact.material contact.young contact.restitution";
    return word_index(unused, knob->key.text) < 0;
}

static Label section_of(const Knob *knob)
{
    if (word_index("friction rolling twisting cohesion poisson",
                   strrchr(knob->key.text, '.') + 1) >= 0)
        return label("surfaces");
    return label("%.*s", (int)strcspn(knob->key.text, "."), knob->key.text);
}

static void draw_section(Lab *lab, Box *rows, const char *section)
{
    const Status *status = &lab->frame->status;
    row_heading(&lab->ui, rows, section);
    for (size_t index = 0; index < status->knobs.count; index++) {
        const Knob *knob = &status->knobs.rows[index];
        if (strcmp(section_of(knob).text, section) != 0 || !is_in_use(knob, &status->setting))
            continue;
        Label set = row_knob(&lab->ui, rows, knob);
        if (*set.text)
            link_send(lab->link, COMMAND_SET, knob->key.text, set.text, 0);
        if (word_index("contact.gamma contact.restitution", knob->key.text) >= 0)
            draw_meaning(&lab->ui, rows, status);
        if (!strcmp(knob->key.text, "time.integrator"))
            row_button(lab, rows, "Verlet beside RK4", status->comparison.on, ACTION_COMPARE);
    }
}

// The sections that are changed most come first, and any others follow in the table's order.
static void draw_physics(Lab *lab, Box *rows)
{
    const Knobs *knobs = &lab->frame->status.knobs;
    Label done = label("view contact time surfaces gravity");
    for (int index = 1; *word_at(done.text, index).text; index++)
        draw_section(lab, rows, word_at(done.text, index).text);
    for (size_t index = 0; index < knobs->count; index++) {
        Label section = section_of(&knobs->rows[index]);
        if (word_index(done.text, section.text) >= 0)
            continue;
        draw_section(lab, rows, section.text);
        done = label("%s %s", done.text, section.text);
    }
}

static void draw_body(Lab *lab, Box *rows)
{
    const Status *status = &lab->frame->status;
    const Units *units = &status->setting.units;
    const double *of = status->readings.of;
    const struct {
        const char *name, *help;
        Label value;
    } facts[] = {
        {"mass", "The mass of the largest group of touching grains.",
         quantity_label(of[READ_LARGEST_MASS], units->mass)},
        {"share of all mass", "Its mass over that of all the grains.",
         percent_label(of[READ_LARGEST_FRACTION])},
        {"bound mass", "Its mass with that of the grains too slow to escape it.",
         quantity_label(of[READ_BOUND_MASS], units->mass)},
        {"spin period", "The time of one turn, if it turns.",
         quantity_label(of[READ_SPIN_PERIOD] > 0 ? of[READ_SPIN_PERIOD] : NAN, units->time)},
        {"axes b/a", "Its middle axis over its longest.", number_label(of[READ_AXIS_RATIO_B])},
        {"axes c/a", "In 3D, its shortest axis over its longest.",
         number_label(status->setting.dim == 3 ? of[READ_AXIS_RATIO_C] : NAN)},
        {"bulk density", "Its mass over its volume, voids included.",
         quantity_label(of[READ_BULK_DENSITY], units->density)},
        {"porosity", "The share of it that is void.", percent_label(of[READ_POROSITY])},
        {"contacts a grain", "How many others each of its grains touches, on average.",
         number_label(of[READ_CONTACTS_PER_GRAIN])},
    };
    row_heading(&lab->ui, rows, "the largest clump");
    for (size_t index = 0; index < COUNT_OF(facts); index++) {
        Box row = cut_top(rows, ROW);
        ui_tip(&lab->ui, row, facts[index].help);
        canvas_text(&lab->ui.canvas, row, ALIGN_LEFT, TEXT_BODY, INK_SOFT, facts[index].name);
        canvas_text(&lab->ui.canvas, row, ALIGN_RIGHT, TEXT_BODY, INK, facts[index].value.text);
    }
    cut_top(rows, GAP);
    row_button(lab, rows, "Follow it", view_on(&lab->view, VIEW_FOLLOW), ACTION_FOLLOW);
    row_button(lab, rows, "Save a table of all clumps", false, ACTION_SAVE_CLUMPS);
}

static void set_view_key(Lab *lab, ViewKey key, const Knob *knob, const char *text)
{
    char *end;
    double number = strtod(text, &end);
    if (*knob->choices.text)
        lab->view.of[key] = word_index(knob->choices.text, text);

    else if (end != text && !*end && number >= knob->min && number <= knob->max)
        lab->view.of[key] = number;
    else
        lab_notify(lab, NOTICE_ERROR,
                   label("%s takes a number from %g to %g, written like 0.5", knob->key.text,
                         knob->min, knob->max)
                       .text);
}

// The window keeps the view's values itself, so that they answer however slow a step is.
static void view_rows(Lab *lab, Box *rows, ViewKey key)
{
    const Knob *listed = knob_named(&lab->frame->status.knobs, view_key_name(key));
    if (!listed)
        return;
    Knob knob = *listed;
    knob.value = lab->view.of[key];
    knob.text =
        *knob.choices.text ? word_at(knob.choices.text, (int)knob.value) : label("%g", knob.value);
    if (key == VIEW_REWIND)
        knob.unit = label("MB");
    Label set = row_knob(&lab->ui, rows, &knob);
    if (*set.text && key == VIEW_FOLLOW && strcmp(set.text, knob.text.text) != 0)
        lab_act(lab, ACTION_FOLLOW);
    else if (*set.text)
        set_view_key(lab, key, &knob, set.text);
}

// A slider would move under the pointer as it changed its own size.
static void draw_scale_row(Lab *lab, Box *rows)
{
    static const double scales[] = {NAN, 1, 1.5, 2};
    double *scale = &lab->view.of[VIEW_SCALE];
    const char *words = "auto 1 1.5 2";
    int clicked =
        ui_choice(&lab->ui, row_named(&lab->ui, rows, "text size"), words, COUNT_OF(scales),
                  isnan(*scale) ? 0 : word_index(words, number_label(*scale).text));
    if (clicked >= 0)
        *scale = scales[clicked];
    cut_top(rows, GAP);
}

static void draw_view(Lab *lab, Box *rows)
{
    bool solid = lab->frame->status.setting.dim == 3;
    row_heading(&lab->ui, rows, "grains");
    view_rows(lab, rows, VIEW_COLOURING);
    view_rows(lab, rows, VIEW_CHAINS);
    view_rows(lab, rows, VIEW_TRAILS);
    if (solid)
        view_rows(lab, rows, VIEW_CUT);
    row_heading(&lab->ui, rows, "camera");
    view_rows(lab, rows, VIEW_FOLLOW);
    row_heading(&lab->ui, rows, "pictures and videos");
    view_rows(lab, rows, VIEW_OVERLAY);
    row_button(lab, rows, "Save a picture", false, ACTION_SCREENSHOT);
    row_heading(&lab->ui, rows, "window");
    draw_scale_row(lab, rows);
    view_rows(lab, rows, VIEW_REWIND);
}

static void start_another(Lab *lab, CommandKind kind, const char *key, const char *text)
{
    lab_drop_errors(lab);
    link_send(lab->link, kind, key, text, 0);
}

static void draw_scene_list(Lab *lab, Box *rows)
{
    const char *name;
    Box row = {0};
    for (size_t index = 0; (name = rubble_scene_name(index)); index++) {
        if (index % 2 == 0)
            row = box_inset(cut_top(rows, CONTROL_HEIGHT + 2), -1, 1);
        Box cell = box_inset(cut_left(&row, (rows->w + 2) / 2), 1, 0);
        ui_tip(&lab->ui, cell, rubble_scene_summary(index));
        if (ui_button(&lab->ui, cell, name, !strcmp(name, lab->frame->status.setting.name.text)))
            start_another(lab, COMMAND_OPEN, NULL, name);
    }
    Box note = cut_top(rows, ROW);
    canvas_text(&lab->ui.canvas, note, ALIGN_LEFT, TEXT_SMALL, INK_SOFT,
                "Or drop a file on the window.");
}

static void restart_entry(Lab *lab, Box box, const char *key, double value)
{
    const char *typed = ui_entry(&lab->ui, box, key, label("%.0f", value).text);
    if (typed)
        start_another(lab, COMMAND_RESHAPE, key, typed);
}

static void draw_count(Lab *lab, Box *rows)
{
    static const char *const counts = "1000 5000 20000 100000";
    Ui *ui = &lab->ui;
    double count = (double)lab->frame->clouds->count;
    Box entry = row_named(ui, rows, "grains");
    if (!lab->frame->status.setting.has_count) {
        canvas_text(&ui->canvas, entry, ALIGN_LEFT, TEXT_SMALL, INK_SOFT, "set for each body");
        ui_tip(ui, entry,
               "This scene has several groups of grains. Give each its count in a scene file, "
               "or with --set grains.NAME.count=N.");
        return;
    }
    restart_entry(lab, entry, "grains.count", count);
    cut_top(rows, 2);
    Box presets = cut_top(rows, ROW);
    cut_left(&presets, NAME_WIDTH);
    int preset =
        ui_choice(ui, presets, "1k 5k 20k 100k", 4, word_index(counts, label("%.0f", count).text));
    if (preset >= 0)
        start_another(lab, COMMAND_RESHAPE, "grains.count", word_at(counts, preset).text);
}

static void draw_restarts(Lab *lab, Box *rows)
{
    Ui *ui = &lab->ui;
    const Setting *setting = &lab->frame->status.setting;
    int dim = ui_choice(ui, row_named(ui, rows, "space"), "2D 3D", 2, setting->dim - 2);
    if (dim >= 0)
        start_another(lab, COMMAND_RESHAPE, "world.dim", dim ? "3" : "2");
    cut_top(rows, GAP);
    draw_count(lab, rows);
    cut_top(rows, GAP);
    Box seed = row_named(ui, rows, "seed");
    action_button(lab, cut_right(&seed, 60), "next", false, ACTION_RESEED);
    cut_right(&seed, GAP);
    restart_entry(lab, seed, "world.seed", setting->seed);
    cut_top(rows, GAP);
}

static void draw_scene(Lab *lab, Box *rows)
{
    row_heading(&lab->ui, rows, "open");
    draw_scene_list(lab, rows);
    row_heading(&lab->ui, rows, "restart with");
    draw_restarts(lab, rows);
    row_heading(&lab->ui, rows, "keep this run");
    row_button(lab, rows, "Save a checkpoint", false, ACTION_SAVE);
    row_button(lab, rows, "Save a scene that replays it", false, ACTION_SAVE_SCENE);
}

static void scroll(Lab *lab, Box body)
{
    Ui *ui = &lab->ui;
    Box lane = {body.x + body.w - 12, body.y + 2, 12, body.h - 4};
    float spare = fmaxf(0, lab->panel_height - body.h), thumb = lane.h * body.h / (body.h + spare);
    if (ui_over(ui, body))
        lab->scroll -= 40 * ui->input.wheel;
    if (spare > 0 && ui_drag(ui, lane))
        lab->scroll = spare * (ui->input.pointer.y - lane.y - thumb / 2) / (lane.h - thumb);
    lab->scroll = roundf(clampf(lab->scroll, 0, spare));
    if (spare > 0)
        canvas_box(&ui->canvas,
                   (Box){lane.x + 4, lane.y + (lane.h - thumb) * lab->scroll / spare, 5, thumb},
                   2.5f, INK_FAINT);
}

void panel_draw(Lab *lab, Box box)
{
    static void (*const tabs[])(Lab *, Box *) = {draw_physics, draw_body, draw_view, draw_scene};
    Ui *ui = &lab->ui;
    ui_layer(ui, box);
    ui_over(ui, box);
    canvas_box(&ui->canvas, (Box){box.x, box.y, 1, box.h}, 0, RULE);
    cut_top(&box, OVERLAY_MARGIN);
    int tab = ui_choice(ui, box_inset(cut_top(&box, CONTROL_HEIGHT), 14, 0),
                        "Physics Body View Scene", COUNT_OF(tabs), (int)lab->tab);
    if (tab >= 0) {
        lab->tab = (Tab)tab;
        lab->scroll = 0;
    }
    cut_top(&box, GAP);

    ui_layer(ui, box);
    scroll(lab, box);
    Box rows = {box.x + 14, box.y - lab->scroll, box.w - 28, 1e6f};
    tabs[lab->tab](lab, &rows);
    lab->panel_height = rows.y - box.y + lab->scroll + GAP;
}
