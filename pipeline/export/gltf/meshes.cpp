#include <map>

#include "cook/mesh/mesh_file.hpp"
#include "export/gltf/writers.hpp"

namespace kiln::pipeline::gltf_export {
namespace {

/// glTF requires unit vectors.
glm::vec3 unit_or_up(const glm::vec3& vector) {
    return std::isnormal(glm::dot(vector, vector)) ? glm::normalize(vector) : glm::vec3(0.0F, 1.0F, 0.0F);
}

/// One LOD of a mesh in the file: the vertices that it uses, and each slot's indices.
class WrittenMesh {
public:
    WrittenMesh(const Mesh& mesh, std::size_t lod, GltfFile& file)
        : mesh_(mesh), file_(file), used_(used_vertices(mesh, lod)) {
        if (used_.empty()) {
            return;
        }
        add("POSITION", Attribute::Position, 3, std::identity(), AccessorUse::Positions);
        add("NORMAL", Attribute::Normal, 3,
            [](const glm::vec4& normal) { return glm::vec4(unit_or_up(normal), 0.0F); });
        add("TANGENT", Attribute::Tangent, 4,
            [](const glm::vec4& tangent) { return glm::vec4(unit_or_up(tangent), tangent.w < 0.0F ? -1.0F : 1.0F); });
        add("TEXCOORD_0", Attribute::Uv0, 2, std::identity());
        add("TEXCOORD_1", Attribute::Uv1, 2, std::identity());
        add("COLOR_0", Attribute::Color, 4, [](const glm::vec4& color) { return glm::clamp(color, 0.0F, 1.0F); });
        add_influences();
        require_uv_sets(attributes_.contains("TEXCOORD_1") ? 1 : 0);
        std::vector<std::uint32_t> numbers(mesh.vertex_count());
        for (std::uint32_t place = 0; place < used_.size(); ++place) {
            numbers[used_[place]] = place;
        }
        for (const IndexRange& range : mesh.lod(lod).ranges) {
            // The largest value of an index type is not allowed.
            indices_.push_back(range.count == 0         ? std::nullopt
                               : used_.size() <= 0xFFFF ? std::optional(add_indices<std::uint16_t>(range, numbers))
                                                        : std::optional(add_indices<std::uint32_t>(range, numbers)));
        }
    }

    /// A textured material needs UVs, even on a mesh that has none.
    void require_uv_sets(std::size_t count) {
        for (std::size_t set = 0; set < count; ++set) {
            if (const std::string name = fmt::format("TEXCOORD_{}", set); !attributes_.contains(name)) {
                attributes_[name] =
                    file_.add_accessor<float>(std::vector<float>(2 * used_.size()), 2, AccessorUse::Attribute);
            }
        }
    }

    [[nodiscard]] const Json& attributes() const { return attributes_; }
    [[nodiscard]] const std::vector<std::optional<std::size_t>>& indices() const { return indices_; }

private:
    template <class Convert>
    void add(const char* name, Attribute attribute, int width, Convert convert,
             AccessorUse use = AccessorUse::Attribute) {
        const std::optional<VertexStream> stream = mesh_.find_stream(attribute);
        if (!stream) {
            return;
        }
        std::vector<float> numbers;
        numbers.reserve(used_.size() * width);
        for (const std::uint32_t vertex : used_) {
            const glm::vec4 value = convert((*stream)[vertex]);
            numbers.insert(numbers.end(), &value.x, &value.x + width);
        }
        attributes_[name] = file_.add_accessor<float>(numbers, width, use);
    }

    void add_influences() {
        std::vector<std::pair<VertexStream, VertexStream>> sets;
        for (const auto& [joints, weights] :
             {std::pair(Attribute::Joints0, Attribute::Weights0), std::pair(Attribute::Joints1, Attribute::Weights1)}) {
            if (const auto first = mesh_.find_stream(joints), second = mesh_.find_stream(weights); first && second) {
                sets.emplace_back(*first, *second);
            }
        }
        for (std::size_t set = 0; set < sets.size(); ++set) {
            std::vector<std::uint16_t> joints;
            std::vector<float> weights;
            for (const std::uint32_t vertex : used_) {
                float sum = 0.0F;
                std::ranges::for_each(sets,
                                      [&](const auto& one) { sum += glm::dot(one.second[vertex], glm::vec4(1.0F)); });
                for (int place = 0; place < 4; ++place) {
                    weights.push_back(sum > 0.0F ? sets[set].second[vertex][place] / sum : 0.0F);
                    const auto joint = static_cast<std::uint16_t>(sets[set].first[vertex][place]);
                    joints.push_back(weights.back() > 0.0F ? joint : std::uint16_t{0});
                }
            }
            attributes_[fmt::format("JOINTS_{}", set)] =
                file_.add_accessor<std::uint16_t>(joints, 4, AccessorUse::Attribute);
            attributes_[fmt::format("WEIGHTS_{}", set)] = file_.add_accessor<float>(weights, 4, AccessorUse::Attribute);
        }
    }

    template <class Index>
    std::size_t add_indices(const IndexRange& range, std::span<const std::uint32_t> numbers) {
        std::vector<Index> indices(range.count);
        for (std::size_t index = 0; index < indices.size(); ++index) {
            indices[index] = static_cast<Index>(numbers[mesh_.index(range.first + index)]);
        }
        return file_.add_accessor<Index>(indices, 1, AccessorUse::Indices);
    }

    const Mesh& mesh_;
    GltfFile& file_;
    std::vector<std::uint32_t> used_;
    Json attributes_;
    std::vector<std::optional<std::size_t>> indices_;
};

std::size_t uv_sets_read_by(const Model& model, std::size_t material) {
    std::size_t count = 0;
    const auto note = [&count](const std::optional<MaterialTexture>& texture) {
        count = std::max<std::size_t>(count, texture ? texture->sampling.uv_set + 1 : 0);
    };
    std::ranges::for_each(model.material(material).textures, note);
    std::ranges::for_each(model.material_extensions(material).value_or(MaterialExtensions()).textures, note);
    return count;
}

Json write_primitive(const Model& model, WrittenMesh& mesh, std::size_t indices, std::uint32_t material,
                     GltfFile& file) {
    Json primitive = {{"indices", indices}, {"material", material}};
    mesh.require_uv_sets(uv_sets_read_by(model, material));
    std::map<std::uint32_t, std::vector<std::size_t>> variants;
    for (std::size_t variant = 0; variant < model.variant_count(); ++variant) {
        if (const std::uint32_t other = model.variant(variant).materials[material]; other != material) {
            variants[other].push_back(variant);
        }
    }
    for (const auto& [other, numbers] : variants) {
        mesh.require_uv_sets(uv_sets_read_by(model, other));
        file.extension(primitive, "KHR_materials_variants")["mappings"].push_back(
            {{"material", other}, {"variants", numbers}});
    }
    primitive["attributes"] = mesh.attributes();
    return primitive;
}

} // namespace

std::vector<std::optional<std::size_t>> write_meshes(ModelFiles& source, std::span<const Part> parts, GltfFile& file) {
    const Model& model = source.model();
    using Geometry = std::pair<std::uint32_t, std::uint32_t>;
    std::map<Geometry, WrittenMesh> written;
    std::map<std::pair<Geometry, std::vector<std::uint32_t>>, std::optional<std::size_t>> numbers;
    std::vector<std::optional<std::size_t>> result;
    for (const Part& part : parts) {
        const Geometry geometry(part.mesh, part.mesh_lod);
        const std::span<const std::uint32_t> materials = model.slot_materials(part);
        const auto [entry, is_new] = numbers.try_emplace({geometry, {materials.begin(), materials.end()}});
        WrittenMesh& mesh = written.try_emplace(geometry, source.mesh(part.mesh), part.mesh_lod, file).first->second;
        Json primitives;
        for (std::size_t slot = 0; is_new && slot < mesh.indices().size(); ++slot) {
            if (const std::optional<std::size_t>& indices = mesh.indices()[slot]) {
                primitives.push_back(write_primitive(model, mesh, *indices, materials[slot], file));
            }
        }
        if (!primitives.empty()) {
            entry->second =
                file.add("meshes", {{"name", model.node_name(part.node)}, {"primitives", std::move(primitives)}});
        }
        result.push_back(entry->second);
    }
    return result;
}

} // namespace kiln::pipeline::gltf_export
