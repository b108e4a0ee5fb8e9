// A square that faces the camera, for each instance.

layout(location = 0) in vec4 place_and_age;

layout(std140, binding = 4) uniform Emitter {
    vec4 colors[8];
    vec4 sizes[8];
    vec2 last_keys;
} emitter;

out Particle {
    vec3 position;
    vec2 corner;
    vec4 color;
} particle;

void main() {
    vec2 keys = clamp(place_and_age.w, 0.0, 1.0) * emitter.last_keys;
    ivec2 first = ivec2(keys), second = min(first + 1, ivec2(emitter.last_keys));
    float size = mix(emitter.sizes[first.y].x, emitter.sizes[second.y].x, fract(keys.y));
    particle.color = mix(emitter.colors[first.x], emitter.colors[second.x], fract(keys.x));
    particle.corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    particle.position = place_and_age.xyz +
                        (normalize(lighting.right) * particle.corner.x + normalize(lighting.up) * particle.corner.y) * size / 2.0;
    gl_Position = to_clip * vec4(particle.position, 1.0);
}
