#include "render/pace.h"

#include <math.h>
#include <stdbool.h>

/* A rung is entered if its frames would take at most enter_share of their period, and left if they
 * take over leave_share. The gap between the two keeps the count from flipping to and fro when the
 * time is near the limit. So does the wait after a fall. */
static const double enter_share = 0.8, leave_share = 0.95;
enum { HOLD_AFTER_FALL = 24 };

static int rung_samples(int rung, int limit)
{
    int samples = rung > 0 ? 4 : 1;
    for (int i = 1; i < rung; i++)
        samples *= 2;
    return samples < limit ? samples : limit;
}

static double rung_period(int rung)
{
    return rung == 1 ? 1.0 / 30 : 1.0 / 60;
}

/* The most by which a frame's time can change between two rungs. */
static double sample_ratio(int to, int from, int limit)
{
    return (double)rung_samples(to, limit) / rung_samples(from, limit);
}

int pace_samples(const Pace *pace, int limit)
{
    return rung_samples(pace->rung, limit);
}

/* The median, so that a frame which compiles a shader or uploads a map counts for nothing. */
static double typical_time(const Pace *pace)
{
    double median = INFINITY;
    for (int i = 0; i < pace->recent_count; i++) {
        int not_longer = 0;
        for (int k = 0; k < pace->recent_count; k++)
            not_longer += pace->recent[k] <= pace->recent[i];
        if (2 * not_longer >= pace->recent_count)
            median = fmin(median, pace->recent[i]);
    }
    return median;
}

static void fall(Pace *pace, int limit, double time)
{
    const int from = pace->rung;
    do
        pace->rung--;
    while (pace->rung > 1 &&
           time * sample_ratio(pace->rung, from, limit) > leave_share * rung_period(pace->rung));
    pace->hold = HOLD_AFTER_FALL;
}

static void climb(Pace *pace, int limit, double time)
{
    /* Take every rung that would fit even if all the time went into samples. */
    const int from = pace->rung;
    while (pace_samples(pace, limit) < limit && time * sample_ratio(pace->rung + 1, from, limit) <=
                                                    enter_share * rung_period(pace->rung + 1))
        pace->rung++;
    if (pace->rung > from || pace_samples(pace, limit) == limit)
        return;

    /* Much of the time may be the background's, which is drawn once. Only a trial can tell. Until
     * the next rung has been measured, assume that a quarter of the time goes into samples. */
    const double hope = 1 + (sample_ratio(from + 1, from, limit) - 1) / 4;
    const double growth = pace->growth[from + 1] > 0 ? pace->growth[from + 1] : hope;
    if (time * growth <= enter_share * rung_period(from + 1)) {
        pace->rung++;
        pace->time_below = time;
    }
}

void pace_record(Pace *pace, int limit, double seconds)
{
    while (pace->rung > 0 && rung_samples(pace->rung - 1, limit) == limit) /* limit has shrunk */
        *pace = (Pace){.rung = pace->rung - 1};

    /* Two frames in a row that are far too slow make the input lag, so they decide at once. */
    const double period = rung_period(pace->rung);
    const double previous = pace->recent_count ? pace->recent[pace->recent_count - 1] : 0;
    const bool lagging = fmin(previous, seconds) > 2 * period;
    pace->recent[pace->recent_count++] = seconds;
    if (pace->recent_count < PACE_FRAMES && !lagging)
        return;

    const double time = lagging ? fmin(previous, seconds) : typical_time(pace);
    if (pace->time_below > 0)
        pace->growth[pace->rung] = time / pace->time_below;
    pace->time_below = 0;
    pace->recent_count = 0;
    if (pace->rung > 0 && time > leave_share * period)
        fall(pace, limit, time);
    else if (pace->hold > 0)
        pace->hold--;
    else
        climb(pace, limit, time);
}
