// What all shaders start with. `shader_interface.hpp` has the same for C++, and says what the members mean.

const int position_attribute = 0, normal_attribute = 1, tangent_attribute = 2, uv0_attribute = 3, uv1_attribute = 4,
          color_attribute = 5, joints0_attribute = 6, weights0_attribute = 7, joints1_attribute = 8,
          weights1_attribute = 9, dual_quaternion_attribute = 10;
const int base_color_role = 0, opacity_role = 1, normal_role = 2, metallic_role = 3, roughness_role = 4,
          specular_role = 5, emissive_role = 6, occlusion_role = 7;
const int specular_strength_role = 0, specular_tint_role = 1, transmission_role = 2, thickness_role = 3,
          clearcoat_role = 4, clearcoat_roughness_role = 5, clearcoat_normal_role = 6, sheen_color_role = 7,
          sheen_roughness_role = 8;
const int light_tiles = 16, light_words = 8;
const float room_fade = 0.3;

layout(std140, binding = 0) uniform View {
    mat4 to_clip;
};

layout(std140, binding = 1) uniform Mesh {
    vec4 scales[11];
    vec4 offsets[11];
    uint morph_starts;
    uint morph_deltas;
    float morph_step;
};

struct Sampling {
    vec3 u_row;
    float uv_set;
    vec3 v_row;
    float channel;
};

struct Layer {
    vec3 color;
    float repeats;
    vec2 slope;
    vec2 height;
    float fade;
};

layout(std140, binding = 2) uniform Material {
    vec4 base_color;
    vec3 emissive;
    float cutoff;
    vec3 specular;
    float normal_scale;
    float metallic;
    float roughness;
    float occlusion_strength;
    Sampling samplings[8];
    vec4 ground_area;
    Layer layers[4];
} material;

#if EXTENDED
layout(std140, binding = 5) uniform Extensions {
    vec3 reflectance;
    float specular_strength;
    vec3 absorption;
    float transmission;
    vec3 sheen_color;
    float sheen_roughness;
    float thickness;
    float ior;
    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_scale;
    Sampling samplings[9];
} extensions;
#endif

layout(std140, binding = 3) uniform Lighting {
    mat4 shadow_matrices[4];
    vec4 shadow_ends;
    vec4 shadow_texels;
    vec4 ambient[9];
    vec3 right;
    float tiles_per_pixel_x;
    vec3 up;
    float tiles_per_pixel_y;
    vec3 forward;
    float parallel;
    vec3 eye;
    float exposure;
    vec3 to_sun;
    float shadow_distance;
    vec3 sun_color;
    float sky_share;
    vec3 zenith;
    float fog_start;
    vec3 horizon;
    float fog_rate;
    vec3 ground;
    float fog_sky_height;
    vec3 fog_color;
    float eye_is_indoors;
    vec3 eye_room_low;
    float eye_fog_start;
    vec3 eye_room_high;
    float eye_fog_rate;
    vec3 eye_fog_color;
    vec2 sky_turn;
} lighting;

vec3 from_srgb(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), greaterThan(color, vec3(0.04045)));
}

// Makes a texel of a colour texture linear.
vec4 decoded(vec4 color, Sampling sampling) {
    return DECODES_SRGB != 0 && sampling.channel > 0.5 ? vec4(from_srgb(color.rgb), color.a) : color;
}

vec4 decoded(vec4 color, int role) {
    return decoded(color, material.samplings[role]);
}

vec3 to_srgb(vec3 color) {
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
}

vec3 unit_or(vec3 vector, vec3 fallback) {
    float squared = dot(vector, vector);
    return squared > 1e-36 ? vector * inversesqrt(squared) : fallback;
}
