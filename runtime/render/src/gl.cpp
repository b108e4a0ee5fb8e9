#include "gl.hpp"

#include <bit>

#include "shader_interface.hpp"

namespace kiln::render {

void delete_object(ObjectKind kind, GLuint name) {
    switch (kind) {
        case ObjectKind::Buffer:
            glDeleteBuffers(1, &name);
            break;
        case ObjectKind::Texture:
            glDeleteTextures(1, &name);
            break;
        case ObjectKind::Sampler:
            glDeleteSamplers(1, &name);
            break;
        case ObjectKind::Framebuffer:
            glDeleteFramebuffers(1, &name);
            break;
        case ObjectKind::VertexArray:
            glDeleteVertexArrays(1, &name);
            break;
        case ObjectKind::Program:
            glDeleteProgram(name);
            break;
    }
}

Buffer make_buffer(const char* label, std::size_t size, const void* data, GLbitfield flags) {
    GLuint name = 0;
    glCreateBuffers(1, &name);
    glObjectLabel(GL_BUFFER, name, -1, label);
    glNamedBufferStorage(name, static_cast<GLsizeiptr>(size), data, flags);
    Buffer buffer(name);
    GLint64 given = 0;
    glGetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &given);
    return std::cmp_equal(given, size) ? std::move(buffer) : Buffer();
}

TextureObject make_texture(GLenum target) {
    GLuint name = 0;
    glCreateTextures(target, 1, &name);
    return TextureObject(name);
}

Sampler make_sampler(GLint minify, GLint wrap_u, GLint wrap_v) {
    GLuint name = 0;
    glCreateSamplers(1, &name);
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, minify);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_S, wrap_u);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_T, wrap_v);
    return Sampler(name);
}

Framebuffer make_framebuffer(GLuint color, GLuint depth) {
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    glNamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, color, 0);
    glNamedFramebufferTexture(name, GL_DEPTH_ATTACHMENT, depth, 0);
    glNamedFramebufferDrawBuffer(name, color != 0 ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    return Framebuffer(name);
}

VertexArray make_vertex_array() {
    GLuint name = 0;
    glCreateVertexArrays(1, &name);
    return VertexArray(name);
}

void detach_buffers(GLuint vertex_array) {
    glVertexArrayVertexBuffers(vertex_array, 0, firsts_location + 1, nullptr, nullptr, nullptr);
    glVertexArrayElementBuffer(vertex_array, 0);
}

bool has_storage(GLuint texture) {
    GLint given = GL_FALSE;
    glGetTextureParameteriv(texture, GL_TEXTURE_IMMUTABLE_FORMAT, &given);
    return given == GL_TRUE;
}

void bind_slice(GLenum target, GLuint index, const Slice& slice) {
    if (slice.size > 0) {
        glBindBufferRange(target, index, slice.buffer, slice.offset, slice.size);
    }
}

const void* index_offset(GLintptr offset) {
    return std::bit_cast<const void*>(offset);
}

void set_enabled(GLenum capability, bool enabled) {
    if (enabled) {
        glEnable(capability);
    } else {
        glDisable(capability);
    }
}

void reset_state() {
    for (const GLenum capability : {GL_BLEND,
                                    GL_CULL_FACE,
                                    GL_DEPTH_CLAMP,
                                    GL_DEPTH_TEST,
                                    GL_FRAMEBUFFER_SRGB,
                                    GL_POLYGON_OFFSET_FILL,
                                    GL_POLYGON_OFFSET_LINE,
                                    GL_PRIMITIVE_RESTART,
                                    GL_PRIMITIVE_RESTART_FIXED_INDEX,
                                    GL_RASTERIZER_DISCARD,
                                    GL_SAMPLE_ALPHA_TO_COVERAGE,
                                    GL_SAMPLE_ALPHA_TO_ONE,
                                    GL_SCISSOR_TEST,
                                    GL_STENCIL_TEST,
                                    GL_TEXTURE_CUBE_MAP_SEAMLESS,
                                    GL_COLOR_LOGIC_OP,
                                    GL_POLYGON_SMOOTH,
                                    GL_SAMPLE_COVERAGE,
                                    GL_SAMPLE_MASK,
                                    GL_SAMPLE_SHADING}) {
        glDisable(capability);
    }
    for (GLenum plane = GL_CLIP_DISTANCE0; plane <= GL_CLIP_DISTANCE7; ++plane) {
        glDisable(plane);
    }
    glDepthRange(0.0, 1.0);
    glEnable(GL_MULTISAMPLE);
    glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(GL_ONE, GL_ZERO);
    glCullFace(GL_BACK);
    glFrontFace(GL_CCW);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glPolygonOffset(0.0F, 0.0F);
    for (const GLenum setting : {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS,
                                 GL_UNPACK_SKIP_IMAGES, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SWAP_BYTES,
                                 GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_IMAGES}) {
        glPixelStorei(setting, 0);
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBindVertexArray(0);
    glUseProgram(0);
    glBindTextures(0, unit_count, nullptr);
    glBindSamplers(0, unit_count, nullptr);
    glBindBuffersBase(GL_UNIFORM_BUFFER, 0, extensions_block + 1, nullptr);
    glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, morph_targets_storage + 1, nullptr);
}

bool is_software_driver() {
    return std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe");
}

bool has_vertex_storage() {
    GLint count = 0;
    glGetIntegerv(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, &count);
    return count >= 3;
}

Error no_driver(const std::string& cause) {
#ifdef _WIN32
    const std::string mesa = "put Mesa's opengl32.dll beside the program";
#else
    const std::string mesa =
        "install Mesa (on Debian and Ubuntu: apt install libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri)";
#endif
    return {ErrorCode::NoDriver, "OpenGL",
            cause + "; install or update the graphics driver, or with no graphics card " + mesa};
}

} // namespace kiln::render
