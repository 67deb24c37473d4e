/* Seats, lamps, plants and the other things that stand in the room. */
#include "room.h"

static const Vec LAMPLIGHT = {1, 0.62F, 0.28F};

/* An armchair, or with more places a sofa. */
void seat_build(Mesh *mesh, MaterialId cloth, int places)
{
    const float width = 0.64F;
    float half = width * (float)places / 2;
    mesh_cushion(mesh, cloth, vec(-half - 0.1F, 0.17F, -0.38F), vec(half + 0.1F, 0.36F, 0.4F),
                 0.04F);
    for (int i = 0; i < places; i++) {
        float left = width * (float)i - half;
        mesh_cushion(mesh, cloth, vec(left, 0.35F, -0.44F), vec(left + width, 0.52F, 0.3F), 0.07F);
        mesh_cushion(mesh, cloth, vec(left - 0.04F, 0.4F, 0.2F),
                     vec(left + width + 0.04F, 1.08F, 0.44F), 0.11F);
    }
    for (int side = -1; side <= 1; side += 2) {
        Vec arm = vec((float)side * (half + 0.085F), 0, 0);
        mesh_cushion(mesh, cloth, arm + vec(-0.09F, 0.2F, -0.41F), arm + vec(0.09F, 0.7F, 0.4F),
                     0.08F);
        mesh_rod(mesh, WOOD, arm + vec(0, 0, -0.35F), arm + vec(0, 0.22F, -0.3F), 0.03F);
        mesh_rod(mesh, WOOD, arm + vec(0, 0, 0.37F), arm + vec(0, 0.22F, 0.3F), 0.03F);
    }
    mesh_cushion(mesh, cloth == MUSTARD ? TEAL : MUSTARD, vec(half - 0.53F, 0.51F, 0.06F),
                 vec(half - 0.11F, 0.84F, 0.22F), 0.08F);
}

static void shade_build(Mesh *mesh, Vec centre)
{
    static const Ring shade[] = {{0.25F, -0.15F}, {0.15F, 0.15F}};
    mesh_lathe(mesh, SHADE, centre, shade, COUNT(shade));
    for (int i = 0; i < COUNT(shade); i++) {
        float radius = shade[i].radius + 0.005F;
        const Ring braid[] = {{radius, -0.01F}, {radius, 0.01F}};
        mesh_lathe(mesh, BRASS, centre + vec(0, shade[i].height, 0), braid, COUNT(braid));
    }
    mesh_lamp(mesh, (Lamp){centre, LAMPLIGHT * 0.65F, 0.3F});
}

/* A round table with a lamp on it. */
void table_build(Mesh *mesh)
{
    static const Ring table[] = {{0.26F, 0},     {0.25F, 0.03F}, {0.07F, 0.08F}, {0.035F, 0.18F},
                                 {0.07F, 0.32F}, {0.03F, 0.5F},  {0.06F, 0.62F}, {0.4F, 0.63F},
                                 {0.42F, 0.65F}, {0.41F, 0.68F}, {0.39F, 0.68F}, {0, 0.68F}};
    static const Ring vase[] = {{0.08F, 0},     {0.07F, 0.03F}, {0.12F, 0.12F}, {0.13F, 0.2F},
                                {0.09F, 0.28F}, {0.03F, 0.33F}, {0.02F, 0.45F}};
    mesh_lathe(mesh, WOOD, vec(0, 0, 0), table, COUNT(table));
    mesh_lathe(mesh, CHINA, vec(0, 0.68F, 0), vase, COUNT(vase));
    shade_build(mesh, vec(0, 1.24F, 0));
}

void floor_lamp_build(Mesh *mesh)
{
    static const Ring stand[] = {
        {0.18F, 0}, {0.17F, 0.03F}, {0.04F, 0.06F}, {0.018F, 0.12F}, {0.018F, 1.7F}};
    mesh_lathe(mesh, BRASS, vec(0, 0, 0), stand, COUNT(stand));
    shade_build(mesh, vec(0, 1.8F, 0));
}

/* A stem that rises and arches over, with a pair of narrow leaves at each step. */
static void frond_build(Mesh *mesh, Vec heading, float length, float lean)
{
    enum { STEPS = 22, BARE_STEPS = 7 };
    Vec across = vec_across(heading);
    Vec point = vec(0, 0.42F, 0) + heading * 0.06F;
    for (int step = 0; step < STEPS; step++) {
        float t = (float)step / STEPS;
        Vec along = vec_unit(vec(0, 1 - 1.3F * lean * t * t, 0) + heading * (lean * (0.15F + t)));
        Vec next = point + along * (length / STEPS);
        mesh_rod(mesh, LEAF, point, next, 0.007F);
        for (int side = -1; side <= 1 && step >= BARE_STEPS; side += 2) {
            Vec leaf = vec_unit(across * (float)side + along * (0.3F + 1.2F * t * t)) *
                       (length * (0.06F + 0.45F * t * (1 - t)));
            Vec middle = point + leaf * 0.45F;
            mesh_quad(mesh, LEAF, point, middle + along * 0.028F, point + leaf - vec(0, 0.06F, 0),
                      middle - along * 0.028F);
        }
        point = next;
    }
}

/* A palm in a pot. */
void plant_build(Mesh *mesh, float height, uint32_t seed)
{
    enum { FRONDS = 15 };
    static const Ring pot[] = {{0.15F, 0},     {0.22F, 0.12F}, {0.26F, 0.3F}, {0.24F, 0.44F},
                               {0.27F, 0.48F}, {0.22F, 0.48F}, {0.2F, 0.3F}};
    mesh_lathe(mesh, BRASS, vec(0, 0, 0), pot, COUNT(pot));
    mesh_cushion(mesh, SOOT, vec(-0.2F, 0.25F, -0.2F), vec(0.2F, 0.45F, 0.2F), 0.19F);
    for (int i = 0; i < FRONDS; i++) {
        Vec turn = vec_turn(0.382F * (float)i + 0.1F * random_next(&seed));
        float age = (float)i / FRONDS;
        frond_build(mesh, vec(turn[0], 0, turn[1]), height * (1 - 0.45F * age), 0.3F + 0.8F * age);
    }
}

static void shelf_fill(Mesh *mesh, float half, float level, uint32_t *seed)
{
    float left = -half;
    while (left < half - 0.1F) {
        float width = 0.04F + 0.05F * random_next(seed);
        float height = 0.22F + 0.11F * random_next(seed);
        if (random_next(seed) < 0.06F) {
            left += 0.16F;
            continue;
        }
        Vec centre = vec(left + width / 2, level + height / 2, -0.25F);
        Vec size = vec(width / 2 - 0.003F, height / 2, 0);
        mesh_canvas(mesh, BOOK, centre, size, random_next(seed));
        mesh_box(mesh, RUST, centre - size + vec(0, 0, 0.002F), centre + size + vec(0, 0, 0.2F));
        left += width;
    }
}

void bookcase_build(Mesh *mesh, uint32_t seed)
{
    const float half = 0.7F;
    const float top = 3.6F;
    mesh_box(mesh, WOOD, vec(-half, 0, -0.06F), vec(half, top, 0));
    mesh_box(mesh, WOOD, vec(-half, 0, -0.38F), vec(half, 0.76F, 0));
    mesh_box(mesh, WOOD, vec(-half, top - 0.06F, -0.37F), vec(half, top + 0.1F, 0));
    for (int side = -1; side <= 1; side += 2) {
        Vec post = vec((float)side * (half - 0.03F), 0, 0);
        mesh_box(mesh, WOOD, post + vec(-0.03F, 0, -0.32F), post + vec(0.03F, top, 0));
        mesh_box(mesh, WOOD, post / 2 + vec(-0.27F, 0.14F, -0.4F), post / 2 + vec(0.27F, 0.66F, 0));
        mesh_ball(mesh, BRASS, post / 6 + vec(0, 0.5F, -0.42F), 0.025F);
    }
    for (int shelf = 0; shelf < 7; shelf++) {
        float level = 0.8F + 0.39F * (float)shelf;
        mesh_box(mesh, WOOD, vec(-half, level - 0.04F, -0.3F), vec(half, level, 0));
        shelf_fill(mesh, half - 0.06F, level, &seed);
    }
}

void fireplace_build(Mesh *mesh)
{
    static const Ring urn[] = {{0.06F, 0},     {0.04F, 0.04F}, {0.1F, 0.16F},
                               {0.09F, 0.25F}, {0.04F, 0.31F}, {0.06F, 0.36F}};
    mesh_box(mesh, MARBLE, vec(-1.05F, 0, -0.6F), vec(1.05F, 0.04F, 0));
    mesh_box(mesh, SOOT, vec(-0.7F, 0, -0.08F), vec(0.7F, 1, 0));
    mesh_box(mesh, MARBLE, vec(-0.88F, 0.95F, -0.3F), vec(0.88F, 1.22F, 0));
    mesh_box(mesh, MARBLE, vec(-1.02F, 1.22F, -0.4F), vec(1.02F, 1.3F, 0));
    for (int side = -1; side <= 1; side += 2) {
        Vec jamb = vec((float)side * 0.75F, 0, 0);
        mesh_box(mesh, MARBLE, jamb + vec(-0.15F, 0, -0.33F), jamb + vec(0.15F, 1.22F, 0));
        mesh_lathe(mesh, CHINA, jamb * 1.12F + vec(0, 1.3F, -0.22F), urn, COUNT(urn));
        mesh_rod(mesh, WOOD, jamb * 0.5F + vec(0, 0.07F, -0.38F),
                 jamb * -0.4F + vec(0, 0.1F, -0.28F), 0.04F);
    }
    uint32_t seed = 3;
    for (int i = -4; i <= 4; i++) {
        float height = (0.18F + 0.15F * random_next(&seed)) * (1 - 0.025F * (float)(i * i));
        const Ring flame[] = {
            {0.02F, 0}, {0.06F, height * 0.25F}, {0.03F, height * 0.6F}, {0, height}};
        mesh_lathe(mesh, FLAME, vec(0.08F * (float)i, 0.06F, -0.2F), flame, COUNT(flame));
    }
    mesh_lamp(mesh, (Lamp){vec(0, 0.25F, -0.25F), LAMPLIGHT * 0.2F, 0.22F});
}

/* A ring of globes that hangs from the frame's origin. */
void chandelier_build(Mesh *mesh)
{
    enum { ARMS = 6 };
    Vec hub = vec(0, -0.9F, 0);
    mesh_rod(mesh, BRASS, vec(0, 0, 0), hub, 0.015F);
    mesh_ball(mesh, BRASS, hub, 0.08F);
    for (int i = 0; i < ARMS; i++) {
        Vec turn = vec_turn((float)i / ARMS) * 0.5F;
        Vec globe = hub + vec(turn[0], 0.1F, turn[1]);
        mesh_rod(mesh, BRASS, hub, globe, 0.015F);
        mesh_ball(mesh, OPAL, globe, 0.11F);
        mesh_lamp(mesh, (Lamp){globe, LAMPLIGHT * 0.12F, 0.12F});
    }
}

/* A globe on a bracket, fixed to the wall z = 0. */
void sconce_build(Mesh *mesh, Vec at)
{
    static const Ring cup[] = {{0, -0.34F}, {0.025F, -0.3F}, {0.015F, -0.18F}, {0.07F, -0.1F}};
    Vec globe = at + vec(0, 0, -0.24F);
    mesh_cushion(mesh, BRASS, at + vec(-0.05F, -0.42F, -0.04F), at + vec(0.05F, -0.14F, 0.04F),
                 0.04F);
    mesh_rod(mesh, BRASS, at - vec(0, 0.28F, 0), globe - vec(0, 0.28F, 0), 0.015F);
    mesh_lathe(mesh, BRASS, globe, cup, COUNT(cup));
    mesh_ball(mesh, OPAL, globe, 0.12F);
    mesh_lamp(mesh, (Lamp){globe, LAMPLIGHT * 0.3F, 0.13F});
}

/* A canvas in a gilt frame, on the wall z = 0. */
void picture_build(Mesh *mesh, MaterialId material, Vec centre, Vec half)
{
    static const Vec corners[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    centre[2] = -0.04F;
    mesh_canvas(mesh, material, centre, half, centre[0] + centre[1]);
    for (int i = 0; i < 4; i++) {
        Vec corner = centre + corners[i] * half;
        mesh_rod(mesh, BRASS, corner, centre + corners[(i + 1) % 4] * half, 0.04F);
        mesh_ball(mesh, BRASS, corner, 0.05F);
    }
}
