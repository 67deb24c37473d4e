#version 120
// Rippling water over the texture, with the room reflected in it.

uniform sampler2D uTexture;
uniform samplerCube uEnvironment;
uniform vec2 uResolution;
uniform float uTime;
varying vec2 vUv;

const float depth = 0.22;

// The slope of rings that spread from a centre, and fade with the distance from it.
vec2 rings(vec2 position, vec2 centre, float frequency)
{
    vec2 away = position - centre;
    float radius = length(away);
    float wave = cos(frequency * radius - 0.6 * sqrt(frequency) * uTime);
    return away / (radius + 0.03) * wave * 0.2 * exp(-2.0 * radius);
}

void main()
{
    vec2 aspect = vec2(uResolution.x / uResolution.y, 1.0);
    vec2 position = (vUv - 0.5) * aspect;
    vec2 slope = rings(position, vec2(-0.33, 0.17), 52.0) + rings(position, vec2(0.38, -0.2), 38.0);
    vec3 normal = normalize(vec3(-slope, 1.0));
    vec3 view = normalize(vec3(position, -1.5));

    // The bottom shifts by as much as the ripples bend the ray, beyond what calm water does.
    vec3 bent = refract(view, normal, 1.0 / 1.33) - refract(view, vec3(0.0, 0.0, 1.0), 1.0 / 1.33);
    vec2 uv = mix(vec2(0.02), vec2(0.98), vUv) + depth * bent.xy / aspect;
    vec3 bottom = texture2D(uTexture, uv).rgb * vec3(0.72, 0.92, 1.0);

    // Slopes that face the light let more of it through.
    bottom *= 1.0 + 1.4 * dot(normal.xy, vec2(0.6, 0.8));

    // A cube map's space is left-handed, so z changes sign on the way in.
    vec3 mirrored = reflect(view, normal);
    vec3 room = textureCube(uEnvironment, mirrored * vec3(1.0, 1.0, -1.0)).rgb;
    float glint = pow(max(dot(mirrored, normalize(vec3(0.1, 0.45, 1.0))), 0.0), 300.0);
    gl_FragColor = vec4(mix(bottom, room, 0.1) + 0.5 * glint, 1.0);
}
