/* What the readers of Wavefront's OBJ and MTL files share: lines, words and numbers. */
#ifndef EMBM_FILES_MESH_OBJ_TEXT_H
#define EMBM_FILES_MESH_OBJ_TEXT_H

#include "files/mesh/import.h"

/* Reads the libraries, and gives each of the first `count` pieces its material by its name. */
bool mtl_read(const char *obj_path, const TextList *libraries, const char *const *names,
              size_t count, Import *import, Error *error);

/* Without moving a byte, ends each line with "\n" alone, makes all blanks spaces, and joins a face
 * or vertex that ends with a backslash to the next line. Sets text[size] to "\n". */
void obj_text_tidy(char *text, size_t size);

/* The functions below read a line that obj_text_tidy() has prepared. An obj_take function moves
 * `*at` past what it reads and the spaces after that, but does not move it on failure. */

/* The bytes of the space that stands here, or 0. A no-break space is a space between words, but
 * stays what it is within a name. */
static inline int obj_space_size(const char *at)
{
    return *at == ' ' ? 1 : at[0] == '\xC2' && at[1] == '\xA0' ? 2 : 0;
}

static inline bool obj_word_ends(const char *at)
{
    return *at == '\n' || obj_space_size(at) > 0;
}

static inline char *obj_skip_spaces(char *at)
{
    while (obj_space_size(at) > 0)
        at += obj_space_size(at);
    return at;
}

/* Takes `word` if it stands here as a whole word, in any letter case. `word` is in lower case. */
static inline bool obj_take_word(char **at, const char *word)
{
    size_t i = 0;
    while (word[i] && ((*at)[i] >= 'A' && (*at)[i] <= 'Z' ? (*at)[i] + 32 : (*at)[i]) == word[i])
        i++;
    if (word[i] || !obj_word_ends(*at + i))
        return false;
    *at = obj_skip_spaces(*at + i);
    return true;
}

/* Accepts a decimal comma, and one of the characters ",;f" after the number. Infinity and NaN are
 * read as C and old Windows print them. */
bool obj_take_number(char **at, float *value);

/* Makes a string of the rest of the line, without the spaces at its end. */
const char *obj_take_rest(char *at);

#endif
