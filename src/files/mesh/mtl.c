/* The materials of an OBJ file: their colours, colour maps and bump maps. */
#include <stdlib.h>
#include <string.h>

#include "files/input.h"
#include "files/mesh/obj_text.h"

/* The materials that the OBJ uses. `names` is sorted, and is parallel to import->materials from its
 * second entry on. Unused materials are all read into the first entry. */
typedef struct {
    const char *obj_path;
    const char **names;
    size_t count;
    bool *is_defined; /* for each of import->materials */
    bool lacks_library;
    Import *import;
    int defined, last; /* how many the libraries have, used or not, and the index of the last */
} MtlReader;

static int names_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int material_find(const MtlReader *reader, const char *name)
{
    const char **found = bsearch(&name, reader->names, reader->count, sizeof name, names_order);
    return found ? (int)(found - reader->names) + 1 : 0;
}

/* The options before or after a map's file name. An option without numbers takes one word. */
enum { OPTION_OFFSET, OPTION_SCALE, OPTION_STRENGTH, OPTION_CLAMP };
static const struct {
    const char *name;
    int numbers; /* at most */
} map_options[] = {
    [OPTION_OFFSET] = {"-o", 3},
    [OPTION_SCALE] = {"-s", 3},
    [OPTION_STRENGTH] = {"-bm", 1},
    [OPTION_CLAMP] = {"-clamp", 0},
    {"-t", 3},
    {"-mm", 2},
    {"-boost", 1},
    {"-texres", 1},
    {"-blendu", 0},
    {"-blendv", 0},
    {"-cc", 0},
    {"-imfchan", 0},
    {"-type", 0},
    {"-colorspace", 0},
};

static void word_skip(char **at)
{
    while (!obj_word_ends(*at))
        ++*at;
    *at = obj_skip_spaces(*at);
}

static bool option_take(char **at, float values[][3])
{
    for (size_t i = 0; i < COUNT_OF(map_options); i++) {
        if (!obj_take_word(at, map_options[i].name))
            continue;
        if (map_options[i].numbers == 0 && obj_take_word(at, "on"))
            values[i][0] = 1;
        else if (map_options[i].numbers == 0)
            word_skip(at);
        for (int n = 0; n < map_options[i].numbers && obj_take_number(at, &values[i][n]);)
            n++;
        return true;
    }
    return false;
}

/* The name is the words up to the next option or comment. */
static void map_read(char *at, MapSource *map)
{
    float values[COUNT_OF(map_options)][3] = {[OPTION_SCALE] = {1, 1, 1}, [OPTION_STRENGTH] = {1}};
    char *name = NULL, *name_end = NULL;
    while (*at != '\n' && !(name && at[0] == '#' && at[1] == ' ')) {
        char *word = at;
        if (option_take(&at, values)) {
            name_end = name && !name_end ? word : name_end;
        } else {
            name = name ? name : word;
            word_skip(&at);
        }
    }
    if (!name)
        return;
    *(name_end ? name_end : at) = '\n';
    const float *offset = values[OPTION_OFFSET], *scale = values[OPTION_SCALE];
    const float strength = values[OPTION_STRENGTH][0];
    const Wrap wrap = values[OPTION_CLAMP][0] != 0 ? WRAP_CLAMP : WRAP_REPEAT;
    *map =
        (MapSource){obj_take_rest(name), .strength = fabsf(strength) < 1e6f ? strength : 1,
                    .wrap = {wrap, wrap},
                    .transform = {{{scale[0], 0, 0}, {0, scale[1], 0}, {offset[0], offset[1], 1}}}};
}

/* A single number stands for red, green and blue. Leaves the colour as it is if there is none. */
static void color_read(char *at, vec3s *color)
{
    for (int i = 0; i < 3 && obj_take_number(&at, &color->raw[i]); i++)
        color->y = i == 0 ? color->z = color->x : color->y;
}

/* Notes a statement that changes the look and is not drawn. */
static void omission_note(char *at, Import *import)
{
    static const struct {
        const char *word, *what;
        float neutral; /* the value that has no effect; NaN for a map */
    } statements[] = {
        {"d", "transparency", 1},          {"tr", "transparency", 0},
        {"map_d", "transparency", NAN},    {"ke", "emission", 0},
        {"map_ke", "emission", NAN},       {"pm", "metalness", 0},
        {"map_pm", "metalness", NAN},      {"map_refl", "metalness", NAN},
        {"map_pr", "roughness maps", NAN}, {"map_ns", "roughness maps", NAN},
        {"map_ks", "specular maps", NAN},  {"disp", "displacement", NAN},
    };
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (!obj_take_word(&at, statements[i].word))
            continue;
        vec3s value = glms_vec3_broadcast(statements[i].neutral);
        color_read(at, &value);
        if (!glms_vec3_eq(value, statements[i].neutral))
            import_omit(import, statements[i].what);
        return;
    }
}

/* Takes the keyword of any statement that names a picture. */
static bool map_keyword_take(char **at)
{
    static const char *const others[] = {"bump", "norm", "normal", "disp", "decal", "refl"};
    char start[5] = "";
    for (int i = 0; i < 4 && (*at)[i] != '\n'; i++)
        start[i] = (*at)[i];
    if (text_same(start, "map_")) {
        word_skip(at);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (obj_take_word(at, others[i]))
            return true;
    return false;
}

static bool map_line_read(MtlReader *reader, char *keyword, char *rest, Error *error)
{
    MeshMaterial *material = &reader->import->materials[reader->last];
    MapSource map = {0};
    map_read(rest, &map);
    if (!map.name)
        return true;
    if (obj_take_word(&keyword, "map_kd")) {
        material->color = map;
    } else if (obj_take_word(&keyword, "norm") || obj_take_word(&keyword, "normal") ||
               obj_take_word(&keyword, "map_kn")) {
        material->normal = map;
    } else if ((obj_take_word(&keyword, "bump") || obj_take_word(&keyword, "map_bump")) &&
               (!material->normal.name || material->normal.maybe_heights)) {
        material->normal = map;
        material->normal.maybe_heights = true;
    }
    return mesh_protect_file(reader->obj_path, map.name, false, error);
}

/* The maps' names point into the text. */
static bool text_read(MtlReader *reader, char *text, size_t size, Error *error)
{
    obj_text_tidy(text, size);
    for (char *at = text, *end = NULL; at < text + size; at = end + 1) {
        end = memchr(at, '\n', (size_t)(text + size + 1 - at));
        char *keyword = at = obj_skip_spaces(at);
        if (reader->last > 0)
            omission_note(at, reader->import);
        if (obj_take_word(&at, "newmtl")) {
            reader->defined++;
            reader->last = material_find(reader, obj_take_rest(at));
            reader->is_defined[reader->last] = true;
        } else if (obj_take_word(&at, "kd")) {
            color_read(at, &reader->import->materials[reader->last].tint);
        } else if (map_keyword_take(&at) && !map_line_read(reader, keyword, at, error)) {
            return false;
        }
    }
    return true;
}

/* Sets `found` if the file is there. A missing file is opened too, so that the window watches for
 * it. */
static bool library_try(MtlReader *reader, const char *name, int length, bool *found, Error *error)
{
    char *own = text_format(error, "%.*s", length, name);
    char *path = own ? mesh_find_file(reader->obj_path, own, false, error) : NULL;
    Bytes bytes = {0};
    bool ok = path && (input_read(path, &bytes, error)
                           ? import_keep(reader->import, bytes.data, error) != NULL
                           : system_status(path).kind != FILE_REGULAR);
    if (ok && bytes.data) {
        const size_t mark = text_bom_size((char *)bytes.data);
        ok = (bytes.size < 2 || import_check_encoding((char *)bytes.data, error) ||
              FAIL_IN(error, path)) &&
             text_read(reader, (char *)bytes.data + mark, bytes.size - mark, error);
        *found = true;
    }
    free(own);
    free(path);
    return ok;
}

/* An mtllib line holds one name with spaces in it, or else several names. */
static bool line_follow(MtlReader *reader, const char *line, bool *found, Error *error)
{
    bool ok = library_try(reader, line, (int)strlen(line), found, error);
    for (const char *word = *found || !strchr(line, ' ') ? "" : line; ok && *word;
         word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");
        ok = library_try(reader, word, length, found, error);
        word += length;
    }
    return ok;
}

/* If all the libraries are missing, the OBJ and its library may have been renamed together. */
static bool libraries_read(MtlReader *reader, const TextList *libraries, Error *error)
{
    const char *missing = NULL, *name = path_name(reader->obj_path);
    for (size_t i = 0; i < libraries->count; i++) {
        bool found = false;
        if (!line_follow(reader, libraries->items[i], &found, error))
            return false;
        missing = found ? missing : libraries->items[i];
    }
    char text[300];
    bool namesake_found = false;
    snprintf(text, sizeof text, "%.*smtl", (int)(path_extension(name) - name), name);
    if (missing && !reader->defined &&
        !library_try(reader, text, (int)strlen(text), &namesake_found, error))
        return false;
    if (namesake_found)
        notice("%s: %s is missing, so %s is read in its place", reader->obj_path, missing, text);
    reader->lacks_library = missing && !namesake_found;
    if (reader->lacks_library) {
        snprintf(text, sizeof text, "the materials of %.100s, which is missing", missing);
        import_omit(reader->import, text);
    }
    return true;
}

/* Blender writes "None" or "(null)" for faces without a material. */
static void undefined_note(const MtlReader *reader)
{
    for (size_t i = 0; !reader->lacks_library && i < reader->count; i++) {
        const char *name = reader->names[i];
        if (reader->is_defined[i + 1] || !*name || text_same(name, "None") ||
            text_same(name, "(null)"))
            continue;
        char text[200];
        snprintf(text, sizeof text, "the material '%.100s', which no library defines", name);
        import_omit(reader->import, text);
        return;
    }
}

bool mtl_read(const char *obj_path, const TextList *libraries, const char *const *names,
              size_t count, Import *import, Error *error)
{
    const char **sorted = import_alloc(import, count, sizeof *sorted, error);
    if (!sorted)
        return false;
    qsort(memcpy(sorted, names, count * sizeof *names), count, sizeof *names, names_order);
    MtlReader reader = {obj_path, sorted, .import = import};
    for (size_t i = 0; i < count; i++)
        if (reader.count == 0 || strcmp(sorted[reader.count - 1], sorted[i]) != 0)
            sorted[reader.count++] = sorted[i];
    if (!import_alloc_materials(import, reader.count + 1, error) ||
        !(reader.is_defined = import_zeroed(import, reader.count + 1, sizeof(bool), error)))
        return false;
    const bool ok = !obj_path || libraries_read(&reader, libraries, error);
    undefined_note(&reader);

    for (size_t i = 0; i < count; i++) {
        /* Faces that name no material get the library's only one. */
        const bool implied = !*names[i] && reader.defined == 1;
        MeshMaterial *material =
            &import->materials[implied ? reader.last : material_find(&reader, names[i])];
        /* Exporters mean a map to replace Kd. Beside one, Maya writes black and Blender grey. */
        if (material->color.name)
            material->tint = GLMS_VEC3_ONE;
        import->pieces[i].material = material;
    }
    return ok;
}
