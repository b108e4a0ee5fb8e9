// A terrain's colour, from its layers.

#if GROUND > 0
#define HAS_TEXTURE(number) ((ROLES & (1 << number)) != 0)

vec2 ground_uv(vec3 position) {
    return (position.xz - material.ground_area.xy) * material.ground_area.zw;
}

vec3 laid_on(sampler2D image, Layer layer, vec3 position, vec3 normal) {
    vec3 place = position * layer.repeats;
    if (layer.slope.x < 20.0) {
        return texture(image, place.xz).rgb;
    }
    // From above alone it would be stretched down a cliff.
    vec3 shares = normal * normal * normal * normal;
    return (texture(image, vec2(place.z, -place.y)).rgb * shares.x + texture(image, place.xz).rgb * shares.y +
            texture(image, vec2(place.x, -place.y)).rgb * shares.z) / (shares.x + shares.y + shares.z);
}

float within(float value, vec2 range, float fade) {
    return smoothstep(-fade, fade, value - range.x) * smoothstep(-fade, fade, range.y - value);
}

// How much of each layer shows.
vec4 layer_shares(vec3 position, vec3 normal) {
    vec4 shares = vec4(1.0, 0.0, 0.0, 0.0);
#if HAS_TEXTURE(4)
    shares = vec4(texture(textures[4], ground_uv(position)).rgb * vec3(GROUND > 1, GROUND > 2, GROUND > 3), 0.0);
    float sum = shares.x + shares.y + shares.z;
    shares[GROUND - 1] = max(1.0 - sum, 0.0);
    shares /= max(sum, 1.0);
#else
    const float slope_fade = 4.0;
    float slope = degrees(acos(clamp(normal.y, 0.0, 1.0)));
    for (int number = 1; number < GROUND; ++number) {
        Layer layer = material.layers[number];
        vec2 slopes = layer.slope + slope_fade * vec2(-float(layer.slope.x <= 0.0), float(layer.slope.y >= 90.0));
        float cover = within(slope, slopes, slope_fade) * within(position.y, layer.height, max(layer.fade / 2.0, 1e-4));
        shares *= 1.0 - cover;
        shares[number] = cover;
    }
#endif
    return shares;
}

#define LAYER(number) \
    (material.layers[number].color * \
     (number < GROUND && HAS_TEXTURE(number) ? decoded(vec4(laid_on(textures[number], material.layers[number], position, normal), 1.0), number).rgb : vec3(1.0)))

vec3 ground_color(vec3 position, vec3 normal) {
    return mat4x3(LAYER(0), LAYER(1), LAYER(2), LAYER(3)) * layer_shares(position, normal);
}

// Of the sun's light, and of the confined lights outside.
vec2 baked_light(vec3 position) {
    return HAS_TEXTURE(5) ? texture(textures[5], ground_uv(position)).rg : vec2(1.0);
}
#endif

