#version 330 core
// Environment-mapped bump mapping, part 2: bump the normal, then see what it mirrors.

uniform sampler2D normalMap;     // unit 0
uniform samplerCube environment; // unit 1
uniform sampler2D colorMap;      // unit 2, if COLOR_MAP is defined

layout(std140) uniform Shading {
    vec3 lightPosition; // in eye space
    vec3 ambient, diffuse, specular;
    mat3 eyeToCube; // turns the room and negates z
};

in vec3 position;
in vec3 t, b, n;
in vec2 uv;
out vec4 fragColor;

void main()
{
    // 1. Read the bump's normal. The map stores -1 to 1 as 0 to 1.
    vec3 bump = texture(normalMap, uv).xyz * 2.0 - 1.0;

    // 2. Turn it into eye space. Interpolation and filtering shorten vectors, so normalise.
    vec3 N = normalize(mat3(normalize(t), normalize(b), normalize(n)) * bump);

    // 3. Reflect the view vector about it. reflect() takes the incoming ray first.
    vec3 R = reflect(normalize(position), N);

    // 4. See what lies that way. A cube map's space is left-handed, so the matrix negates z.
    vec3 room = texture(environment, eyeToCube * R).rgb;

    // 5. Light the surface itself, and lay the reflection over it.
    vec3 L = normalize(lightPosition - position);
    vec3 lit = ambient + diffuse * max(dot(N, L), 0.0);
#ifdef COLOR_MAP
    lit *= texture(colorMap, uv).rgb;
#endif
    fragColor = vec4(lit + specular * room, 1.0);
}
