// Keys as callers name them.
#ifndef API_KEYS_H
#define API_KEYS_H

#include "model/scene.h"

// A group's key without a name, such as -n gives, means the scene's only group.
Status find_key(const Scene *scene, const char *name, KeyRef *ref, Error *error);

#endif
