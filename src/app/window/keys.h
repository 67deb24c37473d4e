/* A window's controls are one table, which yields its keys, its panel and its help. */
#ifndef EMBM_APP_WINDOW_KEYS_H
#define EMBM_APP_WINDOW_KEYS_H

#include "scene/settings.h"

/* A setting's value, as the panel shows it. */
typedef struct {
    char text[128];
} Caption;

Caption caption_of(const char *format, ...) PRINTF_LIKE(1, 2);

typedef struct Section Section;

typedef struct {
    const Section *sections;
    void *state; /* the window's own */
    Settings *settings;
} Controls;

/* A row changes a setting or runs a command. A row that does neither is only a line of the help. */
typedef struct {
    const char *label;   /* in the panel, up to ten letters; NULL ends a section's rows */
    const char *input;   /* the keys or the gesture, as the help shows them; NULL if none */
    const char *meaning; /* for the help, and for the panel while the pointer is on the row */
    int keys[2];         /* a letter is given in lower case; with Shift, `step` is negated */

    /* Changes a setting and returns its new value. `step` is 1 for the first key and -1 for the
     * second, and 0 changes nothing. */
    Caption (*change)(const Controls *controls, int step);
    void (*command)(void *state, int step);

    /* In place of `change`: a member of Settings that goes round a table of names, or a float that
     * moves from one multiple of `stride` to the next. */
    size_t offset;
    Choices names;
    double stride, least, most;
} Binding;

#define CYCLES(member, table) .offset = offsetof(Settings, member), .names = CHOICES(table)
#define STEPS(member, ...) .offset = offsetof(Settings, member), .stride = __VA_ARGS__

/* The rows that both windows have. */
/* clang-format off */
#define SAMPLER_ROWS(anisotropy_input, anisotropy_key)                                             \
    {"filter", "F", "the next texture filter", {'f'}, CYCLES(sampler.filter, filter_names)},       \
    {"anisotropy", anisotropy_input, "taps along a slanted footprint", {anisotropy_key},           \
     .change = anisotropy_change},                                                                 \
    {"wrap", "W", "the next wrap mode", {'w'}, CYCLES(sampler.wrap, wrap_names)}
#define WINDOW_ROWS(panel_toggle)                                                                  \
    {"full screen", "F11", "fill the screen, or go back", {KEY_F11}, .command = full_screen_toggle}, \
    {"hide panel", "H, F1", "show or hide the panel", {'h', '?'}, .command = (panel_toggle)},      \
    {"quit", "Esc, Q", "quit", {KEY_ESCAPE, 'q'}, .command = quit}
/* clang-format on */
Caption anisotropy_change(const Controls *controls, int step);
void full_screen_toggle(void *state, int step);
void quit(void *state, int step);

struct Section {
    const char *title; /* NULL ends the table */
    const Binding *rows;
};

static inline bool binding_is_setting(const Binding *row)
{
    return row->change || row->names.rows || row->stride > 0;
}

/* Changes the row's setting as Binding.change does, or runs its command unless `step` is 0. */
Caption binding_step(const Controls *controls, const Binding *row, int step);

/* Acts on a key, and returns its row or NULL. */
const Binding *keys_press(const Controls *controls, int key);

/* Calls `entry` with each key or gesture, for --help and the man page. */
void keys_list(const Section *sections, void (*entry)(const char *key, const char *meaning));

/* The choice after or before `index`. The first follows the last. */
int choices_step(Choices choices, int index, int step);

/* The first of embm-001.EXTENSION, embm-002.EXTENSION and so on that no file has. */
Caption name_not_taken(const char *extension);

#endif
