#version 120
// Direct3D 6 to 9's bump mapping: shift the look-up into a flat picture. Link with embm.vert.
// Texture coordinates are Direct3D's, with v running down.

uniform sampler2D dudvMap;  // unit 3: 128 + 127 du, 128 + 127 dv, luminance
uniform sampler2D env2d;    // unit 4
uniform sampler2D colorMap; // unit 2, if COLOR_MAP is defined
uniform mat2 bumpMatrix;    // M00, M01, M10, M11, in the order of glUniformMatrix2fv
uniform vec2 luminance;     // scale and offset; 0 and 1 for a map without luminance
uniform bool sphereCoords;  // false: the picture lies on the surface's own coordinates

varying vec3 position;
varying vec3 n;
varying vec2 uv;

void main()
{
    // 1. Find the unbumped reflection in the sphere map.
    vec3 N = normalize(n);
    vec3 R = reflect(normalize(position), N);
    vec2 sphere = 0.5 + vec2(R.x, -R.y) / (2.0 * length(R + vec3(0.0, 0.0, 1.0)));

    // 2. Read du and dv. The usual 2 x - 1 would leave no byte that means zero.
    vec3 texel = texture2D(dudvMap, uv).rgb;
    vec2 dudv = (texel.rg * 255.0 - 128.0) / 127.0;

    // 3. Shift: u' = u + M00 du + M10 dv, and v' = v + M01 du + M11 dv.
    vec2 shifted = (sphereCoords ? sphere : uv) + bumpMatrix * dudv;
    vec3 room = texture2D(env2d, shifted).rgb;
    room *= clamp(texel.b * luminance.x + luminance.y, 0.0, 1.0);

    // 4. Light the surface itself, and lay the reflection over it.
    vec3 L = normalize(gl_LightSource[0].position.xyz - position);
    vec3 lit = gl_FrontMaterial.ambient.rgb + gl_FrontMaterial.diffuse.rgb * max(dot(N, L), 0.0);
#ifdef COLOR_MAP
    lit *= texture2D(colorMap, uv).rgb;
#endif
    gl_FragColor = vec4(lit + gl_FrontMaterial.specular.rgb * room, 1.0);
}
