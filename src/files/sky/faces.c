#include "files/sky/faces.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "files/folder.h"
#include "files/image/file.h"
#include "files/input.h"
#include "system/system.h"

/* The words for the faces, in GL's order. A space stands for one separator or none. */
static const struct {
    const char *words[CUBE_FACES], *other_words[CUBE_FACES];
    bool varies; /* programs disagree on left and right, and on how top and bottom are turned */
} namings[] = {
    {.words = {"px", "nx", "py", "ny", "pz", "nz"}},
    {.words = {"pos x", "neg x", "pos y", "neg y", "pos z", "neg z"}},
    {.words = {"positive x", "negative x", "positive y", "negative y", "positive z", "negative z"}},
    {.words = {"+x", "-x", "+y", "-y", "+z", "-z"}},
    {.words = {"x+", "x-", "y+", "y-", "z+", "z-"}},
    {.words = {"x pos", "x neg", "y pos", "y neg", "z pos", "z neg"}},
    {.words = {"left +x", "right -x", "up +y", "down -y", "front +z", "back -z"}}, /* for Unity */
    {.words = {"2 left +x", "3 right -x", "4 up +y", "5 down -y", "0 front +z", "1 back -z"}},
    {{"right", "left", "top", "bottom", "front", "back"},
     {NULL, NULL, "up", "down", "forward"},
     true},
    {.words = {"ft", "bk", "up", "dn", "rt", "lf"}, .varies = true}, /* Quake and Source */
};

/* Files with one naming and one prefix. */
typedef struct {
    const char *names[CUBE_FACES]; /* NULL for a missing face */
    size_t naming;
    int found, likeness;
} FaceSet;

const char *face_name(int face)
{
    return namings[0].words[face];
}

/* Where `word` starts if the first `length` characters of the name end with it, else -1. */
static int word_start(const char *name, int length, const char *word)
{
    for (size_t i = strlen(word); i-- > 0;) {
        if (word[i] == ' ')
            length -= length > 0 && strchr(" -_.", name[length - 1]);
        else if (length == 0 || tolower((unsigned char)name[--length]) != word[i])
            return -1;
    }
    return length;
}

/* The face that a name stands for in one naming, or -1. A name may fit several namings: "left" also
 * ends in Quake's "ft". */
static int face_of_name(const char *name, size_t naming, int *prefix_length)
{
    const char *dot = strrchr(name, '.');
    const int length = (int)(dot ? (size_t)(dot - name) : strlen(name));
    for (int face = 0; face < CUBE_FACES; face++) {
        *prefix_length = word_start(name, length, namings[naming].words[face]);
        if (*prefix_length < 0 && namings[naming].other_words[face])
            *prefix_length = word_start(name, length, namings[naming].other_words[face]);
        if (*prefix_length >= 0)
            return face;
    }
    return -1;
}

bool name_ends_like_a_face(const char *path)
{
    for (size_t naming = 0; naming < COUNT_OF(namings); naming++)
        if (face_of_name(path_name(path), naming, &(int){0}) >= 0)
            return true;
    return false;
}

/* The files that go with the file `given` in one naming. Of several files for one face, takes the
 * one that is most like `given`: first by its extension, then by its prefix's letter case. */
static FaceSet set_around(const char *given, size_t naming, char *const *names, size_t count)
{
    FaceSet set = {.naming = naming};
    int prefix = 0, scores[CUBE_FACES] = {0};
    const int given_face = face_of_name(given, naming, &prefix);
    for (size_t i = 0; given_face >= 0 && i < count; i++) {
        int same = 0, own_prefix = 0;
        while (same < prefix &&
               tolower((unsigned char)names[i][same]) == tolower((unsigned char)given[same]))
            same++;
        const int face = same == prefix ? face_of_name(names[i], naming, &own_prefix) : -1;
        if (face < 0 || own_prefix != prefix ||
            (face == given_face && strcmp(names[i], given) != 0))
            continue;
        const int score = 1 + 2 * text_same(path_extension(names[i]), path_extension(given)) +
                          (strncmp(names[i], given, (size_t)prefix) == 0);
        if (score > scores[face]) {
            set.found += !set.names[face];
            set.likeness += score - scores[face];
            set.names[face] = names[i];
            scores[face] = score;
        }
    }
    return set;
}

/* Whether both sets are complete and share no file. A stray copy of one face does not make a second
 * set. */
static bool sets_compete(const FaceSet *a, const FaceSet *b)
{
    for (int face = 0; face < CUBE_FACES; face++)
        if (!a->names[face] || !b->names[face] || a->names[face] == b->names[face])
            return false;
    return true;
}

/* The set of the file named `given`. If that is NULL, the folder's only set. */
static bool set_choose(char *const *names, size_t count, const char *given, FaceSet *best,
                       Error *error)
{
    *best = (FaceSet){0};
    for (size_t i = 0; i < count; i++) {
        if (given && strcmp(names[i], given) != 0)
            continue;
        for (size_t naming = 0; naming < COUNT_OF(namings); naming++) {
            const FaceSet set = set_around(names[i], naming, names, count);
            if (sets_compete(best, &set))
                return FAIL(error,
                            "the folder holds several sets of faces; name one, such as %s or %s",
                            best->names[0], set.names[0]);
            if (set.found > best->found ||
                (set.found == best->found && set.likeness > best->likeness))
                *best = set;
        }
    }
    return true;
}

static bool set_refuse(const FaceSet *set, int missing, Error *error)
{
    const char *present = NULL;
    for (int face = 0; !present && face < CUBE_FACES; face++)
        present = set->names[face];
    if (!present)
        return FAIL(error, "found no cube faces; their names end in px nx py ny pz nz, in posx "
                           "negx or +x -x and so on, in right left top bottom front back, or in rt "
                           "lf up dn ft bk");
    char word[16] = {0};
    size_t length = 0;
    for (const char *letter = namings[set->naming].words[missing]; *letter; letter++)
        if (*letter != ' ')
            word[length++] = *letter;
    return FAIL(error, "found only %d of a cube's 6 faces: %s is missing beside %s", set->found,
                word, present);
}

/* `given` is the name of the file that the user chose, or NULL. Files in formats that can be read
 * come first. If they make no set, any others count, so that the error names their format.
 * Hidden files, such as the companions that macOS writes, never count. */
static bool set_find(const TextList *names, const char *given, FaceSet *set, Error *error)
{
    char **candidates = memory_alloc(names->count, sizeof *candidates, error);
    bool ok = candidates != NULL;
    for (int any_format = 0; ok && any_format < 2 && set->found < 2; any_format++) {
        size_t count = 0;
        for (size_t i = 0; i < names->count; i++) {
            char *name = names->items[i];
            if ((given && text_same(path_extension(name), path_extension(given))) ||
                (name[0] != '.' && (any_format || texture_extension_is_known(name))))
                candidates[count++] = name;
        }
        ok = set_choose(candidates, count, given, set, error);
    }
    free(candidates);
    return ok;
}

static bool faces_find_in(const char *folder, const char *given, FaceFiles *found, Error *error)
{
    TextList names = {0};
    FaceSet set = {0};
    bool ok =
        folder_list(*folder ? folder : ".", &names, error) && set_find(&names, given, &set, error);
    found->count = ok ? set.found : 0;
    for (int face = 0; ok && face < CUBE_FACES; face++)
        ok = set.names[face]
                 ? text_list_add(&found->paths, text_format(error, "%s%s", folder, set.names[face]),
                                 error)
                 : set_refuse(&set, face, error);
    found->naming_varies = namings[set.naming].varies;
    if (!ok)
        watch_add_folder(*folder ? folder : "."); /* the missing faces may yet come */
    text_list_free(&names);
    return ok;
}

bool faces_find(const char *path, FaceFiles *found, Error *error)
{
    bool is_folder = system_status(path).kind == FILE_FOLDER;
    const char *name = path_name(path);
    char *folder = is_folder ? text_format(error, "%s%s", path, *name ? "/" : "")
                             : text_format(error, "%.*s", (int)(name - path), path);
    bool ok = folder && faces_find_in(folder, is_folder ? NULL : name, found, error);
    free(folder);
    return ok || FAIL_IN(error, path);
}

bool faces_include(const char *path)
{
    FaceFiles found = {0};
    const bool ok = name_ends_like_a_face(path) && faces_find(path, &found, &(Error){0});
    text_list_free(&found.paths);
    return ok;
}

bool faces_protect(const char *path, Error *error)
{
    FaceFiles found = {0};
    bool ok = true;
    if (system_status(path).kind == FILE_FOLDER || name_ends_like_a_face(path))
        faces_find(path, &found, &(Error){0});
    for (size_t i = 0; ok && i < found.paths.count; i++)
        ok = input_protect(found.paths.items[i], error);
    text_list_free(&found.paths);
    return ok;
}
