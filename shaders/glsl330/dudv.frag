#version 330 core
// Direct3D 6 to 9's bump mapping: shift the look-up into a flat picture. Link with embm.vert.
// Texture coordinates are Direct3D's, with v running down.

uniform sampler2D dudvMap;  // unit 3: 128 + 127 du, 128 + 127 dv, luminance
uniform sampler2D env2d;    // unit 4
uniform sampler2D colorMap; // unit 2, if COLOR_MAP is defined
uniform mat2 bumpMatrix;    // M00, M01, M10, M11, in the order of glUniformMatrix2fv
uniform vec2 luminance;     // scale and offset; 0 and 1 for a map without luminance
uniform bool sphereCoords;  // false: the picture lies on the surface's own coordinates

layout(std140) uniform Shading {
    vec3 lightPosition; // in eye space
    vec3 ambient, diffuse, specular;
    mat3 eyeToCube; // turns the room and negates z
};

in vec3 position;
in vec3 n;
in vec2 uv;
out vec4 fragColor;

void main()
{
    // 1. Find the unbumped reflection in the sphere map.
    vec3 N = normalize(n);
    vec3 R = reflect(normalize(position), N);
    vec2 sphere = 0.5 + vec2(R.x, -R.y) / (2.0 * length(R + vec3(0.0, 0.0, 1.0)));

    // 2. Read du and dv. The usual 2 x - 1 would leave no byte that means zero.
    vec3 texel = texture(dudvMap, uv).rgb;
    vec2 dudv = (texel.rg * 255.0 - 128.0) / 127.0;

    // 3. Shift: u' = u + M00 du + M10 dv, and v' = v + M01 du + M11 dv.
    vec2 shifted = (sphereCoords ? sphere : uv) + bumpMatrix * dudv;
    vec3 room = texture(env2d, shifted).rgb;
    room *= clamp(texel.b * luminance.x + luminance.y, 0.0, 1.0);

    // 4. Light the surface itself, and lay the reflection over it.
    vec3 L = normalize(lightPosition - position);
    vec3 lit = ambient + diffuse * max(dot(N, L), 0.0);
#ifdef COLOR_MAP
    lit *= texture(colorMap, uv).rgb;
#endif
    fragColor = vec4(lit + specular * room, 1.0);
}
