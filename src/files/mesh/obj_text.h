/* The lines, words and numbers of Wavefront's OBJ and MTL files. */
#ifndef EMBM_FILES_MESH_OBJ_TEXT_H
#define EMBM_FILES_MESH_OBJ_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Makes each line one that ends with "\n" alone and has only spaces for blanks, without moving a
 * byte: a face or vertex that ends with a backslash is joined to the next. Sets text[size] to "\n".
 */
void obj_text_tidy(char *text, size_t size);

/* The rest read a tidy line. Those that take `at` move it past what they read and the spaces after,
 * and leave it as it is if they return false. */

static inline char *obj_skip_spaces(char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

/* A whole word, in any letter case. `word` is in lower case. */
static inline bool obj_take_word(char **at, const char *word)
{
    size_t i = 0;
    while (word[i] && ((*at)[i] >= 'A' && (*at)[i] <= 'Z' ? (*at)[i] + 32 : (*at)[i]) == word[i])
        i++;
    if (word[i] || ((*at)[i] != ' ' && (*at)[i] != '\n'))
        return false;
    *at = obj_skip_spaces(*at + i);
    return true;
}

/* A decimal comma serves as a point, and one of ",;f" may follow. Infinity and NaN are read as C
 * and old Windows print them. */
bool obj_take_number(char **at, float *value);

/* How long the rest of the line is, without spaces at its end. */
int obj_rest_length(const char *at);

#endif
