#include "import/fbx/shapes.hpp"

#include <algorithm>

#include "base/unique_names.hpp"

namespace kiln::pipeline::fbx {
namespace {

constexpr double percent = 100.0;

/// `mask` is empty, or has the percentage by which each of the shape's deltas applies.
SourceMorphTarget read_target(Record shape, float full_weight, std::size_t position_count,
                              std::span<const double> mask = {}) {
    const std::vector<std::int32_t> indices = shape["Indexes"].numbers<std::int32_t>();
    const std::vector<double> moves = shape["Vertices"].numbers<double>();
    std::vector<float> turns = shape["Normals"].numbers<float>();
    if (moves.size() != 3 * indices.size()) {
        shape.fail_here(fmt::format("has a blend shape with {} indices and {} numbers", indices.size(), moves.size()));
    }
    turns.resize(moves.size());
    // Most exporters fill the normals with zeros.
    SourceMorphTarget target{full_weight, {}, std::ranges::count(turns, 0.0F) < std::ssize(turns)};
    for (std::size_t at = 0; at < moves.size(); at += 3) {
        if (const auto position = static_cast<std::uint32_t>(indices[at / 3]); position < position_count) {
            const double share = mask.size() == indices.size() ? mask[at / 3] / percent : 1.0;
            target.deltas.push_back({position, share * glm::dvec3(moves[at], moves[at + 1], moves[at + 2]),
                                     static_cast<float>(share) * glm::vec3(turns[at], turns[at + 1], turns[at + 2])});
        }
    }
    std::ranges::stable_sort(target.deltas, {}, &SourceDelta::position);
    const auto repeats = std::ranges::unique(target.deltas, {}, &SourceDelta::position);
    target.deltas.erase(repeats.begin(), repeats.end());
    return target;
}

/// A channel passes through its shapes, each of which is whole at a percentage of its own.
SourceBlendShape read_channel(const Object& channel, Exporter exporter, std::size_t position_count) {
    const double saved = channel.properties.has_own("DeformPercent") ? channel.properties.real("DeformPercent", 0.0)
                                                                     : channel.record["DeformPercent"].real();
    SourceBlendShape shape{.weight = static_cast<float>(saved / percent)};
    const std::vector<double> full = channel.record["FullWeights"].numbers<double>();
    const std::vector<const Object*> targets = channel.children_of("Geometry", "Shape");
    // Blender has no in-betweens, and writes the weights of a shape key's vertex group into that list.
    if (exporter == Exporter::Blender && targets.size() == 1) {
        shape.targets.push_back(read_target(targets[0]->record, 1.0F, position_count, full));
        return shape;
    }
    std::set<float> taken;
    for (std::size_t index = 0; index < targets.size(); ++index) {
        const auto at = static_cast<float>(full.size() == targets.size() ? full[index] / percent : 1.0);
        if (std::isnormal(at) && taken.insert(at).second) {
            shape.targets.push_back(read_target(targets[index]->record, at, position_count));
        }
    }
    std::ranges::sort(shape.targets, {}, &SourceMorphTarget::full_weight);
    return shape;
}

} // namespace

std::vector<std::pair<PropertyKey, std::size_t>> read_blend_shapes(const Document& document, const Object& geometry,
                                                                   SourceMesh& mesh) {
    std::vector<std::pair<PropertyKey, std::size_t>> drivers;
    UniqueNames names;
    const auto add = [&](SourceBlendShape shape, const std::string& name, const PropertyKey& driver) {
        if (!shape.targets.empty()) {
            shape.name = names.claim(name.empty() ? "shape" : name);
            drivers.emplace_back(driver, mesh.shapes.size());
            mesh.shapes.push_back(std::move(shape));
        }
    };
    for (const Object* deformer : geometry.children_of("Deformer", "BlendShape")) {
        // Maya puts the deformer's name before each channel's.
        const std::string prefix = document.name_of(*deformer) + ".";
        for (const Object* channel : deformer->children_of("Deformer", "BlendShapeChannel")) {
            const std::string name = document.name_of(*channel);
            add(read_channel(*channel, document.exporter(), mesh.positions.size()),
                name.substr(name.starts_with(prefix) ? prefix.size() : 0), {channel->index, "DeformPercent"});
        }
    }
    // FBX 6 has the shapes in the model, and their percentages as properties of the same names.
    for (const Record record : geometry.record) {
        if (record.name() == "Shape") {
            add({.weight = static_cast<float>(geometry.properties.real(record.text(), 0.0) / percent),
                 .targets = {read_target(record, 1.0F, mesh.positions.size())}},
                document.to_text(record.text()), {geometry.index, record.text()});
        }
    }
    return drivers;
}

} // namespace kiln::pipeline::fbx
