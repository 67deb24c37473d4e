/* What users stored with an earlier release keeps its picture. tests/stored holds option files and
 * kits of embm 1.0.0 and 2.0.0, each with the picture that its release drew from it. Of kit-2, only
 * the files that embm reads are kept. */
#include <string.h>

#include "base/memory.h"
#include "support/drivers.h"
#include "support/support.h"

#define STORED "$ROOT/tests/stored/"

/* In steps of 1/255. */
static double distance_from_stored(const char *options, const char *stored_picture)
{
    assert_runs("embm render --renderer cpu %s -o now.png && cp " STORED "%s then.png", options,
                stored_picture);
    Image now = picture_load("now.png"), then = picture_load("then.png");
    const double rms = pictures_rms(&now, &then);
    image_free(&now);
    image_free(&then);
    return rms;
}

/* Each of these files meets one default that has changed, so without its first line it differs. */
static void option_files_of_version_1_give_their_old_pictures(void **state)
{
    (void)state;
    static const char *const names[] = {"color", "terraces", "studio",
                                        "mesh",  "portrait", "luminance"};
    assert_runs("rm -rf copy && cp -r " STORED "options copy && sed -i 1d copy/*.options");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *picture = format("options/%s.png", names[i]);
        const double migrated =
            distance_from_stored(format("@" STORED "options/%s.options", names[i]), picture);
        const double unmarked = distance_from_stored(format("@copy/%s.options", names[i]), picture);
        assert_that(migrated < 1 && unmarked > 4, "%s: %.2f with its first line and %.2f without",
                    names[i], migrated, unmarked);
    }
}

static void option_files_of_version_2_give_their_old_pictures(void **state)
{
    (void)state;
    static const char *const names[] = {"2-wave", "2-water", "2-blue"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const double rms = distance_from_stored(format("@" STORED "options/%s.options", names[i]),
                                                format("options/%s.png", names[i]));
        assert_that(rms < 0.2, "%s: %.2f", names[i], rms);
    }
}

static void version_1_is_known_with_a_byte_order_mark_and_other_line_ends(void **state)
{
    (void)state;
    assert_runs("(printf '\\357\\273\\277'; sed 's/$/\\r/' " STORED
                "options/color.options) >dos.options");
    assert_true(distance_from_stored("@dos.options", "options/color.png") < 1);
}

static void an_option_before_a_file_of_version_1_still_counts(void **state)
{
    (void)state;
    assert_runs("embm render --material gold @" STORED "options/color.options -o before.png && "
                "embm render @" STORED
                "options/color.options --material gold -o after.png && cmp before.png after.png");
    assert_true(distance_from_stored("--material gold @" STORED "options/color.options",
                                     "options/color.png") > 4);
}

static void options_beside_a_file_of_version_1_are_not_lost_in_silence(void **state)
{
    (void)state;
    const char *file = "@" STORED "options/luminance.options";
    assert_true(
        distance_from_stored(format("%s --luminance 0.2,0", file), "options/luminance.png") > 4);
    assert_string_equal(run("embm render --renderer cpu %s -o a.png", file).err, "");
    const char *said = run("embm render --renderer cpu @" STORED
                           "kit-reflect/scene.options --depth 0.3 --env lake -o a.png")
                           .err;
    assert_that(strstr(said, "--depth has no effect") && strstr(said, "lake: is not drawn"), "%s",
                said);
}

static void kits_give_their_old_pictures_and_still_check(void **state)
{
    (void)state;
    static const char *const kits[] = {
        "kit-reflect",
        "kit-2",
#ifdef HAVE_JSON /* its mesh is a glTF file */
        "kit-mesh",
#endif
    };
    for (size_t i = 0; i < COUNT_OF(kits); i++) {
        const char *options = format("@" STORED "%s/scene.options", kits[i]);
        const double rms = distance_from_stored(options, format("%s/expected.png", kits[i]));
        assert_that(rms < 1, "%s: %.2f", kits[i], rms);
        assert_true(distance_from_stored(format("%s --view normal", options),
                                         format("%s/view_normal.png", kits[i])) < 1);
        assert_runs("embm check " STORED "%s/expected.png %s", kits[i], options);
        assert_runs("embm check " STORED "%s/expected.png " STORED "%s", kits[i], kits[i]);
    }
}

static void a_later_version_is_refused(void **state)
{
    (void)state;
    assert_refused(
        "version 3",
        "echo '# embm options, version 3' >later.options && embm render @later.options -o a.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(option_files_of_version_1_give_their_old_pictures),
        cmocka_unit_test(option_files_of_version_2_give_their_old_pictures),
        cmocka_unit_test(version_1_is_known_with_a_byte_order_mark_and_other_line_ends),
        cmocka_unit_test(an_option_before_a_file_of_version_1_still_counts),
        cmocka_unit_test(options_beside_a_file_of_version_1_are_not_lost_in_silence),
        cmocka_unit_test(kits_give_their_old_pictures_and_still_check),
        cmocka_unit_test(a_later_version_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
