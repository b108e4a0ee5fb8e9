#version 450
#extension GL_GOOGLE_include_directive : require
#include "draw.glsl"

layout(set = 1, binding = 0) uniform sampler2D base_texture;

layout(location = 0) in vec3 world_normal;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 tint;

layout(location = 0) out vec4 pixel;

void main() {
    vec4 base = tint * texture(base_texture, uv);
    if (base.a < alpha_cutoff) {
        discard;
    }
    vec3 normal = normalize(gl_FrontFacing ? world_normal : -world_normal);
    float light = sun == vec3(0.0) ? 1.0 : 0.3 + 0.7 * max(dot(normal, -sun), 0.0);
    pixel = vec4(base.rgb * light, 1.0);
}
