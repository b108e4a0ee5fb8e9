#include "layout.hpp"

#include <algorithm>

namespace kiln::render {
namespace {

struct GlFormat {
    GLint size;
    GLenum type;
    GLboolean normalized;
};

/// By VertexFormat.
constexpr std::array<GlFormat, 9> gl_formats = {{{2, GL_FLOAT, GL_FALSE},
                                                 {3, GL_FLOAT, GL_FALSE},
                                                 {4, GL_FLOAT, GL_FALSE},
                                                 {4, GL_UNSIGNED_BYTE, GL_FALSE},
                                                 {2, GL_UNSIGNED_SHORT, GL_FALSE},
                                                 {4, GL_UNSIGNED_SHORT, GL_FALSE},
                                                 {4, GL_UNSIGNED_BYTE, GL_TRUE},
                                                 {4, GL_UNSIGNED_SHORT, GL_TRUE},
                                                 {4, GL_UNSIGNED_INT_2_10_10_10_REV, GL_TRUE}}};

constexpr std::size_t number_of(Attribute attribute) {
    return static_cast<std::size_t>(attribute);
}

Slice place(Device& device, const Mesh& mesh, GLuint buffer, std::span<const std::byte> bytes) {
    if (buffer != 0) {
        return {buffer, bytes.data() - mesh.data().data(), static_cast<GLsizeiptr>(bytes.size())};
    }
    device.stats.bytes_uploaded += bytes.size();
    return device.stream.write(bytes);
}

template <class Value>
std::span<Value> values_at(std::byte* start, std::size_t count) {
    return {reinterpret_cast<Value*>(start), count};
}

void place_morph_targets(Device& device, const Mesh& mesh, GLuint buffer, std::uint32_t vertex_count, Layout& layout) {
    const MorphTargets targets = mesh.morph_targets();
    const auto starts = std::as_bytes(targets.starts.first(std::size_t{vertex_count} + 1));
    const auto deltas = std::as_bytes(targets.deltas.first(targets.starts[vertex_count]));
    const auto words = [](std::ptrdiff_t bytes) { return static_cast<std::uint32_t>(bytes / 4); };
    layout.decoding.morph_step = targets.step;
    if (buffer != 0) {
        // No driver asks a storage buffer for more alignment than this.
        constexpr std::ptrdiff_t alignment = 256;
        const std::byte* first = mesh.data().data() + (starts.data() - mesh.data().data()) / alignment * alignment;
        layout.morph_targets = place(device, mesh, buffer, {first, deltas.data() + deltas.size()});
        layout.decoding.morph_starts = words(starts.data() - first);
        layout.decoding.morph_deltas = words(deltas.data() - first);
        return;
    }
    device.stats.bytes_uploaded += starts.size() + deltas.size();
    layout.morph_targets = device.stream.fill(starts.size() + deltas.size(), [&](std::byte* start) {
        std::ranges::copy(deltas, std::ranges::copy(starts, start).out);
    });
    layout.decoding.morph_deltas = words(std::ssize(starts));
}

} // namespace

std::uint8_t Layout::influences() const {
    return has(Attribute::Joints1) ? 8 : has(Attribute::Joints0) ? 4 : 0;
}

Layout place_vertices(Device& device, const Mesh& mesh, GLuint buffer, Attributes wanted, std::uint32_t vertex_count) {
    Layout layout;
    layout.decoding.offsets[number_of(Attribute::Color)] = glm::vec4(1.0F);
    // Interleaved streams share their buffer, which is sent only once.
    std::optional<std::uint32_t> last_start;
    Slice whole;
    for (std::size_t index = 0; index < mesh.stream_count(); ++index) {
        const VertexStream stream = mesh.stream(index);
        if ((wanted & bits_of({stream.attribute})) != 0) {
            const std::size_t number = number_of(stream.attribute);
            if (std::exchange(last_start, stream.buffer_start) != stream.buffer_start) {
                whole = place(device, mesh, buffer,
                              mesh.data().subspan(stream.buffer_start, std::size_t{vertex_count} * stream.stride));
            }
            const GLintptr skipped = whole.size > 0 ? stream.offset_in_vertex : 0;
            layout.streams[number] = {
                {whole.buffer, whole.offset + skipped, whole.size - skipped}, stream.format, stream.stride};
            layout.decoding.scales[number] = stream.scale;
            layout.decoding.offsets[number] = stream.offset;
        }
    }
    if ((wanted & morph_targets_bit) != 0) {
        place_morph_targets(device, mesh, buffer, vertex_count, layout);
    }
    layout.block = device.frame.write_value(layout.decoding);
    return layout;
}

Slice place_indices(Device& device, const Mesh& mesh, GLuint buffer, IndexRange range) {
    const std::size_t size = mesh.index_size();
    return place(device, mesh, buffer, mesh.index_data().subspan(range.first * size, range.count * size));
}

Layout place_deformed(Device& device, const Mesh& mesh, Layout rest, const Deformation& deformation, Attributes wanted,
                      std::uint32_t vertex_count) {
    const auto count_of = [&](Attribute attribute) -> std::size_t {
        return (wanted & bits_of({attribute})) != 0 && mesh.find_stream(attribute) ? vertex_count : 0;
    };
    const std::size_t positions_at = count_of(Attribute::Tangent) * sizeof(glm::vec4);
    const std::size_t normals_at = positions_at + vertex_count * sizeof(glm::vec3);
    const std::size_t size = normals_at + count_of(Attribute::Normal) * sizeof(glm::vec3);
    const Slice all = device.stream.fill(size, [&](std::byte* start) {
        // Morphed vertices are read again to be skinned, which the stream's memory does not allow.
        const bool is_staged = !deformation.morph_weights.empty() && !deformation.bones.empty();
        device.staging.resize(std::max(device.staging.size(), is_staged ? size : 0));
        std::byte* first = is_staged ? device.staging.data() : start;
        deform_vertices(mesh, deformation,
                        {values_at<glm::vec3>(first + positions_at, vertex_count),
                         values_at<glm::vec3>(first + normals_at, count_of(Attribute::Normal)),
                         values_at<glm::vec4>(first, count_of(Attribute::Tangent))});
        std::copy_n(device.staging.begin(), is_staged ? size : 0, start);
    });
    device.stats.bytes_uploaded += size;
    const auto set = [&](Attribute attribute, VertexFormat format, std::size_t start) {
        if (count_of(attribute) > 0 && all.size > 0) {
            const Slice place{all.buffer, all.offset + static_cast<GLintptr>(start),
                              GLsizeiptr{vertex_count} * size_of(format)};
            rest.streams[number_of(attribute)] = {place, format, size_of(format)};
            rest.decoding.scales[number_of(attribute)] = glm::vec4(1.0F);
            rest.decoding.offsets[number_of(attribute)] = glm::vec4(0.0F);
        }
    };
    set(Attribute::Tangent, VertexFormat::Float32x4, 0);
    set(Attribute::Position, VertexFormat::Float32x3, positions_at);
    set(Attribute::Normal, VertexFormat::Float32x3, normals_at);
    rest.block = device.frame.write_value(rest.decoding);
    return rest;
}

void bind_layout(GLuint vertex_array, const Layout& layout) {
    for (GLuint location = 0; location < attribute_count; ++location) {
        const Layout::Stream& stream = layout.streams[location];
        // With no buffer too, so that the array keeps none alive that has been dropped.
        glVertexArrayVertexBuffer(vertex_array, location, stream.place.buffer, stream.place.offset,
                                  static_cast<GLsizei>(stream.stride));
        if (stream.place.size > 0) {
            const GlFormat format = gl_formats[static_cast<std::size_t>(stream.format)];
            glVertexArrayAttribFormat(vertex_array, location, format.size, format.type, format.normalized, 0);
            glEnableVertexArrayAttrib(vertex_array, location);
        } else {
            glDisableVertexArrayAttrib(vertex_array, location);
        }
    }
    bind_slice(GL_UNIFORM_BUFFER, mesh_block, layout.block);
    bind_slice(GL_SHADER_STORAGE_BUFFER, morph_targets_storage, layout.morph_targets);
}

} // namespace kiln::render
