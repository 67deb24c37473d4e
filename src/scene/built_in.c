#include "scene/built_in.h"

#include <stddef.h>

const char *const height_names[] = {"studs", "tiles", "hammered", "ripples", "none", NULL};
const char *const color_names[] = {"test", NULL};
const char *const gloss_names[] = {NULL};
const char *const environment_names[] = {"room", NULL};
const char *const scene_names[] = {"water", NULL};
