#if !DEPTH_ONLY
layout(location = 0) out vec4 result;
#if TRANSMISSION == 1
// What multiplies the picture behind the surface.
layout(location = 0, index = 1) out vec4 see_through;
#endif
#endif

#if TRANSMISSION == 2
layout(binding = 10) uniform sampler2D background;

// The opaque scene as it is seen through a rough surface or a volume.
vec4 refracted(Point point) {
    float depth = extensions.thickness * EXTENSION_VALUE(thickness_role) * vertex.scale;
    vec4 exit = to_clip * vec4(point.position + refract(-point.to_eye, point.normal, 1.0 / extensions.ior) * depth, 1.0);
    vec2 size = vec2(textureSize(background, 0));
    vec2 place = exit.w > 0.0 ? exit.xy / exit.w * 0.5 + 0.5 : gl_FragCoord.xy / size;
    // Rays spread by about the square of the roughness, and not at all if the index of refraction is 1.
    float spread = 0.25 * size.y * point.roughness * point.roughness * min(2.0 * (extensions.ior - 1.0), 1.0);
    vec2 reach = 0.35 * spread / size;
    float mip = log2(max(0.7 * spread, 1.0));
    vec4 seen = textureLod(background, place + reach, mip) + textureLod(background, place - reach, mip) +
                textureLod(background, place + vec2(reach.x, -reach.y), mip) +
                textureLod(background, place + vec2(-reach.x, reach.y), mip);
    return vec4(seen.rgb * exp(-extensions.absorption * depth), seen.a) / 4.0;
}
#endif

// Returns the colour on the screen, multiplied by its alpha. `passed` is the share of the picture behind that a clear
// surface lets through.
vec4 shaded(vec3 color, out vec3 passed) {
    float facing = gl_FrontFacing ? 1.0 : -1.0;
    vec3 normal = unit_or(vertex.normal, -lighting.forward);
    Point point = read_point(color, normal, facing);
    Surroundings around = surroundings_of(vertex.position, normal * facing);
    vec4 fog = fog_before(dot(lighting.eye - vertex.position, point.to_eye), around);
    passed = point.diffuse * transmission() * (1.0 - mirror_share(point)) * (1.0 - coat_share(point)) * fog.a;
    point.diffuse *= 1.0 - transmission();
#if UNLIT
    return vec4(color * fog.a + fog.rgb * lighting.exposure, 1.0);
#else
    vec2 baked = vec2(1.0);
#if GROUND > 0
    baked = baked_light(vertex.position);
#endif
    float sunlit = min(sunlight(vertex.position, normal * facing), baked.x) * (1.0 - around.indoors);
    vec3 light = reflected(point, lighting.to_sun) * lighting.sun_color * sunlit +
                 from_point_lights(point, normal * facing, baked.y * (1.0 - around.indoors)) +
                 mix(from_sky(point), from_room(point, around.ambient), around.indoors) *
                     mix(1.0, VALUE(occlusion_role), material.occlusion_strength) +
                 material.emissive * COLOR(emissive_role).rgb * (1.0 - coat_share(point));
    vec4 own = vec4(exposed(light * fog.a + fog.rgb), 1.0 - dot(passed, vec3(1.0 / 3.0)));
#if TRANSMISSION == 2
    own += refracted(point) * vec4(passed, 1.0 - own.a);
#endif
    return own;
#endif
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
    if ((CUTOUT != 0 && color.a < material.cutoff) || transmission() * (1.0 - material.metallic * VALUE(metallic_role)) > 0.5) {
        discard;
    }
#elif CHANNEL
    result = vec4(channel_color(color.rgb), 1.0);
    if (CUTOUT != 0 && color.a < material.cutoff) {
        discard;
    }
#else
    vec3 passed;
    float opacity = BLENDED != 0 ? color.a : 1.0;
    result = shaded(color.rgb, passed) * opacity;
#if TRANSMISSION == 1
    see_through = vec4(mix(vec3(1.0), passed, opacity), 1.0 - result.a);
#endif
#if CUTOUT
    // The share of the pixel that is inside the outline, which becomes that of its samples.
    float cover = clamp((color.a - material.cutoff + 1e-4) / max(fwidth(color.a), 1e-4) + 0.5, 0.0, 1.0);
    int covered = int(cover * float(max(gl_NumSamples, 1)) + 0.5);
    gl_SampleMask[0] = (1 << covered) - 1;
    if (covered == 0) {
        discard;
    }
#endif
    // Each transparent instance is drawn twice, its far side first.
    if (BOTH_SIDES != 0 && gl_FrontFacing != (vertex.side == 1)) {
        discard;
    }
#endif
}
