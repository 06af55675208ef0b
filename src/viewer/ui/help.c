// The card that lists the keys.
#include "viewer/ui/lab.h"

static void help_row(Canvas *canvas, Box row, const char *key, const char *text)
{
    canvas_text(canvas, cut_left(&row, 88), ALIGN_RIGHT, TEXT_BODY, ACCENT, key);
    cut_left(&row, 12);
    canvas_text(canvas, row, ALIGN_LEFT, TEXT_BODY, INK, text);
}

void help_draw(Lab *lab, Box window)
{
    const ActionInfo pointer[] = {{"Wheel", "Zoom at the pointer"},
                                  {"Drag", "Pan in 2D, orbit in 3D"},
                                  {"Right drag", "Pan, with any tool"}};
    const int count = ACTION_COUNT + COUNT_OF(pointer), rows = (count + 1) / 2;
    const float row = 23;
    Canvas *canvas = &lab->ui.canvas;
    ui_layer(&lab->ui, window);
    canvas_box(canvas, window, 0, colour_faded(SUNKEN, 0.6f));
    Box box = box_inset(window, (window.w - 740) / 2, (window.h - row * (float)rows - 84) / 2);
    canvas_box(canvas, box, 10, CARD_SOLID);
    box = box_inset(box, 22, 18);
    Box head = cut_top(&box, 30);
    canvas_text(canvas, head, ALIGN_LEFT, TEXT_LARGE, INK, "Keys");
    canvas_text(canvas, head, ALIGN_RIGHT, TEXT_SMALL, INK_SOFT, "Click or press H to close");
    cut_top(&box, 14);
    for (int index = 0; index < count; index++) {
        const ActionInfo *info =
            index < ACTION_COUNT ? &action_table[index] : &pointer[index - ACTION_COUNT];
        int column = index / rows;
        Box cell = {box.x + box.w / 2 * (float)column, box.y + row * (float)(index % rows),
                    box.w / 2, row};
        help_row(canvas, cell, info->key, info->help);
    }
}
