in Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 uvs;
    vec4 color;
    flat int side;
} vertex;

#if !DEPTH_ONLY
layout(location = 0) out vec4 result;
#endif

#define HAS(role) (GROUND == 0 && (ROLES & (1 << role)) != 0)
#define READ(role) texture(textures[role], uv_of(role))
#define VALUE(role) (HAS(role) ? READ(role)[int(material.samplings[role].channel)] : 1.0)
#define COLOR(role) (HAS(role) ? decoded(READ(role), role) : vec4(1.0))

vec2 uv_of(int role) {
    Sampling sampling = material.samplings[role];
    vec3 uv = vec3(sampling.uv_set > 0.5 ? vertex.uvs.zw : vertex.uvs.xy, 1.0);
    return vec2(dot(sampling.u_row, uv), dot(sampling.v_row, uv));
}

// For a mesh with no tangents, they follow from how its UVs run across the picture.
vec3 mapped_normal(vec3 normal) {
    vec2 uv = uv_of(normal_role);
    vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
    vec3 step_x = dFdx(vertex.position), step_y = dFdy(vertex.position);
    float turn = sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
    vec3 tangent = unit_or((step_x * uv_y.y - step_y * uv_x.y) * turn, vec3(0.0));
    vec3 bitangent = unit_or((step_x * uv_y.x - step_y * uv_x.x) * turn, vec3(0.0));
    if (dot(vertex.tangent.xyz, vertex.tangent.xyz) > 0.01) {
        tangent = normalize(vertex.tangent.xyz);
        bitangent = cross(normal, tangent) * (vertex.tangent.w < 0.0 ? -1.0 : 1.0);
    }
    vec2 tilt = READ(normal_role).xy * 2.0 - 1.0;
    float height = sqrt(max(1.0 - dot(tilt, tilt), 0.0));
    return unit_or((tangent * tilt.x + bitangent * tilt.y) * material.normal_scale + normal * height, normal);
}

vec3 shaded(vec3 color) {
    float facing = gl_FrontFacing ? 1.0 : -1.0;
    vec3 normal = unit_or(vertex.normal, -lighting.forward);
    float metallic = clamp(material.metallic * VALUE(metallic_role), 0.0, 1.0);
    // A highlight of half white, which most programs start with, is that of a common plastic.
    vec3 gloss = material.specular == vec3(0.0) ? vec3(0.04) : 0.08 * material.specular * COLOR(specular_role).rgb;
    vec3 way = lighting.eye - vertex.position;

    Point point;
    point.position = vertex.position;
    point.normal = (HAS(normal_role) ? mapped_normal(normal) : normal) * facing;
    point.to_eye = lighting.parallel > 0.5 ? -lighting.forward : unit_or(way, -lighting.forward);
    point.diffuse = color * (1.0 - metallic);
    point.gloss = mix(gloss, color, metallic);
    point.roughness = clamp(material.roughness * VALUE(roughness_role), 0.0, 1.0);

        vec2 baked = vec2(1.0);
#if GROUND > 0
    baked = baked_light(vertex.position);
#endif
    Surroundings around = surroundings_of(vertex.position, normal * facing);
    float sunlit = min(sunlight(vertex.position, normal * facing), baked.x) * (1.0 - around.indoors);
    vec3 light = reflected(point, lighting.to_sun) * lighting.sun_color * sunlit +
                 from_point_lights(point, normal * facing, baked.y * (1.0 - around.indoors)) +
                 mix(from_sky(point), from_room(point, around.ambient), around.indoors) * VALUE(occlusion_role) +
                 material.emissive * COLOR(emissive_role).rgb;
    vec4 fog = fog_before(dot(way, point.to_eye), around);
    return exposed(light * fog.a + fog.rgb);
}

void main() {
    vec4 color = material.base_color * vertex.color * COLOR(base_color_role);
    color.a = clamp(color.a * VALUE(opacity_role), 0.0, 1.0);
#if GROUND > 0
    color.rgb *= ground_color(vertex.position, unit_or(vertex.normal, vec3(0.0, 1.0, 0.0)));
#endif
#if EDGES
    result = vec4(0.0, 0.0, 0.0, 0.7);
#elif DEPTH_ONLY
    if (CUTOUT != 0 && color.a < material.cutoff) {
        discard;
    }
#elif BLENDED
    result = vec4(shaded(color.rgb) * color.a, color.a);
    // Each instance is drawn twice, its far side first.
    if (BOTH_SIDES != 0 && gl_FrontFacing != (vertex.side == 1)) {
        discard;
    }
#elif CUTOUT
    // The share of the pixel that is inside the outline, which becomes that of its samples.
    float cover = clamp((color.a - material.cutoff + 1e-4) / max(fwidth(color.a), 1e-4) + 0.5, 0.0, 1.0);
    result = vec4(shaded(color.rgb), 1.0);
    int covered = int(cover * float(max(gl_NumSamples, 1)) + 0.5);
    gl_SampleMask[0] = (1 << covered) - 1;
    if (covered == 0) {
        discard;
    }
#else
    result = vec4(shaded(color.rgb), 1.0);
#endif
}
