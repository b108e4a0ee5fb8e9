#include "import/fbx/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/disjoint_sets.hpp"

namespace kiln::pipeline::fbx {
namespace {

/// What a layer element has one entry for.
enum class Mapping { Corner, Position, Face, Edge, All, None };

/// Slots past this are taken for damage, and become the first.
constexpr std::uint32_t most_slots = 65535;

Mapping mapping_of(Record element) {
    const std::string_view name = element["MappingInformationType"].text();
    if (name == "ByVertice" || name == "ByVertex" || name == "ByControlPoint") {
        return Mapping::Position;
    }
    if (name == "ByPolygonVertex" || name == "ByPolygon") {
        return name == "ByPolygon" ? Mapping::Face : Mapping::Corner;
    }
    return name == "ByEdge" ? Mapping::Edge : name == "AllSame" ? Mapping::All : Mapping::None;
}

template <class Value>
std::vector<Value> read_vectors(Record record) {
    constexpr auto size = static_cast<std::size_t>(Value::length());
    const std::vector<double> numbers = record.numbers<double>();
    std::vector<Value> vectors(numbers.size() / size);
    for (std::size_t index = 0; index < vectors.size() * size; ++index) {
        vectors[index / size][static_cast<int>(index % size)] = static_cast<typename Value::value_type>(numbers[index]);
    }
    return vectors;
}

class GeometryReader {
public:
    GeometryReader(const Document& document, const Object& object)
        : document_(document), record_(object.record), mesh_(geometry_.mesh) {
        mesh_.name = document.name_of(object);
    }

    Geometry read(const Limits& limits) && {
        // Every triangle takes one to three corners, so this is known before they are inflated.
        limits.triangles.check(record_["PolygonVertexIndex"].number_count() / 3,
                               fmt::format("triangles at least in mesh '{}'", mesh_.name));
        mesh_.positions = read_vectors<glm::dvec3>(record_["Vertices"]);
        read_faces();
        mesh_.normals = read_attribute<glm::vec3>(first_element("LayerElementNormal"), "Normals", "NormalsIndex");
        mesh_.colors = read_attribute<glm::vec4>(first_element("LayerElementColor"), "Colors", "ColorIndex");
        read_uvs();
        read_tangents();
        read_smoothing();
        read_slots();
        read_slot_textures();
        return std::move(geometry_);
    }

private:
    /// A face's last corner is stored with its bits inverted.
    void read_faces() {
        const Record record = record_["PolygonVertexIndex"];
        const std::vector<std::int32_t> stored = record.numbers<std::int32_t>();
        file_corner_count_ = stored.size();
        for (std::uint32_t corner = 0; corner < stored.size(); ++corner) {
            const auto position = static_cast<std::uint32_t>(stored[corner] < 0 ? ~stored[corner] : stored[corner]);
            if (position >= mesh_.positions.size()) {
                record.fail_here(
                    fmt::format("of mesh '{}' has an index out of range: it uses vertex {}, but there are {}",
                                mesh_.name, position, mesh_.positions.size()));
            }
            mesh_.corners.push_back(position);
            file_corners_.push_back(corner);
            if (stored[corner] >= 0 && corner + 1 < stored.size()) {
                continue;
            }
            if (mesh_.corners.size() >= mesh_.face_starts.back() + 3) {
                mesh_.end_face(0);
                file_faces_.push_back(static_cast<std::uint32_t>(file_face_count_));
            } else {
                geometry_.has_lines_or_points = true;
                mesh_.corners.resize(mesh_.face_starts.back());
                file_corners_.resize(mesh_.face_starts.back());
            }
            ++file_face_count_;
        }
    }

    /// By their numbers, which need not be the order in which they stand.
    [[nodiscard]] std::vector<Record> elements(std::string_view name) const {
        std::vector<Record> found;
        for (const Record child : record_) {
            if (child.name() == name) {
                found.push_back(child);
            }
        }
        std::sort(found.begin(), found.end(), [](const Record& a, const Record& b) {
            return std::pair(a.integer(), a.name().data()) < std::pair(b.integer(), b.name().data());
        });
        return found;
    }

    [[nodiscard]] Record first_element(std::string_view name) const {
        const std::vector<Record> found = elements(name);
        return found.empty() ? Record() : found.front();
    }

    /// For each corner the edge that leads from it to the next. The file lists each edge
    /// once, as a corner that it starts at.
    [[nodiscard]] std::vector<std::uint32_t> edges_of_corners() const {
        std::vector<std::uint32_t> listed(file_corner_count_, no_index);
        const std::vector<std::int32_t> starts = record_["Edges"].numbers<std::int32_t>();
        for (std::uint32_t edge = 0; edge < starts.size(); ++edge) {
            if (static_cast<std::size_t>(starts[edge]) < listed.size()) {
                listed[starts[edge]] = edge;
            }
        }
        std::unordered_map<std::uint64_t, std::uint32_t> by_ends;
        std::vector<std::uint64_t> ends;
        each_corner([&](std::size_t, std::size_t corner, std::size_t next) {
            const auto [low, high] = std::minmax(mesh_.corners[corner], mesh_.corners[next]);
            ends.push_back(std::uint64_t{low} << 32U | high);
            if (const std::uint32_t edge = listed[file_corners_[corner]]; edge != no_index) {
                by_ends.emplace(ends.back(), edge);
            }
        });
        std::vector<std::uint32_t> edges(ends.size());
        std::transform(ends.begin(), ends.end(), edges.begin(),
                       [&](std::uint64_t key) { return by_ends.try_emplace(key, no_index).first->second; });
        return edges;
    }

    template <class Visit>
    void each_corner(Visit visit) const {
        for (std::size_t face = 0; face < mesh_.face_count(); ++face) {
            const std::size_t end = mesh_.face_starts[face + 1];
            for (std::size_t corner = mesh_.face_starts[face]; corner < end; ++corner) {
                visit(face, corner, corner + 1 == end ? mesh_.face_starts[face] : corner + 1);
            }
        }
    }

    /// For each corner, its entry among the element's `value_count` values, or `no_index`. Empty if it maps nothing.
    [[nodiscard]] std::vector<std::uint32_t> map_corners(Record element, std::size_t value_count,
                                                         Record index_record) const {
        const bool indexed = element["ReferenceInformationType"].text() != "Direct" && index_record.number_count() > 0;
        const std::vector<std::int32_t> indices =
            indexed ? index_record.numbers<std::int32_t>() : std::vector<std::int32_t>();
        Mapping mapping = mapping_of(element);
        if (mapping == Mapping::None || value_count == 0) {
            return {};
        }
        // Some exporters say "by polygon" and write one for each corner.
        if (mapping == Mapping::Face && (indexed ? indices.size() : value_count) == file_corner_count_) {
            mapping = Mapping::Corner;
        }
        std::vector<std::uint32_t> entries = mapping == Mapping::Corner     ? file_corners_
                                             : mapping == Mapping::Position ? mesh_.corners
                                             : mapping == Mapping::Edge
                                                 ? edges_of_corners()
                                                 : std::vector<std::uint32_t>(mesh_.corners.size());
        if (mapping == Mapping::Face) {
            each_corner(
                [&](std::size_t face, std::size_t corner, std::size_t) { entries[corner] = file_faces_[face]; });
        }
        for (std::uint32_t& entry : entries) {
            entry = !indexed ? entry : entry < indices.size() ? static_cast<std::uint32_t>(indices[entry]) : no_index;
            entry = entry < value_count ? entry : no_index;
        }
        return entries;
    }

    template <class Value>
    [[nodiscard]] CornerValues<Value> read_attribute(Record element, std::string_view values,
                                                     std::string_view indices) const {
        CornerValues<Value> attribute{read_vectors<Value>(element[values]), {}};
        attribute.indices = map_corners(element, attribute.values.size(), element[indices]);
        return attribute;
    }

    /// For each corner the element's whole number, or 0. Empty if it maps nothing.
    [[nodiscard]] std::vector<std::uint32_t> read_numbers(Record element, std::string_view values,
                                                          std::string_view indices = "") const {
        const std::vector<std::int32_t> numbers = element[values].numbers<std::int32_t>();
        std::vector<std::uint32_t> entries =
            map_corners(element, numbers.size(), indices.empty() ? Record() : element[indices]);
        for (std::uint32_t& entry : entries) {
            entry = entry == no_index ? 0 : static_cast<std::uint32_t>(numbers[entry]);
        }
        return entries;
    }

    void read_uvs() {
        for (const Record element : elements("LayerElementUV")) {
            if (CornerValues<glm::vec2> uvs = read_attribute<glm::vec2>(element, "UV", "UVIndex"); !uvs.empty()) {
                mesh_.named_uv_sets.push_back({document_.to_text(element["Name"].text()), std::move(uvs)});
            }
        }
    }

    /// Without the binormals it is not known which tangents are mirrored, so all are made anew.
    void read_tangents() {
        const auto tangents =
            read_attribute<glm::vec3>(first_element("LayerElementTangent"), "Tangents", "TangentsIndex");
        const auto binormals =
            read_attribute<glm::vec3>(first_element("LayerElementBinormal"), "Binormals", "BinormalsIndex");
        if (tangents.empty() || binormals.empty() || mesh_.normals.empty()) {
            return;
        }
        for (std::uint32_t corner = 0; corner < mesh_.corners.size(); ++corner) {
            const glm::vec3 tangent = tangents.at(corner, {});
            const float side = glm::dot(glm::cross(mesh_.normals.at(corner, {}), tangent), binormals.at(corner, {}));
            mesh_.tangents.values.emplace_back(tangent, side < 0.0F ? -1.0F : 1.0F);
            mesh_.tangents.indices.push_back(corner);
        }
    }

    /// Corners that soft edges join get one group.
    void group_by_soft_edges(const std::vector<std::uint32_t>& softness) {
        const std::vector<std::uint32_t> edges = edges_of_corners();
        std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> first_corners;
        DisjointSets groups;
        groups.reset(mesh_.corners.size());
        each_corner([&](std::size_t, std::size_t corner, std::size_t next) {
            for (const std::size_t end : {corner, next}) {
                if (const auto member = static_cast<std::uint32_t>(end); softness[corner] != 0) {
                    groups.join(
                        member,
                        first_corners.emplace(std::pair(edges[corner], mesh_.corners[end]), member).first->second);
                }
            }
        });
        for (std::uint32_t corner = 0; corner < mesh_.corners.size(); ++corner) {
            mesh_.smoothing_numbers.push_back(groups.find(corner) + 1);
        }
        mesh_.smoothing = Smoothing::Groups;
    }

    void read_smoothing() {
        const auto is_usable = [this](std::uint32_t index) {
            return index != no_index &&
                   std::isnormal(glm::dot(mesh_.normals.values[index], mesh_.normals.values[index]));
        };
        if (!mesh_.normals.empty() &&
            std::all_of(mesh_.normals.indices.begin(), mesh_.normals.indices.end(), is_usable)) {
            return;
        }
        const Record element = first_element("LayerElementSmoothing");
        std::vector<std::uint32_t> numbers = read_numbers(element, "Smoothing", "SmoothingIndex");
        if (!numbers.empty() && mapping_of(element) == Mapping::Edge) {
            group_by_soft_edges(numbers);
        } else if (!numbers.empty()) {
            mesh_.smoothing = Smoothing::Masks;
            mesh_.smoothing_numbers = std::move(numbers);
        }
    }

    void read_slots() {
        const std::vector<std::uint32_t> slots = read_numbers(first_element("LayerElementMaterial"), "Materials");
        for (std::size_t face = 0; face < mesh_.face_count() && !slots.empty(); ++face) {
            const std::uint32_t slot = slots[mesh_.face_starts[face]];
            mesh_.face_slots[face] = slot <= most_slots ? slot : 0;
        }
    }

    /// FBX 6 gives textures to faces and not to materials. A slot takes that of its first face that has one.
    void read_slot_textures() {
        constexpr auto kinds = std::to_array<std::pair<std::string_view, TextureRole>>(
            {{"LayerElementTexture", TextureRole::BaseColor},
             {"LayerElementTransparentTextures", TextureRole::Opacity},
             {"LayerElementNormalMapTextures", TextureRole::Normal},
             {"LayerElementBumpTextures", TextureRole::Normal},
             {"LayerElementSpecularTextures", TextureRole::Specular},
             {"LayerElementEmissiveTextures", TextureRole::Emissive}});
        for (const auto& [name, role] : kinds) {
            const std::vector<std::uint32_t> textures = read_numbers(first_element(name), "TextureId");
            std::map<std::uint32_t, std::uint32_t> by_slot;
            for (std::size_t face = 0; face < mesh_.face_count() && !textures.empty(); ++face) {
                const std::uint32_t texture = textures[mesh_.face_starts[face]];
                if (texture != no_index && by_slot.emplace(mesh_.face_slots[face], texture).second) {
                    geometry_.slot_textures.push_back({mesh_.face_slots[face], role, texture});
                }
            }
        }
    }

    const Document& document_;
    Record record_;
    Geometry geometry_;
    SourceMesh& mesh_;
    // Faces of fewer than three corners are left out, so the mesh's numbering may differ from the file's.
    std::vector<std::uint32_t> file_corners_;
    std::vector<std::uint32_t> file_faces_;
    std::size_t file_corner_count_ = 0;
    std::size_t file_face_count_ = 0;
};

} // namespace

Geometry read_geometry(const Document& document, const Object& object, const Limits& limits) {
    return GeometryReader(document, object).read(limits);
}

} // namespace kiln::pipeline::fbx
