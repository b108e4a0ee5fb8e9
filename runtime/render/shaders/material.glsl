// Reads a mesh's material at one fragment.

in Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 uvs;
    vec4 color;
    flat int side;
    flat float scale;
} vertex;

#define HAS(role) (GROUND == 0 && (ROLES & (1 << role)) != 0)
#define READ(role) texture(textures[role], uv_of(material.samplings[role]))
#define VALUE(role) (HAS(role) ? READ(role)[int(material.samplings[role].channel)] : 1.0)
#define COLOR(role) (HAS(role) ? decoded(READ(role), role) : vec4(1.0))

#if EXTENSION_ROLES
layout(binding = 11) uniform sampler2D extension_textures[9];
#define READ_EXTENSION(role) texture(extension_textures[role], uv_of(extensions.samplings[role]))
#else
#define READ_EXTENSION(role) vec4(1.0)
#endif
#define HAS_EXTENSION(role) ((EXTENSION_ROLES & (1 << role)) != 0)
#define EXTENSION_VALUE(role) (HAS_EXTENSION(role) ? READ_EXTENSION(role)[int(extensions.samplings[role].channel)] : 1.0)
#define EXTENSION_COLOR(role) (HAS_EXTENSION(role) ? decoded(READ_EXTENSION(role), extensions.samplings[role]).rgb : vec3(1.0))

vec2 uv_of(Sampling sampling) {
    vec3 uv = vec3(sampling.uv_set > 0.5 ? vertex.uvs.zw : vertex.uvs.xy, 1.0);
    return vec2(dot(sampling.u_row, uv), dot(sampling.v_row, uv));
}

// Decodes a texel of a normal map as MikkTSpace specifies: in the interpolated tangent and normal, which are not
// normalised first. For a mesh without tangents, they are derived from how the UVs change across the picture.
vec3 mapped_normal(vec4 texel, Sampling sampling, float strength, vec3 unit_normal) {
    vec2 uv = uv_of(sampling);
    vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
    vec3 step_x = dFdx(vertex.position), step_y = dFdy(vertex.position);
    float turn = sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
    mat3 frame = mat3(unit_or((step_x * uv_y.y - step_y * uv_x.y) * turn, vec3(0.0)),
                      unit_or((step_x * uv_y.x - step_y * uv_x.x) * turn, vec3(0.0)), unit_normal);
    if (dot(vertex.tangent.xyz, vertex.tangent.xyz) > 0.01) {
        frame = mat3(vertex.tangent.xyz, cross(vertex.normal, vertex.tangent.xyz) * (vertex.tangent.w < 0.0 ? -1.0 : 1.0),
                     vertex.normal);
    }
    vec2 tilt = texel.xy * 2.0 - 1.0;
    return unit_or(frame * vec3(tilt * strength, sqrt(max(1.0 - dot(tilt, tilt), 0.0))), unit_normal);
}

float transmission() {
#if TRANSMISSION
    return clamp(extensions.transmission * EXTENSION_VALUE(transmission_role), 0.0, 1.0);
#else
    return 0.0;
#endif
}

// `normal` is the mesh's own, and `facing` is -1 on a back face. The diffuse colour still includes what is transmitted.
Point read_point(vec3 color, vec3 normal, float facing) {
    float metallic = clamp(material.metallic * VALUE(metallic_role), 0.0, 1.0);
    // A highlight of half white, which most programs start with, is that of a common plastic.
    vec3 gloss = material.specular == vec3(0.0) ? vec3(0.04) : 0.08 * material.specular * COLOR(specular_role).rgb;
    float strength = 1.0;
    Point point;
    point.position = vertex.position;
    point.normal = facing * (HAS(normal_role) ? mapped_normal(READ(normal_role), material.samplings[normal_role],
                                                              material.normal_scale, normal) : normal);
    point.to_eye = lighting.parallel > 0.5 ? -lighting.forward : unit_or(lighting.eye - vertex.position, -lighting.forward);
    point.diffuse = color * (1.0 - metallic);
    point.roughness = clamp(material.roughness * VALUE(roughness_role), 0.0, 1.0);
    point.sheen_color = vec3(0.0);
    point.sheen_roughness = point.coat = point.coat_roughness = 0.0;
    point.coat_normal = facing * normal;
#if EXTENDED
    strength = extensions.specular_strength * EXTENSION_VALUE(specular_strength_role);
    gloss = min(gloss / 0.04 * extensions.reflectance * EXTENSION_COLOR(specular_tint_role), 1.0) * strength;
    // What a dielectric mirrors beyond the usual 4% does not reach its diffuse layer.
    point.diffuse *= min((1.0 - max(max(gloss.r, gloss.g), gloss.b)) / 0.96, 1.0);
    point.sheen_color = extensions.sheen_color * EXTENSION_COLOR(sheen_color_role);
    point.sheen_roughness = clamp(extensions.sheen_roughness * EXTENSION_VALUE(sheen_roughness_role), 0.0, 1.0);
    point.coat = clamp(extensions.clearcoat * EXTENSION_VALUE(clearcoat_role), 0.0, 1.0);
    point.coat_roughness = clamp(extensions.clearcoat_roughness * EXTENSION_VALUE(clearcoat_roughness_role), 0.0, 1.0);
    if (HAS_EXTENSION(clearcoat_normal_role)) {
        point.coat_normal = facing * mapped_normal(READ_EXTENSION(clearcoat_normal_role),
                                                   extensions.samplings[clearcoat_normal_role],
                                                   extensions.clearcoat_normal_scale, normal);
    }
#endif
    point.gloss = mix(gloss, color, metallic);
    point.edge_gloss = mix(strength, 1.0, metallic);
    return point;
}

