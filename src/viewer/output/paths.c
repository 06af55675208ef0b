#include "viewer/output/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

Path fresh_path(const char *name, const char *extension)
{
    Path path;
    struct stat found;
    int number = 0;
    do
        snprintf(path.text, sizeof path.text, "%s-%03d.%s", name, ++number, extension);
    while (lstat(path.text, &found) == 0);
    return path;
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot + 1, extension);
}

static bool cannot_write(const char *path, int error, Message *why)
{
    return FAIL(why, "cannot write %s: %s; free some space or choose another place", path,
                strerror(error));
}

bool draft_begin(Draft *draft, const char *target, Message *why)
{
    // A link is written through, and not replaced.
    if (strlen(target) >= sizeof draft->target.text)
        return cannot_write(target, ENAMETOOLONG, why);
    struct stat found;
    bool is_link = lstat(target, &found) == 0 && S_ISLNK(found.st_mode);
    if (!is_link || !realpath(target, draft->target.text))
        snprintf(draft->target.text, sizeof draft->target.text, "%s", target);
    if (stat(target, &found) == 0 && !S_ISREG(found.st_mode))
        return FAIL(why, "cannot write %s: it is not an ordinary file; choose another name",
                    target);

    const char *slash = strrchr(draft->target.text, '/');
    int folder = slash ? (int)(slash + 1 - draft->target.text) : 0, file = -1;
    errno = EEXIST;
    for (int attempt = 0; file < 0 && errno == EEXIST; attempt++) {
        if (snprintf(draft->partial.text, sizeof draft->partial.text, "%.*s.rubble-%d-%d.part",
                     folder, draft->target.text, (int)getpid(), attempt) >= PATH_SIZE)
            return cannot_write(target, ENAMETOOLONG, why);
        file = open(draft->partial.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (file < 0)
        return cannot_write(target, errno, why);
    close(file);
    return true;
}

bool draft_abandon(const Draft *draft, Message *why)
{
    cannot_write(draft->target.text, errno, why);
    draft_discard(draft);
    return false;
}

bool draft_commit(const Draft *draft, Message *why)
{
    int file = open(draft->partial.text, O_WRONLY | O_CLOEXEC);
    bool done = file >= 0 && !fsync(file) && !rename(draft->partial.text, draft->target.text);
    if (!done)
        draft_abandon(draft, why);
    if (file >= 0)
        close(file);
    return done;
}

void draft_discard(const Draft *draft)
{
    unlink(draft->partial.text);
}
