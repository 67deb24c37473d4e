/* The ray tracer that draws the built-in room.
 *
 * Space is the cube map's own, which is left-handed: x right, y up, z ahead. Lengths are metres,
 * the floor is y = 0, and colours are linear. */
#ifndef ROOM_H
#define ROOM_H

#include "common.h"

#define ROOM_HALF_WIDTH 3.6F
#define ROOM_HEIGHT 4.4F
#define ROOM_FRONT 5.5F
#define ROOM_BACK (-3.5F)

/* room_paint.c: what things look like. */

typedef enum {
    TEAL,
    NAVY,
    IVORY,
    FLOOR,
    RUG,
    MARBLE,
    SOOT,
    WOOD,
    BRASS,
    MUSTARD,
    RUST,
    LEAF,
    CHINA,
    BOOK,
    SIGN,
    PICTURE,
    SHADE,
    OPAL,
    FLAME,
} MaterialId;

typedef struct {
    Vec colour;
    Vec mirror;               /* reflectance when seen head on; zero for matt */
    float roughness;          /* how far reflections scatter, in radians */
    float glow;               /* emitted light, as a multiple of the colour */
    Vec (*pattern)(Vec spot); /* replaces the colour; see Hit.spot */
} Material;

const Material *material_get(MaterialId id);
Vec sky_colour(Vec direction);
Vec landscape_colour(Vec direction);

/* room_mesh.c: shapes, as triangles. Points are given in the frame of the last mesh_place. */

enum { MAX_TRIANGLES = 1 << 17, MAX_LAMPS = 32 };

typedef struct {
    Vec corner[3];
    Vec normal[3];
    Vec spot[3];
    MaterialId material;
} Triangle;

typedef struct {
    Vec centre;
    Vec power;
    float radius; /* nothing this close to the centre casts a shadow */
} Lamp;

typedef struct {
    Triangle triangles[MAX_TRIANGLES];
    Lamp lamps[MAX_LAMPS];
    int triangle_count;
    int lamp_count;
    Vec origin, right, ahead;
} Mesh;

/* One point of the outline that a lathe turns about the vertical. */
typedef struct {
    float radius, height;
} Ring;

/* Moves the frame, and turns its z axis by some degrees towards the room's x. */
void mesh_place(Mesh *mesh, Vec origin, float degrees);
void mesh_quad(Mesh *mesh, MaterialId material, Vec a, Vec b, Vec c, Vec d);
/* A sheet that faces -z, whose pattern sees x and y from -1 to 1, and the variant as z. */
void mesh_canvas(Mesh *mesh, MaterialId material, Vec centre, Vec half, float variant);
/* A smooth surface through rows of points. */
void mesh_sheet(Mesh *mesh, MaterialId material, const Vec *points, int columns, int rows);
void mesh_box(Mesh *mesh, MaterialId material, Vec low, Vec high);
/* A box whose edges are rounded to the radius. */
void mesh_cushion(Mesh *mesh, MaterialId material, Vec low, Vec high, float radius);
void mesh_ball(Mesh *mesh, MaterialId material, Vec centre, float radius);
void mesh_rod(Mesh *mesh, MaterialId material, Vec from, Vec to, float radius);
void mesh_lathe(Mesh *mesh, MaterialId material, Vec base, const Ring *rings, int count);
void mesh_lamp(Mesh *mesh, Lamp lamp);

/* room_furniture.c: each piece stands at the frame's origin and faces -z. */

void seat_build(Mesh *mesh, MaterialId cloth, int places);
void table_build(Mesh *mesh);
void floor_lamp_build(Mesh *mesh);
void plant_build(Mesh *mesh, float height, uint32_t seed);
void bookcase_build(Mesh *mesh, uint32_t seed);
void fireplace_build(Mesh *mesh);
void chandelier_build(Mesh *mesh);
void sconce_build(Mesh *mesh, Vec at);
void picture_build(Mesh *mesh, MaterialId material, Vec centre, Vec half);

/* room_scene.c: the architecture, and where everything stands. */

void scene_build(Mesh *mesh);

/* room_ray.c: what a ray meets. */

typedef struct Tree Tree;

typedef struct {
    Vec point;
    Vec normal; /* on the ray's side */
    Vec spot;   /* where the pattern is read: the point in its own frame, except on a canvas */
    const Material *material;
} Hit;

/* Reorders the mesh's triangles. Returns NULL when out of memory; free() releases the tree. */
Tree *tree_create(Mesh *mesh);
bool tree_hit(const Tree *tree, Vec from, Vec direction, Hit *hit);
bool tree_blocks(const Tree *tree, Vec from, Vec direction, float reach);

/* room_light.c: how much light comes back along a ray. */

typedef struct Lighting Lighting;

/* The light is sharp + albedo * soft. Nearly all the noise is in soft, which has no texture and
 * so may be blurred along the surface that point and normal describe. */
typedef struct {
    Vec sharp, albedo, soft;
    Vec point, normal;
} Sample;

/* Returns NULL when out of memory; free() releases the result. */
Lighting *lighting_create(const Mesh *mesh, const Tree *tree);
/* One sample of what the eye sees. The seed is the pixel's, the same for all its samples. */
Sample lighting_sample(const Lighting *lighting, Vec direction, uint32_t seed, int index);
/* Point number index of a sequence that covers the unit square evenly, shifted by the seed. */
Vec square_point(uint32_t seed, int index);

#endif
