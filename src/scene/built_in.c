#include "scene/built_in.h"

#include <stddef.h>

const char *const height_names[] = {"studs", "tiles",   "hammered", "ripples", "waves",
                                    "heat",  "pebbles", "plate",    "none",    NULL};
const char *const color_names[] = {"test", "plate-color", "pane-color", "glow-color", NULL};
const char *const gloss_names[] = {"plate-gloss", "pane-gloss", NULL};
const char *const environment_names[] = {"room", "lake", NULL};
const char *const scene_names[] = {"water", "chrome", "haze", "glass", NULL};
