#include "gltf_files.h"

#include <string.h>

#include "files/image/file.h"
#include "system/system.h"

void gltf_add(GltfFile *file, const void *data, size_t size, const char *members)
{
    assert_true(file->size + size <= sizeof file->bytes);
    memcpy(file->bytes + file->size, data, size);
    file->views =
        format("%s,{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", file->views, file->size, size);
    file->accessors = format("%s,{'bufferView':%d,%s}", file->accessors, file->count++, members);
    file->size += (size + 3) / 4 * 4;
}

static void pictures_save(void)
{
    uint8_t halves[8 * 3] = {0};
    for (int x = 0; x < 8; x++)
        halves[3 * x + x / 4] = 255;
    Error error;
    assert_ok(image_save(scratch("halves.png"), &(Image){8, 1, 3, SAMPLE_U8, halves}, &error));
    assert_ok(image_save(scratch("tilt.png"),
                         &(Image){1, 1, 3, SAMPLE_U8, (uint8_t[]){204, 128, 230}}, &error));
}

GltfFile gltf_square(void)
{
    need_json();
    if (system_status(scratch("halves.png")).kind == FILE_MISSING)
        pictures_save();
    GltfFile file = {.views = "", .accessors = ""};
    GLTF_ADD(&file, float,
             FLOATS "'count':4,'type':'VEC3','min':[-1,-1,0],'max':[1,1,0]", //
             -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0);
    GLTF_ADD(&file, float, FLOATS "'count':4,'type':'VEC3'", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    GLTF_ADD(&file, float, FLOATS "'count':4,'type':'VEC2'", 0, 1, 1, 1, 1, 0, 0, 0);
    GLTF_ADD(&file, uint16_t, UNSIGNED_SHORTS "'count':6,'type':'SCALAR'", 0, 1, 2, 0, 2, 3);
    return file;
}

const char *json_save(const char *name, const char *text)
{
    char *json = (char *)format("%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_file(scratch(name), json, strlen(json));
    return scratch(name);
}

/* Of two members with one name, the later one counts (section 2.7 of the specification). */
const char *gltf_save(const GltfFile *file, const char *attributes, const char *material,
                      const char *more)
{
    write_file(scratch("model.bin"), file->bytes, file->size);
    return json_save(
        "model.gltf",
        format("{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
               "'meshes':[{'primitives':[{'attributes':{%s},'indices':3,'material':0}]}],"
               "'materials':[{%s}],'textures':[{'source':0},{'source':1}],"
               "'images':[{'uri':'halves.png'},{'uri':'tilt.png'}],"
               "'buffers':[{'uri':'model.bin','byteLength':%zu}],"
               "'bufferViews':[%s],'accessors':[%s]%s%s}",
               attributes, material, file->size, file->views + 1, file->accessors + 1,
               *more ? "," : "", more));
}
