// OpenGL's fixed-function pipeline as functions of GLSL 3.30. Copy the ones that you need.
// Above each function are the old calls. docs/fixed-function.md has the traps, and the sections of
// the OpenGL 2.1 specification. p and n are a vertex's position and normal, in eye space.

// ---- Generated texture coordinates ----

// glNormal3fv(normal); and, if `normalizes`, glEnable(GL_NORMALIZE);
vec3 eyeNormal(mat4 modelView, vec3 normal, bool normalizes)
{
    vec3 n = transpose(inverse(mat3(modelView))) * normal;
    return normalizes ? normalize(n) : n;
}

// glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, GL_REFLECTION_MAP); and the same for GL_T and GL_R.
// With GL_NORMAL_MAP, the coordinates are just n.
vec3 reflectionMap(vec3 p, vec3 n)
{
    return reflect(normalize(p), n);
}

// glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, GL_SPHERE_MAP); and the same for GL_T.
vec2 sphereMap(vec3 p, vec3 n)
{
    vec3 r = reflectionMap(p, n);
    return r.xy / (2.0 * length(r + vec3(0.0, 0.0, 1.0))) + 0.5;
}

// glMatrixMode(GL_TEXTURE); glLoadMatrixf(the inverse of the camera's turn);
vec3 fixedToWorld(mat4 view, vec3 eyeDirection)
{
    return transpose(mat3(view)) * eyeDirection;
}

// ---- DOT3 bump mapping ----

// glMultiTexCoord3fv(GL_TEXTURE0, the way to the light along the tangent, bitangent and normal);
vec3 inTangentSpace(vec3 toLight, vec3 t, vec3 b, vec3 n)
{
    return vec3(dot(toLight, t), dot(toLight, b), dot(toLight, n));
}

// glBindTexture(GL_TEXTURE_CUBE_MAP, the normalisation cube map);
vec3 normalizationCube(vec3 direction)
{
    return normalize(direction) * 0.5 + 0.5;
}

// glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_DOT3_RGB); Both vectors are stored as colours.
float dot3(vec3 a, vec3 b)
{
    return dot(a * 2.0 - 1.0, b * 2.0 - 1.0);
}

// ---- The texture environment ----

// glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, mode);
// glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, envColor);
const int REPLACE = 0, MODULATE = 1, ADD = 2, DECAL = 3, BLEND = 4;
vec4 textureEnv(int mode, vec4 previous, vec4 texel, vec3 envColor)
{
    float alpha = previous.a * texel.a;
    switch (mode) {
    case REPLACE: return texel;
    case MODULATE: return previous * texel;
    case ADD: return vec4(min(previous.rgb + texel.rgb, 1.0), alpha);
    case DECAL: return vec4(mix(previous.rgb, texel.rgb, texel.a), previous.a);
    default: return vec4(mix(previous.rgb, envColor, texel.rgb), alpha); // BLEND
    }
}

// In those five modes, what a texture's format lacks passes through its unit.
vec4 passMissing(vec4 result, vec4 previous, bool hasColor, bool hasAlpha)
{
    return vec4(hasColor ? result.rgb : previous.rgb, hasAlpha ? result.a : previous.a);
}

// ---- GL_COMBINE ----

// glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
// glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, function); glTexEnvf(..., GL_RGB_SCALE, scale);
const int ADD_SIGNED = 5, SUBTRACT = 6, INTERPOLATE = 7, DOT3 = 8;
vec4 combine(int function, vec4 arg0, vec4 arg1, vec4 arg2, float scale)
{
    vec4 result = function == REPLACE       ? arg0
                  : function == MODULATE    ? arg0 * arg1
                  : function == ADD         ? arg0 + arg1
                  : function == ADD_SIGNED  ? arg0 + arg1 - 0.5
                  : function == SUBTRACT    ? arg0 - arg1
                  : function == INTERPOLATE ? mix(arg1, arg0, arg2)
                                            : vec4(dot3(arg0.rgb, arg1.rgb));
    return clamp(result * scale, 0.0, 1.0);
}

// ---- Lighting ----

// glLightfv(GL_LIGHT0, GL_POSITION, ...); and so on. Positions and directions are in eye space.
struct Light {
    vec4 position; // w is 0 for a direction
    vec3 ambient, diffuse, specular;
    vec3 attenuation; // constant, linear, quadratic
    vec3 spotDirection;
    float spotExponent, spotCutoff;
};

// glMaterialfv(GL_FRONT, GL_EMISSION, ...); and so on.
struct Material {
    vec3 emission, ambient;
    vec4 diffuse; // its alpha is the vertex's alpha
    vec3 specular;
    float shininess;
};

// glEnable(GL_COLOR_MATERIAL); glColor4fv(vertexColor);
Material colorMaterial(Material m, vec4 vertexColor)
{
    m.ambient = vertexColor.rgb;
    m.diffuse = vertexColor;
    return m;
}

// How much of a light reaches p: its attenuation times its spot. L points from p to the light.
float lightReach(Light light, vec3 p, vec3 L)
{
    float d = distance(light.position.xyz, p);
    float reach = light.position.w == 0.0 ? 1.0 : 1.0 / dot(light.attenuation, vec3(1.0, d, d * d));
    if (light.spotCutoff == 180.0)
        return reach;
    float aim = dot(-L, normalize(light.spotDirection));
    return aim <= cos(radians(light.spotCutoff)) ? 0.0 : reach * pow(aim, light.spotExponent);
}

// glEnable(GL_LIGHT0); glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, localViewer);
// Start with primary = m.emission + m.ambient * GL_LIGHT_MODEL_AMBIENT, and secondary = 0.
void addLight(Light light, Material m, vec3 p, vec3 n, bool localViewer, inout vec3 primary,
              inout vec3 secondary)
{
    vec3 L = normalize(light.position.xyz - p * light.position.w);
    vec3 H = normalize(L + (localViewer ? normalize(-p) : vec3(0.0, 0.0, 1.0)));
    float reach = lightReach(light, p, L), facing = max(dot(n, L), 0.0);
    primary += reach * (m.ambient * light.ambient + facing * m.diffuse.rgb * light.diffuse);
    float highlight = pow(max(dot(n, H), 1e-30), m.shininess); // pow(0, 0) is undefined in GLSL
    if (facing > 0.0)
        secondary += reach * highlight * m.specular * light.specular;
}

// glLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL, GL_SEPARATE_SPECULAR_COLOR or GL_SINGLE_COLOR);
void finishLighting(bool separateSpecular, inout vec3 primary, inout vec3 secondary)
{
    primary = clamp(separateSpecular ? primary : primary + secondary, 0.0, 1.0);
    secondary = separateSpecular ? clamp(secondary, 0.0, 1.0) : vec3(0.0);
}

// The separate specular colour comes after the last texture unit.
vec3 colorSum(vec3 textured, vec3 secondary)
{
    return min(textured + secondary, 1.0);
}

// ---- Fog ----

// glFogi(GL_FOG_MODE, mode); glFogfv(GL_FOG_COLOR, fogColor); glFogf(GL_FOG_DENSITY, density); ...
const int LINEAR = 0, EXP = 1, EXP2 = 2;
vec3 fog(int mode, vec3 color, vec3 fogColor, float depth, float density, float start, float end)
{
    float x = density * depth;
    float clear = mode == LINEAR ? (end - depth) / (end - start) : exp(mode == EXP ? -x : -x * x);
    return mix(fogColor, color, clamp(clear, 0.0, 1.0));
}

// ---- The alpha test ----

// glAlphaFunc(function, reference); Use it as: if (!alphaTest(...)) discard;
const int NEVER = 0, LESS = 1, EQUAL = 2, LEQUAL = 3, GREATER = 4, NOTEQUAL = 5, GEQUAL = 6,
          ALWAYS = 7;
bool alphaTest(int function, float alpha, float reference)
{
    float excess = round(alpha * 255.0) - round(reference * 255.0);
    return (function & (excess < 0.0 ? LESS : excess > 0.0 ? GREATER : EQUAL)) != 0;
}
