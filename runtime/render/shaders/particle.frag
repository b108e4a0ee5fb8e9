in Particle {
    vec3 position;
    vec2 corner;
    vec4 color;
} particle;

layout(location = 0) out vec4 result;

void main() {
    float inside = max(1.0 - dot(particle.corner, particle.corner), 0.0);
    vec4 texel = ROLES != 0 ? texture(textures[0], particle.corner * vec2(0.5, -0.5) + 0.5)
                            : vec4(1.0, 1.0, 1.0, inside * inside);
    vec4 color = particle.color * vec4(DECODES_SRGB != 0 ? from_srgb(texel.rgb) : texel.rgb, texel.a);
    color.a = clamp(color.a, 0.0, 1.0);
    vec4 fog = fog_before(distance(particle.position, lighting.eye), surroundings_of(particle.position, vec3(0.0)));
    result = BLENDED != 0 ? vec4(exposed(color.rgb * fog.a + fog.rgb) * color.a, color.a)
                          : vec4(color.rgb * (color.a * fog.a * lighting.exposure), 0.0);
}
