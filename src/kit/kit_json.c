/* A kit's manifest: the whole scene, and the conventions that go with it. docs/kit.md lists its
 * members. */

#include <cglm/struct.h>
#include <string.h>

#include "base/json.h"
#include "kit/kit.h"
#include "scene/camera.h"

enum { KIT_VERSION = 2 };

static const char *const conventions[][2] = {
    {"matrices", "Column-major, as glUniformMatrix takes them untransposed. They multiply column "
                 "vectors from the left."},
    {"eye_space", "Right-handed: x right, y up, looking down -z. The light is given in it."},
    {"world_space",
     "The room's: right-handed, with y up and the object's centre at the origin. model_view is "
     "view * model, and a direction (x, y, z) is looked up in the cube map as (x, y, -z)."},
    {"clip_space", "OpenGL's: x, y and z run from -1 to 1, and y runs up. Front faces are "
                   "anticlockwise."},
    {"images", "Every file has its top row first, and is uploaded in that order, cube faces too. "
               "Texel i has its centre at (i + 0.5) / width."},
    {"texture_coordinates",
     "The bump map's tiling is in the meshes already. In mesh.gltf and mesh.bin v runs down, so "
     "sample at the coordinates as they are. In mesh.obj v runs up, so sample at (u, 1 - v)."},
    {"stages",
     "A stage reads its map at matrix * (u, v, 1), where v runs down. (u, v) is the buffer's uv or "
     "uv2; or for sphere 0.5 + (R.x, -R.y) / (2 * length(R + (0, 0, 1))); or for screen the "
     "pixel's place, from (0, 0) at the top left to (1, 1)."},
    {"tangents", "t runs along +u, and b = cross(n, t) * tangent.w runs up the picture."},
    {"normal_maps", "The normal is 2 * texel - 1 along t, b and n: green points up."},
    {"cube_map", "Faces follow OpenGL's table. That space is left-handed, so look up eye_to_cube * "
                 "direction, which negates z and turns the room."},
    {"color", "No sRGB or gamma conversion anywhere, in textures or in the framebuffer. Alpha is "
              "ignored. Only mesh.gltf has its tints and COLOR_0 as linear light, as glTF demands; "
              "shade with the tints here and with its attribute _STORED_COLOR."},
    {"back_faces",
     "Where cull_back_faces is false they are drawn, with N negated. The shaders do not do that. "
     "Either draw the mesh a second time with clockwise fronts and with the normal and all four "
     "numbers of the tangent negated, or add N = gl_FrontFacing ? N : -N to the fragment shader."},
};

static const char *const technique_formulas[] = {
    [TECHNIQUE_REFLECT] = "N = normalize(mat3(t, b, n) * (2 * normal_map - 1)); "
                          "environment = cube(eye_to_cube * reflect(normalize(position), N))",
    [TECHNIQUE_PHONG] = "N = normalize(mat3(t, b, n) * (2 * normal_map - 1)); environment = "
                        "pow(max(dot(N, normalize(L - normalize(position))), 0), 100)",
    [TECHNIQUE_DUDV] =
        "N = n; R = reflect(normalize(position), N); (u, v) = where the stage env2d reads; "
        "(du, dv) = (255 * dudv.rg - 128) / 127; "
        "environment = env2d(u + M00 * du + M10 * dv, v + M01 * du + M11 * dv) * "
        "clamp(dudv.b * luminance[0] + luminance[1], 0, 1)",
};

static const char *const combine_formulas[] = {
    [COMBINE_ADD] = "base * lit + e",
    [COMBINE_BEFORE_LIGHT] = "(base + e) * lit",
    [COMBINE_MODULATE] = "base * lit * e",
    [COMBINE_MODULATE2X] = "2 * base * lit * e",
};

static const char *const stage_names[STAGE_COUNT] = {[STAGE_BUMPS] = "bumps",
                                                     [STAGE_COLOR] = "color",
                                                     [STAGE_GLOSS] = "gloss",
                                                     [STAGE_ENV2D] = "env2d"};

/* A vector or a matrix. */
#define FLOATS(value) json_floats((const float *)&(value), (int)sizeof(value) / (int)sizeof(float))

static Json *names_json(const char *const *names, int count)
{
    Json *list = json_make("[]");
    for (int i = 0; i < count; i++)
        json_add(&list, NULL, json_text(names[i]));
    return list;
}

static Json *heading_json(const Frame *frame)
{
    Json *words = json_make("{}");
    for (size_t i = 0; i < COUNT_OF(conventions); i++)
        json_add(&words, conventions[i][0], json_text(conventions[i][1]));
    char formula[1024];
    snprintf(formula, sizeof formula,
             "With t, b and n normalised: L = normalize(light - position); %s; base = color_map * "
             "tint * vertex_color; lit = ambient + diffuse * max(dot(N, L), 0); e = specular * "
             "environment * gloss; color = %s, where whatever is missing is 1.",
             technique_formulas[frame->technique], combine_formulas[frame->combine]);
    return json_make("{s:s, s:i, s:s, s:o, s:s, s:s, s:s}", "format", "embm-kit", "version",
                     KIT_VERSION, "generator", "embm " EMBM_VERSION, "conventions", words,
                     "technique", technique_names[frame->technique], "combine",
                     combine_names[frame->combine], "formula", formula);
}

static void pictures_add(Json **root, const Settings *settings)
{
    json_add(root, "picture",
             json_make("{s:s, s:i, s:i, s:i, s:s}", "file", KIT_EXPECTED, "width",
                       settings->size[0], "height", settings->size[1], "samples", settings->samples,
                       "view", view_names[settings->view]));
    Json *views = json_make("{}");
    for (int view = KIT_FIRST_VIEW; view_names[view]; view++) {
        char name[KIT_NAME_SIZE];
        snprintf(name, sizeof name, KIT_VIEW_PATTERN, view_names[view]);
        json_add(&views, view_names[view], json_text(name));
    }
    json_add(root, "views", views);
    json_add(root, "time",
             json_make("{s:f, s:o, s:f}", "seconds", settings->time, "scroll",
                       FLOATS(settings->scroll), "bump_spin_degrees", settings->bump_spin));
}

static void camera_add(Json **root, const Kit *kit)
{
    const Frame *frame = &kit->frame;
    const mat4s projection = frame->projection, model_view = frame->model_view;
    const mat4s product = glms_mat4_mul(projection, model_view);
    const mat4s uv = variant_uv_matrix(kit_stage(frame, frame->parts, STAGE_BUMPS));
    const mat4s view = camera_view_matrix(kit->settings);
    const Staging staging = kit_staging(kit);
    const mat3s normal = glms_mat4_pick3(model_view), screen = frame_screen_to_cube(frame);
    json_add(root, "camera",
             json_make("{s:f, s:f, s:f}", "vertical_fov_degrees", staging.fov_degrees, "near",
                       staging.near_plane, "far", staging.far_plane));
    json_add(root, "matrices",
             json_make("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "model",
                       FLOATS(staging.model), "view", FLOATS(view), "model_view",
                       FLOATS(model_view), "projection", FLOATS(projection),
                       "model_view_projection", FLOATS(product), "normal_matrix", FLOATS(normal),
                       "uv_matrix", FLOATS(uv), "eye_to_cube", FLOATS(frame->reflection_to_cube),
                       "screen_to_cube", FLOATS(screen)));
}

static Json *material_json(Material material)
{
    return json_make("{s:o, s:o, s:o}", "ambient", FLOATS(material.ambient), "diffuse",
                     FLOATS(material.diffuse), "specular", FLOATS(material.specular));
}

static void shading_add(Json **root, const Kit *kit)
{
    const Frame *frame = &kit->frame;
    const vec3s in_world = kit_staging(kit).light;
    json_add(root, "light",
             json_make("{s:o, s:o}", "position", FLOATS(frame->light), "world_position",
                       FLOATS(in_world)));
    json_add(root, "material", material_json(frame->material));
    json_add(root, "background",
             frame->plain_background
                 ? json_make("{s:s, s:o}", "kind", "plain", "clear_color",
                             FLOATS(frame->background_color))
                 : json_make("{s:s, s:s}", "kind", "environment", "formula",
                             "cube(screen_to_cube * (x, y, 1)), for x and y from -1 to 1"));
    json_add(root, "state",
             json_make("{s:b, s:b, s:b}", "depth_test", true, "cull_back_faces", frame->cull,
                       "affine_uv", frame->affine));
}

static Json *sampler_json(Sampler sampler)
{
    return json_make("{s:s, s:s, s:s, s:[iiii], s:i, s:i, s:s, s:b}", "min_filter",
                     gl_filters[sampler.filter].name, "mag_filter",
                     gl_filters[filter_magnifying(sampler.filter)].name, "wrap",
                     gl_wraps[sampler.wrap].name, "border_color", 1, 0, 1, 1, "anisotropy",
                     sampler.filter == FILTER_TRILINEAR ? sampler.anisotropy : 1, "lod_bias", 0,
                     "cube_wrap", gl_wraps[WRAP_CLAMP].name, "seamless_cube", true);
}

static Json *map_json(const KitMaps *maps, const Texture *texture)
{
    const KitMap *map = kit_map_find(maps, texture);
    if (!map)
        return json_make("n");
    const Image *image = &texture->images[0][0];
    return json_make("{s:s, s:s, s:i, s:i, s:i}", "png", map->png, "dds", map->dds, "width",
                     image->width, "height", image->height, "levels", texture->levels);
}

static Json *defines_json(const Frame *frame, const Part *part, bool general)
{
    Variant variant = variant_make(frame, part, general);
    Json *names = json_make("[]");
    for (char *line = variant.defines, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        json_add(&names, NULL, json_text(line + strlen("#define ")));
    }
    return names;
}

/* In a kit, each matrix that takes the mesh's uvs must take the uvs of KIT_BUFFER instead. */
static Json *uniforms_json(const Frame *frame, const Part *part, bool general)
{
    Uniform uniforms[UNIFORM_LIMIT];
    const int count = variant_uniforms(frame, part, general, uniforms);
    Json *values = json_make("{}");
    for (Uniform *uniform = uniforms; uniform < uniforms + count; uniform++) {
        if (strncmp(uniform->name, "uvTo", 4) == 0 &&
            (coords_are_the_meshes(frame->dudv.coords) || strcmp(uniform->name, "uvToEnv") != 0)) {
            mat3s matrix;
            memcpy(&matrix, uniform->values, sizeof matrix);
            matrix = buffer_to_map(matrix, frame->bump_tiles);
            memcpy(uniform->values, &matrix, sizeof matrix);
        }
        json_add(&values, uniform->name, json_floats(uniform->values, uniform->count));
    }
    return values;
}

static Json *part_json(const Frame *frame, const Part *part, const KitMaps *maps, bool general)
{
    Json *stages = json_make("{}");
    for (StageName name = 0; name < STAGE_COUNT; name++) {
        const Stage stage = kit_stage(frame, part, name);
        if (stage.texture)
            json_add(&stages, stage_names[name],
                     json_make("{s:o, s:s, s:o, s:[ss]}", "map", map_json(maps, stage.texture),
                               "coords", env_coords_names[stage.coords], "matrix",
                               FLOATS(stage.to_map), "wrap", gl_wraps[stage.wrap[0]].name,
                               gl_wraps[stage.wrap[1]].name));
    }
    return json_make("{s:i, s:i, s:o, s:o, s:o, s:b, s:o, s:o, s:o, s:o}", "first_index",
                     (int)part->first, "count", (int)part->count, "normal_map",
                     map_json(maps, part->normal_map), "color_map", map_json(maps, part->color_map),
                     "tint", FLOATS(part->tint), "vertex_colors", part->vertex_colors,
                     "tinted_material", material_json(variant_tinted_material(frame, part)),
                     "stages", stages, "defines", defines_json(frame, part, general), "uniforms",
                     uniforms_json(frame, part, general));
}

static Json *offset_json(size_t offset)
{
    return offset ? json_make("I", (long long)offset) : json_make("n");
}

static Json *mesh_json(const Frame *frame, const KitMaps *maps)
{
    Mesh mesh = *frame->mesh;
    mesh.parts = (Part *)frame->parts;
    const BufferLayout layout = buffer_layout(&mesh);
    const bool general = variant_frame_extras(frame);
    Json *parts = json_make("[]");
    for (int i = 0; i < mesh.part_count; i++)
        json_add(&parts, NULL, part_json(frame, &frame->parts[i], maps, general));
    return json_make(
        "{s:s, s:s, s:s, s:s, s:i, s:i, s:i, s:o, s:o, s:o, s:o, s:o}", "gltf", KIT_GLTF, "obj",
        KIT_OBJ, "buffer", KIT_BUFFER, "layout",
        "Little-endian. Vertices of 32-bit floats: position 3, normal 3, tangent 4, uv 2. Then "
        "32-bit indices, three a triangle. Then, where their offsets are not null, 2 floats a "
        "vertex for uv2, and 3 for the vertex colour.",
        "vertex_count", (int)mesh.vertex_count, "vertex_stride", BUFFER_VERTEX_STRIDE,
        "index_count", (int)mesh.index_count, "index_offset", offset_json(layout.indices),
        "uv2_offset", offset_json(layout.uv2), "color_offset", offset_json(layout.colors), "tiles",
        FLOATS(frame->bump_tiles), "parts", parts);
}

static Json *dudv_json(const Kit *kit, const KitMaps *maps)
{
    const Dudv *dudv = &kit->frame.dudv;
    const Stage picture = frame_stage(&kit->frame, kit->frame.parts, STAGE_ENV2D);
    return json_make("{s:o, s:s, s:s, s:o, s:s, s:s, s:s, s:o, s:o, s:o}", "map",
                     map_json(maps, dudv->map), "encoding", "biased", "signed_dds", KIT_SIGNED_DUDV,
                     "env2d", map_json(maps, dudv->picture), "env2d_wrap",
                     gl_wraps[picture.wrap[0]].name, "coords", env_coords_names[dudv->coords],
                     "bump_matrix_order", "M00, M01, M10, M11", "bump_matrix", FLOATS(dudv->matrix),
                     "bump_matrix_at_time_0", FLOATS(kit->settings->bump_matrix), "luminance",
                     FLOATS(dudv->luminance));
}

static Json *shaders_json(const Frame *frame)
{
    const Variant variant = variant_make(frame, frame->parts, variant_frame_extras(frame));
    return json_make("{s:[ss], s:s, s:s, s:b, s:o}", "folders", "glsl120", "glsl330", "vertex",
                     variant.vertex, "fragment", variant.fragment, "reference", !variant.general,
                     "samplers", names_json(sampler_names, UNIT_COUNT));
}

bool kit_json_write(KitFolder *folder, const Kit *kit, const KitMaps *maps, Error *error)
{
    const Frame *frame = &kit->frame;
    const Texture *cube = frame->environment;
    FILE *stream = kit_folder_open(folder, KIT_MANIFEST, error);
    if (!stream)
        return false;
    Json *root = heading_json(frame);
    pictures_add(&root, kit->settings);
    camera_add(&root, kit);
    shading_add(&root, kit);
    json_add(&root, "sampler", sampler_json(frame->sampler));
    json_add(&root, "mesh", mesh_json(frame, maps));
    json_add(&root, "environment",
             json_make("{s:s, s:s, s:i, s:i, s:o}", "panorama", KIT_PANORAMA, "dds", KIT_CUBE_DDS,
                       "side", cube->images[0][0].width, "levels", cube->levels, "faces",
                       names_json(kit_face_names, CUBE_FACES)));
    if (frame->technique == TECHNIQUE_DUDV)
        json_add(&root, "dudv", dudv_json(kit, maps));
    json_add(&root, "shaders", shaders_json(frame));
    json_add(&root, "scene_gltf", json_text(KIT_SCENE_GLTF));
    json_add(&root, "options", json_text(KIT_OPTIONS));
    Json *files = names_json((const char *const *)folder->names.items, (int)folder->names.count);
    json_add(&files, NULL, json_text(KIT_CHECKSUMS));
    json_add(&root, "files", files);
    return json_write(stream, root, 2, error) && kit_folder_close(folder, error);
}
