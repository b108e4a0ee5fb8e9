layout(location = 0) in vec4 stored[10];
layout(location = 10) in mat4 matrix;
layout(location = 14) in uint first_bone;

#if INFLUENCES > 0
layout(std430, binding = 0) readonly buffer Bones {
    mat4 bones[];
};
#endif

out Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 uvs;
    vec4 color;
    flat int side;
    flat float scale;
} vertex;

#define READ(index) (stored[index] * scales[index] + offsets[index])

// As `kiln::normal_matrix`. The scale is taken out first, as its fourth power may not fit a float.
vec3 turn_normal(mat3 by, vec3 normal) {
    by /= max(max(length(by[0]), length(by[1])), max(length(by[2]), 1e-18));
    mat3 cofactors = mat3(cross(by[1], by[2]), cross(by[2], by[0]), cross(by[0], by[1]));
    return unit_or(cofactors * normal * (dot(by[0], cofactors[0]) < 0.0 ? -1.0 : 1.0), normal);
}

#if INFLUENCES > 0
mat4 blend(vec4 joints, vec4 weights) {
    uvec4 bone = uvec4(joints + 0.5) + first_bone;
    return bones[bone.x] * weights.x + bones[bone.y] * weights.y + bones[bone.z] * weights.z +
           bones[bone.w] * weights.w;
}
#endif

void main() {
    vec3 position = READ(position_attribute).xyz;
    vec3 normal = READ(normal_attribute).xyz;
    vec4 tangent = READ(tangent_attribute);
#if INFLUENCES > 0
    mat4 skin = blend(READ(joints0_attribute), READ(weights0_attribute));
#if INFLUENCES > 4
    skin += blend(READ(joints1_attribute), READ(weights1_attribute));
#endif
    position = (skin * vec4(position, 1.0)).xyz;
    normal = turn_normal(mat3(skin), normal);
    tangent.xyz = mat3(skin) * tangent.xyz;
#endif
    vertex.position = (matrix * vec4(position, 1.0)).xyz;
    vertex.normal = turn_normal(mat3(matrix), normal);
    vertex.tangent = vec4(unit_or(mat3(matrix) * tangent.xyz, vec3(0.0)),
                          determinant(mat3(matrix)) < 0.0 ? -tangent.w : tangent.w);
    vertex.uvs = vec4(READ(uv0_attribute).xy, READ(uv1_attribute).xy);
    vertex.color = READ(color_attribute);
    vertex.side = gl_InstanceID & 1;
    vertex.scale = TRANSMISSION == 2 ? (length(matrix[0]) + length(matrix[1]) + length(matrix[2])) / 3.0 : 1.0;
    gl_Position = to_clip * vec4(vertex.position, 1.0);
}
