#include "check/tone.h"

#define EACH(function, v) ((Vec3){function((v).x), function((v).y), function((v).z)})

/* Within 0.1%: the whole part of the result's logarithm goes into the exponent, and a cubic gives
 * the mantissa. */
LANES_INLINE Floats power(Floats value, float exponent)
{
    const Floats logarithm =
        floats_clamp(exponent * floats_log2(floats_max(value, floats_all(1e-9f))), -60, 60);
    const Floats whole = floats_floor(logarithm), f = logarithm - whole;
    return (Floats)((ints_of(whole) + 127) << 23) *
           (1 + f * (0.69583f + f * (0.22606f + f * 0.07811f)));
}

LANES_INLINE Vec3 vec3_power(Vec3 v, float exponent)
{
    return (Vec3){power(v.x, exponent), power(v.y, exponent), power(v.z, exponent)};
}

LANES_INLINE Floats saturate(Floats value)
{
    return floats_clamp(value, 0, 1);
}

/* OpenGL 3.3, equations 3.24 and 4.1. */
LANES_INLINE Floats srgb_decoded(Floats c)
{
    return floats_select(c <= 0.04045f, c / 12.92f, power((c + 0.055f) / 1.055f, 2.4f));
}

LANES_INLINE Floats srgb_encoded(Floats c)
{
    return floats_select(c < 0.0031308f, c * 12.92f, 1.055f * power(c, 1 / 2.4f) - 0.055f);
}

LANES_INLINE Floats reinhard(Floats c)
{
    return c / (1 + c);
}

/* Krzysztof Narkowicz's fit of the ACES curve. */
LANES_INLINE Floats aces_short(Floats c)
{
    return c * (2.51f * c + 0.03f) / (c * (2.43f * c + 0.59f) + 0.14f);
}

/* Stephen Hill's fit, after the factor of 1 / 0.6 that three.js adds. */
LANES_INLINE Floats aces_curve(Floats c)
{
    c /= 0.6f;
    return (c * (c + 0.0245786f) - 0.0000905f) / (c * (0.983729f * c + 0.432951f) + 0.238081f);
}

LANES_INLINE Vec3 aces(Vec3 color)
{
    static const mat3s into = {
        {{0.5972f, 0.0760f, 0.0284f}, {0.3546f, 0.9083f, 0.1338f}, {0.0482f, 0.0157f, 0.8378f}}};
    static const mat3s out_of = {{{1.6048f, -0.1021f, -0.0033f},
                                  {-0.5311f, 1.1081f, -0.0728f},
                                  {-0.0737f, -0.0061f, 1.0760f}}};
    color = vec3_transform(&into, color);
    return vec3_transform(&out_of, EACH(aces_curve, color));
}

/* Benjamin Wrensch's polynomial for the AgX sigmoid, over 16.5 stops. */
LANES_INLINE Floats agx_curve(Floats c)
{
    const Floats x = saturate((floats_log2(floats_max(c, floats_all(1e-9f))) + 12.47393f) / 16.5f);
    const Floats high = -6.868f + x * (31.96f + x * (-40.14f + x * 15.5f));
    return -0.00232f + x * (0.1191f + x * (0.4298f + x * high));
}

/* As in Filament and three.js, which work in Rec. 2020. */
LANES_INLINE Vec3 agx(Vec3 color)
{
    static const mat3s inset = {
        {{0.5448f, 0.1404f, 0.0888f}, {0.3738f, 0.7541f, 0.1789f}, {0.0814f, 0.1054f, 0.7323f}}};
    static const mat3s outset = {{{1.1271f, -0.1413f, -0.1413f},
                                  {-0.1106f, 1.1578f, -0.1106f},
                                  {-0.0165f, -0.0165f, 1.2519f}}};
    static const mat3s to_rec709 = {{{1.6605f, -0.1246f, -0.0182f},
                                     {-0.5876f, 1.1329f, -0.1006f},
                                     {-0.0728f, -0.0083f, 1.1187f}}};
    color = vec3_transform(&inset, color);
    color = vec3_transform(&outset, EACH(agx_curve, color));
    return vec3_transform(&to_rec709, vec3_power(color, 2.2f));
}

/* Khronos PBR Neutral: takes a little grey away, and compresses what is brighter than 0.76. */
LANES_INLINE Vec3 neutral(Vec3 color)
{
    const Floats least = floats_clamp(floats_min(floats_min(color.x, color.y), color.z), 0, 0.08f);
    const Floats grey = least - 6.25f * least * least;
    color = vec3_sub(color, (Vec3){grey, grey, grey});
    const Floats peak =
        floats_clamp(floats_max(floats_max(color.x, color.y), color.z), 0.76f, 1e6f);
    const Floats lowered = 1 - 0.0576f / (peak - 0.52f);
    return vec3_mix((Vec3){lowered, lowered, lowered}, vec3_scale(color, lowered / peak),
                    1 / (1 + 0.15f * (peak - lowered)));
}

void tone_decode(Vec3 *colors, int count)
{
    for (int i = 0; i < count; i++)
        colors[i] = EACH(srgb_decoded, colors[i]);
}

void tone_apply(Flaws flaws, float exposure, float gamma, Vec3 *colors, int count)
{
    gamma *= flaws & FLAW(ENCODE_GAMMA) ? 2.2f : 1;
    for (int i = 0; i < count; i++) {
        Vec3 color = flaws & FLAW(ENCODE_EARLY) ? vec3_power(colors[i], 1 / 2.2f) : colors[i];
        color = vec3_remap(color, exposure, 0);
        color = flaws & FLAW(TONE_ACES)         ? aces(color)
                : flaws & FLAW(TONE_ACES_SHORT) ? EACH(aces_short, color)
                : flaws & FLAW(TONE_REINHARD)   ? EACH(reinhard, color)
                : flaws & FLAW(TONE_AGX)        ? agx(color)
                : flaws & FLAW(TONE_NEUTRAL)    ? neutral(color)
                                                : color;
        color = EACH(saturate, color);
        if (flaws & FLAW(ENCODE_SRGB))
            color = EACH(srgb_encoded, color);
        if (gamma != 1)
            color = vec3_power(color, 1 / gamma);
        colors[i] = flaws & FLAW(SWAP_RED_BLUE) ? vec3_bgr(color) : color;
    }
}
