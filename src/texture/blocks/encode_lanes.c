/* The encoders of BC1 to BC5. Each lane works on one block.
 *
 * An 8-byte part of a block stores the two ends of a line, and for each texel one of a few evenly
 * spaced positions on that line. From a first guess, two steps take turns: each texel goes to its
 * nearest position, and the ends move to where they suit those positions best. */
#include <float.h>

#include "base/lanes.h"
#include "texture/blocks/blocks.h"

/* Keeps the divisors of a flat block above zero. */
#define TINY 1e-6f

typedef struct {
    int channels, index_bits;
    float tops[3], spacings[3]; /* an end's value is floor(code * spacing), for codes up to top */
    int shifts[3];              /* of each channel within an end */
    int zero;                   /* the code that stands for 0 */
} PartFormat;

/* Hardware widens 5 and 6 bits to 8 by repeating the top bits, which these spacings express. */
static const PartFormat colors = {3, 2, {31, 63, 31}, {8.25f, 4.0625f, 8.25f}, {11, 5, 0}, 0};
static const PartFormat ramp = {1, 3, {255}, {1}, {0}, 0};
static const PartFormat signed_ramp = {1, 3, {254}, {1}, {0}, 127};

typedef struct {
    Floats codes[3][2]; /* by channel and end */
    Floats error;       /* squared, less a constant */
} Ends;

typedef struct {
    Floats means[3], values[3][16];   /* v: each texel less the block's mean */
    Floats positions[16];             /* whole numbers; u is a position scaled to run from 0 to 1 */
    Floats mean_u, spread, slopes[3]; /* spread sums (u - mean_u)^2, and a slope sums u v */
    Ends best;
} Fit;

LANES_INLINE float last_position(const PartFormat *format)
{
    return (float)((1 << format->index_bits) - 1);
}

LANES_INLINE Floats nearest_up_to(Floats value, float top)
{
    return floats_of(ints_of(floats_clamp(value + 0.5f, 0, top)));
}

LANES_INLINE Floats code_value(const PartFormat *format, int c, Floats code)
{
    return floats_of(ints_of(code * format->spacings[c]));
}

LANES_INLINE Floats texel_along(const PartFormat *format, const Fit *fit, int i, const Floats *axis)
{
    Floats along = {0};
#pragma GCC unroll 3
    for (int c = 0; c < format->channels; c++)
        along += fit->values[c][i] * axis[c];
    return along;
}

/* The direction in which the colours vary most: the covariance matrix's first eigenvector, by
 * power iteration from the channel that varies most. Its length is arbitrary. */
static void axis_find(const Fit *fit, Floats axis[3])
{
    Floats sums[3][3];
    for (int a = 0; a < 3; a++)
        for (int b = a; b < 3; b++) {
            Floats sum = {0};
            for (int i = 0; i < 16; i++)
                sum += fit->values[a][i] * fit->values[b][i];
            sums[a][b] = sums[b][a] = sum;
        }
    const Floats scale = 1 / (sums[0][0] + sums[1][1] + sums[2][2] + TINY);
    axis[0] = -floats_of((sums[0][0] > sums[1][1]) & (sums[0][0] > sums[2][2]));
    axis[2] = -floats_of((sums[2][2] > sums[1][1]) & (sums[2][2] >= sums[0][0]));
    axis[1] = 1 - axis[0] - axis[2];
    for (int turn = 0; turn < 4; turn++) {
        const Floats x = axis[0], y = axis[1], z = axis[2];
        for (int a = 0; a < 3; a++)
            axis[a] = (sums[a][0] * x + sums[a][1] * y + sums[a][2] * z) * scale;
    }
}

/* Puts each texel at the position nearest to (axis . v - start) / length of the way. */
LANES_INLINE void texels_place(const PartFormat *format, Fit *fit, const Floats *axis, Floats start,
                               Floats length)
{
    const float last = last_position(format), step = 1 / last;
    const Floats scale = last / length;
    Floats sum = {0}, squares = {0}, slopes[3] = {0};
    for (int i = 0; i < 16; i++) {
        const Floats at = nearest_up_to((texel_along(format, fit, i, axis) - start) * scale, last);
        fit->positions[i] = at;
        sum += at;
        squares += at * at;
#pragma GCC unroll 3
        for (int c = 0; c < format->channels; c++)
            slopes[c] += at * fit->values[c][i];
    }
    fit->mean_u = sum * (step / 16);
    fit->spread = (squares - sum * sum / 16) * (step * step);
#pragma GCC unroll 3
    for (int c = 0; c < format->channels; c++)
        fit->slopes[c] = slopes[c] * step;
}

/* The first guess reaches from the first texel along the axis to the last. A ramp's positions are
 * kept a whole value apart or more, which stores a narrow range exactly. */
LANES_INLINE void texels_place_first(const PartFormat *format, Fit *fit)
{
    const bool is_ramp = format->channels == 1;
    const float least_length = is_ramp ? last_position(format) : TINY;
    Floats axis[3] = {floats_all(1)}, high = {0};
    Floats low = (is_ramp ? format->tops[0] - least_length : FLT_MAX) - fit->means[0];
    if (!is_ramp)
        axis_find(fit, axis);
    for (int i = 0; i < 16; i++) {
        const Floats along = texel_along(format, fit, i, axis);
        low = floats_min(low, along);
        high = floats_max(high, along);
    }
    texels_place(format, fit, axis, low, floats_max(high - low, floats_all(least_length)));
}

LANES_INLINE void texels_place_between(const PartFormat *format, Fit *fit, const Ends *ends)
{
    Floats axis[3], start = {0}, length = floats_all(TINY);
#pragma GCC unroll 3
    for (int c = 0; c < format->channels; c++) {
        const Floats first = code_value(format, c, ends->codes[c][0]);
        axis[c] = code_value(format, c, ends->codes[c][1]) - first;
        start += (first - fit->means[c]) * axis[c];
        length += axis[c] * axis[c];
    }
    texels_place(format, fit, axis, start, length);
}

/* A line that starts at s and rises by d has, less the sum of v^2, the squared error
 *
 *     d (d spread - 2 slope) + 16 (s + d mean_u - mean_v)^2.
 *
 * If the ends were not rounded to codes, the error would be least at d = slope / spread. Three
 * codes near the start of that ideal line are tried, each with the rise that is best for it, so
 * that one end makes up for the rounding of the other. */
LANES_INLINE Floats channel_solve(const PartFormat *format, const Fit *fit, int c, Floats codes[2])
{
    const float top = format->tops[c], per_value = top / (float)(int)(top * format->spacings[c]);
    const Floats mean_u = fit->mean_u, mean_v = fit->means[c];
    const Floats spread = fit->spread, slope = fit->slopes[c];
    const Floats ideal = (mean_v - mean_u * slope * spread / (spread * spread + TINY)) * per_value;
    const Floats per_weight = 1 / (spread + 16 * mean_u * mean_u + TINY);
    Floats least = floats_all(FLT_MAX);
#pragma GCC unroll 3
    for (int shift = -1; shift <= 1; shift++) {
        const Floats first = nearest_up_to(ideal + (float)shift, top);
        const Floats start = code_value(format, c, first);
        const Floats wanted = (slope + 16 * mean_u * (mean_v - start)) * per_weight;
        const Floats second = nearest_up_to((start + wanted) * per_value, top);
        const Floats rise = code_value(format, c, second) - start;
        const Floats bias = start + rise * mean_u - mean_v;
        const Floats error = rise * (rise * spread - 2 * slope) + 16 * bias * bias;
        codes[0] = floats_select(error < least, first, codes[0]);
        codes[1] = floats_select(error < least, second, codes[1]);
        least = floats_min(error, least);
    }
    return least;
}

/* Alternates the two steps twice, and keeps the best ends so far. More rounds gain next to
 * nothing. */
LANES_INLINE void ends_search(const PartFormat *format, Fit *fit)
{
    for (int turn = 0; turn < 2; turn++) {
        Ends ends = {0}, *best = &fit->best;
#pragma GCC unroll 3
        for (int c = 0; c < format->channels; c++)
            ends.error += channel_solve(format, fit, c, ends.codes[c]);
#pragma GCC unroll 3
        for (int c = 0; c < format->channels; c++)
            for (int end = 0; end < 2; end++)
                best->codes[c][end] = floats_select(ends.error < best->error, ends.codes[c][end],
                                                    best->codes[c][end]);
        best->error = floats_min(ends.error, best->error);
        if (turn == 0)
            texels_place_between(format, fit, &ends);
    }
}

/* The greater end goes first, which selects the mode with the most positions. Index 0 is the first
 * end, 1 the second, and the others lie between them in order. */
LANES_INLINE void parts_store(const PartFormat *format, const Fit *fit, int count, uint8_t *parts,
                              size_t stride)
{
    const int last = (1 << format->index_bits) - 1, end_bits = 32 - 8 * format->index_bits;
    Ints ends[2] = {0}, indices[2] = {0};
#pragma GCC unroll 3
    for (int c = 0; c < format->channels; c++)
        for (int end = 0; end < 2; end++)
            ends[end] |= ints_of(fit->best.codes[c][end]) << format->shifts[c];
    const Ints reversed = ends[0] < ends[1];
    for (int i = 0; i < 16; i++) {
        const Ints position = ints_of(fit->positions[i]) ^ (reversed & last);
        const Ints index = ints_select(position == last, ints_all(1), position - (position > 0));
        indices[i / 8] |= index << i % 8 * format->index_bits;
    }
    const Ints first =
        (ints_select(reversed, ends[1], ends[0]) - format->zero) & ((1 << end_bits) - 1);
    const Ints second =
        (ints_select(reversed, ends[0], ends[1]) - format->zero) & ((1 << end_bits) - 1);
    for (int b = 0; b < count; b++) {
        const uint64_t both = (uint64_t)indices[0][b] | (uint64_t)indices[1][b]
                                                            << 8 * format->index_bits;
        const uint64_t part =
            (uint64_t)first[b] | (uint64_t)second[b] << end_bits | both << 2 * end_bits;
        memcpy(parts + b * stride, &part, sizeof part);
    }
}

/* Encodes the channels from `channel` on. Each texel is a word of RGBA bytes. */
LANES_INLINE void parts_encode(const PartFormat *format, const Ints texels[16], int channel,
                               int count, uint8_t *parts, size_t stride)
{
    Fit fit;
    fit.best = (Ends){.error = floats_all(FLT_MAX)};
#pragma GCC unroll 3
    for (int c = 0; c < format->channels; c++) {
        Floats *values = fit.values[c], sum = {0};
        for (int i = 0; i < 16; i++) {
            values[i] = floats_of(texels[i] >> 8 * (channel + c) & 255);
            sum += values[i] = format->zero ? floats_clamp(values[i] - 1, 0, 254) : values[i];
        }
        fit.means[c] = sum / 16;
        for (int i = 0; i < 16; i++)
            values[i] -= fit.means[c];
    }
    texels_place_first(format, &fit);
    ends_search(format, &fit);

    /* A nearly flat colour often lies between the values that an end can take. A second guess puts
     * all the texels at an inner position, which can reach that colour. */
    if (format->channels == 3) {
        fit.mean_u = floats_all(1 / last_position(format));
        fit.spread = fit.slopes[0] = fit.slopes[1] = fit.slopes[2] = floats_all(0);
        ends_search(format, &fit);
    }
    texels_place_between(format, &fit, &fit.best);
    parts_store(format, &fit, count, parts, stride);
}

/* Past the image's edges, the last texels repeat. */
static void texels_gather(const Image *image, int left, int top, Ints texels[16])
{
    uint32_t words[16][LANES];
    const uint8_t *rows[4];
    for (int y = 0; y < 4; y++)
        rows[y] = image_row(image, top + y < image->height ? top + y : image->height - 1);
    for (int x = 0; x < 4 * LANES; x++) {
        const int at = (left + x < image->width ? left + x : image->width - 1) * image->channels;
#pragma GCC unroll 4
        for (int y = 0; y < 4; y++)
            memcpy(&words[4 * y + x % 4][x / 4], rows[y] + at, sizeof(uint32_t));
    }
    for (int i = 0; i < 16; i++)
        texels[i] = ints_load(words[i]) | (image->channels == 4 ? 0 : ~0xffffff);
}

void LANES_NAME(blocks_encode_row)(const BlockCodec *codec, const Image *image, int y,
                                   uint8_t *blocks)
{
    const size_t size = codec->block_size;
    for (int x = 0; x < image->width; x += 4 * LANES, blocks += size * LANES) {
        const int left = (image->width - x + 3) / 4, count = left < LANES ? left : LANES;
        const bool has_colors = codec->channels == 4;
        Ints texels[16];
        texels_gather(image, x, y, texels);
        if (has_colors)
            parts_encode(&colors, texels, 0, count, blocks + size - 8, size);
        for (size_t part = 0; part < size / 8 - has_colors; part++)
            if (codec->is_signed)
                parts_encode(&signed_ramp, texels, (int)part, count, blocks + 8 * part, size);
            else
                parts_encode(&ramp, texels, has_colors ? 3 : (int)part, count, blocks + 8 * part,
                             size);
    }
}
