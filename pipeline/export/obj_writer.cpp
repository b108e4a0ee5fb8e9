#include "export/obj_writer.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "base/unique_names.hpp"
#include "cook/mesh/mesh_file.hpp"

namespace kiln::pipeline {
namespace {

/// A name that stays on its line: a backslash at the end would join the next to it, and a # start a comment.
std::string obj_name(std::string_view name) {
    std::string result(trim(printable(name)));
    std::replace_if(result.begin(), result.end(), [](char letter) { return letter == '\\' || letter == '#'; }, '_');
    return result.empty() ? "unnamed" : result;
}

} // namespace

ObjWriter::ObjWriter(const Model& model, std::string_view library_name)
    : model_(model), text_(fmt::format("mtllib {}\n", library_name)) {
    UniqueNames names;
    for (std::size_t material = 0; material < model.material_count(); ++material) {
        material_names_.push_back(names.claim(obj_name(model.material(material).name)));
    }
}

void ObjWriter::add_vertices(const Mesh& mesh, const PosedPart& posed, std::span<const std::uint32_t> used) {
    const auto out = std::back_inserter(text_);
    const glm::dvec3 origin = model_.origin();
    const std::optional<VertexStream> colors = mesh.find_stream(Attribute::Color);
    for (const std::uint32_t vertex : used) {
        if (const glm::vec3 near = posed.positions[vertex] + 0.0F; origin == glm::dvec3(0.0)) {
            fmt::format_to(out, "v {} {} {}", near.x, near.y, near.z);
        } else {
            fmt::format_to(out, "v {} {} {}", origin.x + near.x, origin.y + near.y, origin.z + near.z);
        }
        if (colors) {
            const glm::vec4 color = (*colors)[vertex];
            fmt::format_to(out, " {:.6g} {:.6g} {:.6g}", portable::to_srgb(color.r), portable::to_srgb(color.g),
                           portable::to_srgb(color.b));
        }
        text_ += '\n';
    }
    for (const std::uint32_t vertex : used) {
        const glm::vec3& normal = posed.normals[vertex];
        fmt::format_to(out, "vn {:.6f} {:.6f} {:.6f}\n", normal.x, normal.y, normal.z);
    }
}

bool ObjWriter::add_uvs(const Part& part, const Mesh& mesh, std::span<const std::uint32_t> used) {
    const std::optional<VertexStream> first_set = mesh.find_stream(Attribute::Uv0);
    if (!first_set) {
        return false;
    }
    // OBJ has one set, so each vertex gets the UV at which its own material reads the base colour.
    const MeshLod lod = mesh.lod(part.mesh_lod);
    std::vector<glm::vec2> uvs(lod.vertex_count, glm::vec2(0.0F));
    for (std::size_t slot = 0; slot < lod.ranges.size(); ++slot) {
        const auto texture = model_.material(model_.slot_materials(part)[slot]).texture(TextureRole::BaseColor);
        const TextureSampling sampling = texture ? texture->sampling : TextureSampling();
        const VertexStream set =
            sampling.uv_set == 1 ? mesh.find_stream(Attribute::Uv1).value_or(*first_set) : *first_set;
        for (std::size_t index = 0; index < lod.ranges[slot].count; ++index) {
            const std::uint32_t vertex = mesh.index(lod.ranges[slot].first + index);
            uvs[vertex] = sampling.transform(set[vertex]);
        }
    }
    for (const std::uint32_t vertex : used) {
        fmt::format_to(std::back_inserter(text_), "vt {} {}\n", uvs[vertex].x, 1.0F - uvs[vertex].y);
    }
    return true;
}

void ObjWriter::add_part(const Part& part, const Mesh& mesh, const PosedPart& posed) {
    const auto out = std::back_inserter(text_);
    fmt::format_to(out, "o {}\n", obj_name(model_.node_name(part.node)));
    const std::vector<std::uint32_t> used = used_vertices(mesh, part.mesh_lod);
    std::vector<std::size_t> numbers(posed.positions.size());
    for (std::size_t place = 0; place < used.size(); ++place) {
        numbers[used[place]] = place + 1;
    }
    add_vertices(mesh, posed, used);
    const bool has_uvs = add_uvs(part, mesh, used);
    const MeshLod lod = mesh.lod(part.mesh_lod);
    for (std::size_t slot = 0; slot < lod.ranges.size(); ++slot) {
        const IndexRange& range = lod.ranges[slot];
        if (range.count > 0) {
            fmt::format_to(out, "usemtl {}\n", material_names_[model_.slot_materials(part)[slot]]);
        }
        for (std::size_t first = range.first; first < std::size_t{range.first} + range.count; first += 3) {
            text_ += 'f';
            for (const std::size_t corner : posed.mirrored ? std::array{0U, 2U, 1U} : std::array{0U, 1U, 2U}) {
                const std::size_t number = numbers[mesh.index(first + corner)];
                fmt::format_to(out, " {0}/{1}/{0}", vertex_count_ + number,
                               has_uvs ? fmt::format_int(uv_count_ + number).str() : "");
            }
            text_ += '\n';
        }
    }
    vertex_count_ += used.size();
    uv_count_ += has_uvs ? used.size() : 0;
}

std::string ObjWriter::library(std::span<const std::string> images) const {
    std::string text;
    for (std::size_t material = 0; material < material_names_.size(); ++material) {
        const glm::vec4 color = model_.material(material).base_color;
        text += fmt::format("newmtl {}\nKd {} {} {}\nd {}\n", material_names_[material], color.r, color.g, color.b,
                            color.a);
        text += images[material].empty() ? "\n" : fmt::format("map_Kd {}\n\n", images[material]);
    }
    return text;
}

} // namespace kiln::pipeline
