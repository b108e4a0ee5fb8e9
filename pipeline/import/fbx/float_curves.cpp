#include "import/fbx/float_curves.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "import/fbx/accounting.hpp"

namespace kiln::pipeline::fbx {
namespace {

class CurveFinder {
public:
    CurveFinder(const Document& document, const Animation& animation, const Hierarchy& hierarchy,
                const SourceScene& scene)
        : document_(document), animation_(animation), hierarchy_(hierarchy), scene_(scene) {}

    /// Returns false if the channel is of a kind that kiln does not animate.
    bool add(const Take& take, const PropertyChannel& channel, std::vector<CurveMotion>& curves) const {
        const auto [first, end] = hierarchy_.shapes.equal_range({channel.object, channel.property});
        for (auto entry = first; entry != end; ++entry) {
            const auto [node, index] = entry->second;
            const SourceBlendShape& shape = scene_.meshes[scene_.nodes[node].mesh].shapes[index];
            curves.push_back(motion_of(take, channel, {node, CurveKind::Shape, shape.name, shape.weight}, 100.0));
        }
        const std::uint32_t node = hierarchy_.nodes[channel.object];
        if (first != end || node == no_index) {
            return first != end;
        }
        if (channel.property == "Visibility") {
            const double saved = hierarchy_.models[node]->properties.real("Visibility", 1.0);
            add_visibility(take, motion_of(take, channel, {node, CurveKind::OwnVisibility, "", saved}, 1.0), curves);
            return true;
        }
        const std::vector<SourceProperty>& properties = scene_.nodes[node].properties;
        const auto property = std::ranges::find(properties, document_.to_text(channel.property), &SourceProperty::name);
        if (property == properties.end()) {
            return false;
        }
        const std::size_t place = std::string_view("XYZ").find(channel.component);
        const std::string name = property->name + (channel.component.empty() ? "" : "." + fold(channel.component));
        const double saved = place < property->numbers.size() ? property->numbers[place] : 0.0;
        curves.push_back(motion_of(take, channel, {node, CurveKind::Property, name, saved}, 1.0));
        return true;
    }

private:
    /// Completes `motion`. `unit` is the file's number for a value of 1.
    [[nodiscard]] CurveMotion motion_of(const Take& take, const PropertyChannel& channel, CurveMotion motion,
                                        double unit) const {
        const PropertyDrivers& drivers = take.properties.at(channel);
        const std::vector<Curve>& curves = animation_.curves;
        for (const auto& [layer, driver] : drivers) {
            for (const std::optional<std::size_t> index : {driver.curve, take.layers[layer].weight.curve}) {
                if (index && !curves[*index].is_constant()) {
                    std::ranges::transform(curves[*index].keys, std::back_inserter(motion.keys), &Key::seconds);
                    curves[*index].list_steps(motion.steps);
                }
            }
        }
        // A switch cannot be added to another.
        motion.at = [&take, &drivers, &curves, unit, saved = motion.saved,
                     is_switch = is_visibility(motion.kind)](double seconds) {
            const auto read = [&](const Driver& driver) {
                return driver.curve ? curves[*driver.curve].evaluate(seconds) : driver.value.value_or(100.0);
            };
            double value = saved;
            for (const auto& [index, driver] : drivers) {
                const Layer& layer = take.layers[index];
                const double own = read(driver) / unit;
                const double weight = std::clamp(read(layer.weight) / 100.0, 0.0, 1.0);
                value = index == 0 || is_switch || layer.blend == Layer::Blend::Override
                            ? own
                            : value + weight * (layer.blend == Layer::Blend::Additive ? own : own - value);
            }
            return value;
        };
        return motion;
    }

    /// In Blender and 3ds Max, hiding a node leaves its children shown. In Maya each child decides.
    void add_visibility(const Take& take, CurveMotion motion, std::vector<CurveMotion>& curves) const {
        const std::vector<const Object*> children = hierarchy_.models[motion.node]->children_of("Model");
        const bool hides_children = document_.exporter() == Exporter::Other;
        const bool hides_all = hides_children && std::ranges::all_of(children, inherits_visibility);
        motion.kind = hides_all ? CurveKind::Visibility : CurveKind::OwnVisibility;
        curves.push_back(motion);
        const std::uint32_t parent = motion.node;
        for (const Object* child : children) {
            motion.node = hierarchy_.nodes[child->index];
            if (hides_children && !hides_all && inherits_visibility(child) && motion.node != no_index &&
                scene_.nodes[motion.node].parent == parent && !take.properties.contains({child->index, "Visibility"}) &&
                child->properties.real("Visibility", 1.0) != 0.0) {
                add_visibility(take, motion, curves);
            }
        }
    }

    const Document& document_;
    const Animation& animation_;
    const Hierarchy& hierarchy_;
    const SourceScene& scene_;
};

} // namespace

void add_float_curves(const Document& document, const Animation& animation, const Hierarchy& hierarchy,
                      const SourceScene& scene, std::span<SourceTake> takes, Diagnostics& diagnostics) {
    const CurveFinder finder(document, animation, hierarchy, scene);
    std::set<PropertyKey> dropped;
    for (std::size_t index = 0; index < takes.size(); ++index) {
        const Take& take = animation.takes[index];
        for (const auto& [channel, drivers] : take.properties) {
            const auto changes = [&](const auto& entry) {
                return entry.second.curve && !animation.curves[*entry.second.curve].is_constant();
            };
            if (!finder.add(take, channel, takes[index].curves) && std::ranges::any_of(drivers, changes)) {
                dropped.emplace(channel.object, channel.property);
            }
        }
    }
    for (const PropertyKey& property : dropped) {
        warn_of_dropped_curve(document, hierarchy, property, diagnostics);
    }
}

} // namespace kiln::pipeline::fbx
