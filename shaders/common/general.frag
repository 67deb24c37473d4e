#version 120
// The general pair draws whatever the reference shaders leave out. Each flat map has its own
// coordinates, as each texture stage has in Direct3D. These #defines choose what is drawn:
//
//   TECHNIQUE_PHONG, TECHNIQUE_DUDV     what is reflected; otherwise the cube map
//   COLOR_MAP, GLOSS_MAP, VERTEX_COLORS what the surface has
//   COLOR_ON_UV2                        the colour and gloss maps lie on the second set of uvs
//   ENV_ON_UV, _UV2, _SCREEN            where env2d lies; otherwise it is a sphere map
//   COMBINE_...                         see combine()
//   VIEW_...                            one step in place of the picture; see main()
//   AFFINE                              uvs without perspective correction

uniform sampler2D normalMap;     // unit 0
uniform samplerCube environment; // unit 1
uniform sampler2D colorMap;      // unit 2
uniform sampler2D dudvMap;       // unit 3: 128 + 127 du, 128 + 127 dv, luminance
uniform sampler2D env2d;         // unit 4
uniform sampler2D glossMap;      // unit 5
uniform float lodBias;           // for OpenGL ES, which has no GL_TEXTURE_LOD_BIAS; else 0

// Each of these tiles or scrolls one map. In the result, v runs down from the map's top row.
uniform mat3 uvToBumps, uvToColor, uvToGloss, uvToEnv;

uniform vec3 lightPosition; // in eye space
uniform vec3 ambient, diffuse, specular;
uniform mat3 eyeToCube;   // turns the room and negates z
uniform vec2 focalLength; // the projection's first two diagonal elements
uniform mat2 bumpMatrix;  // M00, M01, M10, M11, in the order of glUniformMatrix2fv
uniform vec2 luminance;   // scale and offset

varying vec3 position;
varying vec3 t, b, n;
varying vec4 uvs;
varying vec3 paint;

vec2 onMap(mat3 uvToMap, vec2 uv)
{
    return (uvToMap * vec3(uv, 1.0)).st;
}

vec3 lookUp(sampler2D map, vec2 st)
{
    return texture2D(map, st, lodBias).rgb;
}

vec3 surfaceNormal(vec2 uv)
{
#ifdef TECHNIQUE_DUDV
    vec3 N = n;
#else
    vec3 bump = lookUp(normalMap, onMap(uvToBumps, uv)) * 2.0 - 1.0;
    vec3 N = mat3(normalize(t), normalize(b), normalize(n)) * bump;
#endif
    return normalize(N);
}

// Direct3D's bump mapping: du and dv shift the look-up into a flat picture.
vec3 shiftedPicture(vec2 uv, vec2 uv2, vec3 R)
{
#if defined ENV_ON_UV
    vec2 place = uv;
#elif defined ENV_ON_UV2
    vec2 place = uv2;
#elif defined ENV_ON_SCREEN
    vec2 place = 0.5 + 0.5 * focalLength * position.xy / -position.z;
#else
    vec2 place = 0.5 + R.xy / (2.0 * length(R + vec3(0.0, 0.0, 1.0)));
#endif
    vec3 texel = lookUp(dudvMap, onMap(uvToBumps, uv));
    vec2 dudv = (texel.rg * 255.0 - 128.0) / 127.0;
    return lookUp(env2d, onMap(uvToEnv, place) + bumpMatrix * dudv) *
           clamp(texel.b * luminance.x + luminance.y, 0.0, 1.0);
}

// base is the surface's own colour, lit is the light on it, and e is what it reflects.
vec3 combine(vec3 base, vec3 lit, vec3 e)
{
#if defined COMBINE_BEFORE_LIGHT
    return (base + e) * lit;
#elif defined COMBINE_MODULATE
    return base * lit * e;
#elif defined COMBINE_MODULATE2X
    return base * lit * e * 2.0;
#else
    return base * lit + e;
#endif
}

void main()
{
    // 1. Find the coordinates.
    vec2 uv = uvs.xy, uv2 = uvs.zw;
#ifdef AFFINE
    uv /= -position.z; // which is w
    uv2 /= -position.z;
#endif
#ifdef COLOR_ON_UV2
    vec2 colorUv = uv2;
#else
    vec2 colorUv = uv;
#endif

    // 2. Find the surface's own colour, and the light on it.
    vec3 base = paint;
#ifdef COLOR_MAP
    base *= lookUp(colorMap, onMap(uvToColor, colorUv));
#endif
    vec3 N = surfaceNormal(uv);
    vec3 L = normalize(lightPosition - position);
    vec3 lit = ambient + diffuse * max(dot(N, L), 0.0);

    // 3. Find what the surface reflects.
    vec3 R = reflect(normalize(position), N);
#if defined TECHNIQUE_PHONG
    vec3 H = normalize(L - normalize(position));
    vec3 e = specular * pow(max(dot(N, H), 0.0), 100.0);
#elif defined TECHNIQUE_DUDV
    vec3 e = specular * shiftedPicture(uv, uv2, R);
#else
    vec3 e = specular * textureCube(environment, eyeToCube * R, lodBias).rgb;
#endif
#ifdef GLOSS_MAP
    e *= lookUp(glossMap, onMap(uvToGloss, colorUv));
#endif

    // 4. Show the picture, or one step on the way to it.
#if defined VIEW_COLOR || defined VIEW_LOD
    vec3 color = base;
#elif defined VIEW_NORMAL
    vec3 color = N * 0.5 + 0.5;
#elif defined VIEW_REFLECTION
    vec3 color = R * 0.5 + 0.5;
#elif defined VIEW_TANGENT
    vec3 color = normalize(t) * 0.5 + 0.5;
#elif defined VIEW_UV
    vec2 st = onMap(uvToColor, colorUv);
    vec3 color = vec3(fract(st.s), fract(1.0 - st.t), 0.0);
#else
    vec3 color = combine(base, lit, e);
#endif
    gl_FragColor = vec4(color, 1.0);
}
