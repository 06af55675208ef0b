// The side panel: its tabs and its scrolling.
#include "viewer/draw/overlay.h"
#include "viewer/ui/rows.h"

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
    static void (*const tabs[])(Lab *, Box *) = {physics_tab_draw, body_tab_draw, view_tab_draw,
                                                 scene_tab_draw};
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
