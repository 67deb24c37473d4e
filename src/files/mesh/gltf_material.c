/* glTF's materials, textures and samplers (sections 3.8 and 3.9). */
#include <string.h>

#include "files/mesh/gltf.h"

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static Wrap wrap_of(const json_t *mode)
{
    return integer_of(mode) == CLAMP_TO_EDGE     ? WRAP_CLAMP
           : integer_of(mode) == MIRRORED_REPEAT ? WRAP_MIRROR
                                                 : WRAP_REPEAT;
}

/* An extension may name an image in another format, and the texture's own `source` is then a
 * fallback. If there is no fallback, the image's reader decodes that format or names it. */
static const json_t *texture_source(const json_t *texture)
{
    const json_t *source = member(texture, "source"), *extension = NULL;
#ifdef HAVE_WEBP
    extension = member(extension_of(texture, "EXT_texture_webp"), "source");
    source = extension ? extension : source;
#endif
    const char *name = NULL;
    json_object_foreach(member(texture, "extensions"), name, extension)
    {
        source = source ? source : member(extension, "source");
    }
    return source;
}

static bool image_find(Gltf *gltf, const json_t *index, MapSource *map)
{
    const json_t *image = gltf_item(gltf, "images", index);
    if (!image)
        return false;
    const char *uri = json_string_value(member(image, "uri"));
    Bytes *bytes = &gltf->images[integer_of(index)];
    const bool embedded = !uri || strncmp(uri, "data:", 5) == 0;
    if (embedded && !bytes->data &&
        !(uri ? gltf_data_uri(gltf, uri, bytes)
              : gltf_view(gltf, member(image, "bufferView"), bytes)))
        return false;
    map->embedded = *bytes;
    char *name = embedded ? text_format(gltf->error, "embedded image %d", (int)integer_of(index))
                          : text_format(gltf->error, "%s", uri);
    return (map->name = import_keep(gltf->import, name, gltf->error)) != NULL;
}

/* `info` is the material's reference to a texture. If it is damaged, only that map is left out. */
static void map_read(Gltf *gltf, const json_t *info, MapSource *map)
{
    if (!info)
        return;
    const json_t *texture = gltf_item(gltf, "textures", member(info, "index"));
    if (!texture || !image_find(gltf, texture_source(texture), map))
        snprintf(gltf->import->warning, sizeof gltf->import->warning,
                 "a texture is left out: the file %.160s", gltf->error->message);

    const json_t *index = member(texture, "sampler");
    const json_t *sampler = index ? gltf_item(gltf, "samplers", index) : NULL;
    map->wrap[0] = wrap_of(member(sampler, "wrapS"));
    map->wrap[1] = wrap_of(member(sampler, "wrapT"));
    if (integer_of(member(sampler, "magFilter")) == NEAREST)
        import_omit(gltf->import, "its samplers' nearest filter (--filter nearest gives that)");

    const json_t *transform = extension_of(info, "KHR_texture_transform");
    vec2s offset = {{0, 0}}, scale = {{1, 1}};
    floats_read(member(transform, "offset"), offset.raw, 2);
    floats_read(member(transform, "scale"), scale.raw, 2);
    map->transform =
        uv_transform_of_gltf(offset, float_of(member(transform, "rotation"), 0), scale);
    map->strength = glm_clamp(float_of(member(info, "scale"), 1), -1e6f, 1e6f);
    const uint64_t set =
        integer_of(member(member(transform, "texCoord") ? transform : info, "texCoord"));
    map->uv_set = set < UV_SETS ? (int)set : 0;
    if (set >= UV_SETS)
        import_omit(gltf->import, "uv sets after the fourth");
}

static void omissions_note(Import *import, const json_t *material, const json_t *metal)
{
    vec3s emission = {{0, 0, 0}};
    floats_read(member(material, "emissiveFactor"), emission.raw, 3);
    if (text_is(member(material, "alphaMode"), "MASK"))
        import_omit(import, "cut-outs (alphaMode MASK)");
    if (text_is(member(material, "alphaMode"), "BLEND"))
        import_omit(import, "transparency (alphaMode BLEND)");
    if (glms_vec3_max(emission) > 0)
        import_omit(import, "emission");
    if (member(material, "occlusionTexture"))
        import_omit(import, "occlusion maps");
    if (member(metal, "metallicRoughnessTexture") ||
        (float_of(member(metal, "metallicFactor"), 0) > 0 &&
         float_of(member(metal, "roughnessFactor"), 1) > 0))
        import_omit(import, "metallic and roughness values");
    const char *name = NULL;
    const json_t *extension = NULL;
    json_object_foreach(member(material, "extensions"), name, extension)
    {
        import_omit(import, name);
    }
}

static void material_read(Gltf *gltf, const json_t *material, MeshMaterial *own)
{
    const json_t *metal = member(material, "pbrMetallicRoughness");
    const json_t *gloss = extension_of(material, "KHR_materials_pbrSpecularGlossiness");
    floats_read(gloss ? member(gloss, "diffuseFactor") : member(metal, "baseColorFactor"),
                own->tint.raw, 3);
    map_read(gltf, gloss ? member(gloss, "diffuseTexture") : member(metal, "baseColorTexture"),
             &own->color);
    map_read(gltf, member(material, "normalTexture"), &own->normal);
    omissions_note(gltf->import, material, metal);
}

const MeshMaterial *gltf_material(Gltf *gltf, const json_t *index)
{
    const json_t *object = index ? gltf_item(gltf, "materials", index) : NULL;
    if (index && !object)
        return NULL;
    MeshMaterial *own = &gltf->import->materials[object ? integer_of(index) + 1 : 0];
    own->single_sided = !json_is_true(member(object, "doubleSided"));
    if (object && !gltf->materials_read[integer_of(index)]) {
        gltf->materials_read[integer_of(index)] = true;
        material_read(gltf, object, own);
    }
    return own;
}
