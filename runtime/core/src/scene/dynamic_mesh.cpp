#include "kiln/dynamic_mesh.hpp"

#include <algorithm>

#include "scene/dynamic.hpp"
#include "schemas/mesh_generated.h"

namespace kiln {

struct DynamicMesh::State : Dynamic<Mesh> {
    using Dynamic::Dynamic;

    bool bounds_are_stale = true;
};

namespace {

constexpr const char* mesh_name = "dynamic mesh";

tl::unexpected<Error> out_of_range(const char* cause) {
    return tl::unexpected(Error{ErrorCode::OutOfRange, mesh_name, cause});
}

template <class Value>
void copy_stream(const Mesh& mesh, Attribute attribute, std::span<Value> values) {
    if (const std::optional<VertexStream> stream = mesh.find_stream(attribute)) {
        for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
            values[vertex] = Value((*stream)[vertex]);
        }
    }
}

} // namespace

Result<DynamicMesh> DynamicMesh::create(const DynamicMeshSettings& settings) {
    format::MeshContent content{.vertex_count = settings.vertices};
    std::uint64_t size =
        std::uint64_t{settings.indices} * sizeof(std::uint32_t) + std::uint64_t{settings.slots} * sizeof(IndexRange);
    const auto add = [&](bool wanted, Attribute attribute, VertexFormat format) {
        if (wanted) {
            content.streams.push_back({attribute, format, size_of(format)});
            size += std::uint64_t{size_of(format)} * settings.vertices;
        }
    };
    add(true, Attribute::Position, VertexFormat::Float32x3);
    add(true, Attribute::Normal, VertexFormat::Float32x3);
    add(settings.tangents, Attribute::Tangent, VertexFormat::Float32x4);
    add(settings.uvs, Attribute::Uv0, VertexFormat::Float32x2);
    add(settings.second_uvs, Attribute::Uv1, VertexFormat::Float32x2);
    add(settings.colors, Attribute::Color, VertexFormat::Float32x4);
    if (settings.vertices == 0 || settings.slots == 0 || settings.indices % 3 != 0 || size > largest_dynamic_size) {
        return out_of_range("it needs a vertex, a slot and whole triangles, in less than 2 GiB");
    }
    const std::vector<std::uint32_t> indices(settings.indices);
    std::vector<IndexRange> ranges(settings.slots);
    ranges.front().count = settings.indices;
    content.indices = std::as_bytes(std::span(indices));
    content.lods = {{0.0F, settings.vertices, ranges}};
    return Mesh::open(Blob::from_vector(format::write_mesh(content), mesh_name), Trust::Trusted).map([](Mesh mesh) {
        DynamicMesh made(std::make_shared<State>(std::move(mesh)));
        const std::span<glm::vec4> colors = made.edit_colors();
        std::fill(colors.begin(), colors.end(), glm::vec4(1.0F));
        return made;
    });
}

Result<DynamicMesh> DynamicMesh::copy_of(const Mesh& mesh, std::size_t lod) {
    if (lod >= mesh.lod_count()) {
        return out_of_range("the mesh has no such LOD");
    }
    const MeshLod source = mesh.lod(lod);
    std::vector<std::uint32_t> indices;
    for (const IndexRange& range : source.ranges) {
        for (std::size_t position = range.first; position < range.first + range.count; ++position) {
            indices.push_back(mesh.index(position));
        }
    }
    const auto has = [&mesh](Attribute attribute) { return mesh.find_stream(attribute).has_value(); };
    return create({source.vertex_count, static_cast<std::uint32_t>(indices.size()), mesh.slot_count(),
                   has(Attribute::Tangent), has(Attribute::Uv0), has(Attribute::Uv1), has(Attribute::Color)})
        .and_then([&](DynamicMesh copy) {
            copy_stream(mesh, Attribute::Position, copy.edit_positions());
            copy_stream(mesh, Attribute::Normal, copy.edit_normals());
            copy_stream(mesh, Attribute::Tangent, copy.edit_tangents());
            copy_stream(mesh, Attribute::Uv0, copy.edit_uvs());
            copy_stream(mesh, Attribute::Uv1, copy.edit_second_uvs());
            copy_stream(mesh, Attribute::Color, copy.edit_colors());
            Result<void> done = copy.set_indices(indices);
            for (std::uint32_t slot = 0, first = 0; done && slot < mesh.slot_count();
                 first += source.ranges[slot++].count) {
                done = copy.set_range(slot, {first, source.ranges[slot].count});
            }
            return done.map([&copy] { return copy; });
        });
}

template <class Value>
std::span<Value> DynamicMesh::edit(Attribute attribute, std::size_t first, std::size_t count) {
    const Mesh& mesh = state_->resource;
    const std::optional<VertexStream> stream = mesh.find_stream(attribute);
    if (!stream || first >= mesh.vertex_count()) {
        return {};
    }
    const std::span<Value> values(State::writable<Value>(stream->data.data()) + first,
                                  std::min(count, mesh.vertex_count() - first));
    state_->changes.add({.x = static_cast<std::uint32_t>(std::as_bytes(values).data() - mesh.data().data()),
                         .width = static_cast<std::uint32_t>(values.size_bytes())});
    state_->bounds_are_stale = state_->bounds_are_stale || attribute == Attribute::Position;
    return values;
}

std::span<glm::vec3> DynamicMesh::edit_positions(std::size_t first, std::size_t count) {
    return edit<glm::vec3>(Attribute::Position, first, count);
}

std::span<glm::vec3> DynamicMesh::edit_normals(std::size_t first, std::size_t count) {
    return edit<glm::vec3>(Attribute::Normal, first, count);
}

std::span<glm::vec4> DynamicMesh::edit_tangents(std::size_t first, std::size_t count) {
    return edit<glm::vec4>(Attribute::Tangent, first, count);
}

std::span<glm::vec2> DynamicMesh::edit_uvs(std::size_t first, std::size_t count) {
    return edit<glm::vec2>(Attribute::Uv0, first, count);
}

std::span<glm::vec2> DynamicMesh::edit_second_uvs(std::size_t first, std::size_t count) {
    return edit<glm::vec2>(Attribute::Uv1, first, count);
}

std::span<glm::vec4> DynamicMesh::edit_colors(std::size_t first, std::size_t count) {
    return edit<glm::vec4>(Attribute::Color, first, count);
}

Result<void> DynamicMesh::set_indices(std::span<const std::uint32_t> indices, std::size_t first) {
    const Mesh& mesh = state_->resource;
    const std::size_t room = mesh.index_data().size() / sizeof(std::uint32_t);
    if (first > room || indices.size() > room - first) {
        return out_of_range("the indices do not fit");
    }
    if (std::any_of(indices.begin(), indices.end(),
                    [count = mesh.vertex_count()](std::uint32_t index) { return index >= count; })) {
        return out_of_range("an index is past the vertices");
    }
    const std::byte* start = mesh.index_data().data() + first * sizeof(std::uint32_t);
    std::copy(indices.begin(), indices.end(), State::writable<std::uint32_t>(start));
    state_->changes.add({.x = static_cast<std::uint32_t>(start - mesh.data().data()),
                         .width = static_cast<std::uint32_t>(indices.size_bytes())});
    return {};
}

Result<void> DynamicMesh::set_range(std::size_t slot, IndexRange range) {
    const Mesh& mesh = state_->resource;
    if (slot >= mesh.slot_count() || range.count % 3 != 0 ||
        std::uint64_t{range.first} + range.count > mesh.index_data().size() / sizeof(std::uint32_t)) {
        return out_of_range("the mesh has no such slot, or the range is not whole triangles among its indices");
    }
    *State::writable<IndexRange>(&mesh.lod(0).ranges[slot]) = range;
    return {};
}

const Mesh& DynamicMesh::mesh() const {
    const Mesh& mesh = state_->resource;
    if (state_->bounds_are_stale) {
        Box bounds;
        for (const glm::vec3& position :
             std::span(State::writable<glm::vec3>(mesh.stream(0).data.data()), mesh.vertex_count())) {
            bounds.add(position);
        }
        *State::writable<schema::Box>(schema::GetMesh(mesh.file().bytes().data())->bounds()) =
            std::bit_cast<schema::Box>(bounds);
        state_->bounds_are_stale = false;
    }
    return mesh;
}

const ChangeLog& DynamicMesh::changes() const {
    return state_->changes;
}

Hash DynamicMesh::id() const {
    return state_->id;
}

Result<void> DynamicMesh::save(const std::string& path) const {
    std::ignore = mesh();
    return state_->save(path);
}

} // namespace kiln
