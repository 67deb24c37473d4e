/* The sections of the window's controls. Each row is a key, a row of the panel, or both. */
#ifndef EMBM_APP_VIEWER_CONTROLS_H
#define EMBM_APP_VIEWER_CONTROLS_H

#include "app/viewer/viewer.h"

extern const Binding scene_rows[], bump_rows[], effect_rows[]; /* controls_scene.c */
extern const Binding view_rows[], drawing_rows[], window_rows[], mouse_rows[]; /* controls_view.c */

static inline Settings *settings_of(const void *state)
{
    return &((Viewer *)state)->now.settings;
}

/* Defines NAME_act() and NAME_describe() for a setting that cycles through a table of names. */
#define CYCLING_SETTING(name, field, table)                                                        \
    static void name##_act(void *state, int step)                                                  \
    {                                                                                              \
        Settings *settings = settings_of(state);                                                   \
        settings->field = choices_step((Choices)CHOICES(table), (int)settings->field, step);       \
    }                                                                                              \
    static void name##_describe(const void *state, char *text, size_t size)                        \
    {                                                                                              \
        const int index = (int)settings_of(state)->field;                                          \
        snprintf(text, size, "%s", choices_name((Choices)CHOICES(table), index));                  \
    }

/* The same for a number that moves from one multiple of `stride` to the next. */
#define STEPPING_SETTING(name, field, stride, least, most)                                         \
    static void name##_act(void *state, int step)                                                  \
    {                                                                                              \
        float *number = &settings_of(state)->field;                                                \
        *number = (float)fmin(fmax((round(*number / (stride)) + step) * (stride), least), most);   \
    }                                                                                              \
    static void name##_describe(const void *state, char *text, size_t size)                        \
    {                                                                                              \
        snprintf(text, size, "%.3g", settings_of(state)->field + 0.0);                             \
    }

#endif
