/* The work that the GL renderers leave out does not show in their pictures. */
#include <cglm/struct.h>

#include "base/embedded.h"
#include "files/scene/scene.h"
#include "render/gl/gl.h"
#include "scene/camera.h"
#include "support/drivers.h"
#include "support/support.h"

static Renderer *renderer_make(Profile profile, bool as_written)
{
    Error error;
    Context *context = context_create_off_screen(profile, &error);
    Renderer *renderer = context ? gl_renderer_create(context, profile, &error) : NULL;
    assert_ok(renderer);
    ShaderText shaders[SHADER_COUNT];
    for (int i = 0; i < SHADER_COUNT; i++) {
        const Embedded *file =
            embedded_find(format("shaders/%s/", reference_shader_folder(profile.api)),
                          reference_shader_names[i], "");
        shaders[i] = (ShaderText){file->path, (const char *)file->data};
    }
    assert_ok(!as_written || gl_renderer_replace_shaders(renderer, shaders, &error));
    return renderer;
}

/* A user's shaders never get constants, and a mesh that is not called convex gets a depth test. */
static void pictures_are_those_of_the_shaders_as_written(void **state)
{
    (void)state;
    need_gl();
    static const Profile profiles[] = {
        {API_COMPATIBILITY, 21, true}, {API_CORE, 33, true}, {API_ES, 30, true}};
    uint64_t seed = 5;
    Scene scene = {0};
    for (size_t p = 0; p < COUNT_OF(profiles); p++) {
        Renderer *quick = renderer_make(profiles[p], false),
                 *plain = renderer_make(profiles[p], true);
        Settings settings = default_settings;
        settings.size[0] = 96, settings.size[1] = 80;
        for (int step = 0; step < 10; step++) {
            /* Each step changes one constant, so that a program which was kept too long shows. */
            if (step % 3 == 0)
                settings.material = (settings.material + 1) % 6;
            else if (step % 3 == 1)
                settings.env_yaw = settings.env_yaw != 0 ? 0 : 70;
            else
                settings.shape = settings.shape == SHAPE_PLANE ? SHAPE_CUBE : SHAPE_PLANE;
            settings.technique = step < 8 ? TECHNIQUE_REFLECT : TECHNIQUE_DUDV;
            settings.rotate[1] = (float)random_between(&seed, 140, 220);
            for (int c = 0; c < 3; c++)
                settings.background[c] = step % 2 ? NAN : 0.5f;

            Error error;
            assert_ok(scene_update(&scene, &settings, &error));
            Frame frame = scene_frame(&scene, &settings);
            const Image *found = renderer_draw_and_read(quick, &frame, &error);
            Mesh mesh = scene.mesh;
            mesh.convex = false;
            frame.mesh = &mesh;
            const Image *wanted = found ? renderer_draw_and_read(plain, &frame, &error) : NULL;
            assert_ok(wanted);
            assert_that(pictures_rms(found, wanted) < 0.1, "profile %zu, step %d", p, step);
        }
        quick->destroy(quick);
        plain->destroy(plain);
    }
    scene_free(&scene);
}

/* How many texels lie between two neighbouring pixels' points on the first one's face. */
static double texels_between(vec3s a, vec3s b, int side)
{
    const vec3s size = glms_vec3_abs(a);
    const int major = size.x >= fmaxf(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    return glms_vec3_distance(glms_vec3_divs(a, a.raw[major]), glms_vec3_divs(b, b.raw[major])) *
           (double)side / 2;
}

static void background_loses_its_mipmaps_only_where_it_is_magnified(void **state)
{
    (void)state;
    uint64_t seed = 9;
    int dropped = 0;
    for (int round = 0; round < 4000; round++) {
        Settings settings = default_settings;
        settings.size[0] = (int)random_between(&seed, 100, 2000);
        settings.size[1] = (int)random_between(&seed, 100, 2000);
        settings.fov = (float)random_between(&seed, 10, 150);
        settings.env_yaw = (float)random_between(&seed, -180, 180);
        settings.env_pitch = (float)random_between(&seed, -90, 90);
        const int side = (int)random_between(&seed, 16, 2048);
        const Texture room = {.images = {{{.width = side}}}};
        Frame frame = {
            .mesh = &(Mesh){.radius = 1}, .environment = &room, .sampler = settings.sampler};
        camera_place(&settings, &frame);
        const Filter filter = background_sampler(&(Driver){.llvmpipe = true}, &frame).filter;
        if (filter == FILTER_TRILINEAR)
            continue;
        dropped++;
        assert_int_equal(filter, FILTER_LINEAR);
        const mat3s to_cube = frame_screen_to_cube(&frame);
        for (int i = 0; i < 2 * 17 * 17; i++) {
            vec3s at = {{(float)(i / 2 % 17) / 8 - 1, floorf((float)i / 34) / 8 - 1, 1}};
            const vec3s here = glms_mat3_mulv(to_cube, at);
            at.raw[i % 2] += 2 / (float)settings.size[i % 2];
            assert_true(texels_between(here, glms_mat3_mulv(to_cube, at), side) < 1.01);
        }
    }
    assert_in_range(dropped, 400, 3600);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_are_those_of_the_shaders_as_written),
        cmocka_unit_test(background_loses_its_mipmaps_only_where_it_is_magnified),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
