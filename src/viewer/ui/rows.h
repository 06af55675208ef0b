// The rows that the panel is made of. Each is taken off the top of `rows`.
#ifndef VIEWER_UI_ROWS_H
#define VIEWER_UI_ROWS_H

#include "viewer/ui/lab.h"

#define ROW 22.0f

void row_heading(Ui *ui, Box *rows, const char *text);
// Writes the name and returns the rest of its row.
Box row_named(Ui *ui, Box *rows, const char *name);
void row_button(Lab *lab, Box *rows, const char *text, bool lit, Action action);
// Returns the text that the user set it to, or an empty one.
Label row_knob(Ui *ui, Box *rows, const Knob *knob);

// ---- The tabs ----

void physics_tab_draw(Lab *lab, Box *rows);
void body_tab_draw(Lab *lab, Box *rows);
void view_tab_draw(Lab *lab, Box *rows);
void scene_tab_draw(Lab *lab, Box *rows);

#endif
