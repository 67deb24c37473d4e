#include "meshes.h"

#include <string.h>

#include "base/text.h"

static const MeshParams default_params = {.normals = NORMAL_DEFAULTS};

void needs_assimp(void)
{
#ifndef HAVE_ASSIMP
    test_skip("this build has no Assimp");
#endif
}

void assert_mesh_sound(const Mesh *mesh, const char *name)
{
    float radius = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const Vertex *vertex = &mesh->vertices[i];
        radius = fmaxf(radius, glms_vec3_norm(vertex->position));
        assert_that(isfinite(glms_vec3_norm(vertex->position) + vertex->uv.x + vertex->uv.y +
                             vertex->uv2.x + vertex->uv2.y) &&
                        fabsf(glms_vec3_norm(vertex->normal) - 1) < 1e-4f &&
                        fabsf(glms_vec3_norm(vertex->tangent) - 1) < 1e-4f &&
                        fabsf(glms_vec3_dot(vertex->normal, vertex->tangent)) < 1e-4f &&
                        fabsf(vertex->handedness) == 1,
                    "%s: vertex %u is unsound", name, i);
    }
    assert_that(fabsf(radius - mesh->radius) < 1e-5f, "%s: the radius is %g", name, radius);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        assert_that(mesh->indices[i] < mesh->vertex_count, "%s: index %u is too large", name, i);
    uint32_t covered = 0;
    for (const Part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        assert_that(part->first == covered && part->count > 0 && part->count % 3 == 0,
                    "%s: the parts do not follow each other", name);
        covered += part->count;
    }
    assert_that(covered > 0 && covered == mesh->index_count && mesh->serial != 0,
                "%s: the parts cover %u indices", name, covered);
}

Mesh mesh_from_file(const char *path)
{
    const char *extension = path_extension(path);
    if (text_same(extension, "gltf") || text_same(extension, "glb"))
        need_json();
    else if (!text_same(extension, "obj"))
        needs_assimp();
    Error error;
    Mesh mesh;
    assert_ok(mesh_load(path, &default_params, &mesh, &error));
    assert_mesh_sound(&mesh, path);
    return mesh;
}

Mesh mesh_from_text(const char *name, const char *text)
{
    write_file(scratch(name), text, strlen(text));
    return mesh_from_file(scratch(name));
}

void assert_mesh_refused(const char *path, const char *words)
{
    Error error;
    Mesh mesh;
    assert_that(!mesh_load(path, &default_params, &mesh, &error), "%s loaded", path);
    assert_that(strncmp(error.message, path, strlen(path)) == 0 &&
                    strstr(error.message + strlen(path), words) && !mesh.vertices,
                "wanted \"%s\" in: %s", words, error.message);
}

const char *mesh_saved(const MeshExport *source, const char *stem, bool gltf)
{
    const char *path = scratch(format("%s.%s", stem, gltf ? "gltf" : "obj"));
    const char *companion = format("%s.%s", stem, gltf ? "bin" : "mtl");
    FILE *first = fopen(path, "wb"), *second = fopen(scratch(companion), "wb");
    assert_that(first && second, "writing %s", path);
    if (gltf) {
        Error error;
        assert_ok(gltf_export(source, FILTER_TRILINEAR, companion, first, &error));
        buffer_export(source, second);
    } else {
        fprintf(first, "mtllib %s\n", companion);
        obj_export(source, first);
        mtl_export(source, second);
    }
    assert_int_equal(fclose(first), 0);
    assert_int_equal(fclose(second), 0);
    return path;
}

Differences differences_at(const Mesh *mesh, uint32_t first_corner)
{
    const Vertex *a = vertex_at(mesh, first_corner), *b = vertex_at(mesh, first_corner + 1),
                 *c = vertex_at(mesh, first_corner + 2);
    const vec3s ab = glms_vec3_sub(b->position, a->position);
    const vec3s ac = glms_vec3_sub(c->position, a->position);
    const vec2s p = glms_vec2_sub(b->uv, a->uv), q = glms_vec2_sub(c->uv, a->uv);
    const float determinant = p.x * q.y - q.x * p.y;
    const vec3s cross = glms_vec3_cross(ab, ac);
    return (Differences){
        glms_vec3_divs(cross, glms_vec3_norm(cross)),
        glms_vec3_muladds(ab, q.y / determinant, glms_vec3_scale(ac, -p.y / determinant)),
        glms_vec3_muladds(ac, p.x / determinant, glms_vec3_scale(ab, -q.x / determinant)),
        glms_vec3_norm(cross) / 2,
    };
}
