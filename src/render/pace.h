/* How many samples a pixel a window draws while its picture moves: as many as fit into a sixtieth
 * of a second, or four if those fit into a thirtieth. The choice goes by measured frame times.
 *
 * The counts are the rungs of a ladder: 1, 4, 8, 16 and so on, up to the user's limit. Two is left
 * out, because two sharp samples are noisier than one that is filtered for the whole pixel. */
#ifndef EMBM_RENDER_PACE_H
#define EMBM_RENDER_PACE_H

enum { PACE_RUNGS = 8, PACE_FRAMES = 5 };

/* All zeros is a window that has drawn nothing yet. */
typedef struct {
    int rung;
    double recent[PACE_FRAMES]; /* seconds, of this rung's frames since the last decision */
    int recent_count;
    double time_below; /* a frame's time on the rung below, while this rung is on trial; else 0 */
    double growth[PACE_RUNGS]; /* each rung's frame time over that of the rung below, or 0 */
    int hold;                  /* decisions to wait before climbing again */
} Pace;

/* The samples for the next frame, from 1 to `limit`, which is at most 256. */
int pace_samples(const Pace *pace, int limit);

/* Notes how long that frame's work took. The time must not include a wait for the display. */
void pace_record(Pace *pace, int limit, double seconds);

#endif
