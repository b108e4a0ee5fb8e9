layout(location = 0) in vec2 position;
layout(location = 1) in vec2 stored_uv;
layout(location = 2) in vec4 stored_color;

out vec2 uv;
out vec4 color;

void main() {
    uv = stored_uv;
    color = stored_color;
    gl_Position = to_clip * vec4(position, 0.0, 1.0);
}
