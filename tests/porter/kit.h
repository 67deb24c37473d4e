/* Reads a kit as a stranger would: from its files alone. Whatever fails ends the program. */
#ifndef PORTER_KIT_H
#define PORTER_KIT_H

#include <stdbool.h>
#include <stddef.h>

/* Four bytes a pixel, top row first. */
typedef struct {
    int width, height;
    unsigned char *pixels;
} Picture;

_Noreturn void die(const char *what, const char *detail);

/* A whole file, and a NUL after it. */
char *file_read(const char *folder, const char *name);

/* The value of the first member with this name at or after `json`. Enough for a kit's manifest. */
const char *json_member(const char *json, const char *name);
bool json_equals(const char *json, const char *name, const char *text);
int json_int(const char *json, const char *name);
void json_floats(const char *json, const char *name, float *values, int count);

/* Reads the PNG file named by the next string, and moves past that. */
Picture picture_read(const char *folder, const char **json);

void picture_flip(Picture picture);

/* A PNG with its alpha, or a JPEG of quality 90, by the name's extension. */
void picture_write(const char *path, Picture picture);

#endif
