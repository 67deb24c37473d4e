/* Key bindings are one table, which also yields the help. */
#ifndef EMBM_APP_WINDOW_KEYS_H
#define EMBM_APP_WINDOW_KEYS_H

#include "base/options.h"

typedef struct {
    const char *name; /* as the help shows it; NULL ends the table */
    const char *meaning;
    int keys[2]; /* a letter is given in lower case; with Shift, `step` is negated */

    /* `step` is 1 for the first key, and -1 for the second. NULL: the row is only for the help. */
    void (*act)(void *state, int step);

    /* Optional: the setting that the key changes, which the overlay names. */
    void (*describe)(const void *state, char *text, size_t size);
} Binding;

/* Acts on a key, and returns its row or NULL. */
const Binding *keys_press(const Binding *bindings, void *state, int key);

/* The row after or before `index`, going round. */
int choices_step(Choices choices, int index, int step);

/* Acts that any window has. */
void act_quit(void *state, int step);
void act_full_screen(void *state, int step);

/* The first of embm-001.EXTENSION, embm-002.EXTENSION and so on that no file has. */
void name_not_taken(const char *extension, char *name, size_t size);

#endif
