#include "viewer/recorder.h"

#include <stdio.h>

void announce(Lab *lab, Severity severity, const char *text)
{
    lab_notify(lab, severity, text);
    fprintf(stderr, "rubble: %s%s\n", severity == NOTICE_WARNING ? "warning: " : "", text);
}

static void tell(Recorder *recorder, bool saved, const char *path, Message *why)
{
    if (saved)
        message_write(why, "saved %s", path);
    recorder->failed |= !saved;
    announce(recorder->lab, saved ? NOTICE_INFO : NOTICE_ERROR, why->text);
}

static const Pixels *picture(Recorder *recorder, int width, int height, Message *why)
{
    const Lab *lab = recorder->lab;
    Shot shot = {lab->frame, &lab->view, &lab->stage};
    return studio_picture(recorder->studio, &shot, width, height, why);
}

bool recorder_start(Recorder *recorder, const char *path, int width, int height, int fps)
{
    Message why;
    if (studio_prepare(recorder->studio, width, height, &why))
        recorder->video = video_open(path, width, height, fps, &why);
    if (!recorder->video) {
        announce(recorder->lab, NOTICE_ERROR, why.text);
        return false;
    }
    snprintf(recorder->path.text, sizeof recorder->path.text, "%s", path);
    recorder->width = width;
    recorder->height = height;
    recorder->fps = fps;
    recorder->lab->recording = true;
    recorder->lab->recorded_seconds = 0;
    message_write(&why, "recording %s", path);
    lab_notify(recorder->lab, NOTICE_INFO, why.text);
    return true;
}

void recorder_take(Recorder *recorder)
{
    const Frame *frame = recorder->lab->frame;
    if (!recorder->video || !frame->takes)
        return;
    Message why;
    const Pixels *pixels = picture(recorder, recorder->width, recorder->height, &why);
    if (!pixels)
        tell(recorder, false, NULL, &why);
    recorder->lab->recorded_seconds += (double)frame->takes / recorder->fps;
    if (!pixels || !video_add(recorder->video, pixels, frame->takes) || frame->last_take)
        recorder_stop(recorder);
}

void recorder_stop(Recorder *recorder)
{
    if (!recorder->video)
        return;
    Message why;
    link_send(recorder->lab->link, COMMAND_RECORD, NULL, NULL, 0);
    tell(recorder, video_close(recorder->video, &why), recorder->path.text, &why);
    recorder->video = NULL;
    recorder->lab->recording = false;
}

void recorder_screenshot(Recorder *recorder, const char *path, int width, int height)
{
    Message why;
    const Pixels *pixels = picture(recorder, width, height, &why);
    tell(recorder, pixels && png_write(path, pixels, &why), path, &why);
}
