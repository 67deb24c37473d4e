/* What the tests of embm check's reports share. */
#ifndef EMBM_TESTS_CHECK_REPORTS_H
#define EMBM_TESTS_CHECK_REPORTS_H

#include "support.h"

/* The options of a small scene, and the cmocka setup that writes the scene's room.dds. */
#define SCENE "--env room.dds --tiles 4x2"
int room_make(void **state);

/* Skips the test under the sanitizers, because a search draws thousands of pictures. */
void need_speed(void);

void assert_says(Run result, int status, const char *words);

/* The names, with a space between them, are all that the report finds. */
void assert_finds(Run result, const char *names);

#endif
