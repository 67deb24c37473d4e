/* What a scene keeps, gives up and reads again as its settings change. */
#include <stdlib.h>
#include <string.h>

#include "files/scene/scene.h"
#include "support/drivers.h"
#include "support/support.h"

static Settings settings_small(void)
{
    Settings settings = default_settings;
    settings.size[0] = settings.size[1] = 32;
    return settings;
}

static void assert_same_texels(const Texture *a, const Texture *b)
{
    assert_true(a->faces == b->faces && a->levels == b->levels);
    for (int i = 0; i < a->faces * a->levels; i++) {
        const Image *image = &a->images[i % a->faces][i / a->faces];
        assert_memory_equal(image->data, b->images[i % a->faces][i / a->faces].data,
                            image_row_size(image) * (size_t)image->height);
    }
}

static void assert_as_a_new_scene(Scene *scene, const Settings *settings, Map map)
{
    Error error;
    Scene fresh = {0};
    assert_ok(scene_update(scene, settings, &error) && scene_suit_renderer(scene, false, &error) &&
              scene_update(&fresh, settings, &error));
    assert_same_texels(&scene->maps[map], &fresh.maps[map]);
    scene_free(&fresh);
}

static void exposure_steps_keep_the_sky_until_its_file_changes(void **state)
{
    (void)state;
    assert_runs("embm-tex cube $ROOT/data/room_px.raw --size 32 --layout equirect -o sky.hdr");
    Error error;
    Scene scene = {0};
    Settings settings = settings_small();
    settings.environments = (PathList){{scratch("sky.hdr")}, 1};
    for (int step = 0; step < 3; step++) {
        settings.exposure.stops = (float)step;
        assert_as_a_new_scene(&scene, &settings, MAP_ENVIRONMENT);
    }

    Watch opened = {0};
    settings.exposure.stops = -1;
    watch_begin(&opened);
    assert_ok(scene_update(&scene, &settings, &error));
    watch_end();
    assert_int_equal(opened.paths.count, 0);

    assert_runs("embm-tex cube $ROOT/data/lake_px.raw --size 16 --layout equirect -o sky.hdr");
    for (int step = 0; step < 2; step++) {
        settings.exposure.stops = (float)step;
        assert_as_a_new_scene(&scene, &settings, MAP_ENVIRONMENT);
    }
    scene_free(&scene);
}

/* Just over 4096 x 4096 texels, and no whole number of bands. */
static void large_heights_make(void)
{
    assert_runs("test -e large.pgm || ffmpeg -v error -f rawvideo -pix_fmt gray16le -s 256x256 "
                "-i $ROOT/data/hammered.raw -vf scale=4000:4200 -pix_fmt gray large.pgm");
}

static void a_large_normal_map_comes_back_whole(void **state)
{
    (void)state;
    large_heights_make();
    Error error;
    Scene scene = {0};
    Settings settings = settings_small();
    settings.heights = (PathList){{scratch("large.pgm")}, 1};
    settings.bump.y = NORMAL_Y_DOWN; /* which must not reach normals from heights */
    for (Map map = MAP_NORMALS; map <= MAP_DUDV; map += MAP_DUDV - MAP_NORMALS) {
        assert_ok(scene_update(&scene, &settings, &error) &&
                  scene_suit_renderer(&scene, true, &error));
        assert_null(scene.maps[MAP_NORMALS].images[0][0].data);
        settings.technique = map == MAP_DUDV ? TECHNIQUE_DUDV : TECHNIQUE_REFLECT;
        assert_as_a_new_scene(&scene, &settings, map);
    }
    scene_free(&scene);
}

static void gl_gets_a_large_normal_map_in_bands(void **state)
{
    (void)state;
    large_heights_make();
    const char *options = "--height large.pgm --shape plane --distance 1.8 --view normal "
                          "--filter linear --samples 1 --size 200x200";
    Image cpu = driver_render(ON_CPU, options);
    for (int driver = ON_CORE; driver <= ON_ES; driver++) {
        Image gl = driver_render(driver, options);
        assert_true(pictures_rms(&gl, &cpu) < 1);
        image_free(&gl);
    }
    image_free(&cpu);
}

/* The shell counts the bytes that its children have read. */
static void a_file_is_decoded_once(void **state)
{
    (void)state;
    assert_runs(
        "head -c 1000000 /dev/urandom >noise.raw && embm-tex convert noise.raw -o noise.png");
    long read[2];
    for (int i = 0; i < 2; i++)
        read[i] = strtol(
            assert_runs("sh -c 'embm render --renderer cpu --size 32x32 %s noise.png -o %d.ppm "
                        "&& grep rchar /proc/$$/io' | cut -d ' ' -f 2",
                        i ? "--height" : "", i),
            NULL, 10);
    assert_true(read[1] > 1000000 && read[0] < read[1] + 100000);
    assert_runs("cmp 0.ppm 1.ppm");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exposure_steps_keep_the_sky_until_its_file_changes),
        cmocka_unit_test(a_large_normal_map_comes_back_whole),
        cmocka_unit_test(gl_gets_a_large_normal_map_in_bands),
        cmocka_unit_test(a_file_is_decoded_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
