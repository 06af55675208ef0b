// The live keys of the physics. The rows come from the parameter table.
#include <string.h>

#include "viewer/draw/overlay.h"
#include "viewer/ui/rows.h"

// The sections of the parts that a scene may do without. The first can be turned on in any run.
#define SWITCHABLE "heat space"
#define OPTIONAL SWITCHABLE " ground rigid"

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

static Label section_of(const Knob *knob)
{
    if (word_index("friction rolling twisting cohesion poisson",
                   strrchr(knob->key.text, '.') + 1) >= 0)
        return label("surfaces");
    return label("%.*s", (int)strcspn(knob->key.text, "."), knob->key.text);
}

// The panel leaves out the keys that nothing in the run reads.
static bool is_read(const Knob *knob, const Status *status)
{
    Label section = section_of(knob);
    if (!strcmp(section.text, "ground"))
        return status->ground.count > 0;
    if (!strcmp(section.text, "rigid"))
        return status->inventory.rigid_bonds > 0;
    const char *unused = status->setting.hertz
                             ? "contact.k contact.gamma"
                             : "contact.material contact.young contact.restitution";
    return strcmp(section.text, "view") != 0 && word_index(unused, knob->key.text) < 0;
}

static bool is_under(const Knob *knob, const char *section, const Status *status)
{
    return !strcmp(section_of(knob).text, section) && is_read(knob, status);
}

// Whether the run started with a part of the engine that most scenes do without.
static bool is_featured(const char *section, const Status *status)
{
    for (const Knob *knob = status->knobs.rows; knob < status->knobs.rows + status->knobs.count;
         knob++)
        if (is_under(knob, section, status) &&
            (knob->chosen || word_index(SWITCHABLE, section) < 0))
            return true;
    return false;
}

static void draw_section(Lab *lab, Box *rows, const char *section)
{
    const Status *status = &lab->frame->status;
    bool headed = false;
    for (size_t index = 0; index < status->knobs.count; index++) {
        const Knob *knob = &status->knobs.rows[index];
        if (!is_under(knob, section, status))
            continue;
        if (!headed)
            row_heading(&lab->ui, rows, section);
        headed = true;
        Label set = row_knob(&lab->ui, rows, knob);
        if (*set.text)
            link_send(lab->link, COMMAND_SET, knob->key.text, set.text, 0);
        if (word_index("contact.gamma contact.restitution", knob->key.text) >= 0)
            draw_meaning(&lab->ui, rows, status);
        if (!strcmp(knob->key.text, "time.integrator"))
            row_button(lab, rows, "Verlet beside RK4", status->comparison.on, ACTION_COMPARE);
    }
}

static void draw_sections(Lab *lab, Box *rows, const char *sections)
{
    for (int index = 0; index < word_count(sections); index++)
        draw_section(lab, rows, word_at(sections, index).text);
}

// First comes what sets the scene apart, then what is changed most, then the rest of the table. The
// parts that the scene does without are folded away at the end.
void physics_tab_draw(Lab *lab, Box *rows)
{
    const Status *status = &lab->frame->status;
    Label listed = label("contact time surfaces gravity"), folded = {""};
    for (int index = 0; index < word_count(OPTIONAL); index++) {
        Label section = word_at(OPTIONAL, index);
        if (is_featured(section.text, status))
            draw_section(lab, rows, section.text);
        else if (word_index(SWITCHABLE, section.text) >= 0)
            folded = label("%s%s ", folded.text, section.text);
    }
    for (size_t index = 0; index < status->knobs.count; index++) {
        Label section = section_of(&status->knobs.rows[index]);
        if (word_index(listed.text, section.text) < 0 && word_index(OPTIONAL, section.text) < 0)
            listed = label("%s %s", listed.text, section.text);
    }
    draw_sections(lab, rows, listed.text);
    if (!*folded.text)
        return;
    cut_top(rows, GAP);
    if (ui_button(&lab->ui, cut_top(rows, CONTROL_HEIGHT), "Keys that this scene leaves off",
                  lab->unfolded))
        lab->unfolded = !lab->unfolded;
    if (lab->unfolded)
        draw_sections(lab, rows, folded.text);
}
