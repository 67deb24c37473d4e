// All that would clutter the reference shaders: Phong's highlight, the views of each step, and
// affine texture coordinates. TECHNIQUE_..., VIEW_..., AFFINE and COLOR_MAP pick what is drawn.

uniform sampler2D normalMap, colorMap, dudvMap, env2d;
uniform samplerCube environment;
uniform mat2 bumpMatrix;
uniform vec2 luminance;
uniform bool sphereCoords;

varying vec3 position;
varying vec3 t, b, n;
varying vec2 uv;

vec3 surfaceNormal(vec2 st)
{
#ifdef TECHNIQUE_dudv
    return n;
#else
    vec3 bump = texture2D(normalMap, st).xyz * 2.0 - 1.0;
    return mat3(normalize(t), normalize(b), normalize(n)) * bump;
#endif
}

vec3 highlight(vec2 st, vec3 N, vec3 L, vec3 R)
{
#if defined TECHNIQUE_phong
    vec3 H = normalize(L - normalize(position));
    return vec3(pow(max(dot(N, H), 0.0), 100.0));
#elif defined TECHNIQUE_dudv
    vec2 sphere = 0.5 + vec2(R.x, -R.y) / (2.0 * length(R + vec3(0.0, 0.0, 1.0)));
    vec3 texel = texture2D(dudvMap, st).rgb;
    vec2 shifted = (sphereCoords ? sphere : st) + bumpMatrix * ((texel.rg * 255.0 - 128.0) / 127.0);
    return texture2D(env2d, shifted).rgb * clamp(texel.b * luminance.x + luminance.y, 0.0, 1.0);
#else
    return textureCube(environment, eyeToCube * R).rgb;
#endif
}

void main()
{
#ifdef AFFINE
    vec2 st = uv / -position.z; // see affine.vert: w is the distance along -z
#else
    vec2 st = uv;
#endif
#ifdef COLOR_MAP
    vec3 base = texture2D(colorMap, st).rgb;
#else
    vec3 base = vec3(1.0);
#endif
    vec3 N = normalize(surfaceNormal(st)) * (gl_FrontFacing ? 1.0 : -1.0);
    vec3 L = normalize(lightPosition - position);
    vec3 R = reflect(normalize(position), N);

#if defined VIEW_color || defined VIEW_lod
    vec3 color = base;
#elif defined VIEW_normal
    vec3 color = N * 0.5 + 0.5;
#elif defined VIEW_reflection
    vec3 color = R * 0.5 + 0.5;
#elif defined VIEW_tangent
    vec3 color = normalize(t) * 0.5 + 0.5;
#elif defined VIEW_uv
    vec3 color = vec3(fract(st.s), fract(1.0 - st.t), 0.0);
#else
    vec3 color = base * (ambient + diffuse * max(dot(N, L), 0.0)) +
                 specular * highlight(st, N, L, R);
#endif
    fragColor = vec4(color, 1.0);
}
