#include "viewer/options.h"

#include "viewer/output/paths.h"
#include "viewer/output/video.h"

static bool can_write(const char *path, Message *why)
{
    Draft draft;
    if (!draft_begin(&draft, path, why))
        return false;
    draft_discard(&draft);
    return true;
}

static bool check_screenshot(const char *path, Message *why)
{
    return has_extension(path, "png")
               ? can_write(path, why)
               : FAIL(why, "%s: unknown picture format; end the name in .png", path);
}

Outcome options_check(const PictureOptions *options)
{
    const char *record = options->record, *screenshot = options->screenshot;
    Message why;
    if ((!record || (video_check_name(record, &why) && can_write(record, &why))) &&
        (!screenshot || check_screenshot(screenshot, &why)))
        return OUTCOME_DONE;
    report(why.text);
    return OUTCOME_BAD_INPUT;
}

PictureOptions options_resolve(const PictureOptions *options)
{
    PictureOptions resolved = *options;
    if (resolved.width <= 0 || resolved.height <= 0) {
        resolved.width = 1280;
        resolved.height = 720;
    }
    if (resolved.fps <= 0)
        resolved.fps = video_default_fps(options->record ? options->record : "");
    return resolved;
}

Outcome failure(const Message *why)
{
    report(why->text);
    return OUTCOME_FAILED;
}
