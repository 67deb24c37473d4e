/* A Windows program that draws each Trial in the file "trials" with the example's own functions,
 * into 0.ppm, 1.ppm and so on. */
int example_main(void);
#define main example_main
#include "../../examples/d3d9.c" /* NOLINT(bugprone-suspicious-include) */
#undef main

#include "trial.h"

static IDirect3DTexture9 *map_create(IDirect3DDevice9 *device, const TrialMap *map)
{
    if (!map->format)
        return NULL;
    IDirect3DTexture9 *texture = texture_create(device, map->format, TRIAL_SIDE, TRIAL_SIDE, 1);
    level_fill(texture, 0, map->texels, map->texel_size * TRIAL_SIDE, TRIAL_SIDE);
    return texture;
}

static Scene scene_create(IDirect3DDevice9 *device, const Trial *trial)
{
    Scene scene = {
        .bumps = map_create(device, &trial->maps[TRIAL_BUMPS]),
        .environment = map_create(device, &trial->maps[TRIAL_ENVIRONMENT]),
        .base = map_create(device, &trial->maps[TRIAL_BASE]),
        .gloss = map_create(device, &trial->maps[TRIAL_GLOSS]),
        .tiles = trial->tiles,
        .bump_tiles = trial->bump_tiles,
        .env_tiles = trial->env_tiles,
        .spin = trial->spin,
        .coords = trial->coords,
        .combine = trial->combine,
        .specular = D3DCOLOR_XRGB(trial->specular[0], trial->specular[1], trial->specular[2]),
        .slope_x = trial->slope_y * TRIAL_WIDTH / TRIAL_HEIGHT,
        .slope_y = trial->slope_y,
    };
    memcpy(scene.scroll, trial->scroll, sizeof trial->scroll);
    memcpy(scene.matrix, trial->matrix, sizeof trial->matrix);
    memcpy(scene.luminance, trial->luminance, sizeof trial->luminance);
    memcpy(&scene.ambient, trial->ambient, sizeof trial->ambient);
    memcpy(&scene.diffuse, trial->diffuse, sizeof trial->diffuse);
    memcpy(&scene.world, trial->world, sizeof trial->world);
    return scene;
}

static void picture_save(IDirect3DDevice9 *device, int number)
{
    IDirect3DSurface9 *target, *copy;
    D3DLOCKED_RECT locked;
    require(SUCCEEDED(IDirect3DDevice9_GetRenderTarget(device, 0, &target)) &&
                SUCCEEDED(IDirect3DDevice9_CreateOffscreenPlainSurface(
                    device, TRIAL_WIDTH, TRIAL_HEIGHT, D3DFMT_X8R8G8B8, D3DPOOL_SYSTEMMEM, &copy,
                    NULL)) &&
                SUCCEEDED(IDirect3DDevice9_GetRenderTargetData(device, target, copy)) &&
                SUCCEEDED(IDirect3DSurface9_LockRect(copy, &locked, NULL, D3DLOCK_READONLY)),
            "cannot read the picture back");
    char name[32];
    snprintf(name, sizeof name, "%d.ppm", number);
    FILE *file = fopen(name, "wb");
    require(file, "cannot write a picture");
    fprintf(file, "P6 %d %d 255\n", TRIAL_WIDTH, TRIAL_HEIGHT);
    for (int y = 0; y < TRIAL_HEIGHT; y++)
        for (int i = 0; i < 3 * TRIAL_WIDTH; i++)
            fputc(((uint8_t *)locked.pBits)[y * locked.Pitch + i / 3 * 4 + 2 - i % 3], file);
    require(fclose(file) == 0, "cannot write a picture");
}

int main(void)
{
    D3DPRESENT_PARAMETERS present;
    IDirect3DDevice9 *device = device_create(TRIAL_WIDTH, TRIAL_HEIGHT, &present);
    FILE *file = fopen("trials", "rb");
    require(file, "cannot read the trials");
    Trial trial;
    for (int number = 0; fread(&trial, sizeof trial, 1, file) == 1; number++) {
        const Scene scene = scene_create(device, &trial);
        IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET, 0, 1, 0);
        IDirect3DDevice9_BeginScene(device);
        scene_set(device, &scene, trial.time);
        if (trial.plain_bumps)
            IDirect3DDevice9_SetTextureStageState(device, 0, D3DTSS_COLOROP, D3DTOP_BUMPENVMAP);
        plane_draw(device);
        IDirect3DDevice9_EndScene(device);
        picture_save(device, number);
    }
    return fclose(file);
}
