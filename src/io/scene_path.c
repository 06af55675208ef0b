#include "io/scene_path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool path_ends_in(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

Status path_beside(const char *scene, const char *path, char joined[PATH_MAX], Error *error)
{
    const char *slash = strrchr(scene, '/');
    int folder = slash && *path != '/' ? (int)(slash + 1 - scene) : 0;
    if (snprintf(joined, PATH_MAX, "%.*s%s", folder, scene, path) >= PATH_MAX)
        return BAD_INPUT(error, "the file's path is over %d bytes; shorten it", PATH_MAX - 1);
    return RUBBLE_OK;
}

void path_seen_from(const char *scene, const char *path, char seen[PATH_MAX])
{
    char dot[PATH_MAX], folder[PATH_MAX];
    Error unused;
    if (!realpath(path, seen))
        snprintf(seen, PATH_MAX, "%s", path);
    if (!scene || path_beside(scene, ".", dot, &unused) != RUBBLE_OK || !realpath(dot, folder))
        return;
    size_t length = strlen(folder);
    if (strncmp(seen, folder, length) == 0 && seen[length] == '/')
        memmove(seen, seen + length + 1, strlen(seen + length));
}
