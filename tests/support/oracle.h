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

typedef struct {
    bool plane; /* else the sphere */
    int width, height;
    double rotate[3], distance, fov, tiles[2], env_yaw;
    double ambient[3], diffuse[3], specular[3];
    const char *technique, *view, *wrap, *filter; /* by their names on the command line */
    bool affine;

    Grid2d normals, color; /* an empty normal map is flat */
    Grid2d faces[6];

    Grid2d dudv, env2d;
    bool uv_coords;
    double matrix[4], luminance[2];
} OracleScene;

/* False where the pixel misses the object or lies near its outline, a pole or a texel's border
 * under a nearest filter: there a tessellated object may rightly differ. */
bool oracle_pixel(const OracleScene *scene, int x, int y, double color[3]);

/* The room seen through a pixel. */
void oracle_background(const OracleScene *scene, int x, int y, double color[3]);

/* The cube-map direction of the point (s, t) of a face (GL 2.1, table 3.19). */
void oracle_face_direction(int face, double s, double t, double direction[3]);

/* Central differences over heights in the first channel, wrapping, stored with 8 bits. */
void oracle_normals(const Grid2d *heights, double depth, Grid2d *normals);

#endif
