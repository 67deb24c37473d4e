/* A glTF file's extensions, its tree of nodes, and the scene that it shows (section 3.5). */
#include "files/mesh/gltf.h"

#include <string.h>

typedef struct {
    size_t parent; /* its index plus 1; 0 for a root */
    bool shown, hidden;
} Node;

typedef struct {
    Gltf *gltf;
    const json_t *objects;
    Node *nodes;
    size_t count;
} Tree;

/* An extension for materials, textures or lights does not change the geometry, so it only gets a
 * notice. */
static bool extensions_check(const Gltf *gltf)
{
    static const char *const read[] = {
        "KHR_mesh_quantization",   "KHR_texture_transform",      "EXT_meshopt_compression",
        "KHR_meshopt_compression", "KHR_draco_mesh_compression", "EXT_mesh_gpu_instancing",
        "KHR_node_visibility",     "EXT_texture_webp",           NULL};
    static const char *const noted[] = {"KHR_materials_", "KHR_lights_", "KHR_texture_basisu",
                                        "EXT_texture_avif"};
    const json_t *required = member(gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!name || choices_find((Choices)CHOICES(read), name) >= 0)
            continue;
        size_t k = 0;
        while (k < COUNT_OF(noted) && strncmp(name, noted[k], strlen(noted[k])) != 0)
            k++;
        if (k == COUNT_OF(noted))
            return FAIL(gltf->error, "requires the extension %s, which embm does not support",
                        name);
        import_omit(gltf->import, name);
    }
    return true;
}

/* Assimp reads a file with Draco compression, and draws it without its other extensions. */
static void draco_omissions_note(const Gltf *gltf)
{
    const json_t *used = member(gltf->root, "extensionsUsed");
    *gltf->import->file.omitted = '\0';
    for (size_t i = 0; i < json_array_size(used); i++) {
        const json_t *name = json_array_get(used, i);
        if (json_is_string(name) && !text_is(name, "KHR_draco_mesh_compression") &&
            !text_is(name, "KHR_texture_transform")) {
            char what[100];
            snprintf(what, sizeof what, "%.60s in a Draco file", json_string_value(name));
            import_omit(gltf->import, what);
        }
    }
}

static bool version_check(const Gltf *gltf)
{
    const json_t *asset = member(gltf->root, "asset");
    const char *version = json_string_value(member(asset, "version"));
    gltf->import->needs_assimp = json_is_object(member(gltf->root, "meshes")); /* glTF 1 */
    if (gltf->import->needs_assimp)
        return FAIL(gltf->error, "is glTF 1, which cannot be read from a pipe");
    if (!version)
        return FAIL(gltf->error, "is not a glTF 2 file: it has no asset.version");
    return version[0] == '2' || FAIL(gltf->error, "is glTF %s; embm reads glTF 2", version);
}

static mat4s transform_of(vec3s translation, versors rotation, vec3s scale)
{
    mat4s matrix = glms_scale(glms_quat_mat4(glms_quat_normalize(rotation)), scale);
    matrix.col[3] = glms_vec4(translation, 1);
    return matrix;
}

static mat4s node_transform(const json_t *node)
{
    vec3s translation = {{0, 0, 0}}, scale = {{1, 1, 1}};
    versors rotation = {{0, 0, 0, 1}};
    floats_read(member(node, "translation"), translation.raw, 3);
    floats_read(member(node, "rotation"), rotation.raw, 4);
    floats_read(member(node, "scale"), scale.raw, 3);
    mat4s matrix = transform_of(translation, rotation, scale);
    floats_read(member(node, "matrix"), (float *)&matrix, 16);
    return matrix;
}

static bool parents_find(const Tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        const json_t *children = member(json_array_get(tree->objects, i), "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            const json_t *child = json_array_get(children, k);
            if (!gltf_item(tree->gltf, "nodes", child))
                return false;
            if (tree->nodes[integer_of(child)].parent)
                return GLTF_DAMAGED(tree->gltf, "a node has two parents, or is its own ancestor");
            tree->nodes[integer_of(child)].parent = i + 1;
        }
    }
    return true;
}

/* Marks the roots of the default scene, or else of the first. Without scenes, all nodes show. */
static bool scene_mark(const Tree *tree)
{
    const json_t *scenes = member(tree->gltf->root, "scenes");
    const json_t *scene = json_array_get(scenes, integer_of(member(tree->gltf->root, "scene")));
    if (!scene && json_array_size(scenes) > 0)
        return GLTF_DAMAGED(tree->gltf, "its default scene does not exist");
    for (size_t i = 0; !scene && i < tree->count; i++)
        tree->nodes[i].shown = true;
    for (size_t i = 0; i < json_array_size(member(scene, "nodes")); i++) {
        const json_t *index = json_array_get(member(scene, "nodes"), i);
        if (!gltf_item(tree->gltf, "nodes", index))
            return false;
        tree->nodes[integer_of(index)].shown = true;
    }
    return true;
}

/* Goes down from the roots, with a queue because a chain may be long. Nodes in a cycle have no
 * root, and so are never reached. */
static bool worlds_find(const Tree *tree)
{
    Gltf *gltf = tree->gltf;
    size_t *queue = import_alloc(gltf->import, tree->count, sizeof *queue, gltf->error), end = 0;
    if (!queue || !(gltf->worlds = gltf_alloc(gltf, tree->count, sizeof(mat4s))))
        return false;
    for (size_t i = 0; i < tree->count; i++)
        if (!tree->nodes[i].parent)
            queue[end++] = i;
    for (const size_t *next = queue; next < queue + end; next++) {
        const json_t *object = json_array_get(tree->objects, *next);
        Node *node = &tree->nodes[*next];
        mat4s *world = &gltf->worlds[*next];
        *world = node_transform(object);
        node->hidden =
            json_is_false(member(extension_of(object, "KHR_node_visibility"), "visible"));
        if (node->parent) {
            *world = glms_mat4_mul(gltf->worlds[node->parent - 1], *world);
            node->shown |= tree->nodes[node->parent - 1].shown;
            node->hidden |= tree->nodes[node->parent - 1].hidden;
        }
        for (size_t k = 0; k < json_array_size(member(object, "children")); k++)
            queue[end++] = integer_of(json_array_get(member(object, "children"), k));
    }
    return end == tree->count || GLTF_DAMAGED(gltf, "a node is its own ancestor");
}

/* EXT_mesh_gpu_instancing's accessors, which all have one element for each copy. */
static json_t *instances_of(const json_t *node)
{
    return member(extension_of(node, "EXT_mesh_gpu_instancing"), "attributes");
}

static uint32_t instances_count(const Gltf *gltf, const json_t *node)
{
    const json_t *index = json_object_iter_value(json_object_iter(instances_of(node)));
    const json_t *accessor = index ? gltf_item(gltf, "accessors", index) : NULL;
    return accessor ? (uint32_t)integer_of(member(accessor, "count")) : 1;
}

static const mat4s *instances_place(Gltf *gltf, const json_t *node, mat4s world, uint32_t count)
{
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const float defaults[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    Attribute parts[3];
    for (int i = 0; i < 3; i++) {
        const json_t *index = member(instances_of(node), names[i]);
        const Accessor *given = index ? gltf_accessor(gltf, index, count, i == 1 ? 4 : 3) : NULL;
        if (index && !given)
            return NULL;
        parts[i] = given ? (Attribute){given->values, given->stride} : (Attribute){defaults[i], 0};
    }
    mat4s *transforms = gltf_alloc(gltf, count, sizeof *transforms);
    for (uint32_t i = 0; transforms && i < count; i++) {
        const float *turn = attribute_at(parts[1], i);
        const mat4s own = transform_of(attribute_vec3(parts[0], i),
                                       (versors){{turn[0], turn[1], turn[2], turn[3]}},
                                       attribute_vec3(parts[2], i));
        transforms[i] = glms_mat4_mul(world, own);
    }
    return transforms;
}

/* The index of the mesh that a node shows, or NULL. */
static const json_t *node_mesh(const Tree *tree, size_t number)
{
    const json_t *index = member(json_array_get(tree->objects, number), "mesh");
    const bool shows = index && tree->nodes[number].shown && !tree->nodes[number].hidden;
    return shows ? index : NULL;
}

/* Checks the limits before any of the scene's data is read, and makes room for its pieces. */
static bool pieces_alloc(const Tree *tree)
{
    Gltf *gltf = tree->gltf;
    uint64_t triangles = 0, objects = 0, pieces = 0;
    for (size_t number = 0; number < tree->count; number++) {
        if (!node_mesh(tree, number))
            continue;
        const json_t *mesh = gltf_item(gltf, "meshes", node_mesh(tree, number));
        if (!mesh)
            return false;
        const uint64_t copies = instances_count(gltf, json_array_get(tree->objects, number));
        for (size_t i = 0; i < json_array_size(member(mesh, "primitives")); i++, pieces++) {
            triangles +=
                copies * gltf_count_triangles(gltf, json_array_get(member(mesh, "primitives"), i));
            objects += copies ? copies : 1;
            if (!import_check_limits(triangles, objects, gltf->error))
                return false;
        }
    }
    if (triangles == 0)
        return FAIL(gltf->error, "%s", pieces ? MESH_NO_TRIANGLES : "has no mesh in its scene");
    return (gltf->import->pieces = import_alloc(gltf->import, pieces, sizeof(Piece), gltf->error));
}

/* Makes a piece of each primitive of the node's mesh. */
static bool node_read(Gltf *gltf, const json_t *node, const mat4s *world)
{
    Import *import = gltf->import;
    const json_t *mesh = gltf_item(gltf, "meshes", member(node, "mesh"));
    const uint32_t copies = instances_count(gltf, node);
    const mat4s *transforms =
        instances_of(node) ? instances_place(gltf, node, *world, copies) : world;
    for (size_t i = 0; transforms && i < json_array_size(member(mesh, "primitives")); i++) {
        const json_t *primitive = json_array_get(member(mesh, "primitives"), i);
        if (gltf_count_triangles(gltf, primitive) == 0) {
            import_omit(import, "points and lines");
        } else if (copies > 0) {
            Piece *piece = &import->pieces[import->piece_count++];
            *piece = (Piece){.transforms = transforms, .copies = copies};
            if (!gltf_primitive_read(gltf, node, mesh, primitive, piece) ||
                !(piece->material = gltf_material(gltf, member(primitive, "material"))))
                return false;
        }
    }
    return transforms != NULL;
}

/* Zeros for each entry of one of the file's lists. */
static void *list_alloc(const Gltf *gltf, const char *list, size_t size)
{
    return import_zeroed(gltf->import, json_array_size(member(gltf->root, list)), size,
                         gltf->error);
}

static bool scene_read(Gltf *gltf)
{
    Import *import = gltf->import;
    const Tree tree = {gltf, member(gltf->root, "nodes"), list_alloc(gltf, "nodes", sizeof(Node)),
                       json_array_size(member(gltf->root, "nodes"))};
    gltf->materials_read = list_alloc(gltf, "materials", sizeof(bool));
    gltf->buffers = list_alloc(gltf, "buffers", sizeof(Bytes));
    gltf->views = list_alloc(gltf, "bufferViews", sizeof(Bytes));
    gltf->images = list_alloc(gltf, "images", sizeof(Bytes));
    gltf->accessors = list_alloc(gltf, "accessors", sizeof(Accessor));
    const size_t materials = json_array_size(member(gltf->root, "materials"));
    bool ok = tree.nodes && gltf->materials_read && gltf->buffers && gltf->views && gltf->images &&
              gltf->accessors && gltf_spend(gltf, materials * sizeof(MeshMaterial)) &&
              import_alloc_materials(import, materials + 1, gltf->error) && parents_find(&tree) &&
              scene_mark(&tree) && worlds_find(&tree) && pieces_alloc(&tree);
    for (size_t i = 0; ok && i < tree.count; i++)
        if (node_mesh(&tree, i))
            ok = node_read(gltf, json_array_get(tree.objects, i), &gltf->worlds[i]);
    if (json_array_size(member(gltf->root, "animations")) > 0)
        import_omit(import, "animation");
    if (extension_of(gltf->root, "KHR_lights_punctual"))
        import_omit(import, "KHR_lights_punctual");
    return ok;
}

static bool files_protect(Gltf *gltf, const char *list)
{
    const json_t *items = member(gltf->root, list);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const char *uri = json_string_value(member(json_array_get(items, i), "uri"));
        if (uri && strncmp(uri, "data:", 5) != 0 &&
            !mesh_protect_file(gltf->source->path, uri, true, gltf->error))
            return false;
    }
    return true;
}

bool gltf_read(const Source *source, Import *import, Error *error)
{
    Gltf gltf = {.source = source, .import = import, .error = error};
    import->file = (Conventions){.v_down = true, .linear_colors = true, .flat = true, .uris = true};
    const bool ok = gltf_parse(&gltf) && files_protect(&gltf, "images") &&
                    files_protect(&gltf, "buffers") && version_check(&gltf) &&
                    extensions_check(&gltf) && scene_read(&gltf);
    if (import->needs_assimp && json_is_array(member(gltf.root, "meshes")))
        draco_omissions_note(&gltf);
    json_decref(gltf.root);
    return ok;
}
