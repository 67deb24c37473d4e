/* How keys and the pointer move the object, on a clock of the test's own. */
#include <math.h>

#include <cglm/struct.h>

#include "app/viewer/motion.h"
#include "support/support.h"

enum { TRIALS = 200 };

static const double start = 1000; /* seconds; any time will do */

typedef struct {
    double reach;          /* radians, from the press to the last move */
    double speed;          /* radians a second, to the right */
    double report_seconds; /* between the mouse's reports */
    double frame_seconds;  /* the reports that come during a frame are all seen at its end */
} Hand;

static Hand hand_random(uint64_t *seed)
{
    return (Hand){1.2, random_between(seed, 1, 4), 1 / random_between(seed, 125, 1000),
                  random_between(seed, 0.002, 0.04)};
}

static double end_of_frame(const Hand *hand, double seconds)
{
    return start + ceil(seconds / hand->frame_seconds) * hand->frame_seconds;
}

/* The pixel of an 800 x 600 window that is this far round the trackball from its middle. */
static vec2s pixel_round(double radians)
{
    return (vec2s){{(float)(400 + 240 * sin(radians)), 300}};
}

/* Drags, holds still for `pause` seconds and lets go. Returns how fast the
 * object then turns to the right. */
static double speed_after_drag(const Hand *hand, double pause)
{
    Settings settings = {.size = {800, 600}};
    Motion motion = {0};
    motion_grab(&motion, start);
    const double step = hand->speed * hand->report_seconds;
    const int count = (int)(hand->reach / step);
    for (int i = 1; i <= count; i++)
        motion_drag(&motion, &settings, pixel_round((i - 1) * step - 0.6),
                    pixel_round(i * step - 0.6), end_of_frame(hand, i * hand->report_seconds));
    const double now = end_of_frame(hand, count * hand->report_seconds + pause);
    motion_release(&motion, now);

    settings.rotate[1] = 0;
    motion_advance(&motion, &settings, now + 0.1);
    return glm_rad(settings.rotate[1]) / 0.1;
}

/* A frame blurs when things happened, by up to its own length in the flick's tenth of a second. */
static void a_flick_spins_it_as_fast_as_the_hand_went(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        const Hand hand = hand_random(&seed);
        const double speed = speed_after_drag(&hand, 0);
        assert_that(fabs(speed / hand.speed - 1) < 0.15 + hand.frame_seconds / 0.1,
                    "%g radians a second for a hand's %g, with %g s a report and %g s a frame",
                    speed, hand.speed, hand.report_seconds, hand.frame_seconds);
    }
}

static void a_short_flick_is_as_fast_as_a_long_one(void **state)
{
    (void)state;
    for (int hundredths = 3; hundredths < 15; hundredths++) {
        const Hand hand = {3 * hundredths / 100.0, 3, 0.001, 0.002};
        assert_float_equal(speed_after_drag(&hand, 0), 3, 0.3);
    }
}

static void a_hand_that_stops_first_leaves_it_still(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        const Hand hand = hand_random(&seed);
        assert_true(speed_after_drag(&hand, random_between(&seed, 0.15, 2)) == 0);
    }
}

static void one_jump_of_the_pointer_is_no_flick(void **state)
{
    (void)state;
    Settings settings = {.size = {800, 600}};
    Motion motion = {0};
    motion_grab(&motion, start);
    motion_drag(&motion, &settings, pixel_round(0), pixel_round(0.5), start);
    motion_release(&motion, start);
    assert_false(motion_advance(&motion, &settings, start + 1));
    assert_float_equal(settings.rotate[1], glm_deg(0.5f), 0.01);
}

/* A tap counts as a twentieth of a second. */
static void an_arrow_turns_it_90_degrees_a_second_at_any_frame_rate(void **state)
{
    (void)state;
    enum { RIGHT = 2 };
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        const double held = random_between(&seed, 0, 0.9);
        const double frame_seconds = pow(10, random_between(&seed, -2.4, 0));
        Settings settings = {0};
        Motion motion = {0};
        motion_arrow(&motion, &settings, RIGHT, true, start);
        for (int frame = 1; frame * frame_seconds < held; frame++)
            assert_true(motion_advance(&motion, &settings, start + frame * frame_seconds));
        motion_arrow(&motion, &settings, RIGHT, false, start + held);
        assert_false(motion_advance(&motion, &settings, start + 5));
        assert_float_equal(settings.rotate[1], (float)(90 * fmax(held, 0.05)), 0.2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flick_spins_it_as_fast_as_the_hand_went),
        cmocka_unit_test(a_short_flick_is_as_fast_as_a_long_one),
        cmocka_unit_test(a_hand_that_stops_first_leaves_it_still),
        cmocka_unit_test(one_jump_of_the_pointer_is_no_flick),
        cmocka_unit_test(an_arrow_turns_it_90_degrees_a_second_at_any_frame_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
