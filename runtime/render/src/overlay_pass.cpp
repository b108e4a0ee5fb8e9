#include "overlay_pass.hpp"

#include <glm/ext/matrix_clip_space.hpp>

#include "imgui_versions.hpp"
#include "shader_interface.hpp"

namespace kiln::render {

OverlayPass::OverlayPass(Device& device) : device_(device) {
    glVertexArrayAttribFormat(vertex_array_, 0, 2, GL_FLOAT, GL_FALSE, offsetof(ImDrawVert, pos));
    glVertexArrayAttribFormat(vertex_array_, 1, 2, GL_FLOAT, GL_FALSE, offsetof(ImDrawVert, uv));
    glVertexArrayAttribFormat(vertex_array_, 2, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(ImDrawVert, col));
    for (GLuint location = 0; location < 3; ++location) {
        glVertexArrayAttribBinding(vertex_array_, location, 0);
        glEnableVertexArrayAttrib(vertex_array_, location);
    }
}

void OverlayPass::draw_list(const ImDrawList& list, glm::vec2 size, std::span<const OverlayImage> images) {
    const Slice vertices = device_.frame.write(std::as_bytes(std::span(list.VtxBuffer.begin(), list.VtxBuffer.end())));
    const Slice indices = device_.frame.write(std::as_bytes(std::span(list.IdxBuffer.begin(), list.IdxBuffer.end())));
    if (vertices.size == 0 || indices.size == 0) {
        return;
    }
    glVertexArrayVertexBuffer(vertex_array_, 0, vertices.buffer, vertices.offset, sizeof(ImDrawVert));
    glVertexArrayElementBuffer(vertex_array_, indices.buffer);
    for (const ImDrawCmd& command : list.CmdBuffer) {
        const auto pixel = [size](float x, float y) {
            return glm::ivec2(glm::round(glm::clamp({x, size.y - y}, glm::vec2(0.0F), size)));
        };
        const glm::ivec2 low = pixel(command.ClipRect.x, command.ClipRect.w);
        const glm::ivec2 extent = pixel(command.ClipRect.z, command.ClipRect.y) - low;
        if (command.ElemCount == 0 || extent.x <= 0 || extent.y <= 0 || texture_number(command) >= images.size()) {
            continue;
        }
        const Drawn<Texture> image = images[texture_number(command)].drawn();
        if (device_.programs.use({.shader = Shader::Overlay, .encodes_srgb = image.resource->srgb()})) {
            glBindTextureUnit(0, device_.memory.name_of(image.id));
            glScissor(low.x, low.y, extent.x, extent.y);
            glDrawElementsBaseVertex(
                GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                index_offset(indices.offset + static_cast<GLintptr>(command.IdxOffset * sizeof(ImDrawIdx))),
                static_cast<GLint>(command.VtxOffset));
            ++device_.stats.draw_calls;
        }
    }
}

void OverlayPass::draw(const ImDrawData& data, std::span<const OverlayImage> images, std::vector<Error>& errors) {
    const glm::vec2 size(data.DisplaySize.x, data.DisplaySize.y);
    device_.memory.begin_frame(device_.settings);
    for (const OverlayImage& image : images) {
        device_.memory.want(image.drawn());
    }
    device_.memory.settle(device_.stats, errors);
    bind_slice(GL_UNIFORM_BUFFER, view_block, device_.frame.write_value(glm::ortho(0.0F, size.x, size.y, 0.0F)));
    glBindVertexArray(vertex_array_);
    glBindSampler(0, device_.samplers.clamping());
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_SCISSOR_TEST);
    for (int number = 0; number < data.CmdListsCount; ++number) {
        draw_list(*data.CmdLists[number], size, images);
    }
    detach_buffers(vertex_array_);
}

} // namespace kiln::render
