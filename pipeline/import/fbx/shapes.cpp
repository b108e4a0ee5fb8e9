#include "import/fbx/shapes.hpp"

#include <algorithm>

namespace kiln::pipeline::fbx {
namespace {

class ShapeMixer {
public:
    explicit ShapeMixer(SourceMesh& mesh) : mesh_(mesh) {}

    void add_shape(Record shape, double weight) {
        if (weight == 0.0) {
            return;
        }
        const std::vector<std::int32_t> indices = shape["Indexes"].numbers<std::int32_t>();
        const std::vector<double> moves = shape["Vertices"].numbers<double>();
        const std::vector<float> turns = shape["Normals"].numbers<float>();
        if (moves.size() != 3 * indices.size()) {
            shape.fail_here(
                fmt::format("has a blend shape with {} indices and {} numbers", indices.size(), moves.size()));
        }
        normal_deltas_.resize(mesh_.positions.size());
        for (std::size_t at = 0; at < moves.size(); ++at) {
            if (const auto position = static_cast<std::size_t>(indices[at / 3]); position < mesh_.positions.size()) {
                const auto axis = static_cast<int>(at % 3);
                mesh_.positions[position][axis] += weight * moves[at];
                normal_deltas_[position][axis] += at < turns.size() ? static_cast<float>(weight) * turns[at] : 0.0F;
            }
        }
    }

    /// A channel passes through its shapes, each of which is whole at a percentage of its own.
    void add_channel(const Object& channel) {
        const double percent = channel.properties.has_own("DeformPercent")
                                   ? channel.properties.real("DeformPercent", 0.0)
                                   : channel.record["DeformPercent"].real();
        const std::vector<double> full = channel.record["FullWeights"].numbers<double>();
        const std::vector<const Object*> shapes = channel.children_of("Geometry", "Shape");
        std::vector<std::pair<double, const Object*>> stops = {{0.0, nullptr}};
        for (std::size_t index = 0; index < shapes.size(); ++index) {
            // Blender writes a vertex group's weights into this list.
            const double at = full.size() == shapes.size() ? full[index] : 100.0;
            if (std::isnormal(at) && std::ranges::count(stops, at, &std::pair<double, const Object*>::first) == 0) {
                stops.emplace_back(at, shapes[index]);
            }
        }
        if (stops.size() < 2) {
            return;
        }
        std::ranges::sort(stops);
        const auto to = std::find_if(stops.begin() + 1, stops.end() - 1,
                                     [percent](const auto& stop) { return stop.first >= percent; });
        const auto from = to - 1;
        const double share = (percent - from->first) / (to->first - from->first);
        for (const auto& [shape, weight] : {std::pair(from->second, 1 - share), std::pair(to->second, share)}) {
            add_shape(shape == nullptr ? Record() : shape->record, shape == nullptr ? 0.0 : weight);
        }
    }

    void turn_normals() {
        if (normal_deltas_.empty() || mesh_.normals.empty()) {
            return;
        }
        CornerValues<glm::vec3> turned;
        for (std::uint32_t corner = 0; corner < mesh_.corners.size(); ++corner) {
            turned.values.push_back(mesh_.normals.at(corner, {}) + normal_deltas_[mesh_.corners[corner]]);
            turned.indices.push_back(corner);
        }
        mesh_.normals = std::move(turned);
    }

private:
    SourceMesh& mesh_;
    /// For each position, once a shape has been added.
    std::vector<glm::vec3> normal_deltas_;
};

} // namespace

bool apply_blend_shapes(const Object& geometry, SourceMesh& mesh) {
    ShapeMixer mixer(mesh);
    const std::vector<const Object*> deformers = geometry.children_of("Deformer", "BlendShape");
    for (const Object* deformer : deformers) {
        for (const Object* channel : deformer->children_of("Deformer", "BlendShapeChannel")) {
            mixer.add_channel(*channel);
        }
    }
    // FBX 6 has the shapes in the model, and their percentages as properties of the same names.
    for (const Record record : geometry.record) {
        if (record.name() == "Shape") {
            mixer.add_shape(record, geometry.properties.real(record.text(), 0.0) / 100.0);
        }
    }
    mixer.turn_normals();
    return !deformers.empty() || geometry.record["Shape"];
}

} // namespace kiln::pipeline::fbx
