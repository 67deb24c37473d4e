/* What the commands of embm-tex share. */
#ifndef EMBM_TEX_COMMANDS_H
#define EMBM_TEX_COMMANDS_H

#include "cli/program.h"
#include "files/image/file.h"
#include "texture/exposure.h"
#include "texture/layout.h"
#include "texture/mipmaps.h"
#include "texture/normals.h"

enum { NOT_GIVEN = -1, DEFAULT_GAIN = 8 };

/* What --layout takes besides a Layout. */
enum { LAYOUT_FACES = LAYOUT_NONE, LAYOUT_SPHERE };
extern const char *const layout_names[];

typedef struct {
    const char *output;
    int bits;   /* SAMPLE_U8, SAMPLE_U16 or NOT_GIVEN */
    int format; /* a row of dds_encodings, or NOT_GIVEN */
    bool no_mips;
    ReadParams read;
    NormalParams normal;
    int layout;     /* or NOT_GIVEN */
    int size;       /* or 0 */
    int level;      /* or NOT_GIVEN */
    float exposure; /* or NaN */
    Exposure light; /* for its metering */
    float gain;
    float min_psnr; /* or NaN */
    bool json;
} Arguments;

Status normal_run(void *arguments, const TextList *operands, Error *error);
Status dudv_run(void *arguments, const TextList *operands, Error *error);
Status cube_run(void *arguments, const TextList *operands, Error *error);
Status convert_run(void *arguments, const TextList *operands, Error *error);
Status info_run(void *arguments, const TextList *operands, Error *error);
Status diff_run(void *arguments, const TextList *operands, Error *error);

/* files.c. A texture is the caller's to free, after a failure too. */

/* Loads a file that may hold anything. A raw file with five companions is a face in colour. */
bool picture_load(const Arguments *args, const char *path, Texture *texture, Error *error);

/* Loads anything that environment_load() takes. */
bool sky_load(const Arguments *args, const char *path, int side, Texture *cube, Error *error);

/* Loads a flat image, without its mipmaps. */
bool heights_load(const Arguments *args, const char *path, Texture *texture, Error *error);

/* Replaces a cube by one image. */
bool cube_flatten(Texture *texture, Layout layout, Error *error);

/* Refuses, before any work, an output that is missing or does not go with the other options. */
bool output_check(const Arguments *args, Error *error);

bool output_has_extension(const Arguments *args, const char *extension);
bool output_is_dds(const Arguments *args);

/* Whether values over 1 survive. */
bool output_holds_floats(const Arguments *args);

/* The type that --bits or --format asks for, or else `otherwise`. */
SampleType output_type(const Arguments *args, SampleType otherwise);

/* Makes the light in an environment fit the output, with --exposure. */
bool output_expose(const Arguments *args, Texture *texture, Error *error);

/* Applies --bits, --format and --no-mips to the texture, and adds it to `outputs` as `path`. */
bool output_add(Outputs *outputs, const char *path, const Arguments *args, Texture *texture,
                Mean mean, Error *error);

/* The same for the one file that -o names, which is then put in place. */
bool output_save(const Arguments *args, Texture *texture, Mean mean, Error *error);

#endif
