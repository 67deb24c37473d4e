/* Somebody's port to OpenGL, for the tests of `embm check`. It draws with the general shaders, and
 * makes each fault for real: by an edit of their text, of GL's state or of the data. It shares
 * nothing with src/check. */
#ifndef EMBM_TESTS_PORT_H
#define EMBM_TESTS_PORT_H

#include "files/scene/scene.h"

/* What can be wrong, or merely different, outside the shaders. */
enum {
    FLIP_BUMP_ROWS = 1 << 0,
    SRGB_BUMPS = 1 << 1,
    SIGNED_BUMPS = 1 << 2,
    CLAMP_MAPS = 1 << 3,
    SRGB_COLORS = 1 << 4,
    BGRA_COLORS = 1 << 5,
    FLIP_FACE_ROWS = 1 << 6,
    SWAP_X_FACES = 1 << 7,
    SWAP_Y_FACES = 1 << 8,
    SWAP_Z_FACES = 1 << 9,
    REVERSE_TURNS = 1 << 10,
    SRGB_FRAMEBUFFER = 1 << 11,
    READ_BGRA = 1 << 12,
    KEEP_BOTTOM_FIRST = 1 << 13,
    MULTISAMPLE = 1 << 14,
    CUBE_SEAMS = 1 << 15,
    BYTE_BUMPS = 1 << 16,
};

enum { EDIT_LIMIT = 12 };

/* Replaces every `find` in the four shaders, where there must be at least one. */
typedef struct {
    const char *find, *replacement;
} Edit;

/* The shaders end with `screen(tone(exposed(color)))`. Each of the three changes nothing, until an
 * edit replaces one of these. */
#define EXPOSED "/* exposed */ c"
#define TONE "/* tone */ c"
#define SCREEN "/* screen */ c"

typedef struct {
    Settings settings;
    unsigned state;
    Edit edits[EDIT_LIMIT];
    int edit_count;
    float background_yaw; /* on top of the settings' */
    float turn[3];        /* of the object, after the settings', as for camera_turn_object() */
    float finest_level;   /* of the reflection */
} GlPort;

/* Opens GL the first time, and skips the test if there is none. The picture is RGB. */
Image gl_port_draw(const GlPort *port, const Scene *scene);

#endif
