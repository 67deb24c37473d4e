/* No text of the user's comes in here: a kit's files have names of our own. */
#include "kit/kit_json.h"

#include <cglm/struct.h>
#include <inttypes.h>

#include "scene/camera.h"

enum { KIT_VERSION = 1 }; /* rises when a member goes or changes its meaning */

static const char *const conventions[][2] = {
    {"matrices", "Column-major, as glUniformMatrix takes them untransposed. They multiply column "
                 "vectors from the left."},
    {"eye_space", "Right-handed: x right, y up, looking down -z. The light is given in it."},
    {"clip_space", "OpenGL's: x, y and z run from -1 to 1, and y runs up. Front faces are "
                   "anticlockwise."},
    {"images", "Every file has its top row first, and is uploaded in that order, cube faces too. "
               "Texel i has its centre at (i + 0.5) / width."},
    {"texture_coordinates",
     "Tiling is in the meshes already. In mesh.gltf and mesh.bin v runs down, so sample at the "
     "coordinates as they are. In mesh.obj v runs up, so sample at (u, 1 - v)."},
    {"tangents", "t runs along +u, and b = cross(n, t) * tangent.w runs up the picture."},
    {"normal_maps", "The normal is 2 * texel - 1 along t, b and n: green points up."},
    {"cube_map", "Faces follow OpenGL's table. That space is left-handed, so look up eye_to_cube * "
                 "direction, which negates z and turns the room."},
    {"color", "No sRGB or gamma conversion anywhere, in textures or in the framebuffer. Alpha is "
              "ignored."},
    {"back_faces", "Where they are drawn, N is negated."},
};

static const char *const formulas[] = {
    [TECHNIQUE_REFLECT] = "N = normalize(mat3(t, b, n) * (2 * normal_map - 1)); "
                          "environment = cube(eye_to_cube * reflect(normalize(position), N))",
    [TECHNIQUE_PHONG] = "N = normalize(mat3(t, b, n) * (2 * normal_map - 1)); environment = "
                        "pow(max(dot(N, normalize(L - normalize(position))), 0), 100)",
    [TECHNIQUE_DUDV] =
        "N = n; R = reflect(normalize(position), N); (u, v) = uv, or for sphere coordinates 0.5 + "
        "(R.x, -R.y) / (2 * length(R + (0, 0, 1))); (du, dv) = (255 * dudv.rg - 128) / 127; "
        "environment = env2d(u + M00 * du + M10 * dv, v + M01 * du + M11 * dv) * "
        "clamp(dudv.b * luminance[0] + luminance[1], 0, 1)",
};

static const char *const gl_filters[] = {
    "GL_NEAREST",
    "GL_LINEAR",
    "GL_NEAREST_MIPMAP_NEAREST",
    "GL_LINEAR_MIPMAP_NEAREST",
    "GL_NEAREST_MIPMAP_LINEAR",
    "GL_LINEAR_MIPMAP_LINEAR",
};

static const char *const gl_wraps[] = {"GL_REPEAT", "GL_MIRRORED_REPEAT", "GL_CLAMP_TO_EDGE",
                                       "GL_CLAMP_TO_BORDER"};

static const char *boolean(bool value)
{
    return value ? "true" : "false";
}

/* One member of an inner object, on a line of its own, and what follows it. */
static void numbers_write(FILE *json, const char *name, const void *floats, int count,
                          const char *after)
{
    const float *numbers = floats;
    fprintf(json, "    \"%s\": [", name);
    for (int i = 0; i < count; i++)
        fprintf(json, "%s%.7g", i ? ", " : "", numbers[i] + 0.0);
    fprintf(json, "]%s\n", after);
}

static void heading_write(FILE *json, const Frame *frame)
{
    fprintf(json,
            "{\n  " KIT_SIGNATURE ",\n  \"version\": %d,\n  \"generator\": \"embm " EMBM_VERSION
            "\",\n  \"conventions\": {",
            KIT_VERSION);
    for (size_t i = 0; i < COUNT_OF(conventions); i++)
        fprintf(json, "%s\n    \"%s\": \"%s\"", i ? "," : "", conventions[i][0], conventions[i][1]);
    fprintf(json,
            "\n  },\n  \"technique\": \"%s\",\n  \"formula\": \"With t, b and n normalised: L = "
            "normalize(light - position); %s; color = color_map * (ambient + diffuse * max(dot(N, "
            "L), 0)) + specular * environment, where a missing color_map is 1.\",\n",
            technique_names[frame->technique], formulas[frame->technique]);
}

static void picture_write(FILE *json, const Kit *kit)
{
    const Settings *settings = kit->settings;
    fprintf(json,
            "  \"picture\": {\"file\": \"" KIT_EXPECTED "\", \"width\": %d, \"height\": %d, "
            "\"samples\": %d, \"view\": \"%s\"},\n  \"views\": {",
            settings->size[0], settings->size[1], settings->samples, view_names[settings->view]);
    for (int view = KIT_FIRST_VIEW; view_names[view]; view++)
        fprintf(json, "%s\n    \"%s\": \"" KIT_VIEW_PATTERN "\"", view > KIT_FIRST_VIEW ? "," : "",
                view_names[view], view_names[view]);
    fputs("\n  },\n", json);
}

static void camera_write(FILE *json, const Kit *kit)
{
    const Frame *frame = &kit->frame;
    const mat4s projection = frame->projection, model_view = frame->model_view;
    const mat4s product = glms_mat4_mul(projection, model_view);
    const mat3s normal = glms_mat4_pick3(model_view), screen = frame_screen_to_cube(frame);
    fprintf(json,
            "  \"camera\": {\"vertical_fov_degrees\": %.7g, \"near\": %.6g, \"far\": %.6g},\n"
            "  \"matrices\": {\n",
            kit->settings->fov, projection.m32 / (projection.m22 - 1),
            projection.m32 / (projection.m22 + 1));
    numbers_write(json, "model_view", &model_view, 16, ",");
    numbers_write(json, "projection", &projection, 16, ",");
    numbers_write(json, "model_view_projection", &product, 16, ",");
    numbers_write(json, "normal_matrix", &normal, 9, ",");
    numbers_write(json, "uv_matrix", &GLMS_MAT4_IDENTITY, 16, ",");
    numbers_write(json, "eye_to_cube", &frame->reflection_to_cube, 9, ",");
    numbers_write(json, "screen_to_cube", &screen, 9, "\n  },");
}

static void shading_write(FILE *json, const Frame *frame)
{
    fputs("  \"light\": {\n", json);
    numbers_write(json, "position", &frame->light, 3, "\n  },\n  \"material\": {");
    numbers_write(json, "ambient", &frame->material.ambient, 3, ",");
    numbers_write(json, "diffuse", &frame->material.diffuse, 3, ",");
    numbers_write(json, "specular", &frame->material.specular, 3, "\n  },\n  \"background\": {");
    if (frame->plain_background)
        numbers_write(json, "clear_color", &frame->background_color, 3, ",");
    else
        fputs("    \"formula\": \"cube(screen_to_cube * (x, y, 1)), for x and y from -1 to 1\",\n",
              json);
    fprintf(json,
            "    \"kind\": \"%s\"\n  },\n"
            "  \"state\": {\"depth_test\": true, \"cull_back_faces\": %s, \"affine_uv\": %s},\n",
            frame->plain_background ? "plain" : "environment", boolean(frame->cull),
            boolean(frame->affine));
}

static void sampler_write(FILE *json, const Frame *frame)
{
    const Sampler sampler = frame->sampler;
    fprintf(json,
            "  \"sampler\": {\n    \"min_filter\": \"%s\",\n    \"mag_filter\": \"%s\",\n"
            "    \"wrap\": \"%s\",\n    \"border_color\": [1, 0, 1, 1],\n    \"anisotropy\": %d,\n"
            "    \"lod_bias\": 0,\n    \"cube_wrap\": \"%s\",\n    \"seamless_cube\": true\n  },\n",
            gl_filters[sampler.filter], gl_filters[sampler.filter % 2], gl_wraps[sampler.wrap],
            sampler.filter == FILTER_TRILINEAR ? sampler.anisotropy : 1, gl_wraps[WRAP_CLAMP]);
}

static void map_write(FILE *json, const char *name, const KitMap *map)
{
    if (!map) {
        fprintf(json, "\"%s\": null", name);
        return;
    }
    const Image *image = &map->texture->images[0][0];
    fprintf(json,
            "\"%s\": {\"png\": \"%s\", \"dds\": \"%s\", \"width\": %d, \"height\": %d, "
            "\"levels\": %d}",
            name, map->png, map->dds, image->width, image->height, map->texture->levels);
}

static void mesh_write(FILE *json, const Frame *frame, const KitMaps *maps)
{
    const Mesh *mesh = frame->mesh;
    fprintf(json,
            "  \"mesh\": {\n    \"gltf\": \"" KIT_GLTF "\",\n    \"obj\": \"" KIT_OBJ "\",\n"
            "    \"buffer\": \"" KIT_BUFFER "\",\n    \"layout\": \"Little-endian. Vertices of "
            "32-bit floats: position 3, normal 3, tangent 4, uv 2. Then 32-bit indices, three a "
            "triangle.\",\n    \"vertex_count\": %" PRIu32 ",\n    \"vertex_stride\": %zu,\n"
            "    \"index_count\": %" PRIu32 ",\n    \"index_offset\": %zu,\n",
            mesh->vertex_count, sizeof(Vertex), mesh->index_count,
            mesh->vertex_count * sizeof(Vertex));
    numbers_write(json, "tiles", &frame->tiles, 2, ",\n    \"parts\": [");
    for (int i = 0; i < mesh->part_count; i++) {
        const Part *part = &frame->parts[i];
        fprintf(json, "      {\"first_index\": %" PRIu32 ", \"count\": %" PRIu32 ",\n       ",
                part->first, part->count);
        map_write(json, "normal_map", kit_map_find(&maps->normals, part->normal_map));
        fputs(",\n       ", json);
        map_write(json, "color_map", kit_map_find(&maps->colors, part->color_map));
        fputs(i + 1 < mesh->part_count ? "},\n" : "}\n    ]\n  },\n", json);
    }
}

static void environment_write(FILE *json, const Texture *cube)
{
    fprintf(json,
            "  \"environment\": {\n    \"dds\": \"" KIT_CUBE_DDS "\",\n    \"side\": %d,\n"
            "    \"levels\": %d,\n    \"faces\": [",
            cube->images[0][0].width, cube->levels);
    for (int face = 0; face < CUBE_FACES; face++)
        fprintf(json, "%s\"%s\"", face ? ", " : "", kit_face_names[face]);
    fputs("]\n  },\n", json);
}

static void dudv_write(FILE *json, const Frame *frame, const KitMaps *maps)
{
    const Dudv *dudv = &frame->dudv;
    fputs("  \"dudv\": {\n    ", json);
    map_write(json, "map", &maps->dudv);
    fputs(",\n    \"signed_dds\": \"" KIT_SIGNED_DUDV "\",\n    ", json);
    map_write(json, "env2d", &maps->env2d);
    fprintf(json,
            ",\n    \"env2d_wrap\": \"%s\",\n    \"coords\": \"%s\",\n"
            "    \"bump_matrix_order\": \"M00, M01, M10, M11\",\n",
            gl_wraps[dudv->coords == COORDS_UV ? frame->sampler.wrap : WRAP_CLAMP],
            env_coords_names[dudv->coords]);
    numbers_write(json, "bump_matrix", dudv->matrix, 4, ",");
    numbers_write(json, "luminance", dudv->luminance, 2, "\n  },");
}

void kit_json_write(FILE *json, const Kit *kit, const KitMaps *maps, const TextList *files)
{
    const Frame *frame = &kit->frame;
    heading_write(json, frame);
    picture_write(json, kit);
    camera_write(json, kit);
    shading_write(json, frame);
    sampler_write(json, frame);
    mesh_write(json, frame, maps);
    environment_write(json, frame->environment);
    if (frame->technique == TECHNIQUE_DUDV)
        dudv_write(json, frame, maps);
    fprintf(json,
            "  \"shaders\": {\"folders\": [\"glsl120\", \"glsl330\"], \"vertex\": \"embm.vert\", "
            "\"fragment\": \"%s\"},\n  \"options\": \"" KIT_OPTIONS "\",\n  \"files\": [",
            kit_fragment_shader(frame->technique));
    for (size_t i = 0; i < files->count; i++)
        fprintf(json, "%s\n    \"%s\"", i ? "," : "", files->items[i]);
    fputs("\n  ]\n}\n", json);
}
