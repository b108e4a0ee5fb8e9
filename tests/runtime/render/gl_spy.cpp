#include "runtime/render/gl_spy.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include <epoxy/gl.h>
#ifdef _WIN32
#include <windows.h>
#else
#define EGL_NO_X11
#include <epoxy/egl.h>
#endif

namespace kiln::test {
namespace {

GlCalls& calls() {
    static GlCalls seen;
    return seen;
}

void* address_of(const char* name) {
#ifdef _WIN32
    // The functions of OpenGL 1.1 are not found the way that later ones are.
    const PROC later = wglGetProcAddress(name);
    return reinterpret_cast<void*>(later != nullptr ? later : GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name));
#else
    return reinterpret_cast<void*>(eglGetProcAddress(name));
#endif
}

/// Each `Listen` is a type of its own, and so has a wrapper of its own. One that returns false stops the call.
template <class Listen, class Result, class... Arguments>
void intercept(Result (*&entry)(Arguments...), const char* name, Listen /*listen*/) {
    static const auto driver = reinterpret_cast<Result (*)(Arguments...)>(address_of(name));
    entry = [](Arguments... arguments) {
        if constexpr (std::is_same_v<std::invoke_result_t<Listen, Arguments...>, bool>) {
            if (!Listen()(arguments...)) {
                return Result();
            }
        } else {
            Listen()(arguments...);
        }
        return driver(arguments...);
    };
}

void note_buffer(GLuint buffer, const void* from, GLsizeiptr size) {
    std::array<char, 32> label{};
    glGetObjectLabel(GL_BUFFER, buffer, label.size(), nullptr, label.data());
    if (std::string_view(label.data()) != "frame data") {
        calls().geometry.push_back({from, static_cast<std::size_t>(size)});
    }
}

void note_texels(const void* from, GLsizei size) {
    calls().texels.push_back({from, static_cast<std::size_t>(size)});
}

void watch_uploads() {
    intercept(epoxy_glNamedBufferStorage, "glNamedBufferStorage", [](GLuint buffer, auto size, const void* from, auto) {
        const bool fits = from == nullptr || std::cmp_less_equal(size, calls().largest_allocation);
        if (from != nullptr && fits) {
            note_buffer(buffer, from, size);
        }
        return fits;
    });
    intercept(epoxy_glTextureStorage2D, "glTextureStorage2D",
              [](auto, auto, auto, std::size_t width, std::size_t height) {
                  return width * height <= calls().largest_allocation;
              });
    intercept(epoxy_glNamedBufferSubData, "glNamedBufferSubData",
              [](GLuint buffer, auto, auto size, const void* from) { note_buffer(buffer, from, size); });
    intercept(epoxy_glFlushMappedNamedBufferRange, "glFlushMappedNamedBufferRange",
              [](GLuint buffer, auto, auto size) { note_buffer(buffer, nullptr, size); });
    intercept(epoxy_glTextureSubImage2D, "glTextureSubImage2D",
              [](auto, auto, auto, auto, int width, int height, GLenum format, GLenum type, const void* from) {
                  note_texels(from, width * height * (format == GL_RGBA ? 4 : 1) * (type == GL_UNSIGNED_BYTE ? 1 : 2));
              });
    intercept(epoxy_glCompressedTextureSubImage2D, "glCompressedTextureSubImage2D",
              [](auto, auto, auto, auto, auto, auto, auto, int size, const void* from) { note_texels(from, size); });
    intercept(epoxy_glCompressedTextureSubImage3D, "glCompressedTextureSubImage3D",
              [](auto, auto, auto, auto, auto, auto, auto, auto, auto, int size, const void* from) {
                  note_texels(from, size);
              });
    intercept(epoxy_glClientWaitSync, "glClientWaitSync", [](auto...) { ++calls().fence_waits; });
}

} // namespace

std::vector<std::size_t> sizes_of(const std::vector<GlCalls::Upload>& uploads) {
    std::vector<std::size_t> sizes(uploads.size());
    std::transform(uploads.begin(), uploads.end(), sizes.begin(), [](const GlCalls::Upload& one) { return one.bytes; });
    return sizes;
}

std::size_t sum_of(const std::vector<GlCalls::Upload>& uploads) {
    const std::vector<std::size_t> sizes = sizes_of(uploads);
    return std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
}

GlCalls& spy_on_gl() {
    watch_uploads();
    intercept(epoxy_glDrawElementsInstancedBaseInstance, "glDrawElementsInstancedBaseInstance",
              [](auto, std::size_t indices, auto, auto, std::size_t instances, auto) {
                  calls().mesh_draws.push_back({indices, instances});
                  ++calls().draws;
              });
    intercept(epoxy_glGetIntegerv, "glGetIntegerv", [](GLenum name, GLint* value) {
        const bool is_denied = name == GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS && calls().lacks_vertex_storage;
        *value = is_denied ? 0 : *value;
        return !is_denied;
    });
    intercept(epoxy_glDrawArrays, "glDrawArrays", [](auto...) { ++calls().draws; });
    intercept(epoxy_glDrawElementsBaseVertex, "glDrawElementsBaseVertex", [](auto...) { ++calls().draws; });
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    // These only narrate, as where each buffer was put.
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION, 0, nullptr, GL_FALSE);
    glDebugMessageCallback([](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text,
                              const void*) { calls().messages.emplace_back(text); },
                           nullptr);
    return calls() = {};
}

} // namespace kiln::test
