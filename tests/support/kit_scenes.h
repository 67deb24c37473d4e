/* Inputs for the tests of kits and of the ports that draw them. */
#ifndef EMBM_TESTS_KIT_SCENES_H
#define EMBM_TESTS_KIT_SCENES_H

/* Writes these into the scratch folder:
 *
 *     room.png, hdr.dds      a small cube map as a cross, and the same in floats
 *     tiles.png              a normal map
 *     chart.png              a colour map, which is not the same upside down or mirrored
 *     dudv.dds, luminance.dds
 *     parts.obj              three parts: one with bumps, one with a colour map, and a tinted one
 *     rich.gltf              a roof of two parts, with all else that a part can have */
void kit_inputs_make(void);

/* Between two pictures in the scratch folder. */
double files_psnr(const char *a, const char *b);

#endif
