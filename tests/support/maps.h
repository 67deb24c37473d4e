/* What the tests of the guesses share. Names are those of files in the scratch folder. */
#ifndef EMBM_TESTS_MAPS_H
#define EMBM_TESTS_MAPS_H

#include "support.h"
#include "texels.h"

/* Replaces any file of that name, and frees the image. */
void scratch_save(const char *name, Image image);

/* As images_apart(). */
double files_apart(const char *first, const char *second, int channels);

/* Requires status 0, and a notice that holds `words` or, if those are empty, silence. */
#define assert_says(words, ...) run_said(__FILE__, __LINE__, words, format(__VA_ARGS__))
void run_said(const char *file, int line, const char *words, const char *command);

#endif
