/* The lake's sky: a painted gradient, a layer of heaped clouds, and streaks of cirrus above it. */
#include "lake.h"

static const float CLOUD_BASE = 2.6F, CLOUD_TOP = 3.7F, CIRRUS = 9, EARTH_RADIUS = 1500;

Vec air_light(Vec direction)
{
    float up = direction[1], sunward = glow(direction, 0.22F);
    Vec high = vec_mix(vec(0.018F, 0.062F, 0.22F), vec(0.1F, 0.22F, 0.42F), decay(3.4F * up));
    Vec low = vec_mix(vec(0.3F, 0.3F, 0.42F), vec(1.35F, 0.56F, 0.14F), sunward);
    return vec_mix(high, low, decay(up * (9 - 3.5F * sunward))) +
           SUNLIGHT * 0.42F * glow(direction, 0.0028F);
}

/* How far a ray goes to reach a height. The layers curve down to the horizon. */
static float layer_distance(Vec direction, float height)
{
    float b = EARTH_RADIUS * direction[1];
    return sqrtf(b * b + 2 * EARTH_RADIUS * height) - b;
}

/* Optical depth a kilometre. `rise` goes from 0 at the layer's base to 1 at its top. */
static float cloud_density(Vec at, float rise, int octaves)
{
    float cover = noise_fractal(at[0] * 0.21F + 42.4F, at[2] * 0.21F + 18.2F, 3, 0.55F);
    float body = cover - 0.2F - 0.75F * rise * rise - 0.7F * ramp(0.18F, 0, rise);
    float weight = 0.27F;
    at *= 1.7F;
    for (int i = 0; i < octaves && body > -2.5F * weight; i++) {
        body += weight * noise_3d(at);
        weight *= 0.6F;
        at = vec(at[2], at[0], at[1]) * 2.23F + 3.1F;
    }
    return 11 * ramp(0, 0.25F, body);
}

static Vec cloud_light(Vec direction, Vec at, float rise)
{
    float depth = 0;
    for (int i = 1; i <= 4; i++) {
        float way = 0.06F * (float)(i * i);
        float higher = rise + way * SUN[1] / (CLOUD_TOP - CLOUD_BASE);
        depth += 0.1F * (float)i * cloud_density(at + SUN * way, higher, 3);
    }
    float direct = decay(depth) * (0.16F + 0.8F * glow(direction, 0.05F));
    float scattered = 0.07F * decay(0.2F * depth);
    return SUNLIGHT * vec(1, 0.84F, 0.8F) * (direct + scattered) +
           vec_mix(vec(0.085F, 0.085F, 0.14F), vec(0.13F, 0.17F, 0.28F), rise);
}

static Vec clouds_over(Vec behind, Vec direction, float jitter)
{
    enum { STEPS = 96 };
    float near = layer_distance(direction, CLOUD_BASE);
    float step = (layer_distance(direction, CLOUD_TOP) - near) / STEPS, clear = 1;
    Vec light = {0};
    for (int i = 0; i < STEPS && clear > 0.002F; i++) {
        float steps = (float)i + jitter, rise = steps / STEPS;
        Vec at = direction * (near + step * steps);
        float stopped = clear * (1 - decay(step * cloud_density(at, rise, 6)));
        if (stopped > 0)
            light += cloud_light(direction, at, rise) * stopped;
        clear -= stopped;
    }
    return behind * clear + vec_mix(air_light(direction) * (1 - clear), light, decay(near / 38));
}

static Vec cirrus_over(Vec behind, Vec direction)
{
    float way = layer_distance(direction, CIRRUS);
    float x = direction[0] * way, z = direction[2] * way;
    float along = 0.8F * x + 0.6F * z, across = 0.8F * z - 0.6F * x;
    across += 2.4F * noise_fractal(x * 0.05F, z * 0.05F, 6, 0.46F);
    float streaks = noise_fractal(along * 0.035F, across * 0.2F, 7, 0.7F) +
                    noise_2d(x * 0.04F + 3.3F, z * 0.04F);
    Vec lit = vec(0.62F, 0.48F, 0.44F) + SUNLIGHT * 0.45F * glow(direction, 0.06F);
    return vec_mix(behind, lit, 0.5F * ramp(-0.1F, 1.5F, streaks) * decay(way / 90));
}

Vec sky_light(Vec direction, float jitter)
{
    float corona = glow(direction, 0.00005F);
    Vec clear = air_light(direction) + SUNLIGHT * 22 * corona * corona;
    return clouds_over(cirrus_over(clear, direction), direction, jitter);
}
