#version 120
// An endless floor, for minification and anisotropy. Press F and A.
//
// Far away a pixel covers a long, thin strip of the floor. Without mipmaps it sparkles; with them
// it is blurred to the strip's length; anisotropic filtering takes several taps along it.

uniform sampler2D uTexture;
uniform vec2 uResolution;
uniform float uTime;
varying vec2 vUv;

const float horizon = 0.8; // of the picture's height
const float eyeHeight = 0.7;
const vec3 haze = vec3(0.86, 0.89, 0.94);
const vec3 sky = vec3(0.35, 0.55, 0.87);

void main()
{
    // The ray (x, y, -1) meets the floor at this depth. Dividing is all there is to perspective.
    vec2 ray = (vUv - vec2(0.5, horizon)) * uResolution / uResolution.y;
    float depth = eyeHeight / max(-ray.y, 1e-4);
    vec2 uv = vec2(ray.x * depth + 0.5, depth + 0.25 * uTime);

    // Sample outside any branch: the level comes from the neighbouring pixels' coordinates.
    vec3 ground = mix(haze, texture2D(uTexture, uv).rgb, exp(-0.015 * depth));
    vec3 above = mix(haze, sky, sqrt(max(ray.y, 0.0) / (1.0 - horizon)));
    gl_FragColor = vec4(ray.y < 0.0 ? ground : above, 1.0);
}
