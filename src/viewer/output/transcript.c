#include "viewer/output/transcript.h"

#include <stdio.h>

#include "viewer/output/paths.h"

void transcript_write(const char *path, const Canvas *canvas, float scale)
{
    Draft draft;
    Message why;
    if (!draft_begin(&draft, path, &why))
        return;
    FILE *stream = fopen(draft.partial.text, "w");
    Box clip = {0};
    for (size_t index = 0; stream && index < canvas->count; index++) {
        const Draw *draw = &canvas->draws[index];
        Box box = box_scaled(draw->box, scale);
        if (draw->kind == DRAW_LAYER)
            clip = box;
        if (draw->kind == DRAW_TEXT && box_holds(clip, box_middle(box)))
            fprintf(stream, "%.0f %.0f %.0f %.0f %s\n", box.x, box.y, box.w, box.h,
                    canvas_text_of(canvas, draw));
    }
    // It is replaced with every frame, so it is not worth a sync.
    if (!stream || fclose(stream) || rename(draft.partial.text, draft.target.text))
        draft_discard(&draft);
}
