/* The architecture, and where everything stands.
 *
 * Each wall is built in its own frame: x runs to the right of someone who faces it, and the room
 * lies at negative z. */
#include "room.h"

enum { ARCH_STEPS = 16, OUTLINE_POINTS = ARCH_STEPS + 3 };

static const float DADO = 0.72F; /* the top of the panelling, and the sill of every window */
static const float HALF_LENGTH = (ROOM_FRONT - ROOM_BACK) / 2;
static const float MIDDLE = (ROOM_FRONT + ROOM_BACK) / 2;

typedef struct {
    float centre, half; /* along the wall */
    float spring;       /* the height at which the arch begins */
    int panes;          /* side by side */
} Window;

/* A window's outline, widened by a margin: from the right end of the sill over the arch. */
static Vec window_point(const Window *window, int index, float margin, float z)
{
    float radius = window->half + margin;
    if (index == 0 || index == OUTLINE_POINTS - 1)
        return vec(window->centre + (index ? -radius : radius), DADO, z);
    return vec(window->centre, window->spring, z) +
           vec_turn((float)(index - 1) / (2 * ARCH_STEPS)) * radius;
}

static void window_glaze(Mesh *mesh, const Window *window)
{
    const float z = 0.08F;
    const float bar = 0.018F;
    const float fan = -0.55F * window->half;
    Vec left = vec(window->centre - window->half, 0, z);
    Vec right = vec(window->centre + window->half, 0, z);
    for (int i = 1; i < window->panes; i++) {
        Vec foot = vec_mix(left, right, (float)i / (float)window->panes);
        mesh_rod(mesh, IVORY, foot + vec(0, DADO, 0), foot + vec(0, window->spring, 0), bar);
    }
    for (int i = 1; i <= 4; i++) {
        Vec level = vec(0, DADO + (window->spring - DADO) * (float)i / 4, 0);
        mesh_rod(mesh, IVORY, left + level, right + level, i == 4 ? 2 * bar : bar);
    }
    for (int i = 1; i <= ARCH_STEPS; i++) {
        Vec hub = window_point(window, i, fan, z);
        mesh_rod(mesh, IVORY, hub, window_point(window, i + 1, fan, z), bar);
        if (i > 1 && i % 4 == 1)
            mesh_rod(mesh, IVORY, hub, window_point(window, i, 0, z), bar);
    }
}

/* The window, with the wall above and below it. */
static void window_build(Mesh *mesh, MaterialId paint, const Window *window)
{
    /* The casing's section, as (margin, z), from the outside of the wall to its face. */
    static const Vec casing[] = {{0, 0.14F},       {0, -0.03F},     {0.07F, -0.03F},
                                 {0.085F, -0.06F}, {0.12F, -0.06F}, {0.12F, 0}};
    for (int i = 0; i + 1 < OUTLINE_POINTS; i++) {
        for (int k = 0; k + 1 < COUNT(casing); k++) {
            Vec inner = casing[k];
            Vec outer = casing[k + 1];
            mesh_quad(mesh, IVORY, window_point(window, i, inner[0], inner[1]),
                      window_point(window, i + 1, inner[0], inner[1]),
                      window_point(window, i + 1, outer[0], outer[1]),
                      window_point(window, i, outer[0], outer[1]));
        }
        Vec from = window_point(window, i, 0, 0);
        Vec to = window_point(window, i + 1, 0, 0);
        mesh_quad(mesh, paint, from, to, vec(to[0], ROOM_HEIGHT, 0), vec(from[0], ROOM_HEIGHT, 0));
    }
    float reach = window->half + 0.16F;
    mesh_box(mesh, IVORY, vec(window->centre - reach, DADO - 0.04F, -0.13F),
             vec(window->centre + reach, DADO + 0.02F, 0.14F));
    window_glaze(mesh, window);
}

/* Skirting, raised panels, the dado rail and the cornice. */
static void trim_build(Mesh *mesh, float half)
{
    const Vec mouldings[] = {/* bottom, top, projection */
                             {0, DADO, 0.015F},
                             {0, 0.14F, 0.045F},
                             {DADO - 0.06F, DADO, 0.055F},
                             {ROOM_HEIGHT - 0.24F, ROOM_HEIGHT, 0.04F},
                             {ROOM_HEIGHT - 0.11F, ROOM_HEIGHT, 0.14F}};
    for (int i = 0; i < COUNT(mouldings); i++) {
        Vec moulding = mouldings[i];
        mesh_box(mesh, IVORY, vec(-half, moulding[0], -moulding[2]), vec(half, moulding[1], 0.01F));
    }
    for (int i = 0; i < (int)(2 * half / 0.6F + 0.5F); i++) {
        float left = 0.6F * (float)i - half;
        mesh_box(mesh, IVORY, vec(left + 0.07F, 0.23F, -0.04F), vec(left + 0.53F, DADO - 0.15F, 0));
        for (int dentil = 0; dentil < 3; dentil++) {
            Vec corner = vec(left + 0.05F + 0.2F * (float)dentil, ROOM_HEIGHT - 0.19F, -0.1F);
            mesh_box(mesh, IVORY, corner, corner + 0.1F);
        }
    }
}

/* The windows are listed from left to right. */
static void wall_build(Mesh *mesh, MaterialId paint, float half, const Window *windows, int count)
{
    float left = -half;
    for (int i = 0; i <= count; i++) {
        float right = i < count ? windows[i].centre - windows[i].half : half;
        mesh_quad(mesh, paint, vec(left, 0, 0), vec(right, 0, 0), vec(right, ROOM_HEIGHT, 0),
                  vec(left, ROOM_HEIGHT, 0));
        if (i < count) {
            window_build(mesh, paint, &windows[i]);
            left = windows[i].centre + windows[i].half;
        }
    }
    trim_build(mesh, half);
}

/* A pleated curtain, gathered at waist height. A negative width hangs to the left of x. */
static void curtain_build(Mesh *mesh, float x, float width)
{
    enum { COLUMNS = 25, ROWS = 12 };
    Vec points[ROWS * COLUMNS];
    for (int row = 0; row < ROWS; row++) {
        float y = 0.03F + 3.95F * (float)row / (ROWS - 1);
        float spread = width * (0.55F + 0.45F * ramp(0.8F, 3.6F, y) + 0.15F * ramp(1.1F, 0, y));
        for (int column = 0; column < COLUMNS; column++) {
            float across = (float)column / (COLUMNS - 1);
            points[row * COLUMNS + column] =
                vec(x + spread * across, y, -0.2F + 0.05F * vec_turn(4 * across)[0]);
        }
    }
    mesh_sheet(mesh, MUSTARD, points, COLUMNS, ROWS);
}

/* Ahead: the sign and the fireplace between two windows. */
static void front_build(Mesh *mesh)
{
    static const Window windows[] = {{-2.62F, 0.56F, 3.1F, 2}, {2.62F, 0.56F, 3.1F, 2}};
    mesh_place(mesh, vec(0, 0, ROOM_FRONT), 0);
    wall_build(mesh, TEAL, ROOM_HALF_WIDTH, windows, COUNT(windows));
    fireplace_build(mesh);
    picture_build(mesh, SIGN, vec(0, 3.79F, 0), vec(0.96F, 0.27F, 0));
    picture_build(mesh, PICTURE, vec(0, 2.35F, 0), vec(0.8F, 0.6F, 0));
    sconce_build(mesh, vec(-1.5F, 3.62F, 0));
    sconce_build(mesh, vec(1.5F, 3.62F, 0));
}

/* To the right: the curtained windows that let the sun in. */
static void right_build(Mesh *mesh)
{
    static const Window windows[] = {
        {-3.2F, 0.62F, 3.05F, 2}, {-1, 0.62F, 3.05F, 2}, {2.2F, 0.62F, 3.05F, 2}};
    mesh_place(mesh, vec(ROOM_HALF_WIDTH, 0, MIDDLE), 90);
    wall_build(mesh, TEAL, HALF_LENGTH, windows, COUNT(windows));
    picture_build(mesh, PICTURE, vec(0.6F, 1.9F, 0), vec(0.33F, 0.45F, 0));
    sconce_build(mesh, vec(0.6F, 3.1F, 0));
    mesh_rod(mesh, BRASS, vec(-4.3F, 4, -0.2F), vec(3.4F, 4, -0.2F), 0.025F);
    for (int i = 0; i < COUNT(windows); i++) {
        curtain_build(mesh, windows[i].centre - 1.08F, 0.42F);
        curtain_build(mesh, windows[i].centre + 1.08F, -0.42F);
    }
}

/* To the left: books, on either side of a sofa and some pictures. */
static void left_build(Mesh *mesh)
{
    static const float bookcases[] = {-2.6F, 3.1F, 4.5F};
    mesh_place(mesh, vec(-ROOM_HALF_WIDTH, 0, 0), -90);
    picture_build(mesh, PICTURE, vec(-0.1F, 2.45F, 0), vec(0.9F, 0.75F, 0));
    sconce_build(mesh, vec(-1.45F, 2.6F, 0));
    sconce_build(mesh, vec(1.25F, 2.6F, 0));
    mesh_place(mesh, vec(-ROOM_HALF_WIDTH, 0, MIDDLE), -90);
    wall_build(mesh, TEAL, HALF_LENGTH, NULL, 0);
    for (int i = 0; i < COUNT(bookcases); i++) {
        mesh_place(mesh, vec(-ROOM_HALF_WIDTH, 0, bookcases[i]), -90);
        bookcase_build(mesh, (uint32_t)i);
    }
    mesh_place(mesh, vec(-3, 0, -0.1F), -90);
    seat_build(mesh, RUST, 3);
}

/* Behind: one great window in a dark wall, which makes the highlight of every reflection. */
static void back_build(Mesh *mesh)
{
    static const Window windows[] = {
        {-1.55F, 0.3F, 2.5F, 1}, {0, 0.8F, 3.05F, 3}, {1.55F, 0.3F, 2.5F, 1}};
    mesh_place(mesh, vec(0, 0, ROOM_BACK), 180);
    wall_build(mesh, NAVY, ROOM_HALF_WIDTH, windows, COUNT(windows));
    sconce_build(mesh, vec(-2.7F, 2.8F, 0));
    sconce_build(mesh, vec(2.7F, 2.8F, 0));
    mesh_place(mesh, vec(0, 0, ROOM_BACK + 0.65F), 180);
    seat_build(mesh, TEAL, 3);
}

/* Coffers between beams. Two of them, behind the viewer, are open to the sky. */
static void ceiling_build(Mesh *mesh)
{
    enum { COLUMNS = 5, ROWS = 6 };
    const Vec coffer = {2 * ROOM_HALF_WIDTH / COLUMNS, 0, 2 * HALF_LENGTH / ROWS};
    mesh_place(mesh, vec(-ROOM_HALF_WIDTH, ROOM_HEIGHT, ROOM_BACK), 0);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            Vec low = coffer * vec((float)column, 0, (float)row);
            Vec centre = low + coffer / 2;
            mesh_box(mesh, IVORY, low + vec(-0.08F, -0.07F, 0), low + vec(0.08F, 0.1F, coffer[2]));
            mesh_box(mesh, IVORY, low + vec(0, -0.08F, -0.08F), low + vec(coffer[0], 0.1F, 0.08F));
            if (column % 2 == 1 && row == 1) {
                mesh_rod(mesh, IVORY, centre - coffer * vec(0.5F, 0, 0),
                         centre + coffer * vec(0.5F, 0, 0), 0.02F);
                mesh_rod(mesh, IVORY, centre - coffer * vec(0, 0, 0.5F),
                         centre + coffer * vec(0, 0, 0.5F), 0.02F);
            } else {
                mesh_box(mesh, NAVY, low, low + coffer + vec(0, 0.1F, 0));
                mesh_ball(mesh, BRASS, centre + vec(0, 0.04F, 0), 0.1F);
            }
        }
    }
    mesh_place(mesh, vec(0, ROOM_HEIGHT, 0.25F), 0);
    chandelier_build(mesh);
}

static void floor_build(Mesh *mesh)
{
    static const Ring rug[] = {{0, 0.012F}, {1.93F, 0.012F}, {1.94F, 0.012F}, {1.95F, 0}};
    mesh_place(mesh, vec(0, 0, 0), 0);
    mesh_box(mesh, FLOOR, vec(-ROOM_HALF_WIDTH, -0.1F, ROOM_BACK),
             vec(ROOM_HALF_WIDTH, 0, ROOM_FRONT));
    mesh_lathe(mesh, RUG, vec(0, 0, 0), rug, COUNT(rug));

    mesh_place(mesh, vec(-2.1F, 0, 3.95F), -38);
    seat_build(mesh, MUSTARD, 1);
    mesh_place(mesh, vec(-2.95F, 0, 4.75F), 0);
    floor_lamp_build(mesh);
    mesh_place(mesh, vec(1.85F, 0, 3.8F), 0);
    table_build(mesh);
    mesh_place(mesh, vec(2.85F, 0, 4.65F), 0);
    plant_build(mesh, 2.1F, 1);
    mesh_place(mesh, vec(2.3F, 0, -2.8F), 0);
    table_build(mesh);
    mesh_place(mesh, vec(-2.3F, 0, -2.7F), 0);
    plant_build(mesh, 1.7F, 2);
}

void scene_build(Mesh *mesh)
{
    front_build(mesh);
    right_build(mesh);
    left_build(mesh);
    back_build(mesh);
    ceiling_build(mesh);
    floor_build(mesh);
}
