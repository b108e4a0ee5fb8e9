in vec2 place;

layout(location = 0) out vec4 result;

void main() {
    vec3 direction = normalize(lighting.forward + lighting.right * place.x + lighting.up * place.y);
#if SKY_CUBE && !SKY_PREFILTERED
    vec3 color = texture(sky_cube, in_sky(direction) * vec3(1.0, 1.0, -1.0)).rgb;
#else
    vec3 color = sky_color(direction, 0.0);
#endif
    float fog = lighting.fog_rate > 0.0 ? 1.0 - smoothstep(0.0, lighting.fog_sky_height, direction.y) : 0.0;
    result = vec4(exposed(mix(color, lighting.fog_color, fog)), 1.0);
}
