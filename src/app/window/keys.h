/* A window's controls are one table, which yields its keys, its panel and its help. */
#ifndef EMBM_APP_WINDOW_KEYS_H
#define EMBM_APP_WINDOW_KEYS_H

#include "base/options.h"

typedef struct {
    const char *label;   /* in the panel, up to ten letters; NULL ends a section's rows */
    const char *input;   /* the keys or the gesture, as the help shows them; NULL if none */
    const char *meaning; /* for the help, and for the panel while the pointer is on the row */
    int keys[2];         /* a letter is given in lower case; with Shift, `step` is negated */

    /* `step` is 1 for the first key, and -1 for the second. NULL: the row is only for the help. */
    void (*act)(void *state, int step);

    /* The value of the setting that `act` changes. NULL: the row is a command. */
    void (*describe)(const void *state, char *text, size_t size);
} Binding;

typedef struct {
    const char *title; /* NULL ends the table */
    const Binding *rows;
} Section;

/* Acts on a key, and returns its row or NULL. */
const Binding *keys_press(const Section *sections, void *state, int key);

/* Calls `entry` with each key or gesture, for --help and the man page. */
void keys_list(const Section *sections, void (*entry)(const char *key, const char *meaning));

/* The row after or before `index`, going round. */
int choices_step(Choices choices, int index, int step);

/* Round the five powers of two from 1 to 16. */
void anisotropy_step(int *anisotropy, int step);

/* Acts that any window has. */
void act_quit(void *state, int step);
void act_full_screen(void *state, int step);

/* The first of embm-001.EXTENSION, embm-002.EXTENSION and so on that no file has. */
void name_not_taken(const char *extension, char *name, size_t size);

#endif
