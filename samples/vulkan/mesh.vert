#version 450
#extension GL_GOOGLE_include_directive : require
#include "draw.glsl"

// Three arrays of the draw list, as they are.
layout(set = 0, binding = 1) readonly buffer Matrices { mat4 matrices[]; };
layout(set = 0, binding = 2) readonly buffer FirstBones { uint first_bones[]; };
layout(set = 0, binding = 3) readonly buffer Bones { mat4 bones[]; };

// The locations are the values of kiln::Attribute.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
layout(location = 3) in vec2 uv0;
layout(location = 4) in uvec2 uv1;
layout(location = 5) in vec4 color;
#if INFLUENCES >= 4
layout(location = 6) in uvec4 joints0;
layout(location = 7) in vec4 weights0;
#endif
#if INFLUENCES >= 8
layout(location = 8) in uvec4 joints1;
layout(location = 9) in vec4 weights1;
#endif

layout(location = 0) out vec3 world_normal;
layout(location = 1) out vec2 uv;
layout(location = 2) out vec4 tint;

mat4 blended(uvec4 joints, vec4 weights) {
    joints += first_bones[gl_InstanceIndex];
    return weights.x * bones[joints.x] + weights.y * bones[joints.y] + weights.z * bones[joints.z] +
           weights.w * bones[joints.w];
}

void main() {
    mat4 to_world = matrices[gl_InstanceIndex];
#if INFLUENCES == 4
    to_world *= blended(joints0, weights0);
#elif INFLUENCES == 8
    to_world *= blended(joints0, weights0) + blended(joints1, weights1);
#endif
    gl_Position = to_clip * (to_world * vec4(position, 1.0));
    world_normal = transpose(inverse(mat3(to_world))) * (normal.xyz * normal_decoding.x + normal_decoding.y);
    vec3 stored_uv = vec3(uv_set == 0 ? uv0 : vec2(uv1), 1.0);
    uv = vec2(dot(u_row.xyz, stored_uv), dot(v_row.xyz, stored_uv));
    tint = base_color * (color * color_scale + color_offset);
}
