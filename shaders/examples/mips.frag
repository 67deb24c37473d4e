#version 120
// Mipmap levels 0 to 8, in reading order.

uniform sampler2D uTexture;
uniform vec2 uTextureSize;
uniform vec2 uResolution;
varying vec2 vUv;

const float margin = 2.0; // pixels round each panel

void main()
{
    vec2 cell = floor(vUv * 3.0);
    float level = cell.x + 3.0 * (2.0 - cell.y);
    vec2 panel = uResolution / 3.0 - 2.0 * margin;
    vec2 uv = (fract(vUv * 3.0) * uResolution / 3.0 - margin) / panel;

    // From GLSL 1.30 on this is textureLod(uTexture, uv, level). In 1.20 one can only add a bias
    // to the sampler's own choice, which is log2 of the texels that a pixel spans.
    vec2 span = uTextureSize / panel;
    vec3 color = texture2D(uTexture, uv, level - log2(max(span.x, span.y))).rgb;

    gl_FragColor = vec4(uv == clamp(uv, 0.0, 1.0) ? color : vec3(0.08), 1.0);
}
