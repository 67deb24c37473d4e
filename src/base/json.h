/* Building and writing JSON, with Jansson. No call before json_write() needs checking: a value that
 * could not be made is NULL, and json_write() reports that. In a build without Jansson,
 * json_write() reports the missing library. */
#ifndef EMBM_BASE_JSON_H
#define EMBM_BASE_JSON_H

#include <stdio.h>

#include "base/error.h"

typedef struct json_t Json;

/* A value by the format of Jansson's json_pack(): "{s:i, s:f, s:[b], s:o}". "o" takes over a Json.
 * Numbers must be finite. A string from outside the program goes through json_text(). */
Json *json_make(const char *format, ...);

/* A string in which bytes that are not UTF-8 have become U+FFFD. */
Json *json_text(const char *text);

/* An array of numbers. */
Json *json_floats(const float *numbers, int count);

/* Takes `value` over and adds it to an object under `key`, or with a NULL key to an array. If that
 * fails, `*parent` is freed and becomes NULL. */
void json_add(Json **parent, const char *key, Json *value);

/* Writes the value and a line end, and frees it. An `indent` of 0 keeps it on one line. */
bool json_write(FILE *stream, Json *value, int indent, Error *error);

#endif
