/* The README.md in a kit. */
#include "kit/kit.h"

static const char files[] =
    "| file | what it is |\n|---|---|\n"
    "| " KIT_MANIFEST
    " | start here: matrices, light, material, texture stages, formulas and conventions |\n"
    "| " KIT_GLTF ", " KIT_BUFFER " | the mesh with its tangents; " KIT_BUFFER
    " can be uploaded as it is |\n"
    "| " KIT_OBJ ", " KIT_MTL " | the same mesh without tangents, and with v running up |\n"
    "| " KIT_SCENE_GLTF ", " KIT_PANORAMA " | for Blender or an engine: the mesh in its pose, with "
    "the camera and the light; and the room |\n"
    "| *.png, *.dds | each texture twice; the DDS file is BGRA and has the mipmaps |\n"
    "| glsl120/, glsl330/ | the shaders, for OpenGL 2.1 and for 3.3 |\n"
    "| " KIT_EXPECTED " | what you should see |\n"
    "| view_*.png | the steps on the way; vectors are in eye space, stored as (v + 1) / 2 |\n"
    "| " KIT_OPTIONS " | the scene as options: `embm @" KIT_OPTIONS "` shows it |\n"
    "| " KIT_CHECKSUMS
    " | lets `embm kit` see which files you changed, so that it never replaces them |\n";

/* Lists the ports that can draw this kit. Each port also refuses the kits that it cannot draw, and
 * a test checks that this list agrees with the ports. */
static void examples_list(FILE *readme, const Frame *frame)
{
    const bool webgl = frame->sampler.wrap != WRAP_BORDER &&
                       (frame->technique != TECHNIQUE_DUDV || frame->dudv.wrap != WRAP_BORDER);
    const bool reflects = webgl && frame->technique == TECHNIQUE_REFLECT;
    const bool three = reflects && frame->combine == COMBINE_ADD && !frame->gloss && !frame->affine;
    if (webgl)
        fprintf(readme,
                "| examples/webgl2.html%s%s | finished ports that draw this kit; each begins with "
                "how to run it |\n",
                three ? ", three.html" : "",
                reflects && !variant_frame_extras(frame) ? ", vulkan.c" : "");
    fputs("| the rest of examples/, with data/ and shaders/ | programs that draw other scenes |\n",
          readme);
}

bool kit_readme_write(KitFolder *folder, const Frame *frame, Error *error)
{
    const Variant shaders = variant_make(frame, frame->parts, variant_frame_extras(frame));
    FILE *readme = kit_folder_open(folder, "README.md", error);
    if (!readme)
        return false;
    fprintf(readme,
            "# An embm porting kit\n\n"
            "Draw this scene in your engine at %d x %d and save a screenshot. Then, in this "
            "folder:\n\n    embm check screenshot.png .\n\n"
            "The check says that the picture matches, or names each mistake and its remedy.\n\n%s",
            frame->width, frame->height, files);
    examples_list(readme, frame);
    fprintf(readme,
            "\nLink %s with %s. " KIT_MANIFEST " has each part's #defines and uniforms.\n\n"
            "Three things go wrong most often:\n\n"
            "- Upload every picture top row first, as it is stored, and not as sRGB.\n"
            "- Look the cube map up through `eye_to_cube`, which negates z.\n"
            "- `glReadPixels` gives the bottom row first; a screenshot has the top row first.\n",
            shaders.vertex, shaders.fragment);
    if (!frame->cull)
        fputs(
            "\nThis scene shows back faces, on which N is negated. The shaders do not do that: see "
            "`conventions.back_faces` in " KIT_MANIFEST ".\n",
            readme);
    return kit_folder_close(folder, error);
}
