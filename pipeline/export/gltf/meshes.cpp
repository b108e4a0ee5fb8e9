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
    WrittenMesh(const Mesh& mesh, std::size_t lod, std::span<const ShapeTarget> targets, GltfFile& file)
        : mesh_(mesh), file_(file), used_(used_vertices(mesh, lod)) {
        if (used_.empty()) {
            return;
        }
        add_positions_and_normals(targets);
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
    [[nodiscard]] const Json& targets() const { return targets_; }
    [[nodiscard]] const std::vector<std::optional<std::size_t>>& indices() const { return indices_; }

private:
    std::size_t add_vectors(const std::vector<glm::vec3>& vectors, AccessorUse use) {
        return file_.add_accessor<float>({&vectors[0].x, 3 * vectors.size()}, 3, use);
    }

    /// The streams have the saved weights applied, and glTF's mesh is the neutral one.
    void add_positions_and_normals(std::span<const ShapeTarget> targets) {
        const MorphTargets stored = mesh_.morph_targets();
        const auto each_delta = [&](std::size_t place, auto visit) {
            for (std::size_t at = targets.empty() ? 0 : stored.starts[used_[place]];
                 !targets.empty() && at < stored.starts[used_[place] + 1]; ++at) {
                visit(stored.deltas[at]);
            }
        };
        const VertexStream stored_positions = *mesh_.find_stream(Attribute::Position);
        const VertexStream stored_normals = *mesh_.find_stream(Attribute::Normal);
        std::vector<glm::vec3> positions;
        std::vector<glm::vec3> normals;
        std::vector<float> lengths;
        std::vector<std::vector<std::pair<std::size_t, const MorphDelta*>>> by_target(targets.size());
        for (std::size_t place = 0; place < used_.size(); ++place) {
            glm::vec3& position = positions.emplace_back(stored_positions[used_[place]]);
            glm::vec3 normal(stored_normals[used_[place]]);
            each_delta(place, [&](const MorphDelta& delta) {
                position -= delta.move() * (stored.step * targets[delta.target].baked);
                normal -= delta.normal() * targets[delta.target].baked;
                by_target[delta.target].emplace_back(place, &delta);
            });
            normals.push_back(unit_or_up(normal));
            lengths.push_back(std::max(glm::length(normal), 0.01F));
        }
        attributes_["POSITION"] = add_vectors(positions, AccessorUse::Positions);
        attributes_["NORMAL"] = add_vectors(normals, AccessorUse::Attribute);
        for (const auto& deltas : by_target) {
            std::ranges::fill(positions, glm::vec3(0.0F));
            std::ranges::fill(normals, glm::vec3(0.0F));
            for (const auto& [place, delta] : deltas) {
                positions[place] += delta->move() * stored.step;
                normals[place] += delta->normal() / lengths[place];
            }
            const std::size_t moves = add_vectors(positions, AccessorUse::Positions);
            targets_.push_back({{"POSITION", moves}, {"NORMAL", add_vectors(normals, AccessorUse::Attribute)}});
        }
    }

    template <class Convert>
    void add(const char* name, Attribute attribute, int width, Convert convert) {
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
        attributes_[name] = file_.add_accessor<float>(numbers, width, AccessorUse::Attribute);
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
    Json targets_;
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
    if (!mesh.targets().empty()) {
        primitive["targets"] = mesh.targets();
    }
    return primitive;
}

/// glTF has no in-betweens, so each is a target of its own, named by its weight in percent.
Json target_names(const Model& model, std::span<const ShapeTarget> targets) {
    Json names;
    for (const ShapeTarget& target : targets) {
        const std::string_view name = model.blend_shape(target.shape).name;
        names.push_back(target.full_weight == 1.0F ? std::string(name)
                                                   : fmt::format("{}@{:.4g}", name, 100 * target.full_weight));
    }
    return names;
}

} // namespace

std::vector<float> target_weights(std::span<const ShapeTarget> targets, std::span<const float> shape_weights) {
    std::vector<float> weights(targets.size());
    morph_weights(targets, shape_weights, weights);
    for (std::size_t target = 0; target < targets.size(); ++target) {
        weights[target] += targets[target].baked;
    }
    return weights;
}

std::vector<std::optional<std::size_t>> write_meshes(ModelFiles& source, std::span<const Part> parts, GltfFile& file) {
    const Model& model = source.model();
    using Geometry = std::pair<std::uint32_t, std::uint32_t>;
    std::map<Geometry, WrittenMesh> written;
    std::map<std::tuple<Geometry, std::vector<std::uint32_t>, Json>, std::optional<std::size_t>> numbers;
    std::vector<std::optional<std::size_t>> result;
    for (const Part& part : parts) {
        const Geometry geometry(part.mesh, part.mesh_lod);
        const std::span<const std::uint32_t> materials = model.slot_materials(part);
        const std::span<const ShapeTarget> targets = model.shape_targets(part);
        const Json names = target_names(model, targets);
        const auto [entry, is_new] = numbers.try_emplace({geometry, {materials.begin(), materials.end()}, names});
        WrittenMesh& mesh =
            written.try_emplace(geometry, source.mesh(part.mesh), part.mesh_lod, targets, file).first->second;
        Json primitives;
        for (std::size_t slot = 0; is_new && slot < mesh.indices().size(); ++slot) {
            if (const std::optional<std::size_t>& indices = mesh.indices()[slot]) {
                primitives.push_back(write_primitive(model, mesh, *indices, materials[slot], file));
            }
        }
        if (!primitives.empty()) {
            Json json = {{"name", model.node_name(part.node)}, {"primitives", std::move(primitives)}};
            if (!targets.empty()) {
                json["extras"]["targetNames"] = names;
                json["weights"] = target_weights(targets, model.saved_shape_weights());
            }
            entry->second = file.add("meshes", std::move(json));
        }
        result.push_back(entry->second);
    }
    return result;
}

} // namespace kiln::pipeline::gltf_export
