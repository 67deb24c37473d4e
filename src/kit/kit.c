#include "kit/kit.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "kit/kit_json.h"
#include "kit/mesh_export.h"

static bool meshes_write(KitFolder *folder, const Frame *frame, const KitMaps *maps, Error *error)
{
    enum { GLTF, BUFFER, OBJ, MTL, FILE_COUNT };
    const char *const names[FILE_COUNT] = {KIT_GLTF, KIT_BUFFER, KIT_OBJ, "mesh.mtl"};
    FILE *streams[FILE_COUNT];
    for (int i = 0; i < FILE_COUNT; i++) {
        streams[i] = kit_folder_open(folder, names[i], error);
        if (!streams[i])
            return false;
    }
    PartImages *images = memory_alloc((size_t)frame->mesh->part_count, sizeof *images, error);
    if (!images)
        return false;
    for (int i = 0; i < frame->mesh->part_count; i++) {
        const KitMap *color = kit_map_find(&maps->colors, frame->parts[i].color_map);
        images[i] = (PartImages){kit_map_find(&maps->normals, frame->parts[i].normal_map)->png,
                                 color ? color->png : NULL};
    }
    const MeshExport source = {frame->mesh, frame->tiles, images};
    mesh_export_gltf(&source, streams[GLTF], streams[BUFFER], names[BUFFER]);
    mesh_export_obj(&source, streams[OBJ], streams[MTL], names[MTL]);
    free(images);
    return true;
}

/* All the reference shaders, in the folders that --shaders looks for. */
static bool shaders_write(KitFolder *folder, Error *error)
{
    const char *const prefix = "shaders/glsl";
    for (const Embedded *file = embedded_files; file->path; file++) {
        if (strncmp(file->path, prefix, strlen(prefix)) != 0)
            continue;
        FILE *stream = kit_folder_open(folder, strchr(file->path, '/') + 1, error);
        if (!stream)
            return false;
        fwrite(file->data, 1, file->size, stream);
    }
    return true;
}

static bool every_part_has_color(const Frame *frame)
{
    for (int i = 0; i < frame->mesh->part_count; i++)
        if (!frame->parts[i].color_map)
            return false;
    return true;
}

/* The same scene from the kit's own files, in which heights, exposure and the like are done with.
 * Maps that differ from part to part come with the glTF file. */
static Settings settings_of_copies(const Kit *kit, const KitMaps *maps)
{
    Settings copy = *kit->settings;
    copy.heights = copy.normals = copy.colors = (PathList){0};
    copy.bump = default_settings.bump;
    copy.read = default_settings.read;
    copy.exposure = default_settings.exposure;
    copy.environments = (PathList){{KIT_CUBE_DDS}, 1};
    if (copy.mesh) {
        copy.mesh = KIT_GLTF;
        memcpy(copy.tiles, default_settings.tiles, sizeof copy.tiles);
        memcpy(copy.bump_tiles, default_settings.tiles, sizeof copy.tiles);
    }
    if (maps->normals.count == 1)
        copy.normals = (PathList){{maps->normals.items[0].dds}, 1};
    if (maps->colors.count == 1 && every_part_has_color(&kit->frame))
        copy.colors = (PathList){{maps->colors.items[0].dds}, 1};

    copy.dudv = copy.env2d = NULL;
    if (maps->dudv.texture) { /* only a signed file can say that it has luminance */
        copy.technique = TECHNIQUE_DUDV;
        copy.dudv = maps->dudv.texture->has_luminance ? KIT_SIGNED_DUDV : maps->dudv.dds;
        copy.env2d = maps->env2d.dds;
    }
    return copy;
}

static void readme_write(FILE *readme, const Kit *kit)
{
    const Frame *frame = &kit->frame;
    fprintf(
        readme,
        "# An embm porting kit\n\n"
        "Draw this scene in your engine at %d x %d, save a screenshot, and ask embm about it:\n\n"
        "    embm check screenshot.png @" KIT_OPTIONS "\n\n"
        "It answers \"matches\", or names the mistake and the line that mends it. Keep your own "
        "files\noutside this folder: `embm kit` replaces what is in it.\n\n",
        frame->width, frame->height);
    fputs("| file | what it is |\n|---|---|\n"
          "| " KIT_MANIFEST
          " | matrices, light, material, sampler state, formulas and conventions: "
          "start here |\n"
          "| " KIT_GLTF ", " KIT_BUFFER " | the mesh with its tangents; " KIT_BUFFER
          " can be uploaded as it is |\n"
          "| " KIT_OBJ ", mesh.mtl | the same without tangents, and with v running up |\n"
          "| *.png, *.dds | each texture twice; the DDS file is BGRA and has the mipmaps |\n"
          "| glsl120/, glsl330/ | the shaders, for OpenGL 2.1 and for 3.3 |\n"
          "| " KIT_EXPECTED " | what you should see |\n"
          "| view_*.png | the steps on the way; vectors are in eye space, stored as (v + 1) / 2 |\n"
          "| " KIT_OPTIONS " | the scene as options: `embm @" KIT_OPTIONS "` shows it |\n\n",
          readme);
    fprintf(readme,
            "Link embm.vert with %s, and define COLOR_MAP for a part that has a colour map.%s\n\n"
            "Three things go wrong most often:\n\n"
            "- Upload every picture top row first, as it is stored, and not as sRGB.\n"
            "- Look the cube map up through `eye_to_cube`, which negates z.\n"
            "- `glReadPixels` gives the bottom row first; a screenshot has the top row first.\n",
            kit_fragment_shader(frame->technique),
            frame->technique == TECHNIQUE_PHONG
                ? "\nFor technique phong, set `room` by the formula in " KIT_MANIFEST "."
                : "");
}

static bool texts_write(KitFolder *folder, const Kit *kit, const KitMaps *maps, Error *error)
{
    FILE *options = kit_folder_open(folder, KIT_OPTIONS, error);
    FILE *readme = options ? kit_folder_open(folder, "README.md", error) : NULL;
    FILE *json = readme ? kit_folder_open(folder, KIT_MANIFEST, error) : NULL;
    if (!json)
        return false;
    const Settings copy = settings_of_copies(kit, maps);
    kit->options_write(options, &copy);
    readme_write(readme, kit);
    kit_json_write(json, kit, maps, &folder->names);
    return true;
}

bool kit_write(KitFolder *folder, const Kit *kit, Error *error)
{
    KitMaps maps;
    const bool ok = kit_maps_write(folder, &kit->frame, &maps, error) &&
                    meshes_write(folder, &kit->frame, &maps, error) &&
                    shaders_write(folder, error) && texts_write(folder, kit, &maps, error);
    kit_maps_free(&maps);
    return ok;
}
