#include "files/sky/faces.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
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

typedef struct {
    const char *name;
    int prefix_length;
    int naming, face;
} FaceFile;

/* The files that go best with one of them. */
typedef struct {
    const FaceFile *files[CUBE_FACES];
    int found;
    int likeness;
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

/* Adds the file once for each naming that it fits: "left" also ends in Quake's "ft". */
static size_t face_file_parse(const char *name, FaceFile *files)
{
    const char *dot = strrchr(name, '.');
    const int length = (int)(dot ? (size_t)(dot - name) : strlen(name));
    size_t count = 0;
    for (int naming = 0; naming < (int)COUNT_OF(namings); naming++) {
        for (int face = 0, start = -1; start < 0 && face < CUBE_FACES; face++) {
            start = word_start(name, length, namings[naming].words[face]);
            if (start < 0 && namings[naming].other_words[face])
                start = word_start(name, length, namings[naming].other_words[face]);
            if (start >= 0)
                files[count++] = (FaceFile){name, start, naming, face};
        }
    }
    return count;
}

bool faces_named_like_one(const char *path)
{
    FaceFile files[COUNT_OF(namings)];
    return face_file_parse(path_name(path), files) > 0;
}

/* Zero for files with one naming and one prefix, which may belong to one cube. */
static int compare_families(const FaceFile *a, const FaceFile *b)
{
    int order =
        a->naming != b->naming ? a->naming - b->naming : a->prefix_length - b->prefix_length;
    for (int i = 0; order == 0 && i < a->prefix_length; i++)
        order = tolower((unsigned char)a->name[i]) - tolower((unsigned char)b->name[i]);
    return order;
}

static int compare_files(const void *a, const void *b)
{
    int order = compare_families(a, b);
    return order ? order : strcmp(((const FaceFile *)a)->name, ((const FaceFile *)b)->name);
}

static int likeness(const FaceFile *a, const FaceFile *b)
{
    return 2 * text_same(path_extension(a->name), path_extension(b->name)) +
           (strncmp(a->name, b->name, (size_t)a->prefix_length) == 0);
}

/* `files` is sorted, so the family of files[index] lies around it. */
static FaceSet set_around(const FaceFile *files, size_t count, size_t index)
{
    const FaceFile *given = &files[index];
    FaceSet set = {0};
    while (index > 0 && compare_families(&files[index - 1], given) == 0)
        index--;
    for (; index < count && compare_families(&files[index], given) == 0; index++) {
        const FaceFile *file = &files[index], **best = &set.files[file->face];
        if (!*best || likeness(file, given) > likeness(*best, given))
            *best = file;
    }
    set.files[given->face] = given;
    for (int face = 0; face < CUBE_FACES; face++) {
        set.found += set.files[face] != NULL;
        set.likeness += set.files[face] ? likeness(set.files[face], given) : 0;
    }
    return set;
}

/* Whether two whole sets are both meant. A stray copy of one face does not make a second set. */
static bool sets_compete(const FaceSet *a, const FaceSet *b)
{
    for (int face = 0; face < CUBE_FACES; face++)
        if (!a->files[face] || !b->files[face] || a->files[face] == b->files[face])
            return false;
    return true;
}

/* The set of the file named `given`, or without one the only set. */
static bool set_choose(const FaceFile *files, size_t count, const char *given, FaceSet *best,
                       Error *error)
{
    const char *best_name = "";
    *best = (FaceSet){0};
    for (size_t i = 0; i < count; i++) {
        if (given && strcmp(files[i].name, given) != 0)
            continue;
        FaceSet set = set_around(files, count, i);
        if (sets_compete(best, &set))
            return FAIL(error, "the folder holds several sets of faces; name one, such as %s or %s",
                        best_name, files[i].name);
        if (set.found > best->found ||
            (set.found == best->found && set.likeness > best->likeness)) {
            *best = set;
            best_name = files[i].name;
        }
    }
    return true;
}

static bool set_refuse(const FaceSet *set, int missing, Error *error)
{
    const FaceFile *present = NULL;
    for (int face = 0; !present && face < CUBE_FACES; face++)
        present = set->files[face];
    if (!present)
        return FAIL(error, "found no cube faces; their names end in px nx py ny pz nz, in posx "
                           "negx or +x -x and so on, in right left top bottom front back, or in rt "
                           "lf up dn ft bk");
    char word[16] = {0};
    size_t length = 0;
    for (const char *letter = namings[present->naming].words[missing]; *letter; letter++)
        if (*letter != ' ')
            word[length++] = *letter;
    return FAIL(error, "found only %d of a cube's 6 faces: %s is missing beside %s", set->found,
                word, present->name);
}

static bool set_list(const FaceSet *set, const char *folder, FaceFiles *found, Error *error)
{
    found->count = set->found;
    for (int face = 0; face < CUBE_FACES; face++) {
        if (!set->files[face])
            return set_refuse(set, face, error);
        found->naming_varies = namings[set->files[face]->naming].varies;
        if (!text_list_add(&found->paths,
                           text_format(error, "%s%s", folder, set->files[face]->name), error))
            return false;
    }
    return true;
}

/* `given` is the name of the file that the user chose, or NULL. Files in formats that can be read
 * come first. If they make no set, any others count, so that the error names their format.
 * Hidden files, such as the companions that macOS writes, never count. */
static bool set_find(const TextList *names, const char *given, FaceFile *files, FaceSet *set,
                     Error *error)
{
    for (int any_format = 0; any_format < 2; any_format++) {
        size_t count = 0;
        for (size_t i = 0; i < names->count; i++) {
            const char *name = names->items[i];
            if ((given && text_same(path_extension(name), path_extension(given))) ||
                (name[0] != '.' && (any_format || texture_extension_is_known(name))))
                count += face_file_parse(name, &files[count]);
        }
        qsort(files, count, sizeof *files, compare_files);
        if (!set_choose(files, count, given, set, error))
            return false;
        if (set->found > 1)
            break;
    }
    return true;
}

static bool faces_find_in(const char *folder, const char *given, FaceFiles *found, Error *error)
{
    TextList names = {0};
    FaceSet set;
    FaceFile *files = folder_list(*folder ? folder : ".", &names, error)
                          ? memory_alloc(names.count + 1, COUNT_OF(namings) * sizeof *files, error)
                          : NULL;
    const bool ok = files && set_find(&names, given, files, &set, error) &&
                    set_list(&set, folder, found, error);
    if (!ok)
        watch_add_folder(*folder ? folder : "."); /* the missing faces may yet come */
    free(files);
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
    const bool ok = faces_named_like_one(path) && faces_find(path, &found, &(Error){0});
    text_list_free(&found.paths);
    return ok;
}

bool faces_protect(const char *path, Error *error)
{
    FaceFiles found = {0};
    bool ok = true;
    if (system_status(path).kind == FILE_FOLDER || faces_named_like_one(path))
        faces_find(path, &found, &(Error){0});
    for (size_t i = 0; ok && i < found.paths.count; i++)
        ok = input_protect(found.paths.items[i], error);
    text_list_free(&found.paths);
    return ok;
}
