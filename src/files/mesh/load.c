/* From a file to a mesh that any renderer can draw. */
#include "files/mesh/load.h"

#include <string.h>

#include "files/mesh/import.h"
#include "files/mesh/paths.h"

#ifndef HAVE_JSON
bool gltf_read(const Source *source, Import *import, Error *error)
{
    (void)source, (void)import;
    return FAIL(error, "this build cannot read glTF; install libjansson-dev and build again");
}
#endif

#ifndef HAVE_ASSIMP
bool assimp_read(const char *path, Import *import, Error *error)
{
    (void)path;
    return FAIL_AS(ERROR_FORMAT, error,
                   "this build cannot read %s; install libassimp-dev and build again",
                   import->needs_assimp ? "Draco compression or glTF 1" : "this mesh format");
}
#endif

/* Of Assimp's extensions, raw, xml and zip are left out, since other files have those too. */
static const char *const extensions[] = {
    "obj",  "gltf",    "glb", "vrm",   "3d",  "3ds",  "3mf", "ac",      "ac3d", "amf",
    "ase",  "assbin",  "b3d", "blend", "cob", "dae",  "dxf", "fbx",     "hmp",  "ifc",
    "iqm",  "irrmesh", "lwo", "lws",   "lxo", "md2",  "md3", "md5mesh", "mdc",  "mdl",
    "mesh", "ms3d",    "ndo", "nff",   "off", "ogex", "ply", "pmx",     "q3o",  "q3s",
    "sib",  "smd",     "stl", "x",     "x3d", "xgl",  "zae", "zgl",     NULL};

bool mesh_extension_is_known(const char *path)
{
    return choices_find((Choices)CHOICES(extensions), path_extension(path)) >= 0;
}

/* GLB has a magic number, and a .gltf file is a JSON object. */
static bool source_holds_gltf(const Source *source)
{
    char head[64] = "";
    source_read_at(source, 0, head, sizeof head - 1);
    const char *at = head + text_bom_size(head);
    at += strspn(at, " \t\r\n");
    return memcmp(head, "glTF", 4) == 0 || (*at == '{' && at[1 + strspn(at + 1, " \t\r\n")] == '"');
}

/* Our reader passes Draco and glTF 1 on to Assimp, and lists what Assimp will ignore. */
static bool any_gltf_read(const Source *source, Import *import, Error *error)
{
    if (gltf_read(source, import, error))
        return true;
    const Conventions ours = import->file;
    if (!import->needs_assimp || !source->path || !assimp_read(source->path, import, error))
        return false;
    import_omit(import, ours.omitted);
    return true;
}

static bool import_read(const Source *source, Import *import, Error *error)
{
    if (source->size == 0)
        return FAIL(error, "is empty");
    char head[20] = "";
    source_read_at(source, 0, head, sizeof head - 1);
    if (strcmp(head, "version https://git") == 0)
        return FAIL(error, "is a Git LFS pointer, not the model; run git lfs pull");
    const char *path = source->path ? source->path : "", *extension = path_extension(path);
    const bool is_gltf = text_same(extension, "gltf") || text_same(extension, "glb") ||
                         text_same(extension, "vrm") ||
                         (!mesh_extension_is_known(path) && source_holds_gltf(source));
    if (!is_gltf && source->path && !text_same(extension, "obj"))
        return assimp_read(source->path, import, error);
    return import_check_encoding(head, error) &&
           (is_gltf ? any_gltf_read : obj_read)(source, import, error);
}

/* See MeshParams.maps_only. */
static void import_keep_maps_only(Import *import)
{
    import->file.flat = false;
    for (size_t i = 0; i < import->material_count; i++) {
        MeshMaterial *material = &import->materials[i];
        material->normal.strength = 1;
        material->single_sided = false;
        for (int axis = 0; axis < 2; axis++)
            material->color.wrap[axis] = material->normal.wrap[axis] = WRAP_REPEAT;
    }
}

bool mesh_load(const char *path, const MeshParams *params, Mesh *mesh, Error *error)
{
    *mesh = (Mesh){0};
    Source source;
    if (!source_open(&source, path, error))
        return false;
    Import import = {0};
    Draft draft = {.mesh = mesh};
    bool ok = import_read(&source, &import, error);
    if (ok && params->maps_only)
        import_keep_maps_only(&import);
    ok = ok && import_load_maps(&import, path, params, mesh, error) &&
         import_weld(&import, &draft, error);
    source_close(&source);
    mesh_forget_folders();
    const Import notes = import;
    import_free(&import);
    ok = ok && draft_complete(&draft, error);

    if (ok && *notes.warning)
        notice("%s: %s", path, notes.warning);
    if (ok && *notes.file.omitted)
        notice("%s: not drawn: %s", path, notes.file.omitted);
    if (ok && draft.non_finite > 0)
        notice("%s: left out the triangles with a NaN or infinite corner (%zu)", path,
               draft.non_finite);
    draft_free(&draft);
    if (!ok)
        mesh_free(mesh);
    return ok || FAIL_IN(error, path);
}

void mesh_protect(const char *path)
{
    Source source;
    Import import = {0};
    if (!source_open(&source, path, &(Error){0}))
        return;
    import_read(&source, &import, &(Error){0}); /* each reader protects the files that it meets */
    import_free(&import);
    source_close(&source);
    mesh_forget_folders();
}
