// Shows one input of the shading in place of the shaded colour. The numbers are those of `kiln::Channel`.

#if CHANNEL
// The picture is sRGB, so this makes a pixel's byte the value itself.
vec3 as_data(vec3 value) {
    return from_srgb(clamp(value, 0.0, 1.0));
}

vec3 uv_checks() {
    vec2 uv = vertex.uvs.xy;
    ivec2 square = ivec2(floor(uv * 8.0));
    return as_data(vec3(fract(uv), ((square.x + square.y) & 1) != 0 ? 0.6 : 0.1));
}

// Green at 512 texels a metre. Each halving goes towards blue, and each doubling towards red.
vec3 texel_density() {
    const int role = HAS(base_color_role) ? base_color_role : HAS(normal_role) ? normal_role
                   : HAS(roughness_role) ? roughness_role : emissive_role;
    if (!HAS(role)) {
        return as_data(vec3(0.5));
    }
    vec2 texel = uv_of(material.samplings[role]) * vec2(textureSize(textures[role], 0));
    float texels = abs(determinant(mat2(dFdx(texel), dFdy(texel))));
    float area = length(cross(dFdx(vertex.position), dFdy(vertex.position)));
    float doublings = clamp(0.5 * log2(max(texels, 1e-30) / max(area, 1e-30)) - 9.0, -4.0, 4.0);
    return as_data(vec3(doublings / 2.0, 2.0 - abs(doublings) / 2.0, -doublings / 2.0));
}

vec3 channel_color(vec3 albedo) {
    Point point = read_point(albedo, unit_or(vertex.normal, -lighting.forward), gl_FrontFacing ? 1.0 : -1.0);
    switch (CHANNEL) {
        case 1: return albedo;
        case 2: return as_data(point.normal * 0.5 + 0.5);
        case 3: return as_data(vec3(point.roughness));
        case 4: return as_data(vec3(material.metallic * VALUE(metallic_role)));
        case 5: return as_data(vec3(mix(1.0, VALUE(occlusion_role), material.occlusion_strength)));
        case 6: return material.emissive * COLOR(emissive_role).rgb * lighting.exposure;
        case 8: return uv_checks();
        case 9: return texel_density();
        // For skin weights, the vertex shader has put them in the colour's place.
        default: return vertex.color.rgb;
    }
}
#endif
