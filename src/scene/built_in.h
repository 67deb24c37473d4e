/* The names of what data/ holds. Each list ends with NULL, and its first name is the default. */
#ifndef EMBM_SCENE_BUILT_IN_H
#define EMBM_SCENE_BUILT_IN_H

extern const char *const height_names[];      /* data/NAME.raw; the last is "none", which is flat */
extern const char *const color_names[];       /* data/NAME.raw; the first is "test", a chart */
extern const char *const gloss_names[];       /* data/NAME.raw */
extern const char *const environment_names[]; /* data/NAME_px.raw and its five companions */
extern const char *const scene_names[];       /* data/NAME.options */

#endif
