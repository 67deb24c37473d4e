/* Makes one cube of six flat textures, which are in GL's order. The caller frees the six. */
#ifndef EMBM_TEXTURE_CUBE_FACES_H
#define EMBM_TEXTURE_CUBE_FACES_H

#include "texture/cube.h"

/* Refuses a texture that cannot be this face. A wall (any face but py and ny) may hold just its
 * upper half, as in Source's skies; its last row then fills the lower half. */
bool cube_face_complete(Texture *texture, Face face, Error *error);

/* Moves square faces into a cube. The cube has the largest side, and the most channels and the most
 * precise type, among the faces, and the levels that all of them have. */
bool cube_faces_join(Texture faces[CUBE_FACES], Texture *cube, Error *error);

/* Gives a notice if the cube's edges do not meet. With `may_mend`, exchanges px and nx, and turns
 * py and ny, where that makes the edges meet. */
bool cube_seams_review(Texture *cube, bool may_mend, const char *name, Error *error);

#endif
