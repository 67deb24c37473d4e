/* Environment-mapped bump mapping as games had it: Direct3D's fixed-function texture stages, with
 * no shader. A du/dv map scrolls over a lake and shifts the look-up into a picture of the shore.
 *
 *     x86_64-w64-mingw32-gcc -O2 examples/d3d9.c -o d3d9.exe -ld3d9
 *     wine d3d9.exe
 *
 * Run it from the project's root, where it finds data/. Esc ends it. stages_set() is the effect,
 * and docs/games.md leads from each of its states to embm's options and to GLSL.
 *
 * Texture coordinates are Direct3D's, with v down. Eye space is right-handed, as in embm. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <d3d9.h>

enum { WIDTH = 1024, HEIGHT = 512 };

/* Where the environment stage's coordinates come from. */
typedef enum { COORDS_SPHERE, COORDS_UV, COORDS_SCREEN } Coords;

/* With e = specular * environment * gloss, and lit the colour that the lighting gives a vertex: */
typedef enum {
    COMBINE_ADD,          /* base * lit + e */
    COMBINE_BEFORE_LIGHT, /* (base + e) * lit */
    COMBINE_MODULATE,     /* base * e * lit */
    COMBINE_MODULATE2X,   /* twice that */
} Combine;

typedef struct {
    IDirect3DTexture9 *bumps, *environment, *base;
    IDirect3DTexture9 *gloss; /* or NULL */
    float tiles, bump_tiles, env_tiles;
    float scroll[2];    /* tiles of the bump map a second */
    float matrix[4];    /* M00, M01, M10, M11 */
    float spin;         /* radians a second */
    float luminance[2]; /* scale and offset */
    Coords coords;
    Combine combine;
    D3DCOLORVALUE ambient, diffuse;
    D3DCOLOR specular;
    D3DMATRIX world;        /* the camera stays at the origin */
    float slope_x, slope_y; /* the tangents of half the field of view */
} Scene;

static void require(bool condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "d3d9: %s\n", complaint);
        exit(2);
    }
}

/* The effect */

/* A stage state is a DWORD, so a float goes in as its bits. */
static void stage_set_float(IDirect3DDevice9 *device, DWORD stage, D3DTEXTURESTAGESTATETYPE state,
                            float value)
{
    const union {
        float value;
        DWORD bits;
    } number = {value};
    IDirect3DDevice9_SetTextureStageState(device, stage, state, number.bits);
}

/* The stage's result is `operation` of its texture and `second`. The next stage reads that result
 * as D3DTA_CURRENT. */
static void stage_set(IDirect3DDevice9 *device, DWORD stage, IDirect3DTexture9 *texture,
                      D3DTEXTUREOP operation, DWORD second)
{
    IDirect3DDevice9_SetTexture(device, stage, (IDirect3DBaseTexture9 *)texture);
    IDirect3DDevice9_SetTextureStageState(device, stage, D3DTSS_COLOROP, operation);
    IDirect3DDevice9_SetTextureStageState(device, stage, D3DTSS_COLORARG1,
                                          texture ? D3DTA_TEXTURE : D3DTA_CURRENT);
    IDirect3DDevice9_SetTextureStageState(device, stage, D3DTSS_COLORARG2, second);
    IDirect3DDevice9_SetSamplerState(device, stage, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
    IDirect3DDevice9_SetSamplerState(device, stage, D3DSAMP_MINFILTER, D3DTEXF_LINEAR);
    IDirect3DDevice9_SetSamplerState(device, stage, D3DSAMP_MIPFILTER, D3DTEXF_LINEAR);
}

static void coords_set(IDirect3DDevice9 *device, DWORD stage, DWORD source, DWORD flags,
                       D3DTEXTUREADDRESS address, D3DMATRIX matrix)
{
    IDirect3DDevice9_SetTextureStageState(device, stage, D3DTSS_TEXCOORDINDEX, source);
    IDirect3DDevice9_SetTextureStageState(device, stage, D3DTSS_TEXTURETRANSFORMFLAGS, flags);
    IDirect3DDevice9_SetTransform(device, D3DTS_TEXTURE0 + stage, &matrix);
    IDirect3DDevice9_SetSamplerState(device, stage, D3DSAMP_ADDRESSU, address);
    IDirect3DDevice9_SetSamplerState(device, stage, D3DSAMP_ADDRESSV, address);
}

/* A vertex's own (u, v) enters the matrix as (u, v, 1, 0), so the shift is in the third row. */
static void tiling_set(IDirect3DDevice9 *device, DWORD stage, float tiles, float u, float v)
{
    coords_set(device, stage, D3DTSS_TCI_PASSTHRU, D3DTTFF_COUNT2, D3DTADDRESS_WRAP,
               (D3DMATRIX){._11 = tiles, ._22 = tiles, ._31 = u, ._32 = v});
}

static void environment_coords_set(IDirect3DDevice9 *device, DWORD stage, const Scene *scene)
{
    const D3DMATRIX v_down = {._11 = 1, ._22 = -1, ._42 = 1};
    /* From eye space to (u w, v w, w), where (u, v) is the place on the screen and w is -z. */
    const D3DMATRIX to_screen = {.m = {{0.5f / scene->slope_x, 0, 0, 0},
                                       {0, -0.5f / scene->slope_y, 0, 0},
                                       {-0.5f, -0.5f, -1, 0}}};
    if (scene->coords == COORDS_SPHERE)
        coords_set(device, stage, D3DTSS_TCI_SPHEREMAP, D3DTTFF_COUNT2, D3DTADDRESS_CLAMP, v_down);
    else if (scene->coords == COORDS_SCREEN)
        coords_set(device, stage, D3DTSS_TCI_CAMERASPACEPOSITION,
                   D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, D3DTADDRESS_CLAMP, to_screen);
    else
        tiling_set(device, stage, scene->env_tiles, 0, 0);
}

static void stages_set(IDirect3DDevice9 *device, const Scene *scene, float time)
{
    /* Stage 0 reads du, dv and a luminance L. It gives no colour, but acts on stage 1:
     *
     *     u' = u + M00 du + M10 dv,   v' = v + M01 du + M11 dv
     *     texel = environment(u', v') * clamp(L * scale + offset, 0, 1)
     *
     * Scrolling the map and turning the matrix are what make the water move. */
    const float c = cosf(scene->spin * time), s = sinf(scene->spin * time), *m = scene->matrix;
    stage_set(device, 0, scene->bumps, D3DTOP_BUMPENVMAPLUMINANCE, D3DTA_CURRENT);
    tiling_set(device, 0, scene->bump_tiles, fmodf(scene->scroll[0] * time, 1),
               fmodf(scene->scroll[1] * time, 1));
    stage_set_float(device, 0, D3DTSS_BUMPENVMAT00, c * m[0] + s * m[2]);
    stage_set_float(device, 0, D3DTSS_BUMPENVMAT01, c * m[1] + s * m[3]);
    stage_set_float(device, 0, D3DTSS_BUMPENVMAT10, c * m[2] - s * m[0]);
    stage_set_float(device, 0, D3DTSS_BUMPENVMAT11, c * m[3] - s * m[1]);
    stage_set_float(device, 0, D3DTSS_BUMPENVLSCALE, scene->luminance[0]);
    stage_set_float(device, 0, D3DTSS_BUMPENVLOFFSET, scene->luminance[1]);

    /* Stage 1 is the environment times the specular colour. */
    IDirect3DDevice9_SetRenderState(device, D3DRS_TEXTUREFACTOR, scene->specular);
    stage_set(device, 1, scene->environment, D3DTOP_MODULATE, D3DTA_TFACTOR);
    environment_coords_set(device, 1, scene);

    /* Stage 2 multiplies by the gloss map, which makes e. */
    stage_set(device, 2, scene->gloss, scene->gloss ? D3DTOP_MODULATE : D3DTOP_SELECTARG2,
              D3DTA_CURRENT);
    tiling_set(device, 2, scene->tiles, 0, 0);

    /* Stages 3 and 4 bring in the base texture and the light, which is D3DTA_DIFFUSE.
     * D3DTOP_MULTIPLYADD adds D3DTA_CURRENT to the product. */
    static const struct {
        D3DTEXTUREOP base_operation;
        DWORD base_with;
        D3DTEXTUREOP light_operation;
    } combiners[] = {
        [COMBINE_ADD] = {D3DTOP_MULTIPLYADD, D3DTA_DIFFUSE, D3DTOP_DISABLE},
        [COMBINE_BEFORE_LIGHT] = {D3DTOP_ADD, D3DTA_CURRENT, D3DTOP_MODULATE},
        [COMBINE_MODULATE] = {D3DTOP_MODULATE, D3DTA_CURRENT, D3DTOP_MODULATE},
        [COMBINE_MODULATE2X] = {D3DTOP_MODULATE, D3DTA_CURRENT, D3DTOP_MODULATE2X},
    };
    stage_set(device, 3, scene->base, combiners[scene->combine].base_operation,
              combiners[scene->combine].base_with);
    tiling_set(device, 3, scene->tiles, 0, 0);
    stage_set(device, 4, NULL, combiners[scene->combine].light_operation, D3DTA_DIFFUSE);
}

/* Drawing */

static void camera_set(IDirect3DDevice9 *device, const Scene *scene)
{
    /* Direct3D 9 has pixel centres at whole coordinates, so the third row also moves the picture
     * half a pixel up and to the left. There is no far plane. */
    D3DVIEWPORT9 view;
    IDirect3DDevice9_GetViewport(device, &view);
    const D3DMATRIX projection = {.m = {{1 / scene->slope_x, 0, 0, 0},
                                        {0, 1 / scene->slope_y, 0, 0},
                                        {1 / (float)view.Width, -1 / (float)view.Height, -1, -1},
                                        {0, 0, -0.005f, 0}}};
    IDirect3DDevice9_SetTransform(device, D3DTS_PROJECTION, &projection);
    IDirect3DDevice9_SetTransform(device, D3DTS_WORLD, &scene->world);
}

static void light_set(IDirect3DDevice9 *device, const Scene *scene)
{
    const D3DLIGHT9 light = {.Type = D3DLIGHT_POINT,
                             .Position = {4, 5, 6},
                             .Diffuse = {1, 1, 1, 1},
                             .Ambient = {1, 1, 1, 1},
                             .Range = 1000,
                             .Attenuation0 = 1};
    const D3DMATERIAL9 material = {.Ambient = scene->ambient, .Diffuse = scene->diffuse};
    IDirect3DDevice9_SetLight(device, 0, &light);
    IDirect3DDevice9_LightEnable(device, 0, TRUE);
    IDirect3DDevice9_SetMaterial(device, &material);
}

/* The square from -1 to 1 in x and y. The light and the sphere map are worked out only at vertices,
 * so it has many. */
static void plane_draw(IDirect3DDevice9 *device)
{
    enum { CELLS = 32 };
    struct Vertex {
        float position[3], normal[3], uv[2];
    } strip[2 * (CELLS + 1)];
    IDirect3DDevice9_SetFVF(device, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1);
    for (int row = 0; row < CELLS; row++) {
        for (int i = 0; i < 2 * (CELLS + 1); i++) {
            const int across = i / 2, down = row + 1 - i % 2;
            const float u = (float)across / CELLS, v = (float)down / CELLS;
            strip[i] = (struct Vertex){{2 * u - 1, 1 - 2 * v, 0}, {0, 0, 1}, {u, v}};
        }
        IDirect3DDevice9_DrawPrimitiveUP(device, D3DPT_TRIANGLESTRIP, 2 * CELLS, strip,
                                         sizeof *strip);
    }
}

/* The environment's picture over the whole window, unshifted. */
static void backdrop_draw(IDirect3DDevice9 *device, IDirect3DTexture9 *picture)
{
    const float right = WIDTH - 0.5f, bottom = HEIGHT - 0.5f;
    const float corners[4][6] = {{-0.5f, -0.5f, 0, 1, 0, 0},
                                 {right, -0.5f, 0, 1, 1, 0},
                                 {-0.5f, bottom, 0, 1, 0, 1},
                                 {right, bottom, 0, 1, 1, 1}};
    stage_set(device, 0, picture, D3DTOP_SELECTARG1, D3DTA_CURRENT);
    tiling_set(device, 0, 1, 0, 0);
    stage_set(device, 1, NULL, D3DTOP_DISABLE, D3DTA_CURRENT);
    IDirect3DDevice9_SetFVF(device, D3DFVF_XYZRHW | D3DFVF_TEX1);
    IDirect3DDevice9_DrawPrimitiveUP(device, D3DPT_TRIANGLESTRIP, 2, corners, sizeof *corners);
}

static void scene_set(IDirect3DDevice9 *device, const Scene *scene, float time)
{
    camera_set(device, scene);
    light_set(device, scene);
    stages_set(device, scene, time);
}

/* The lake's textures */

static void file_read(const char *path, void *data, size_t size)
{
    FILE *file = fopen(path, "rb");
    require(file && fread(data, 1, size, file) == size,
            "cannot read data/; run this from the project's root");
    fclose(file);
}

/* Replaces texels of four bytes with the next smaller mipmap level. The first `signed_bytes` bytes
 * of a texel are two's complement. */
static void texels_halve(uint8_t *texels, int width, int height, int signed_bytes)
{
    for (int i = 0; i < width * height; i++) {
        const int x = i / 4 % (width / 2), y = i / 4 / (width / 2), byte = i % 4;
        const uint8_t *top = &texels[8 * (y * width + x) + byte],
                      *below = &top[(ptrdiff_t)4 * width];
        const int bias = byte < signed_bytes ? 128 : 0;
        const int sum = (top[0] ^ bias) + (top[4] ^ bias) + (below[0] ^ bias) + (below[4] ^ bias);
        texels[i] = (uint8_t)(((sum + 1 + x % 2) / 4) ^ bias);
    }
}

static void level_fill(IDirect3DTexture9 *texture, int level, const uint8_t *rows, int row_size,
                       int height)
{
    D3DLOCKED_RECT locked;
    require(SUCCEEDED(IDirect3DTexture9_LockRect(texture, level, &locked, NULL, 0)),
            "cannot fill a texture");
    for (ptrdiff_t y = 0; y < height; y++)
        memcpy((uint8_t *)locked.pBits + y * locked.Pitch, rows + y * row_size, row_size);
    IDirect3DTexture9_UnlockRect(texture, level);
}

static IDirect3DTexture9 *texture_create(IDirect3DDevice9 *device, D3DFORMAT format, int width,
                                         int height, int levels)
{
    IDirect3DTexture9 *texture;
    require(SUCCEEDED(IDirect3DDevice9_CreateTexture(device, width, height, levels, 0, format,
                                                     D3DPOOL_MANAGED, &texture, NULL)),
            "the driver lacks a texture format");
    return texture;
}

/* A texture with mipmaps. The height is a power of 2 and at most the width. Overwrites `texels`. */
static IDirect3DTexture9 *mipmaps_create(IDirect3DDevice9 *device, D3DFORMAT format,
                                         uint32_t *texels, int width, int height)
{
    const int levels = 1 + ilogb(height);
    IDirect3DTexture9 *texture = texture_create(device, format, width, height, levels);
    for (int level = 0; level < levels; level++, width /= 2, height /= 2) {
        level_fill(texture, level, (uint8_t *)texels, 4 * width, height);
        if (height > 1)
            texels_halve((uint8_t *)texels, width, height, format == D3DFMT_X8L8V8U8 ? 2 : 0);
    }
    return texture;
}

/* The middle rows of a cube face: the shore, and under it the shore's mirror image. A game would
 * draw that mirror image in every frame. */
static IDirect3DTexture9 *picture_load(IDirect3DDevice9 *device)
{
    static uint8_t face[WIDTH * WIDTH][3];
    static uint32_t texels[WIDTH * HEIGHT];
    file_read("data/lake_pz.raw", face, sizeof face);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const uint8_t *rgb = face[(WIDTH - HEIGHT) / 2 * WIDTH + i];
        texels[i] = D3DCOLOR_XRGB(rgb[0], rgb[1], rgb[2]);
    }
    return mipmaps_create(device, D3DFMT_X8R8G8B8, texels, WIDTH, HEIGHT);
}

/* du and dv are the waves' slopes, as signed bytes. Troughs get less luminance than crests. The
 * base texture is the same waves in the green of deep water. */
static void waves_load(IDirect3DDevice9 *device, Scene *scene)
{
    enum { SIDE = 256 };
    static uint16_t heights[SIDE][SIDE];
    static uint32_t bumps[SIDE * SIDE], base[SIDE * SIDE];
    file_read("data/waves.raw", heights, sizeof heights);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE, level = heights[y][x] >> 8;
        const uint8_t du = (heights[y][(x + SIDE - 1) % SIDE] - heights[y][(x + 1) % SIDE]) / 128;
        const uint8_t dv = (heights[(y + SIDE - 1) % SIDE][x] - heights[(y + 1) % SIDE][x]) / 128;
        bumps[i] = level << 16 | dv << 8 | du;
        base[i] = D3DCOLOR_XRGB(0, 220 - level / 2, 190 - level / 3);
    }
    scene->bumps = mipmaps_create(device, D3DFMT_X8L8V8U8, bumps, SIDE, SIDE);
    scene->base = mipmaps_create(device, D3DFMT_X8R8G8B8, base, SIDE, SIDE);
}

static Scene lake_create(IDirect3DDevice9 *device)
{
    Scene scene = {
        .environment = picture_load(device),
        .tiles = 17,
        .bump_tiles = 45,
        .scroll = {0.02f, -0.05f},
        .matrix = {0.02f, 0, 0, 0.18f},
        .spin = 1.2f,
        .luminance = {0.25f, 0.85f},
        .coords = COORDS_SCREEN,
        .combine = COMBINE_ADD,
        .ambient = {0.01f, 0.01f, 0.01f, 1},
        .diffuse = {0.04f, 0.04f, 0.04f, 1},
        .specular = D3DCOLOR_XRGB(255, 255, 255),
        /* Lays the plane flat, a little below the eye and ahead of it. */
        .world = {.m = {{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, -0.01f, -1, 1}}},
        .slope_x = 1,
        .slope_y = (float)HEIGHT / WIDTH,
    };
    waves_load(device, &scene);
    return scene;
}

/* The window */

static LRESULT CALLBACK window_handle(HWND window, UINT message, WPARAM key, LPARAM more)
{
    if (message != WM_CLOSE && !(message == WM_KEYDOWN && key == VK_ESCAPE))
        return DefWindowProcA(window, message, key, more);
    PostQuitMessage(0);
    return 0;
}

/* Opens a window, and a device that draws into it. */
static IDirect3DDevice9 *device_create(int width, int height, D3DPRESENT_PARAMETERS *present)
{
    const DWORD style = WS_CAPTION | WS_SYSMENU | WS_VISIBLE;
    RECT frame = {0, 0, width, height};
    AdjustWindowRect(&frame, style, FALSE);
    RegisterClassA(&(WNDCLASSA){.lpfnWndProc = window_handle,
                                .hCursor = LoadCursor(NULL, IDC_ARROW),
                                .lpszClassName = "embm"});
    HWND window =
        CreateWindowA("embm", "embm: Direct3D 9", style, CW_USEDEFAULT, CW_USEDEFAULT,
                      frame.right - frame.left, frame.bottom - frame.top, NULL, NULL, NULL, NULL);
    *present = (D3DPRESENT_PARAMETERS){.BackBufferWidth = width,
                                       .BackBufferHeight = height,
                                       .BackBufferFormat = D3DFMT_X8R8G8B8,
                                       .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                       .Windowed = TRUE};
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    IDirect3DDevice9 *device = NULL;
    require(window && direct3d &&
                SUCCEEDED(IDirect3D9_CreateDevice(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL,
                                                  window, D3DCREATE_HARDWARE_VERTEXPROCESSING,
                                                  present, &device)),
            "cannot open a Direct3D 9 window");
    return device;
}

int main(void)
{
    D3DPRESENT_PARAMETERS present;
    IDirect3DDevice9 *device = device_create(WIDTH, HEIGHT, &present);
    const Scene scene = lake_create(device);
    const DWORD start = GetTickCount();
    for (MSG message = {0}; message.message != WM_QUIT;) {
        if (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE)) {
            DispatchMessageA(&message);
            continue;
        }
        IDirect3DDevice9_BeginScene(device);
        backdrop_draw(device, scene.environment);
        scene_set(device, &scene, (float)(GetTickCount() - start) / 1000);
        plane_draw(device);
        IDirect3DDevice9_EndScene(device);
        /* Locking the screen loses the device. Managed textures outlive the reset. */
        if (IDirect3DDevice9_Present(device, NULL, NULL, NULL, NULL) == D3DERR_DEVICELOST &&
            IDirect3DDevice9_TestCooperativeLevel(device) == D3DERR_DEVICENOTRESET)
            IDirect3DDevice9_Reset(device, &present);
    }
    return 0;
}
