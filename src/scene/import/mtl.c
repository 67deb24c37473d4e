#include "scene/import/mtl.h"

#include <stdlib.h>
#include <string.h>

#include "base/input.h"
#include "scene/import/obj_text.h"
#include "scene/import/paths.h"

/* The materials that the OBJ uses. The one named names[i] is import->materials[i + 1]. */
typedef struct {
    const char *obj_path;
    const char **names;
    size_t count;
    Import *import;
} Wanted;

static int names_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The names of one kind of mark, sorted, each once. Returns their number. */
static size_t names_collect(const ObjLists *lists, ObjMarkKind kind, const char **names)
{
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < lists->count.marks; i++)
        if (lists->marks[i].kind == kind)
            names[count++] = lists->marks[i].name;
    qsort(names, count, sizeof *names, names_order);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || strcmp(names[kept - 1], names[i]) != 0)
            names[kept++] = names[i];
    return kept;
}

static int material_find(const Wanted *wanted, const char *name)
{
    const char **found = bsearch(&name, wanted->names, wanted->count, sizeof name, names_order);
    return found ? (int)(found - wanted->names) + 1 : 0;
}

static void word_skip(char **at)
{
    *at = obj_skip_spaces(*at + strcspn(*at, " \n"));
}

/* Reads the options before a map's name, and returns what -o and -s do to the uvs. */
static mat3s options_take(char **at)
{
    static const char *const with_a_word[] = {"-blendu", "-blendv",  "-cc",
                                              "-clamp",  "-imfchan", "-type"};
    static const char *const with_numbers[] = {"-o", "-s", "-t", "-mm", "-bm", "-boost", "-texres"};
    float numbers[COUNT_OF(with_numbers)][3] = {{0, 0, 0}, {1, 1, 1}};
    for (const char *before = NULL; before != *at;) {
        before = *at;
        for (size_t i = 0; i < COUNT_OF(with_a_word); i++)
            if (obj_take_word(at, with_a_word[i]))
                word_skip(at);
        for (size_t i = 0; i < COUNT_OF(with_numbers); i++) {
            const int most = !obj_take_word(at, with_numbers[i]) ? 0 : i < 3 ? 3 : i == 3 ? 2 : 1;
            for (int n = 0; n < most && obj_take_number(at, &numbers[i][n]);)
                n++;
        }
    }
    const float *offset = numbers[0], *scale = numbers[1];
    return (mat3s){.raw = {{scale[0], 0, 0}, {0, scale[1], 0}, {offset[0], offset[1], 1}}};
}

/* Ends the line after its last word. */
static const char *rest_take(char *at)
{
    at[obj_rest_length(at)] = '\0';
    return at;
}

static void map_read(char *at, bool maybe_heights, MapSource *map)
{
    const mat3s uv_transform = options_take(&at);
    if (*at != '\n')
        *map = (MapSource){rest_take(at), maybe_heights, .uv_transform = uv_transform};
}

/* The maps' names point into the text. */
static void text_read(const Wanted *wanted, char *text, size_t size)
{
    obj_text_tidy(text, size);
    MaterialMaps unused = {0}, *maps = &unused;
    for (char *at = text, *end = NULL; at < text + size; at = end + 1) {
        end = memchr(at, '\n', (size_t)(text + size + 1 - at));
        at = obj_skip_spaces(at);
        if (obj_take_word(&at, "newmtl")) {
            const int index = material_find(wanted, rest_take(at));
            maps = index ? &wanted->import->materials[index] : &unused;
        } else if (obj_take_word(&at, "map_kd")) {
            map_read(at, false, &maps->color);
        } else if (obj_take_word(&at, "norm") || obj_take_word(&at, "map_kn")) {
            map_read(at, false, &maps->normal);
        } else if (obj_take_word(&at, "bump") || obj_take_word(&at, "map_bump")) {
            if (!maps->normal.name || maps->normal.maybe_heights)
                map_read(at, true, &maps->normal);
        }
    }
}

/* Sets `found` if the file is there. Asking for one that is not has the window watch for it. */
static bool library_try(const Wanted *wanted, const char *name, int length, bool *found,
                        Error *error)
{
    char *own = text_format(error, "%.*s", length, name);
    char *path = own ? mesh_path_find(wanted->obj_path, own, error) : NULL;
    Bytes bytes = {0};
    const bool ok = path && (input_read(path, &bytes, error)
                                 ? import_keep(wanted->import, bytes.data, error) != NULL
                                 : system_status(path).kind != FILE_REGULAR);
    if (ok && bytes.data) {
        const size_t mark = (size_t)(text_after_bom((char *)bytes.data) - (char *)bytes.data);
        text_read(wanted, (char *)bytes.data + mark, bytes.size - mark);
        *found = true;
    }
    free(own);
    free(path);
    return ok;
}

/* The line is one name with spaces or several names, unless the files were renamed together. */
static bool library_read(const Wanted *wanted, const char *line, Error *error)
{
    bool found = false;
    bool ok = library_try(wanted, line, (int)strlen(line), &found, error);
    for (const char *word = found || !strchr(line, ' ') ? "" : line; ok && *word;
         word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");
        ok = library_try(wanted, word, length, &found, error);
        word += length;
    }
    if (!ok || found)
        return ok;
    const char *name = path_name(wanted->obj_path);
    char *twin = text_format(error, "%.*smtl", (int)(path_extension(name) - name), name);
    ok = twin && library_try(wanted, twin, (int)strlen(twin), &found, error);
    free(twin);
    return ok;
}

bool mtl_read(const char *obj_path, const ObjLists *lists, Import *import, int *mark_materials,
              Error *error)
{
    const char **names = import_alloc(import, lists->count.marks, sizeof *names, error);
    if (!names)
        return false;
    const Wanted wanted = {obj_path, names, names_collect(lists, OBJ_MATERIAL, names), import};
    import->material_count = (int)wanted.count + 1;
    import->materials =
        import_keep(import, memory_zeroed(wanted.count + 1, sizeof(MaterialMaps), error), error);
    bool ok = import->materials != NULL;

    const char **libraries = names + wanted.count;
    const size_t library_count = obj_path ? names_collect(lists, OBJ_LIBRARY, libraries) : 0;
    for (size_t i = 0; ok && i < library_count; i++)
        ok = library_read(&wanted, libraries[i], error);

    int material = 0;
    for (size_t i = 0; i < lists->count.marks; i++) {
        if (lists->marks[i].kind == OBJ_MATERIAL)
            material = material_find(&wanted, lists->marks[i].name);
        mark_materials[i] = material;
    }
    return ok;
}
