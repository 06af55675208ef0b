// Finds one frame in a file of many, and reads its rows.
#include <inttypes.h>

#include "base/memory.h"
#include "io/grain_formats.h"

typedef struct {
    TextMark *starts;
    size_t count, capacity;
    bool cut_short; // the file ends inside the last frame
} Frames;

Status frame_next_line(Intake *intake, Error *error)
{
    TRY(text_next_filled(&intake->text, error));
    if (!intake->text.line)
        return BAD_INPUT(error,
                         "the file ends inside a frame; mend it, or choose an earlier frame");
    return RUBBLE_OK;
}

Status frame_read_rows(Intake *intake, int64_t count, int columns, Error *error)
{
    if (count == 0)
        return BAD_INPUT(error,
                         "the frame is empty: it has 0 grains; choose another frame or file");
    TRY(intake_begin(intake, error));
    TRY(intake_expect(intake, count, error));
    for (int64_t row = 0; row < count; row++) {
        TRY(text_next_filled(&intake->text, error));
        if (!intake->text.line)
            return BAD_INPUT(error,
                             "the file ends after %" PRId64 " of the frame's %" PRId64
                             " grains; mend it, or choose an earlier frame",
                             row, count);
        cells_split(&intake->cells, intake->text.line, BLANKS);
        if (intake->cells.count != columns)
            return BAD_INPUT(error,
                             "the row has %d values where the frame has %d columns; mend the row, "
                             "or the frame's count of %" PRId64 " grains",
                             intake->cells.count, columns, count);
        TRY(intake_add_row(intake, error));
    }
    return RUBBLE_OK;
}

static Status skip_frame(Intake *intake, FrameReader *reader, Error *error)
{
    int64_t count = 0;
    TRY(reader(intake, false, &count, error));
    TRY(intake_expect(intake, count, error));
    for (int64_t row = 0; row < count; row++)
        TRY(frame_next_line(intake, error));
    return RUBBLE_OK;
}

// Goes through the file, or only to the end of `frame` if that counts from the start.
static Status list_frames(Intake *intake, FrameReader *reader, int64_t frame, Frames *frames,
                          Error *error)
{
    Text *text = &intake->text;
    while (frame < 0 || frames->count <= (uint64_t)frame) {
        TextMark start = text_mark(text);
        TRY(text_next_filled(text, error));
        if (!text->line)
            break;
        TRY(text_return(text, start, error));
        if (!RESERVE(frames->starts, frames->capacity, frames->count + 1))
            return NO_MEMORY(error);
        frames->starts[frames->count++] = start;
        Status status = skip_frame(intake, reader, error);
        // A killed writer leaves part of a frame, which is no reason to refuse the earlier ones.
        frames->cut_short = status != RUBBLE_OK && text_at_end(text);
        if (status != RUBBLE_OK)
            return frames->cut_short ? RUBBLE_OK : status;
    }
    return RUBBLE_OK;
}

static Status find_frame(Intake *intake, const Frames *frames, int64_t frame, TextMark *start,
                         Error *error)
{
    int64_t count = (int64_t)frames->count;
    int64_t index = frame < 0 ? count + frame : frame;
    if (index < 0 || index >= count) {
        intake->text.number = 0;
        return BAD_INPUT(error, "there is no frame %" PRId64 "; choose from 0 to %" PRId64, frame,
                         count - 1);
    }
    if (frames->cut_short && index == count - 1 && index > 0)
        return BAD_INPUT(error,
                         "the file ends with part of a frame, or with text that is none; remove "
                         "that, or set grains.frame = %" PRId64 " for the last whole frame",
                         index - 1);
    *start = frames->starts[index];
    return RUBBLE_OK;
}

Status read_chosen_frame(Intake *intake, FrameReader *reader, int64_t frame, Error *error)
{
    Frames frames = {0};
    TextMark start = {0};
    Status status = list_frames(intake, reader, frame, &frames, error);
    if (status == RUBBLE_OK)
        status = find_frame(intake, &frames, frame, &start, error);
    free(frames.starts);
    TRY(status);
    TRY(text_return(&intake->text, start, error));
    int64_t count = 0;
    TRY(reader(intake, true, &count, error));
    return intake_finish(intake, false, error);
}
