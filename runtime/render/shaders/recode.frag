// Turns a picture whose colours were multiplied by alpha as light into one in which that is done in sRGB.

layout(binding = 0) uniform sampler2D picture;

layout(location = 0) out vec4 result;

void main() {
    vec4 texel = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    result = texel.a > 0.0 ? vec4(to_srgb(min(texel.rgb / texel.a, 1.0)) * texel.a, texel.a) : texel;
}
