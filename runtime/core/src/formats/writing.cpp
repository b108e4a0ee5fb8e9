#include "format/writing.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "format/texture_formats.hpp"
#include "format/trailer.hpp"
#include "schemas/mesh_generated.h"
#include "schemas/texture_generated.h"

namespace kiln::format {
namespace {

constexpr std::size_t room_for_tables = 4096;

using Buffer = flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>>;

/// Bytes that a GPU reads in place. `fill` is given them, all zero.
template <class Fill>
Buffer add_buffer(flatbuffers::FlatBufferBuilder& builder, std::size_t size, Fill fill) {
    builder.ForceVectorAlignment(size, 1, file_alignment);
    std::uint8_t* bytes = nullptr;
    const Buffer buffer = builder.CreateUninitializedVector(size, &bytes);
    std::fill_n(bytes, size, 0);
    fill(reinterpret_cast<std::byte*>(bytes));
    return buffer;
}

void copy_values(const VertexStream& stream, std::byte* buffer) {
    const std::size_t size = stream.stride == size_of(stream.format) ? stream.data.size() : size_of(stream.format);
    for (std::size_t done = 0; done < stream.data.size(); done += size, buffer += stream.stride) {
        std::copy_n(&stream.data[done], size, buffer + stream.offset_in_vertex);
    }
}

std::vector<std::byte> seal(const flatbuffers::FlatBufferBuilder& builder, std::uint32_t version) {
    return format::seal(std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())), version);
}

} // namespace

std::vector<std::byte> seal(std::span<const std::byte> content, std::uint32_t version) {
    const Trailer trailer{.hash = hash_bytes(content), .length = content.size(), .version = version};
    std::vector<std::byte> file(content.size() + sizeof trailer);
    std::copy_n(reinterpret_cast<const std::byte*>(&trailer), sizeof trailer,
                std::copy(content.begin(), content.end(), file.begin()));
    return file;
}

std::vector<std::byte> write_mesh(const MeshContent& mesh) {
    std::vector<std::uint32_t> starts = {0};
    for (const VertexStream& stream : mesh.streams) {
        if (stream.offset_in_vertex > 0) {
            starts.insert(starts.end() - 1, std::uint32_t{starts[starts.size() - 2]});
        } else {
            starts.push_back(
                static_cast<std::uint32_t>(aligned(starts.back() + std::uint64_t{stream.stride} * mesh.vertex_count)));
        }
    }
    const MorphTargets& morphs = mesh.morph_targets;
    const std::uint32_t morph_start = starts.back();
    starts.push_back(
        static_cast<std::uint32_t>(aligned(morph_start + morphs.starts.size_bytes() + morphs.deltas.size_bytes())));
    const std::size_t size = starts.back() + (mesh.indices.size() + 3) / 4 * 4;
    const std::size_t slots = mesh.lods.front().ranges.size();
    flatbuffers::FlatBufferBuilder builder(size + mesh.lods.size() * (slots + 4) * sizeof(IndexRange) +
                                           mesh.bvh.size_bytes() + room_for_tables);
    const auto bvh = mesh.bvh.empty()
                         ? 0
                         : builder.CreateVectorOfStructs(reinterpret_cast<const schema::TreeNode*>(mesh.bvh.data()),
                                                         mesh.bvh.size());
    using MeshletVector = flatbuffers::Offset<flatbuffers::Vector<const schema::Meshlet*>>;
    std::vector<std::tuple<MeshletVector, flatbuffers::Offset<flatbuffers::Vector<std::uint32_t>>, Buffer>> meshlets(
        mesh.lods.size());
    for (std::size_t lod = 0; lod < mesh.meshlets.size(); ++lod) {
        if (const Meshlets& lists = mesh.meshlets[lod]; !lists.meshlets.empty()) {
            meshlets[lod] = {
                builder.CreateVectorOfStructs(reinterpret_cast<const schema::Meshlet*>(lists.meshlets.data()),
                                              lists.meshlets.size()),
                builder.CreateVector(lists.vertices.data(), lists.vertices.size()),
                builder.CreateVector(lists.triangles.data(), lists.triangles.size())};
        }
    }

    // What is added first ends up last, so the tables are together at the start of the file.
    const Buffer data = add_buffer(builder, size, [&](std::byte* bytes) {
        for (std::size_t index = 0; index < mesh.streams.size(); ++index) {
            copy_values(mesh.streams[index], bytes + starts[index]);
        }
        std::ranges::copy(std::as_bytes(morphs.deltas),
                          std::ranges::copy(std::as_bytes(morphs.starts), bytes + morph_start).out);
        std::copy(mesh.indices.begin(), mesh.indices.end(), bytes + starts.back());
    });
    std::vector<flatbuffers::Offset<schema::Stream>> streams;
    for (const VertexStream& stream : mesh.streams) {
        const auto scale = std::bit_cast<schema::Vec4>(stream.scale);
        const auto offset = std::bit_cast<schema::Vec4>(stream.offset);
        streams.push_back(schema::CreateStream(builder, static_cast<schema::Attribute>(stream.attribute),
                                               static_cast<schema::VertexFormat>(stream.format), stream.stride, &scale,
                                               &offset, starts[streams.size()], stream.offset_in_vertex));
    }
    std::vector<flatbuffers::Offset<schema::MeshLod>> lods;
    for (const MeshLod& lod : mesh.lods) {
        const auto ranges =
            builder.CreateVectorOfStructs(reinterpret_cast<const schema::IndexRange*>(lod.ranges.data()), slots);
        const auto [own, vertices, triangles] = meshlets[lods.size()];
        lods.push_back(schema::CreateMeshLod(builder, lod.error, lod.vertex_count, ranges, own, vertices, triangles));
    }
    const auto stream_list = builder.CreateVector(streams);
    const auto lod_list = builder.CreateVector(lods);
    const auto morph_targets =
        morphs.count == 0 ? 0
                          : schema::CreateMorphTargets(builder, morphs.count, morph_start,
                                                       static_cast<std::uint32_t>(morphs.deltas.size()), morphs.step);
    const auto bounds = std::bit_cast<schema::Box>(mesh.bounds);
    schema::FinishMeshBuffer(
        builder, schema::CreateMesh(builder, mesh.vertex_count, stream_list, static_cast<std::uint8_t>(mesh.index_size),
                                    starts.back(), lod_list, static_cast<std::uint32_t>(slots), mesh.joint_count,
                                    &bounds, data, bvh, morph_targets));
    const bool is_linear = std::ranges::count(mesh.streams, Attribute::DualQuaternion, &VertexStream::attribute) == 0;
    const bool is_interleaved =
        std::ranges::any_of(mesh.streams, [](const VertexStream& one) { return one.offset_in_vertex > 0; });
    return seal(builder, is_interleaved ? interleaved_version : is_linear ? first_version : dual_quaternion_version);
}

std::vector<std::byte> write_texture(const TextureContent& texture) {
    std::size_t size = room_for_tables;
    for (const std::span<const std::byte> mip : texture.mips) {
        size += mip.size();
    }
    flatbuffers::FlatBufferBuilder builder(size);
    std::vector<Buffer> buffers(texture.mips.size());
    std::transform(texture.mips.begin(), texture.mips.end(), buffers.begin(),
                   [&builder](std::span<const std::byte> mip) {
                       return add_buffer(builder, mip.size(),
                                         [mip](std::byte* bytes) { std::copy(mip.begin(), mip.end(), bytes); });
                   });
    std::vector<flatbuffers::Offset<schema::Mip>> mips(buffers.size());
    std::transform(buffers.begin(), buffers.end(), mips.begin(),
                   [&builder](Buffer buffer) { return schema::CreateMip(builder, buffer); });
    const auto list = builder.CreateVector(mips);
    const auto irradiance =
        texture.irradiance.empty()
            ? 0
            : builder.CreateVectorOfStructs(reinterpret_cast<const schema::Vec3*>(texture.irradiance.data()),
                                            texture.irradiance.size());
    schema::FinishTextureBuffer(
        builder, schema::CreateTexture(builder, static_cast<schema::TextureFormat>(texture.format), texture.srgb,
                                       texture.width, texture.height, texture.faces, list, texture.rms_error,
                                       texture.has_y_in_alpha, texture.is_prefiltered, irradiance));
    return seal(builder, texture.is_prefiltered ? prefiltered_version : info_of(texture.format).version);
}

} // namespace kiln::format
