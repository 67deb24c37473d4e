#version 120
// Upright at the upper left; u flipped on the right, v below.
//
// The lower left is what a port shows when it uploads a file's top row first and takes v = 0 for
// the bottom.

uniform sampler2D uTexture;
uniform vec2 uResolution;
varying vec2 vUv;

void main()
{
    // From the middle, u falls to the right, and v rises both upwards and downwards.
    vec2 outwards = abs(vUv * 2.0 - 1.0);
    vec3 color = texture2D(uTexture, vec2(1.0 - outwards.x, outwards.y)).rgb;

    vec2 pixels = outwards * uResolution / 2.0;
    gl_FragColor = vec4(min(pixels.x, pixels.y) < 2.0 ? vec3(0.08) : color, 1.0);
}
