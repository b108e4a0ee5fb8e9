// It works in sRGB, as Dear ImGui's colours and the edges of its text are meant to.

in vec2 uv;
in vec4 color;

layout(binding = 0) uniform sampler2D image;

layout(location = 0) out vec4 result;

void main() {
    vec4 texel = texture(image, uv);
    vec4 plain = color * vec4(ENCODES_SRGB != 0 ? to_srgb(texel.rgb) : texel.rgb, texel.a);
    result = vec4(plain.rgb * plain.a, plain.a);
}
