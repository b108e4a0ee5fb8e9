#pragma once

// OpenGL objects that delete themselves.

#include <cstddef>
#include <span>
#include <utility>

#include <epoxy/gl.h>

#include "kiln/result.hpp"

namespace kiln::render {

enum class ObjectKind { Buffer, Texture, Sampler, Framebuffer, VertexArray, Program };

void delete_object(ObjectKind kind, GLuint name);

template <ObjectKind Kind>
class Object {
public:
    explicit Object(GLuint name = 0) : name_(name) {}
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~Object() {
        if (name_ != 0) {
            delete_object(Kind, name_);
        }
    }

    /// 0 for none.
    operator GLuint() const { return name_; }

private:
    GLuint name_;
};

using Buffer = Object<ObjectKind::Buffer>;
using TextureObject = Object<ObjectKind::Texture>;
using Sampler = Object<ObjectKind::Sampler>;
using Framebuffer = Object<ObjectKind::Framebuffer>;
using VertexArray = Object<ObjectKind::VertexArray>;
using Program = Object<ObjectKind::Program>;

/// The label names it in a graphics debugger. It is 0 if the driver has no room.
[[nodiscard]] Buffer make_buffer(const char* label, std::size_t size, const void* data, GLbitfield flags);
[[nodiscard]] TextureObject make_texture(GLenum target);
[[nodiscard]] Sampler make_sampler(GLint minify, GLint wrap_u, GLint wrap_v);
/// Either may be 0.
[[nodiscard]] Framebuffer make_framebuffer(GLuint color, GLuint depth);
[[nodiscard]] VertexArray make_vertex_array();

/// Lets go of all its buffers. One that it kept after its deletion could be taken for a new one with the same name.
void detach_buffers(GLuint vertex_array);

/// Of a texture whose storage has been asked for.
[[nodiscard]] bool has_storage(GLuint texture);

/// Part of a buffer.
struct Slice {
    GLuint buffer = 0;
    GLintptr offset = 0;
    GLsizeiptr size = 0;

    friend bool operator==(const Slice&, const Slice&) = default;
};

/// Does nothing for an empty slice.
void bind_slice(GLenum target, GLuint index, const Slice& slice);

/// How a draw call takes an offset into the bound indices.
[[nodiscard]] const void* index_offset(GLintptr offset);

void set_enabled(GLenum capability, bool enabled);

/// Gives all that the renderer sets or relies on, but the viewport, the value that it has in a new context.
void reset_state();

/// Whether Mesa draws on the CPU.
[[nodiscard]] bool is_software_driver();

/// Whether a vertex shader can read the three storage buffers that deforming needs. OpenGL 4.5 guarantees none.
[[nodiscard]] bool has_vertex_storage();

/// Says what to install or update.
[[nodiscard]] Error no_driver(const std::string& cause);

} // namespace kiln::render
