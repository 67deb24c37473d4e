#include "kit_scenes.h"

#include <string.h>

#include "drivers.h"
#include "support.h"
#include "texture/difference.h"

static const char obj[] = "mtllib parts.mtl\nv 0 0 0\nv 2 0 1\nv 2 2 0\nv 0 2 1\nv 4 1 0\n"
                          "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3\n"
                          "usemtl b\nf 1/1 3/3 4/4\nusemtl c\nf 2/1 5/2 3/4\n";
static const char mtl[] = "newmtl a\nnorm tiles.png\nnewmtl b\nmap_Kd chart.png\n"
                          "newmtl c\nKd 0.2 0.5 0.9\n";

/* Two quads. Each vertex has a position, two uvs and a colour. */
static const struct {
    float vertices[6][10];
    uint32_t indices[12];
} buffer = {
    {{-1, -1, 0, -0.5f, 1.5f, 0, 1, 1, 0.2f, 0.2f},
     {0, -1, 0.4f, 1, 1.5f, 0.4f, 0.9f, 0.2f, 1, 0.2f},
     {1, -1, 0, 2.5f, 1.5f, 1, 1, 1, 1, 1},
     {-1, 1, 0, -0.5f, -0.5f, 0.1f, 0, 0.2f, 0.2f, 1},
     {0, 1, 0.4f, 1, -0.5f, 0.6f, 0.2f, 0.6f, 0.6f, 0.1f},
     {1, 1, 0, 2.5f, -0.5f, 1, 0, 1, 1, 1}},
    {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4},
};

/* With ' for ". */
static const char gltf[] =
    "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
    "'extensionsUsed':['KHR_texture_transform'],'buffers':[{'uri':'rich.bin','byteLength':288}],"
    "'bufferViews':[{'buffer':0,'byteLength':240,'byteStride':40},"
    " {'buffer':0,'byteOffset':240,'byteLength':48}],"
    "'accessors':[{'bufferView':0,'componentType':5126,'count':6,'type':'VEC3',"
    "  'min':[-1,-1,0],'max':[1,1,0.4]},"
    " {'bufferView':0,'byteOffset':12,'componentType':5126,'count':6,'type':'VEC2'},"
    " {'bufferView':0,'byteOffset':20,'componentType':5126,'count':6,'type':'VEC2'},"
    " {'bufferView':0,'byteOffset':28,'componentType':5126,'count':6,'type':'VEC3'},"
    " {'bufferView':1,'componentType':5125,'count':6,'type':'SCALAR'},"
    " {'bufferView':1,'byteOffset':24,'componentType':5125,'count':6,'type':'SCALAR'}],"
    "'meshes':[{'primitives':["
    " {'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':2,'COLOR_0':3},"
    "  'indices':4,'material':0},"
    " {'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':2},'indices':5,'material':1}]}],"
    "'materials':[{'normalTexture':{'index':0},"
    "  'pbrMetallicRoughness':{'baseColorFactor':[1,0.6,0.3,1]}},"
    " {'normalTexture':{'index':1},'pbrMetallicRoughness':{'baseColorTexture':{'index':2,"
    "  'texCoord':1,'extensions':{'KHR_texture_transform':"
    "  {'offset':[0.2,-0.3],'rotation':0.5,'scale':[2,1.5]}}}}}],"
    "'textures':[{'source':0,'sampler':0},{'source':0},{'source':1,'sampler':0}],"
    "'samplers':[{'wrapS':33648,'wrapT':33071}],"
    "'images':[{'uri':'tiles.png'},{'uri':'chart.png'}]}";

void kit_inputs_make(void)
{
    assert_runs("embm-tex cube $ROOT/data/room_px.raw --size 16 -o room.png && "
                "embm-tex convert room.png --format rgba32f --no-mips -o hdr.dds && "
                "embm-tex normal $ROOT/data/tiles.raw --bits 8 -o tiles.png && "
                "embm render --renderer cpu --shape plane --color test --view color --samples 1 "
                "--distance 1.7 --size 64x64 -o chart.png && "
                "embm-tex dudv $ROOT/data/hammered.raw -o dudv.dds && "
                "embm-tex convert room.png --format x8l8v8u8 -o luminance.dds");
    write_file(scratch("parts.obj"), obj, strlen(obj));
    write_file(scratch("parts.mtl"), mtl, strlen(mtl));
    write_file(scratch("rich.bin"), &buffer, sizeof buffer);
    char *json = (char *)format("%s", gltf);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_file(scratch("rich.gltf"), json, strlen(json));
}

double files_psnr(const char *a, const char *b)
{
    Error error;
    Difference difference;
    Image first = picture_load(a), second = picture_load(b);
    assert_ok(difference_measure(&first, &second, &difference, &error));
    image_free(&first);
    image_free(&second);
    return difference.psnr;
}
