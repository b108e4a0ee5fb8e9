// What both stages read. It matches renderer.cpp.

layout(set = 0, binding = 0) readonly buffer Camera {
    mat4 to_clip;
    vec3 sun;
};

layout(push_constant) uniform Draw {
    vec4 base_color;
    vec4 color_scale, color_offset;
    vec4 u_row, v_row;
    vec2 normal_decoding;
    float alpha_cutoff;
    uint uv_set;
};
