#version 120
// Environment-mapped bump mapping, part 2: bump the normal, then see what it mirrors.

uniform sampler2D normalMap;     // unit 0
uniform samplerCube environment; // unit 1
uniform sampler2D colorMap;      // unit 2, if COLOR_MAP is defined

varying vec3 position;
varying vec3 t, b, n;
varying vec2 uv;

void main()
{
    // 1. Read the bump's normal. The map stores -1 to 1 as 0 to 1.
    vec3 bump = texture2D(normalMap, uv).xyz * 2.0 - 1.0;

    // 2. Turn it into eye space. Interpolation and filtering shorten vectors, so normalise.
    vec3 N = normalize(mat3(normalize(t), normalize(b), normalize(n)) * bump);

    // 3. Reflect the view vector about it. reflect() takes the incoming ray first.
    vec3 R = reflect(normalize(position), N);

    // 4. See what lies that way. A cube map's space is left-handed, so unit 1's texture matrix
    //    negates z. The same matrix turns the room.
    vec3 room = textureCube(environment, mat3(gl_TextureMatrix[1]) * R).rgb;

    // 5. Light the surface itself, and lay the reflection over it.
    vec3 L = normalize(gl_LightSource[0].position.xyz - position);
    vec3 lit = gl_FrontMaterial.ambient.rgb + gl_FrontMaterial.diffuse.rgb * max(dot(N, L), 0.0);
#ifdef COLOR_MAP
    lit *= texture2D(colorMap, uv).rgb;
#endif
    gl_FragColor = vec4(lit + gl_FrontMaterial.specular.rgb * room, 1.0);
}
