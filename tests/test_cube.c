/* Environments in every layout and naming. */
#include <math.h>
#include <string.h>

#include "files/sky/environment.h"
#include "support/maps.h"
#include "support/sky.h"
#include "texture/prepare.h"
#include "texture/seams.h"

enum { SIDE = 24 };

/* `pattern` has a %s for each of the six words. */
static void save_faces(const char *folder, const char *pattern, const char *words)
{
    assert_runs("mkdir -p '%s'", folder);
    for (int face = 0; face < 6; face++) {
        int length = (int)strcspn(words, ","), before = (int)strcspn(pattern, "%");
        scratch_save(
            format("%s/%.*s%.*s%s", folder, before, pattern, length, words, pattern + before + 2),
            sky_face(face, SIDE, SAMPLE_U8));
        words += length + 1;
    }
}

#define SHORT_WORDS "px,nx,py,ny,pz,nz"

static Texture load(const char *name, int side)
{
    Error error;
    Texture cube;
    assert_ok(environment_load(scratch(name), &(ReadParams){0}, side, &cube, &error));
    return cube;
}

static void assert_is_sky(const char *name, int side, double allowed)
{
    Texture cube = load(name, side);
    for (int face = 0; face < 6; face++) {
        const Image *got = &cube.images[face][0];
        Image wanted = sky_face(face, side ? side : got->width, got->type);
        double apart = images_apart(got, &wanted, 3);
        assert_that(apart <= allowed, "%s: face %d is %g of 255 off", name, face, apart);
        image_free(&wanted);
    }
    texture_free(&cube);
}

static void assert_file_shows(const char *name, Image wanted, double allowed)
{
    Error error;
    Texture file;
    assert_ok(texture_load(scratch(name), &(ReadParams){0}, &file, &error));
    double apart = images_apart(&file.images[0][0], &wanted, 3);
    assert_that(apart <= allowed, "%s is %g of 255 off", name, apart);
    texture_free(&file);
    image_free(&wanted);
}

static void every_grid_is_read_and_written(void **state)
{
    (void)state;
    save_faces("grid", "%s.png", SHORT_WORDS);
    for (size_t i = 0; i < COUNT_OF(sky_grids); i++) {
        const char *name = sky_grids[i].name;
        scratch_save(format("%s.png", name), sky_grid(&sky_grids[i], SIDE));
        assert_is_sky(format("%s.png", name), 0, 0);
        assert_runs("embm-tex cube grid -o made-%s.dds --layout %s", name, name);
        assert_file_shows(format("made-%s.dds", name), sky_grid(&sky_grids[i], SIDE), 0);
        assert_is_sky(format("made-%s.dds", name), 0, 0);
    }
    assert_runs("embm-tex cube grid -o cube.dds && embm-tex cube cube.dds -o default.png && "
                "embm-tex convert cube.dds -o converted.png");
    assert_is_sky("cube.dds", 0, 0);
    assert_file_shows("default.png", sky_grid(&sky_grids[0], SIDE), 0);
    assert_file_shows("converted.png", sky_grid(&sky_grids[0], SIDE), 0);
}

static void every_naming_is_found(void **state)
{
    static const char *const namings[][3] = {
        {"%s.png", SHORT_WORDS, "nz.png"},
        {"room2%s.raw", SHORT_WORDS, "room2py.raw"},
        {"My Sky - %s.PNG", "PX,Nx,pY,NY,pz,NZ", "My Sky - Nx.PNG"},
        {"%s.dds", "posx,negx,posy,negy,posz,negz", "negy.dds"},
        {"a.b.%s.png", "pos-x,neg-x,pos-y,neg-y,pos-z,neg-z", "a.b.pos-x.png"},
        {"Sky%s.png", "Pos_X,Neg_X,Pos_Y,Neg_Y,Pos_Z,Neg_Z", "SkyNeg_Z.png"},
        {"sky_%s.png", "right,left,top,bottom,front,back", "sky_front.png"},
        {"back%s.png", "Right,Left,Up,Down,Front,Back", "backUp.png"},
        {"sky%s.png", "+X,-X,+Y,-Y,+Z,-Z", "sky-Y.png"},
        {"sky_%s.png", "x+,x-,y+,y-,z+,z-", "sky_z-.png"},
        {"Sun_%s.png", "Left+X,Right-X,Up+Y,Down-Y,Front+Z,Back-Z", "Sun_Up+Y.png"},
        {"Cam_%s.png", "2_Left+X,3_Right-X,4_Up+Y,5_Down-Y,0_Front+Z,1_Back-Z", "Cam_4_Up+Y.png"},
        {"doom_%s.tga", "right,left,up,down,forward,back", "doom_forward.tga"},
        {"unit1_%s.tga", "ft,bk,up,dn,rt,lf", "unit1_dn.tga"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(namings); i++) {
        const char *folder = format("naming %zu", i);
        save_faces(folder, namings[i][0], namings[i][1]);
        assert_runs("cd '%s' && for f in *; do touch \"._$f\" \"$f.import\" \"${f%%.*}.xcf\"; done "
                    "&& touch readme.txt setup.png && mkdir old",
                    folder);
        assert_is_sky(folder, 0, 0);
        assert_is_sky(format("%s/", folder), 0, 0);
        assert_is_sky(format("%s/%s", folder, namings[i][2]), 0, 0);
    }
    assert_runs(
        "cd 'naming 0' && embm-tex cube px.png -o ../here.png && embm-tex cube . -o ../dot.png");
    assert_is_sky("here.png", 0, 0);
    assert_is_sky("dot.png", 0, 0);
}

static void faces_of_mixed_kinds_are_unified(void **state)
{
    Error error;
    (void)state;
    save_faces("mixed", "%s.png", SHORT_WORDS);
    Image face = sky_face(2, SIDE, SAMPLE_U8), rgba;
    assert_ok(image_convert(&face, 4, SAMPLE_U8, &rgba, &error));
    image_free(&face);
    scratch_save("mixed/py.raw", rgba);
    assert_runs(
        "cd mixed && rm py.png && embm-tex convert nx.png -o nx.dds --bits 16 && rm nx.png");
    assert_is_sky("mixed", 0, 0.51);
    assert_runs("embm-tex cube mixed --raw-size 5x3 -o other_size.png");
    assert_is_sky("other_size.png", 0, 0.51);
}

static Image turned_by_quarters(Image image, int quarters)
{
    for (; quarters > 0; quarters--) {
        Image turned = image_filled(SIDE, SIDE, 3, SAMPLE_U8, 0);
        for (int i = 0; i < SIDE * SIDE; i++)
            memcpy(image_texel(&turned, SIDE - 1 - i / SIDE, i % SIDE), image_texel(&image, i, 0),
                   3);
        image_free(&image);
        image = turned;
    }
    return image;
}

/* Unity's left is +x. Quake, Source and Doom 3 each turn the top and the bottom in their own way.
 */
static void the_convention_whose_edges_meet_is_taken(void **state)
{
    (void)state;
    save_faces("unity", "%s.png", "Left,Right,Up,Down,Front,Back");
    save_faces("quake", "%s.png", "ft,bk,up,dn,rt,lf");
    for (int turns = 0; turns < 16; turns++) {
        scratch_save("unity/Up.png", turned_by_quarters(sky_face(2, SIDE, SAMPLE_U8), turns % 4));
        scratch_save("unity/Down.png", turned_by_quarters(sky_face(3, SIDE, SAMPLE_U8), turns / 4));
        scratch_save("quake/up.png", turned_by_quarters(sky_face(2, SIDE, SAMPLE_U8), turns / 4));
        scratch_save("quake/dn.png", turned_by_quarters(sky_face(3, SIDE, SAMPLE_U8), turns % 4));
        assert_is_sky("unity", 0, 0);
        assert_is_sky("quake", 0, 0);
    }
}

static void faces_are_changed_only_with_a_notice(void **state)
{
    (void)state;
    save_faces("varies", "%s.png", "right,left,top,bottom,front,back");
    assert_says("", "embm-tex cube varies -o a.png");
    save_faces("varies", "%s.png", "left,right,top,bottom,front,back");
    assert_says("px and nx exchanged", "embm-tex cube varies -o b.png && cmp a.png b.png");
    assert_says("", "embm-tex cube varies --keep-faces --layout faces -o kept.png");
    assert_true(files_apart("kept_px.png", "varies/right.png", 3) == 0);

    save_faces("caps", "%s.png", SHORT_WORDS);
    for (int face = 2; face < 4; face++)
        scratch_save(face == 2 ? "caps/py.png" : "caps/ny.png",
                     turned_by_quarters(sky_face(face, SIDE, SAMPLE_U8), 2));
    assert_says("do not meet, but would with py turned by 180",
                "embm-tex cube caps --layout faces -o kept.png");
    assert_true(files_apart("kept_py.png", "caps/py.png", 3) == 0);
    assert_says("do not meet",
                "embm-tex cube caps --keep-faces -o a.png && embm-tex cube a.png -o b.png");
    save_faces("caps", "%s.png", "px,nx,py,ny,nz,pz");
    assert_says("do not meet", "embm-tex cube caps -o a.png");
}

static void stars_are_left_as_they_are(void **state)
{
    uint64_t seed = 1;
    (void)state;
    for (int round = 0; round < 300; round++) {
        Texture cube = {.faces = CUBE_FACES, .levels = 1};
        const int side = 32 << round % 3;
        for (int face = 0; face < CUBE_FACES; face++) {
            cube.images[face][0] = image_filled(side, side, 1, SAMPLE_U8, 0);
            for (int star = 0; star < 10 + round; star++)
                texel_set(&cube.images[face][0], (int)(random_next(&seed) % side),
                          (int)(random_next(&seed) % side), 0, random_between(&seed, 0.2, 1));
        }
        const SeamMending mending = seams_find_mending(&cube);
        assert_that(!mending.exchange && !mending.turns[0] && !mending.turns[1] &&
                        !mending.gaps_stay,
                    "round %d", round);
        texture_free(&cube);
    }
}

static void small_faces_and_half_walls_fill_the_cube(void **state)
{
    (void)state;
    save_faces("uneven", "%s.png", SHORT_WORDS);
    scratch_save("uneven/ny.png", sky_face(3, SIDE / 2, SAMPLE_U8));
    assert_is_sky("uneven", 0, 5);

    Image wall = sky_face(4, SIDE, SAMPLE_U8), wanted = sky_face(4, SIDE, SAMPLE_U8);
    wall.height /= 2;
    scratch_save("uneven/pz.png", wall);
    for (int y = SIDE / 2; y < SIDE; y++)
        memcpy(image_row(&wanted, y), image_row(&wanted, y - 1), image_row_size(&wanted));
    Texture cube = load("uneven", 0);
    assert_true(images_apart(&cube.images[4][0], &wanted, 3) == 0);
    image_free(&wanted);
    texture_free(&cube);
}

static void other_peoples_skies_are_the_same_sky(void **state)
{
    static const char *const names[] = {"quake", "unity", "small", "grid3x2.png"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_runs("cp -r '%s' case-%s", corpus(format("cases/skies/%s", names[i])), names[i]);
        assert_is_sky(format("case-%s", names[i]), 0, strcmp(names[i], "small") == 0 ? 30 : 1.01);
        assert_runs("chmod -R u+w case-%s", names[i]);
    }
    assert_says("", "embm-tex cube %s -o a.png", corpus("cases/guesses/stars"));
    assert_says("do not meet", "embm-tex cube %s -o a.png", corpus("cases/guesses/caps-turned"));
}

static bool is_taken_for_sky(const char *name)
{
    Texture file = scratch_texture(name);
    const bool is_sky = environment_recognise(scratch(name), &file);
    texture_free(&file);
    return is_sky;
}

/* The room's walls have different colours, so its edges meet badly. */
static void skies_are_told_from_other_pictures_of_their_shape(void **state)
{
    static const char *const layouts[] = {"cross", "vcross", "strip", "vstrip", "grid", "equirect"};
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(layouts); i++) {
        const char *name = format("room%zu.png", i), *other = format("other%zu.png", i);
        assert_runs("embm-tex cube $ROOT/data/room_px.raw --layout %s --size %d -o %s",
                    layouts[i / 2], i % 2 ? 32 : 100, name);
        assert_that(is_taken_for_sky(name), "%s is not taken for a sky", layouts[i / 2]);
        assert_runs("convert %s -resize $(identify -format %%wx%%h %s)! %s",
                    i < 10 && i % 2 ? "wizard:" : "rose:", name, other);
        assert_that(!is_taken_for_sky(other), "a picture is taken for a %s", layouts[i / 2]);
    }
}

static void a_photograph_is_not_cut_into_faces_in_silence(void **state)
{
    (void)state;
    assert_refused("300 x 200 is not an environment",
                   "convert rose: -resize 300x200! 3x2.png && embm-tex cube 3x2.png -o no.png");
    assert_says("", "embm-tex cube 3x2.png --keep-faces -o cut.png");
    Run result = run("convert rose: -resize 400x300! 4x3.png && embm-tex cube 4x3.png -o cut.png");
    assert_true(result.status == 0 && strstr(result.err, "looks like one flat picture"));

    /* Faces of six plain colours meet no better, but are a sky. */
    assert_runs(
        "convert -size 16x16 \\( xc:red xc:cyan xc:lime +append \\) "
        "\\( xc:magenta xc:blue xc:yellow +append \\) -append six.png && "
        "embm-tex cube six.png --layout grid -o back.png && embm-tex diff six.png back.png");
    assert_string_equal(run("embm-tex cube back.png -o cross.png 2>/dev/null && "
                            "embm-tex cube cross.png -o cube.dds")
                            .err,
                        "");
}

static void a_panorama_named_like_a_face_is_a_panorama(void **state)
{
    (void)state;
    assert_runs("mkdir lone");
    scratch_save("lone/sky_front.png", sky_panorama(128, SAMPLE_U8));
    scratch_save("lone/backup.png", sky_panorama(127, SAMPLE_U8));
    Image cropped = sky_panorama(512, SAMPLE_U8);
    cropped.height--;
    scratch_save("lone/cropped.png", cropped);
    assert_is_sky("lone/cropped.png", 0, 2.5);
    assert_is_sky("lone/sky_front.png", 0, 1.5);
    assert_is_sky("lone/backup.png", 0, 1.5);
}

static void wrong_faces_are_named(void **state)
{
    (void)state;
    save_faces("two", "day_%s.png", SHORT_WORDS);
    save_faces("two", "night_%s.png", SHORT_WORDS);
    assert_refused("several sets", "embm-tex cube two -o no.png");
    assert_runs("rm two/night_* && cp two/day_px.png two/day_px.tga");
    assert_is_sky("two", 0, 0);
    save_faces("two", "day_%s.dds", SHORT_WORDS);
    assert_refused("several sets", "embm-tex cube two -o no.png");
    assert_is_sky("two/day_ny.dds", 0, 0);

    save_faces("bad", "sky_%s.png", "pos-x,neg-x,pos-y,neg-y,pos-z,neg-z");
    scratch_save("bad/sky_neg-y.png", sky_panorama(SIDE, SAMPLE_U8));
    assert_refused("sky_neg-y.png: a cube's face must be square", "embm-tex cube bad -o no.png");
    assert_refused("sky_neg-y.png", ": > bad/sky_neg-y.png && embm-tex cube bad -o no.png");
    assert_refused("negy is missing", "rm bad/sky_neg-y.png && embm-tex cube bad -o no.png");
    assert_refused("5 of a cube's 6", "embm-tex cube bad/sky_pos-x.png -o no.png");
    assert_refused("no cube faces", "mkdir empty && embm-tex cube empty -o no.png");
    assert_refused("24 x 24 is not an environment",
                   "cp bad/sky_pos-x.png flat.png && embm-tex cube flat.png -o no.png");
    assert_runs("test ! -e no.png");
}

static void panoramas_follow_the_formula_at_any_size(void **state)
{
    static const int sides[] = {0, 31, 200, 520};
    (void)state;
    for (SampleType type = SAMPLE_U8; type <= SAMPLE_F32; type++) {
        const char *name = format("panorama%d.dds", type);
        scratch_save(name, sky_panorama(512, type));
        for (size_t i = 0; i < COUNT_OF(sides); i++)
            assert_is_sky(name, sides[i], type == SAMPLE_U8 ? 1.01 : 0.5);
    }
}

static void no_chain_of_layouts_mirrors_the_sky(void **state)
{
    static const char *const layouts[] = {"cross",  "vcross",   "strip",
                                          "vstrip", "equirect", "faces"};
    uint64_t seed = 1;
    (void)state;
    const char *name = "chain.png";
    scratch_save(name, sky_panorama(256, SAMPLE_U16));
    for (int step = 0; step < 12; step++) {
        const char *layout = layouts[step < 6 ? (uint32_t)step : random_next(&seed) % 6];
        assert_runs("embm-tex cube %s -o chain%d.png --layout %s", name, step, layout);
        name = format("chain%d%s.png", step, strcmp(layout, "faces") == 0 ? "_ny" : "");
        assert_is_sky(name, 0, 1);
    }
    assert_runs("embm-tex cube %s -o last.png --layout equirect --size 40", name);
    assert_file_shows("last.png", sky_panorama(160, SAMPLE_U16), 1);
}

/* Faces that were clamped at their edges would be 7 of 255 off there. */
static void enlarged_faces_blend_across_their_edges(void **state)
{
    (void)state;
    scratch_save("small.png", sky_panorama(256, SAMPLE_U16));
    assert_runs("embm-tex cube small.png -o small.dds --size 8");
    assert_is_sky("small.dds", 64, 3.5);
}

static void the_sphere_map_is_a_mirror_ball(void **state)
{
    static const float default_view[9] = {1, 0, 0, 0, 1, 0, 0, 0, -1};
    Error error;
    (void)state;
    scratch_save("ball.png", sky_panorama(256, SAMPLE_U8));
    Texture cube = load("ball.png", 0), maps[2];
    assert_ok(prepare_environment(&cube, (Exposure){.stops = 0}, &error) &&
              prepare_sphere_map(&cube, default_view, &maps[0], &error));
    assert_runs("embm-tex cube ball.png -o map.png --layout sphere --size 150");
    assert_ok(texture_load(scratch("map.png"), &(ReadParams){0}, &maps[1], &error));
    for (int i = 0; i < 2; i++) {
        const Image *map = &maps[i].images[0][0];
        Image wanted = sky_sphere_map(i == 0 ? map->width : 150);
        /* At the very rim, half a texel is a wide angle. */
        for (int y = 0; y < wanted.height; y++)
            for (int x = 0; x < wanted.width; x++)
                if (fabs(hypot(x + 0.5 - wanted.width / 2.0, y + 0.5 - wanted.width / 2.0) -
                         wanted.width / 2.0) < 1.5)
                    memcpy(image_texel(&wanted, x, y), image_texel(map, x, y), 3);
        assert_true(images_apart(map, &wanted, 3) <= 2.01);
        image_free(&wanted);
        texture_free(&maps[i]);
    }
    texture_free(&cube);
}

/* Red is a checker of single texels, green has lines of longitude and blue of latitude. */
static void a_small_cube_does_not_alias(void **state)
{
    (void)state;
    Image fine = image_filled(2040, 1020, 3, SAMPLE_U8, 0);
    for (int y = 0; y < fine.height; y++)
        for (int x = 0; x < fine.width; x++)
            for (int c = 0; c < 3; c++)
                texel_set(&fine, x, y, c, (int[]){x + y, x / 3, y / 2}[c] % 2);
    scratch_save("fine.dds", fine);
    assert_runs("embm-tex cube fine.dds -o fine-cube.dds --no-mips");
    for (int round = 0; round < 4; round++) {
        int side = round < 2 ? 16 : 13;
        Texture cube = load(round % 2 ? "fine.dds" : "fine-cube.dds", side);
        Image grey = image_filled(side, side, 3, SAMPLE_F32, 0.5);
        for (int face = 0; face < 6; face++) {
            double apart = images_apart(&cube.images[face][0], &grey, 3);
            assert_that(apart < 12, "side %d, face %d is %g off grey", side, face, apart);
        }
        image_free(&grey);
        texture_free(&cube);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_grid_is_read_and_written),
        cmocka_unit_test(every_naming_is_found),
        cmocka_unit_test(faces_of_mixed_kinds_are_unified),
        cmocka_unit_test(the_convention_whose_edges_meet_is_taken),
        cmocka_unit_test(faces_are_changed_only_with_a_notice),
        cmocka_unit_test(stars_are_left_as_they_are),
        cmocka_unit_test(small_faces_and_half_walls_fill_the_cube),
        cmocka_unit_test(other_peoples_skies_are_the_same_sky),
        cmocka_unit_test(skies_are_told_from_other_pictures_of_their_shape),
        cmocka_unit_test(a_photograph_is_not_cut_into_faces_in_silence),
        cmocka_unit_test(a_panorama_named_like_a_face_is_a_panorama),
        cmocka_unit_test(wrong_faces_are_named),
        cmocka_unit_test(panoramas_follow_the_formula_at_any_size),
        cmocka_unit_test(no_chain_of_layouts_mirrors_the_sky),
        cmocka_unit_test(enlarged_faces_blend_across_their_edges),
        cmocka_unit_test(the_sphere_map_is_a_mirror_ball),
        cmocka_unit_test(a_small_cube_does_not_alias),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
