layout(location = 0) in vec4 stored[11];
layout(location = 11) in mat4 matrix;
// The instance's first bone, and its first morph weight.
layout(location = 15) in uvec2 firsts;

#if INFLUENCES > 0
layout(std430, binding = 0) readonly buffer Bones {
    mat4 bones[];
};
#endif

#if MORPHED
layout(std430, binding = 3) readonly buffer MorphWeights {
    float morph_weights[];
};

layout(std430, binding = 4) readonly buffer MorphTargets {
    uint morph_words[];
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

#if MORPHED
// As `kiln::MorphDelta`.
void morph(inout vec3 position, inout vec3 normal, inout vec4 tangent) {
    vec3 move = vec3(0.0);
    vec3 change = vec3(0.0);
    uint end = morph_words[morph_starts + gl_VertexID + 1];
    for (uint delta = morph_words[morph_starts + gl_VertexID]; delta < end; ++delta) {
        uint first = morph_deltas + 3 * delta;
        ivec3 words = ivec3(morph_words[first], morph_words[first + 1], morph_words[first + 2]);
        float weight = morph_weights[firsts.y + (uint(words.y) >> 16)];
        float unit = exp2(15.0 * float(uint(words.z) >> 30));
        move += vec3(words.x << 16 >> 16, words.x >> 16, words.y << 16 >> 16) * (unit * weight);
        change += vec3(words.z << 22 >> 22, words.z << 12 >> 22, words.z << 2 >> 22) * (weight / 255.0);
    }
    position += move * morph_step;
    normal = unit_or(normal + change, normal);
    if (change != vec3(0.0)) {
        tangent.xyz = unit_or(tangent.xyz - normal * dot(normal, tangent.xyz), tangent.xyz);
    }
}
#endif

#if INFLUENCES > 0
mat4 blend(vec4 joints, vec4 weights) {
    uvec4 bone = uvec4(joints + 0.5) + firsts.x;
    return bones[bone.x] * weights.x + bones[bone.y] * weights.y + bones[bone.z] * weights.z +
           bones[bone.w] * weights.w;
}
#endif

#if DUAL_QUATERNIONS
// As `format/dual_quaternions.hpp`.
vec4 rotation_of(mat3 m) {
    vec4 squares = 1.0 + vec4(m[0].x - m[1].y - m[2].z, m[1].y - m[0].x - m[2].z, m[2].z - m[0].x - m[1].y,
                              m[0].x + m[1].y + m[2].z);
    vec3 sums = vec3(m[1].z + m[2].y, m[2].x + m[0].z, m[0].y + m[1].x);
    vec3 differences = vec3(m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x);
    float most = max(max(squares.x, squares.y), max(squares.z, squares.w));
    return normalize(most == squares.w   ? vec4(differences, most)
                     : most == squares.x ? vec4(most, sums.z, sums.y, differences.x)
                     : most == squares.y ? vec4(sums.z, most, sums.x, differences.y)
                                         : vec4(sums.y, sums.x, most, differences.z));
}

vec3 rotated(vec4 q, vec3 vector) {
    return vector + 2.0 * cross(q.xyz, cross(q.xyz, vector) + q.w * vector);
}

mat4 blend_dual_quaternions() {
    vec4 first = vec4(0.0);
    vec4 real = vec4(0.0);
    vec4 dual = vec4(0.0);
    mat3 stretch = mat3(0.0);
    for (int place = 0; place < INFLUENCES; ++place) {
        float weight = (place < 4 ? READ(weights0_attribute) : READ(weights1_attribute))[place & 3];
        float joint = (place < 4 ? READ(joints0_attribute) : READ(joints1_attribute))[place & 3];
        mat4 bone = bones[uint(joint + 0.5) + firsts.x];
        vec3 x = unit_or(bone[0].xyz, vec3(0.0));
        vec3 z = unit_or(cross(x, bone[1].xyz), vec3(0.0));
        mat3 turn = z == vec3(0.0) ? mat3(1.0) : mat3(x, cross(z, x), z);
        vec4 q = rotation_of(turn);
        first = place == 0 ? q : first;
        q *= dot(first, q) < 0.0 ? -weight : weight;
        real += q;
        dual += 0.5 * vec4(bone[3].xyz * q.w + cross(bone[3].xyz, q.xyz), -dot(bone[3].xyz, q.xyz));
        stretch += transpose(turn) * mat3(bone) * weight;
    }
    dual /= length(real);
    real = normalize(real);
    vec3 move = 2.0 * (dual.xyz * real.w - real.xyz * dual.w + cross(real.xyz, dual.xyz));
    return mat4(mat4x3(rotated(real, stretch[0]), rotated(real, stretch[1]), rotated(real, stretch[2]), move));
}
#endif

#if CHANNEL == 10
// Each joint has a hue. The golden ratio keeps those of neighbours apart.
vec3 joint_colors(vec4 joints, vec4 weights) {
    vec3 sum = vec3(0.0);
    for (int place = 0; place < 4; ++place) {
        vec3 hues = fract(round(joints[place]) * 0.618034 + vec3(0.0, 2.0, 1.0) / 3.0);
        sum += weights[place] * clamp(abs(hues * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    }
    return sum;
}
#endif

void main() {
    vec3 position = READ(position_attribute).xyz;
    vec3 normal = READ(normal_attribute).xyz;
    vec4 tangent = READ(tangent_attribute);
#if MORPHED
    morph(position, normal, tangent);
#endif
#if INFLUENCES > 0
    mat4 skin = blend(READ(joints0_attribute), READ(weights0_attribute));
#if INFLUENCES > 4
    skin += blend(READ(joints1_attribute), READ(weights1_attribute));
#endif
#if DUAL_QUATERNIONS
    skin += (blend_dual_quaternions() - skin) * READ(dual_quaternion_attribute).x;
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
#if CHANNEL == 10
    vec3 joints = joint_colors(READ(joints0_attribute), READ(weights0_attribute)) +
                  joint_colors(READ(joints1_attribute), READ(weights1_attribute));
    vertex.color = vec4(joints == vec3(0.0) ? vec3(0.2) : joints, vertex.color.a);
#endif
    vertex.side = gl_InstanceID & 1;
    vertex.scale = TRANSMISSION == 2 ? (length(matrix[0]) + length(matrix[1]) + length(matrix[2])) / 3.0 : 1.0;
    gl_Position = to_clip * vec4(vertex.position, 1.0);
}
