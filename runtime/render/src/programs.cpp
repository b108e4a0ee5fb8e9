#include "programs.hpp"

#include <array>
#include <string>

#include "shaders.hpp"

namespace kiln::render {
namespace {

std::string preamble(const Variant& variant) {
    const std::initializer_list<std::pair<const char*, int>> macros = {
        {"CHANNEL", static_cast<int>(variant.channel)},
        {"ROLES", variant.roles},
        {"INFLUENCES", variant.influences},
        {"DUAL_QUATERNIONS", variant.dual_quaternions},
        {"MORPHED", variant.morphed},
        {"CUTOUT", variant.cutout},
        {"BLENDED", variant.blended},
        {"BOTH_SIDES", variant.both_sides},
        {"DECODES_SRGB", variant.decodes_srgb},
        {"ENCODES_SRGB", variant.encodes_srgb},
        {"DEPTH_ONLY", variant.depth_only},
        {"EDGES", variant.edges},
        {"SHADOWS", variant.shadows},
        {"POINT_LIGHTS", variant.point_lights},
        {"ROOMS", variant.rooms},
        {"GROUND", variant.ground},
        {"SKY_CUBE", variant.sky_cube},
        {"SKY_PREFILTERED", variant.sky_prefiltered},
        {"EXTENDED", variant.extended},
        {"EXTENSION_ROLES", variant.extension_roles},
        {"UNLIT", variant.unlit},
        {"CLEARCOAT", variant.clearcoat},
        {"SHEEN", variant.sheen},
        {"TRANSMISSION", static_cast<int>(variant.transmission)}};
    std::string text = "#version 450 core\n";
    for (const auto& [name, value] : macros) {
        text.append("#define ").append(name).append(" ").append(std::to_string(value)).append("\n");
    }
    return text + shaders::interface_glsl;
}

/// Returns what the compiler had to say.
std::string attach(GLuint program, GLenum stage, const std::string& source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    std::array<char, 1024> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return log.data();
}

Result<Program> compile(const Variant& variant) {
    constexpr std::array vertex_stages = {shaders::mesh_vert, shaders::sky_vert, shaders::overlay_vert,
                                          shaders::sky_vert, shaders::particle_vert};
    constexpr std::array fragment_stages = {shaders::mesh_frag, shaders::sky_frag, shaders::overlay_frag,
                                            shaders::recode_frag, shaders::particle_frag};
    const auto shader = static_cast<std::size_t>(variant.shader);
    const std::string start = preamble(variant);
    Program program(glCreateProgram());
    std::string said = attach(program, GL_VERTEX_SHADER, start + vertex_stages[shader]);
    said += attach(
        program, GL_FRAGMENT_SHADER,
        start + shaders::rooms_glsl + shaders::light_glsl + shaders::ground_glsl +
            (variant.shader == Shader::Mesh ? std::string(shaders::material_glsl) + shaders::channels_glsl : "") +
            fragment_stages[shader]);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE) {
        return program;
    }
    std::array<char, 1024> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    return tl::unexpected(no_driver("the driver refuses a shader: " + said + log.data()));
}

} // namespace

bool Programs::use(const Variant& variant) {
    auto found = programs_.find(variant);
    if (found == programs_.end()) {
        found = programs_.emplace(variant, compile(variant)).first;
    }
    if (found->second) {
        glUseProgram(*found->second);
    } else if (!failure_) {
        failure_ = found->second.error();
    }
    return found->second.has_value();
}

Result<void> Programs::take_failure() {
    std::optional<Error> failure = std::exchange(failure_, std::nullopt);
    return failure ? tl::unexpected(*std::move(failure)) : Result<void>();
}

} // namespace kiln::render
