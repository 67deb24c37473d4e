/* The kinds of OpenGL. Each has its own dialect of GLSL: 1.20, 3.30 and ES 3.00. */
#ifndef EMBM_RENDER_API_H
#define EMBM_RENDER_API_H

#include <stdbool.h>

typedef enum { API_COMPATIBILITY, API_CORE /* forward-compatible */, API_ES } Api;

/* What a context must offer. */
typedef struct {
    Api api;
    int version; /* the least that will do: 21, 33, 30 */
    bool debug;  /* have the driver report errors and deprecated calls, and fail on them */
} Profile;

#endif
