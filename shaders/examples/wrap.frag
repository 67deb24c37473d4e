#version 120
// Zoomed out, to show what lies beyond the edges. Press W.

uniform sampler2D uTexture;
uniform vec2 uResolution;
varying vec2 vUv;

void main()
{
    // Three copies fit the shorter side, and the texture itself is the one in the middle.
    float side = min(uResolution.x, uResolution.y) / 3.0;
    vec2 uv = (vUv - 0.5) * uResolution / side + 0.5;
    vec3 color = texture2D(uTexture, uv).rgb;

    // A white frame just outside 0 to 1.
    float outside = (max(abs(uv.x - 0.5), abs(uv.y - 0.5)) - 0.5) * side;
    gl_FragColor = vec4(outside > 0.0 && outside < 2.0 ? vec3(1.0) : color, 1.0);
}
