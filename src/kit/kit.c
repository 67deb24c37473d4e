#include "kit/kit.h"

#include <cglm/struct.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "scene/camera.h"
#include "scene/compose.h"

#define KIT_WHITE "white.png"

static bool file_add(KitFolder *folder, const char *name, const void *data, size_t size,
                     Error *error)
{
    FILE *stream = kit_folder_open(folder, name, error);
    if (stream)
        fwrite(data, 1, size, stream);
    return stream && kit_folder_close(folder, error);
}

/* Adds the compiled-in files whose paths begin with `prefix`. In the kit, each path loses its first
 * `skip` letters. */
static bool embedded_add(KitFolder *folder, const char *prefix, size_t skip, Error *error)
{
    bool ok = true;
    for (const Embedded *file = embedded_files; ok && file->path; file++)
        if (strncmp(file->path, prefix, strlen(prefix)) == 0) {
            const Embedded *whole = embedded_find(file->path, "", "");
            ok = whole ? file_add(folder, file->path + skip, whole->data, whole->size, error)
                       : FAIL(error, "out of memory");
        }
    return ok;
}

static bool shaders_write(KitFolder *folder, const Frame *frame, Error *error)
{
    static const char *const general[] = {"glsl120/general.vert", "glsl120/general.frag",
                                          "glsl330/general.vert", "glsl330/general.frag"};
    bool ok = embedded_add(folder, "shaders/glsl", strlen("shaders/"), error);
    for (size_t i = 0; ok && i < COUNT_OF(general) && variant_frame_extras(frame); i++) {
        const Api api = i < 2 ? API_COMPATIBILITY : API_CORE;
        char *text = variant_common_text(path_name(general[i]), api, "", error);
        ok = text && file_add(folder, general[i], text, strlen(text), error);
        free(text);
    }
    return ok;
}

/* The examples, and the files that they read, keep the paths that they have in the project. */
static bool examples_write(KitFolder *folder, Error *error)
{
    static const char *const prefixes[] = {
        "examples/gl",    "examples/webgl2", "examples/three",        "examples/vulkan",
        "data/studs.raw", "data/room_",      "shaders/glsl120/embm.", "shaders/glsl330/embm.",
    };
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(prefixes); i++)
        ok = embedded_add(folder, prefixes[i], 0, error);
    return ok;
}

Stage kit_stage(const Frame *frame, const Part *part, StageName name)
{
    Stage stage = frame_stage(frame, part, name);
    stage.to_map = buffer_to_map(
        stage.to_map, coords_are_the_meshes(stage.coords) ? frame->bump_tiles : GLMS_VEC2_ONE);
    return stage;
}

/* Whether the kit's option file leaves it to the glTF file to name the colour maps. */
static bool colors_are_the_meshes(const Kit *kit, const KitMaps *maps)
{
    return kit->settings->mesh && kit->settings->colors.count == 0 && maps->counts[KIT_COLOR] > 0;
}

/* Each part as glTF describes it. The gloss map uses the colour map's coordinates, and glTF can
 * store those only with a colour map. So some parts get a white colour map. */
static void parts_describe(const Kit *kit, const KitMaps *maps, Part *parts, PartImages *images,
                           bool *needs_white)
{
    const Frame *frame = &kit->frame;
    const bool gloss_is_apart = frame->gloss && !glms_vec2_eqv(frame->tiles, frame->bump_tiles) &&
                                colors_are_the_meshes(kit, maps);
    for (int i = 0; i < frame->mesh->part_count; i++) {
        const Part *part = &frame->parts[i];
        const Stage color = kit_stage(frame, part, STAGE_COLOR);
        parts[i] = *part;
        parts[i].color_transform = color.to_map;
        memcpy(parts[i].color_wrap, color.wrap, sizeof color.wrap);
        memcpy(parts[i].normal_wrap, kit_stage(frame, part, STAGE_BUMPS).wrap, sizeof color.wrap);
        images[i] = (PartImages){kit_map_find(maps, part->normal_map)->png,
                                 part->color_map  ? kit_map_find(maps, part->color_map)->png
                                 : gloss_is_apart ? KIT_WHITE
                                                  : NULL};
        *needs_white = *needs_white || (gloss_is_apart && !part->color_map);
    }
}

Staging kit_staging(const Kit *kit)
{
    const Frame *frame = &kit->frame;
    const mat4s camera = glms_mat4_inv(camera_view_matrix(kit->settings)), p = frame->projection;
    const mat4s model = glms_mat4_mul(camera, frame->model_view);
    return (Staging){.model = model,
                     .camera = camera,
                     .light = glms_mat4_mulv3(camera, frame->light, 1),
                     .fov_degrees = kit->settings->fov,
                     .aspect_ratio = (float)frame->width / (float)frame->height,
                     .near_plane = p.m32 / (p.m22 - 1),
                     .far_plane = p.m32 / (p.m22 + 1)};
}

static bool gltf_add(KitFolder *folder, const char *name, const MeshExport *source, Filter filter,
                     Error *error)
{
    FILE *stream = kit_folder_open(folder, name, error);
    return stream && gltf_export(source, filter, KIT_BUFFER, stream, error) &&
           kit_folder_close(folder, error);
}

static bool export_add(KitFolder *folder, const char *name, const char *heading,
                       void (*write)(const MeshExport *source, FILE *stream),
                       const MeshExport *source, Error *error)
{
    FILE *stream = kit_folder_open(folder, name, error);
    if (!stream)
        return false;
    fputs(heading, stream);
    write(source, stream);
    return kit_folder_close(folder, error);
}

static bool meshes_write(KitFolder *folder, const Kit *kit, const KitMaps *maps, Error *error)
{
    Mesh mesh = *kit->frame.mesh;
    mesh.parts = memory_alloc((size_t)mesh.part_count, sizeof(Part), error);
    PartImages *images = memory_alloc((size_t)mesh.part_count, sizeof *images, error);
    bool ok = mesh.parts && images, needs_white = false;
    if (ok)
        parts_describe(kit, maps, mesh.parts, images, &needs_white);
    uint8_t texel[64] = {255, 255, 255}; /* with room for vector loads */
    const Texture white = texture_of_image((Image){1, 1, 3, SAMPLE_U8, texel});
    const Staging staging = kit_staging(kit);
    const MeshExport alone = {&mesh, kit->frame.bump_tiles, images, NULL};
    const MeshExport staged = {&mesh, kit->frame.bump_tiles, images, &staging};
    ok = ok && (!needs_white || kit_folder_add_texture(folder, KIT_WHITE, &white, NULL, error)) &&
         gltf_add(folder, KIT_GLTF, &alone, kit->frame.sampler.filter, error) &&
         gltf_add(folder, KIT_SCENE_GLTF, &staged, kit->frame.sampler.filter, error) &&
         export_add(folder, KIT_BUFFER, "", buffer_export, &alone, error) &&
         export_add(folder, KIT_OBJ, "mtllib " KIT_MTL "\n", obj_export, &alone, error) &&
         export_add(folder, KIT_MTL, "", mtl_export, &alone, error);
    free(mesh.parts);
    free(images);
    return ok;
}

/* The glTF file already has the bump map's tiling in its uvs, and each colour map's tiling in that
 * map's transform. So the option file must leave those out. */
static void tilings_rebase(const Kit *kit, const KitMaps *maps, Settings *copy)
{
    const Frame *frame = &kit->frame;
    const bool env_on_mesh = coords_are_the_meshes(frame->dudv.coords);
    for (int i = 0; i < 2; i++) {
        const float baked = frame->bump_tiles.raw[i];
        copy->bump_tiles[i] = 1;
        copy->tiles[i] = colors_are_the_meshes(kit, maps) ? 1 : frame->tiles.raw[i] / baked;
        copy->env_tiles[i] = frame->env_tiles.raw[i] / (env_on_mesh ? baked : 1);
    }
}

/* The DDS file of a map that the scene lays over the whole mesh, or NULL. */
static const char *scene_map_file(const KitMaps *maps, KitKind kind)
{
    return maps->items[kind].texture ? maps->items[kind].dds : NULL;
}

static PathList list_of(const char *path)
{
    return (PathList){{path}, path != NULL};
}

/* The same scene from the kit's own files, to which depth, exposure and the like have been applied
 * already. A mesh's own maps come with the glTF file. */
static Settings settings_of_copies(const Kit *kit, const KitMaps *maps)
{
    const Dudv *dudv = &kit->frame.dudv;
    Settings copy = *kit->settings;
    copy.bump = default_settings.bump;
    copy.bump.bits = NORMAL_BITS_8;
    copy.read = default_settings.read;
    copy.exposure = default_settings.exposure;
    copy.dudv_encoding = DUDV_BIASED;

    const bool own_bumps = copy.mesh && !settings_name_bumps(&copy);
    copy.heights = list_of(NULL);
    copy.normals = list_of(own_bumps ? NULL : scene_map_file(maps, KIT_NORMAL));
    copy.colors = list_of(scene_map_file(maps, KIT_COLOR));
    copy.gloss = scene_map_file(maps, KIT_GLOSS);
    copy.environments = list_of(KIT_CUBE_DDS);
    copy.dudv = scene_map_file(maps, KIT_DUDV);
    copy.env2d = scene_map_file(maps, KIT_ENV2D);
    if (copy.dudv && dudv->map->has_luminance) /* only a signed file can hold luminance */
        copy.dudv = KIT_SIGNED_DUDV;
    if (copy.env2d && dudv->coords == COORDS_SCREEN) /* naming env2d changes the default */
        copy.env_wrap = (int)dudv->wrap;
    if (copy.mesh) {
        copy.mesh = KIT_GLTF;
        tilings_rebase(kit, maps, &copy);
    }
    return copy;
}

static bool options_add(KitFolder *folder, const Kit *kit, const KitMaps *maps, Error *error)
{
    const Settings copy = settings_of_copies(kit, maps);
    FILE *stream = kit_folder_open(folder, KIT_OPTIONS, error);
    if (stream)
        kit->options_write(stream, &copy);
    return stream && kit_folder_close(folder, error);
}

bool kit_write(KitFolder *folder, const Kit *kit, Error *error)
{
    KitMaps maps;
    const bool ok =
        kit_maps_write(folder, &kit->frame, &maps, error) &&
        meshes_write(folder, kit, &maps, error) && shaders_write(folder, &kit->frame, error) &&
        examples_write(folder, error) && options_add(folder, kit, &maps, error) &&
        kit_readme_write(folder, &kit->frame, error) && kit_json_write(folder, kit, &maps, error);
    free(maps.items);
    return ok;
}
