// The light that reaches a point, and what the eye makes of it.

layout(binding = 0) uniform sampler2D textures[8];
layout(binding = 8) uniform sampler2DShadow shadow_maps;
layout(binding = 9) uniform samplerCube sky_cube;

struct Light {
    vec3 position;
    float range;
    vec3 color;
    int confinement;
    vec3 room_low;
    vec3 room_high;
};

const int confined_outside = 1, confined_to_room = 2;

layout(std430, binding = 1) readonly buffer Lights {
    Light lights[32 * light_words];
    uint tiles[];
};

struct Point {
    vec3 position;
    vec3 normal;
    vec3 to_eye;
    vec3 diffuse;
    // The share that is mirrored when it is seen from straight above.
    vec3 gloss;
    // The share that is mirrored at a grazing angle.
    float edge_gloss;
    float roughness;
    vec3 sheen_color;
    float sheen_roughness;
    vec3 coat_normal;
    float coat;
    float coat_roughness;
};

const float coat_gloss = 0.04;

// The weight of the grazing reflectance, by Schlick's approximation of the Fresnel term.
float grazing(float cosine) {
    return pow(clamp(1.0 - cosine, 1e-4, 1.0), 5.0);
}

// The share of the light that the clear coat mirrors, and so keeps from the layers under it.
float coat_share(Point point) {
    return CLEARCOAT != 0 ? point.coat * mix(coat_gloss, 1.0, grazing(dot(point.coat_normal, point.to_eye))) : 0.0;
}

// The share of uniform light that white sheen reflects. It is a rough fit to the integral of `sheen_lobe`.
float sheen_albedo(Point point) {
    float slant = 1.0 - clamp(dot(point.normal, point.to_eye), 0.0, 1.0);
    return mix(pow(max(slant, 1e-4), 6.0), 0.12 + 0.45 * slant * sqrt(slant), min(1.4 * point.sheen_roughness, 1.0));
}

// The share of the light that reaches the layers under the sheen.
float under_sheen(Point point) {
    vec3 color = point.sheen_color;
    return SHEEN != 0 ? 1.0 - max(max(color.r, color.g), color.b) * sheen_albedo(point) : 1.0;
}

// Takes the sky's rotation out of a direction.
vec3 in_sky(vec3 direction) {
    vec2 turn = lighting.sky_turn;
    return vec3(direction.x * turn.x - direction.z * turn.y, direction.y, direction.x * turn.y + direction.z * turn.x);
}

// `ambient.cpp` has the same gradient.
vec3 sky_color(vec3 direction, float blur) {
#if SKY_CUBE
    // A cube's faces are laid out as seen from outside.
    return textureLod(sky_cube, in_sky(direction) * vec3(1.0, 1.0, -1.0), blur * float(textureQueryLevels(sky_cube) - 1)).rgb;
#else
    float from_pole = 1.0 - abs(direction.y);
    float near_horizon = from_pole * from_pole * from_pole;
    return direction.y >= 0.0 ? mix(lighting.zenith, lighting.horizon, near_horizon)
                              : mix(lighting.ground, lighting.horizon, near_horizon * near_horizon * near_horizon);
#endif
}

vec3 ambient_light(vec3 normal) {
    vec3 n = SKY_CUBE != 0 ? in_sky(normal) : normal;
    return max(lighting.ambient[0].rgb + lighting.ambient[1].rgb * n.x + lighting.ambient[2].rgb * n.y +
                   lighting.ambient[3].rgb * n.z + lighting.ambient[4].rgb * n.x * n.y +
                   lighting.ambient[5].rgb * n.y * n.z + lighting.ambient[6].rgb * n.x * n.z +
                   lighting.ambient[7].rgb * (n.x * n.x - n.y * n.y) + lighting.ambient[8].rgb * (3.0 * n.z * n.z - 1.0),
               0.0);
}

// From 0 in shadow to 1. The point is lifted off its surface by about a texel, so that it does not shade itself.
float sunlight(vec3 position, vec3 surface_normal) {
#if SHADOWS
    float depth = dot(position - lighting.eye, lighting.forward);
    int map = int(dot(vec3(greaterThan(vec3(depth), lighting.shadow_ends.xyz)), vec3(1.0)));
    vec3 lifted = position + surface_normal * (1.5 * lighting.shadow_texels[map]);
    vec3 place = (lighting.shadow_matrices[map] * vec4(lifted, 1.0)).xyz;
    vec2 reach = 0.6 / vec2(textureSize(shadow_maps, 0));
    float lit = textureLod(shadow_maps, place + vec3(reach, 0.0), 0.0) +
                textureLod(shadow_maps, place - vec3(reach, 0.0), 0.0) +
                textureLod(shadow_maps, place + vec3(reach.x, -reach.y, 0.0), 0.0) +
                textureLod(shadow_maps, place + vec3(-reach.x, reach.y, 0.0), 0.0);
    return mix(lit / 4.0, 1.0, smoothstep(0.85, 1.0, depth / lighting.shadow_distance));
#else
    return 1.0;
#endif
}

// GGX specular without its Fresnel term, times pi and the cosine of the light. Walter et al., "Microfacet Models for
// Refraction through Rough Surfaces", 2007.
float specular_lobe(vec3 normal, float roughness, vec3 to_eye, vec3 to_light, vec3 halfway) {
    float facing_light = max(dot(normal, to_light), 0.0);
    float facing_eye = max(dot(normal, to_eye), 1e-3);
    float aligned = max(dot(normal, halfway), 0.0);
    float width = max(roughness * roughness, 0.01);
    float spread = width / (aligned * aligned * (width * width - 1.0) + 1.0);
    float unhidden = 0.5 / mix(2.0 * facing_light * facing_eye, facing_light + facing_eye, width);
    return spread * spread * unhidden * facing_light;
}

// The same for sheen. Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017, with the visibility term of
// Neubelt and Pettineo, "Crafting a Next-Gen Material Pipeline for The Order: 1886", 2013.
float sheen_lobe(Point point, vec3 to_light, vec3 halfway) {
    float facing_light = max(dot(point.normal, to_light), 0.0);
    float facing_eye = max(dot(point.normal, point.to_eye), 1e-3);
    float aligned = dot(point.normal, halfway);
    float sharpness = 1.0 / max(point.sheen_roughness * point.sheen_roughness, 0.005);
    float spread = (2.0 + sharpness) * pow(max(1.0 - aligned * aligned, 1e-6), sharpness / 2.0) / 2.0;
    return spread * facing_light / (4.0 * (facing_light + facing_eye - facing_light * facing_eye));
}

// The light that a point sends to the eye from a white light in one direction, times pi.
vec3 reflected(Point point, vec3 to_light) {
    vec3 halfway = unit_or(to_light + point.to_eye, point.normal);
    vec3 light = point.diffuse * max(dot(point.normal, to_light), 0.0) +
                 specular_lobe(point.normal, point.roughness, point.to_eye, to_light, halfway) *
                     mix(point.gloss, vec3(point.edge_gloss), grazing(dot(halfway, point.to_eye)));
#if SHEEN
    light = light * under_sheen(point) + point.sheen_color * sheen_lobe(point, to_light, halfway);
#endif
#if CLEARCOAT
    light = mix(light, vec3(specular_lobe(point.coat_normal, point.coat_roughness, point.to_eye, to_light, halfway)),
                coat_share(point));
#endif
    return light;
}

// `outside` is the share that arrives of the lights which are confined to the outside.
vec3 from_point_lights(Point point, vec3 surface_normal, float outside) {
    vec3 sum = vec3(0.0);
#if POINT_LIGHTS
    for (int word = 0; word < light_words; ++word) {
        for (uint bits = tiles[first_word_of_tile() + word]; bits != 0u; bits &= bits - 1u) {
            Light light = lights[32 * word + findLSB(bits)];
            vec3 way = light.position - point.position;
            float squared = max(dot(way, way), 0.01);
            float reached = squared / (light.range * light.range);
            float fading = max(1.0 - reached * reached, 0.0);
            float share = light.confinement == confined_outside ? outside : 1.0;
            if (ROOMS != 0 && light.confinement == confined_to_room) {
                share = share_in(light.room_low, light.room_high, point.position, surface_normal);
            }
            sum += reflected(point, way * inversesqrt(squared)) * light.color * (share * fading * fading / squared);
        }
    }
#endif
    return sum;
}

vec3 mirrored_sky(vec3 normal, float roughness, vec3 to_eye) {
    vec3 mirrored = reflect(-to_eye, normal);
    // Plain mips are too sharp for a rough surface.
    return SKY_PREFILTERED != 0 ? sky_color(mirrored, roughness)
                                : mix(sky_color(mirrored, roughness), ambient_light(mirrored), roughness * roughness);
}

// The share of its surroundings that a point mirrors.
vec3 mirror_share(Point point) {
    float smoothness = 1.0 - point.roughness;
    return mix(point.gloss, max(point.gloss, vec3(smoothness * smoothness * point.edge_gloss)),
               grazing(dot(point.normal, point.to_eye)));
}

vec3 from_sky(Point point) {
    vec3 light = point.diffuse * ambient_light(point.normal) +
                 mirror_share(point) * mirrored_sky(point.normal, point.roughness, point.to_eye);
#if SHEEN
    light = light * under_sheen(point) + point.sheen_color * sheen_albedo(point) * ambient_light(point.normal);
#endif
#if CLEARCOAT
    light = mix(light, mirrored_sky(point.coat_normal, point.coat_roughness, point.to_eye), coat_share(point));
#endif
    return light * lighting.sky_share;
}

// A little more from above, so that shapes show.
vec3 from_room(Point point, vec3 ambient) {
    vec3 albedo = (point.diffuse + point.gloss) * under_sheen(point) + point.sheen_color * sheen_albedo(point);
    return mix(albedo, vec3(1.0), coat_share(point)) * ambient * (1.0 + 0.3 * point.normal.y);
}

// Colours up to 0.8 stay as they are. Brighter ones keep their hue, and whiten slowly, where they would be cut off.
vec3 exposed(vec3 color) {
    const float knee = 0.8;
    color *= lighting.exposure;
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float shown = 1.0 - (1.0 - knee) * exp((knee - peak) / (1.0 - knee));
    return mix(vec3(shown), color * (shown / peak), 1.0 / (1.0 + 0.1 * (peak - shown)));
}
