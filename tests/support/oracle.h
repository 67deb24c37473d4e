/* The picture as the documentation's formulas give it, evaluated in double precision for each pixel
 * by casting a ray at an ideal sphere or plane. It shares no code with the product. */
#ifndef EMBM_TESTS_ORACLE_H
#define EMBM_TESTS_ORACLE_H

#include <stdbool.h>
#include <stdint.h>

/* RGB from 0 to 1, or du, dv and luminance; top row first. */
typedef struct {
    int width, height;
    double (*texels)[3];
} Grid2d;

/* A mesh file's own square, which is the plane scaled to radius 1, with what its material adds. */
typedef struct {
    double to_uv2[2][3]; /* the second set's u and v, each as a u + b v + c */
    bool color_on_uv2;
    double offset[2], rotation, scale[2];       /* the colour map's KHR_texture_transform */
    const char *color_wraps[2], *bump_wraps[2]; /* along u and v */
    double tint[3];
    double paint[3][3]; /* the vertices' red, green and blue, each as a u + b v + c */
} OracleSquare;

/* Names, maps, tilings and the light that are left at zero have their options' defaults. */
typedef struct {
    const OracleSquare *square; /* needs `plane` */
    bool plane;                 /* else the sphere */
    int width, height;
    double rotate[3], distance, fov, tiles[2], env_yaw;
    double ambient[3], diffuse[3], specular[3];
    const char *technique, *view, *wrap, *filter; /* by their names on the command line */
    bool affine;

    const char *combine, *env_coords, *env_wrap;
    double bump_tiles[2], env_tiles[2], light[3];
    double time, scroll[2], bump_spin;

    Grid2d normals, color, gloss; /* an empty normal map is flat */
    Grid2d faces[6];

    Grid2d dudv, env2d;
    double matrix[4], luminance[2];
} OracleScene;

/* False where the pixel misses the object or lies near its outline, a pole or a texel's border
 * under a nearest filter: there a tessellated object may rightly differ. */
bool oracle_pixel(const OracleScene *scene, int x, int y, double color[3]);

/* The room seen through a pixel. */
void oracle_background(const OracleScene *scene, int x, int y, double color[3]);

/* The cube-map direction of the point (s, t) of a face (GL 2.1, table 3.19). */
void oracle_face_direction(int face, double s, double t, double direction[3]);

/* Central differences over heights in the first channel, wrapping, stored from 0 to 1. */
void oracle_normals(const Grid2d *heights, double depth, Grid2d *normals);

#endif
