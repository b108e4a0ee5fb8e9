#include "kiln/mesh.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "format/morphs.hpp"
#include "format/trailer.hpp"
#include "kernels.hpp"
#include "opening.hpp"
#include "schemas/mesh_generated.h"

namespace kiln {
namespace {

static_assert(static_cast<int>(Attribute::DualQuaternion) == static_cast<int>(schema::Attribute::MAX));
static_assert(static_cast<int>(VertexFormat::Unorm1010102) == static_cast<int>(schema::VertexFormat::MAX));

bool holds_joints(const VertexStream& stream) {
    return stream.attribute == Attribute::Joints0 || stream.attribute == Attribute::Joints1;
}

void check_enums(const schema::Mesh& mesh, UnknownValue& unknown) {
    for (const schema::Stream* stream : *mesh.streams()) {
        unknown.check("vertex attribute", stream->attribute());
        unknown.check("vertex format", stream->format());
    }
}

Fault check_stream(const VertexStream& stream) {
    if (stream.stride < std::uint64_t{stream.offset_in_vertex} + size_of(stream.format) || stream.stride % 4 != 0) {
        return "a stream's stride does not fit its format";
    }
    const bool whole_numbers = stream.format == VertexFormat::Uint8x4 || stream.format == VertexFormat::Uint16x4;
    if (holds_joints(stream) &&
        !(whole_numbers && stream.scale == glm::vec4(1.0F) && stream.offset == glm::vec4(0.0F))) {
        return "its joints are not plain whole numbers";
    }
    return nullptr;
}

Fault check_layout(const schema::Mesh& mesh) {
    const auto is_aligned = [](std::uint64_t place) { return place == format::aligned(place); };
    bool sound = is_aligned(reinterpret_cast<std::uintptr_t>(mesh.data()->data())) && is_aligned(mesh.index_start()) &&
                 mesh.index_start() <= mesh.data()->size();
    const schema::Stream* previous = nullptr;
    for (const schema::Stream* stream : *mesh.streams()) {
        const schema::Stream* before = std::exchange(previous, stream);
        const bool shares_buffer =
            before != nullptr && before->start() == stream->start() && before->stride() == stream->stride();
        sound = sound && is_aligned(stream->start()) && stream->offset_in_vertex() % 4 == 0 &&
                (stream->offset_in_vertex() == 0 || (shares_buffer && mesh.vertex_count() > 0)) &&
                stream->offset_in_vertex() <= stream->stride() &&
                stream->start() + std::uint64_t{stream->stride()} * mesh.vertex_count() <= mesh.index_start();
    }
    if (const schema::MorphTargets* targets = mesh.morph_targets()) {
        sound = sound && is_aligned(targets->start()) && targets->count() > 0 &&
                targets->count() <= format::max_morph_targets &&
                targets->start() + (std::uint64_t{mesh.vertex_count()} + 1) * sizeof(std::uint32_t) +
                        std::uint64_t{targets->delta_count()} * sizeof(MorphDelta) <=
                    mesh.index_start();
    }
    return sound ? nullptr : "a stream or the indices lie outside the data";
}

Fault check_streams(const Mesh& mesh) {
    unsigned present = 0;
    const auto has = [&present](Attribute attribute) {
        return (present >> static_cast<unsigned>(attribute) & 1U) != 0;
    };
    for (std::size_t index = 0; index < mesh.stream_count(); ++index) {
        const VertexStream stream = mesh.stream(index);
        if (const Fault fault = check_stream(stream)) {
            return fault;
        }
        if (has(stream.attribute)) {
            return "an attribute has two streams";
        }
        present |= 1U << static_cast<unsigned>(stream.attribute);
    }
    const bool skinned = mesh.joint_count() > 0;
    if (!has(Attribute::Position) || !has(Attribute::Normal) || has(Attribute::Joints0) != skinned ||
        has(Attribute::Weights0) != skinned || has(Attribute::Joints1) != has(Attribute::Weights1)) {
        return "a stream is missing";
    }
    return nullptr;
}

Fault check_lods(const Mesh& mesh) {
    if (mesh.index_size() != 2 && mesh.index_size() != 4) {
        return "its indices are of an unknown size";
    }
    if (mesh.lod_count() == 0) {
        return "it has no LOD";
    }
    const std::size_t index_count = mesh.index_data().size() / mesh.index_size();
    // Ranges that overlap, or lists of them that are shared, would let a small file take long to check.
    std::uint64_t indices_used = 0;
    if (std::uint64_t{mesh.slot_count()} * mesh.lod_count() > mesh.file().bytes().size()) {
        return "it has more ranges than bytes";
    }
    for (std::size_t index = 0; index < mesh.lod_count(); ++index) {
        const MeshLod lod = mesh.lod(index);
        if (lod.vertex_count > mesh.vertex_count() || lod.ranges.size() != mesh.slot_count()) {
            return "a LOD does not fit the mesh";
        }
        for (const IndexRange& range : lod.ranges) {
            indices_used += range.count;
            if (range.count % 3 != 0 || std::uint64_t{range.first} + range.count > index_count ||
                indices_used > index_count) {
                return "a LOD's range lies outside the indices";
            }
        }
    }
    return nullptr;
}

template <class Number>
Number number_at(const std::byte* numbers, std::size_t position) {
    Number number = 0;
    std::memcpy(&number, numbers + position * sizeof number, sizeof number);
    return number;
}

Fault check_indices(const Mesh& mesh) {
    const std::size_t size = mesh.index_size();
    for (std::size_t index = 0; index < mesh.lod_count(); ++index) {
        const MeshLod lod = mesh.lod(index);
        for (const IndexRange& range : lod.ranges) {
            if (range.count > 0 &&
                best_kernels().largest(mesh.index_data().subspan(range.first * size, range.count * size), size) >=
                    lod.vertex_count) {
                return "an index lies outside its LOD's vertices";
            }
        }
    }
    return nullptr;
}

Fault check_tree(const Mesh& mesh) {
    const std::span<const TreeNode> tree = mesh.tree();
    std::uint64_t end = 0;
    // The triangles that `check_indices` has seen, if they are one run from the start.
    for (const IndexRange& range : mesh.lod(0).ranges) {
        end += range.first == end ? range.count : 0;
    }
    bool sound = true;
    for (std::size_t index = 0; index < tree.size(); ++index) {
        const std::uint64_t count = tree[index].triangle_count();
        const std::uint64_t target = tree[index].target();
        sound &= count > 0 ? 3 * (target + count) <= end : target > index;
    }
    return sound ? nullptr : "its BVH leads outside its triangles";
}

Fault check_meshlets(const Mesh& mesh) {
    // Runs that overlap, or lists that are shared, would let a small file take long to check.
    std::uint64_t bytes_checked = 0;
    for (std::size_t lod = 0; lod < mesh.lod_count(); ++lod) {
        const Meshlets lists = mesh.meshlets(lod);
        const std::uint32_t vertex_count = mesh.lod(lod).vertex_count;
        for (const Meshlet& meshlet : lists.meshlets) {
            const std::uint64_t corners = std::uint64_t{3} * meshlet.triangle_count;
            bytes_checked += sizeof meshlet + corners + sizeof(std::uint32_t) * meshlet.vertex_count;
            if (meshlet.slot >= mesh.slot_count() || meshlet.vertex_count > Meshlet::max_vertices ||
                meshlet.triangle_count > Meshlet::max_triangles || bytes_checked > mesh.file().bytes().size() ||
                std::uint64_t{meshlet.first_vertex} + meshlet.vertex_count > lists.vertices.size() ||
                meshlet.first_corner + corners > lists.triangles.size()) {
                return "a meshlet lies outside its lists";
            }
            if (std::ranges::any_of(lists.vertices.subspan(meshlet.first_vertex, meshlet.vertex_count),
                                    [&](std::uint32_t vertex) { return vertex >= vertex_count; }) ||
                std::ranges::any_of(lists.triangles.subspan(meshlet.first_corner, static_cast<std::size_t>(corners)),
                                    [&](std::uint8_t corner) { return corner >= meshlet.vertex_count; })) {
                return "a meshlet uses a vertex outside its LOD";
            }
        }
    }
    return nullptr;
}

Fault check_morph_targets(const Mesh& mesh) {
    const MorphTargets targets = mesh.morph_targets();
    const auto has_target = [&targets](const MorphDelta& delta) { return delta.target < targets.count; };
    return targets.count == 0 ||
                   (std::ranges::is_sorted(targets.starts) && targets.starts.back() <= targets.deltas.size() &&
                    std::ranges::all_of(targets.deltas, has_target))
               ? nullptr
               : "a vertex uses a morph target that is not there";
}

std::uint32_t largest_joint(const VertexStream& stream) {
    const std::size_t size = size_of(stream.format);
    if (stream.stride == size) {
        return best_kernels().largest(stream.data, size / 4);
    }
    std::uint32_t largest = 0;
    for (std::size_t at = 0; at < stream.data.size(); at += stream.stride) {
        largest = std::max(largest, best_kernels().largest(stream.data.subspan(at, size), size / 4));
    }
    return largest;
}

Fault check_joints(const Mesh& mesh) {
    for (std::size_t index = 0; index < mesh.stream_count(); ++index) {
        const VertexStream stream = mesh.stream(index);
        if (holds_joints(stream) && largest_joint(stream) >= mesh.joint_count()) {
            return "a vertex uses a joint outside the skin";
        }
    }
    return nullptr;
}

} // namespace

std::size_t MeshLod::triangle_count() const {
    std::size_t indices = 0;
    for (const IndexRange& range : ranges) {
        indices += range.count;
    }
    return indices / 3;
}

Result<Mesh> Mesh::open(const Blob& file, Trust trust) {
    const auto root = open_root<schema::Mesh>(file, FileKind::Mesh, trust, check_enums);
    if (!root) {
        return tl::unexpected(root.error());
    }
    if (const Fault fault = check_layout(**root)) {
        return damaged(file, fault);
    }
    Mesh mesh(file, *root);
    if (const Fault fault = first_fault(mesh, {check_streams, check_lods})) {
        return damaged(file, fault);
    }
    if (const Fault fault = trust == Trust::Checked ? first_fault(mesh, {check_indices, check_tree, check_meshlets,
                                                                         check_morph_targets, check_joints})
                                                    : nullptr) {
        return damaged(file, fault);
    }
    return mesh;
}

Box Mesh::bounds() const {
    return std::bit_cast<Box>(*root_->bounds());
}

std::uint32_t Mesh::vertex_count() const {
    return root_->vertex_count();
}

std::uint32_t Mesh::slot_count() const {
    return root_->slot_count();
}

std::uint32_t Mesh::joint_count() const {
    return root_->joint_count();
}

std::span<const std::byte> Mesh::data() const {
    return view<std::byte>(root_->data());
}

std::size_t Mesh::stream_count() const {
    return root_->streams()->size();
}

VertexStream Mesh::stream(std::size_t index) const {
    const schema::Stream* stream = element(root_->streams(), index);
    return {.attribute = static_cast<Attribute>(stream->attribute()),
            .format = static_cast<VertexFormat>(stream->format()),
            .stride = stream->stride(),
            .scale = std::bit_cast<glm::vec4>(*stream->scale()),
            .offset = std::bit_cast<glm::vec4>(*stream->offset()),
            .data = data()
                        .subspan(stream->start(), std::size_t{stream->stride()} * vertex_count())
                        .subspan(stream->offset_in_vertex()),
            .buffer_start = stream->start(),
            .offset_in_vertex = stream->offset_in_vertex()};
}

std::optional<VertexStream> Mesh::find_stream(Attribute attribute) const {
    for (std::size_t index = 0; index < stream_count(); ++index) {
        if (static_cast<Attribute>(element(root_->streams(), index)->attribute()) == attribute) {
            return stream(index);
        }
    }
    return std::nullopt;
}

MorphTargets Mesh::morph_targets() const {
    const schema::MorphTargets* stored = root_->morph_targets();
    if (stored == nullptr) {
        return {};
    }
    const std::span starts(reinterpret_cast<const std::uint32_t*>(&data()[stored->start()]),
                           std::size_t{vertex_count()} + 1);
    return {stored->count(),
            stored->step(),
            starts,
            {reinterpret_cast<const MorphDelta*>(starts.data() + starts.size()), stored->delta_count()}};
}

std::uint32_t Mesh::index_size() const {
    return root_->index_size();
}

std::uint32_t Mesh::index_start() const {
    return root_->index_start();
}

std::span<const std::byte> Mesh::index_data() const {
    return data().subspan(root_->index_start());
}

std::uint32_t Mesh::index(std::size_t position) const {
    const std::byte* indices = index_data().data();
    return index_size() == 2 ? number_at<std::uint16_t>(indices, position)
                             : number_at<std::uint32_t>(indices, position);
}

std::span<const TreeNode> Mesh::tree() const {
    return view<TreeNode>(root_->tree());
}

std::size_t Mesh::lod_count() const {
    return root_->lods()->size();
}

Meshlets Mesh::meshlets(std::size_t lod) const {
    const schema::MeshLod* stored = element(root_->lods(), lod);
    return {view<Meshlet>(stored->meshlets()), view<std::uint32_t>(stored->meshlet_vertices()),
            view<std::uint8_t>(stored->meshlet_triangles())};
}

MeshLod Mesh::lod(std::size_t index) const {
    const schema::MeshLod* lod = element(root_->lods(), index);
    return {lod->error(), lod->vertex_count(), view<IndexRange>(lod->ranges())};
}

} // namespace kiln
