#include "import/gltf/animations.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "import/clip_baking.hpp"
#include "import/dropped_features.hpp"
#include "import/gltf/accessor.hpp"

namespace kiln::pipeline::gltf {
namespace {

enum Path : std::size_t { TranslationPath, RotationPath, ScalePath };
constexpr std::array<std::string_view, 3> path_names = {"translation", "rotation", "scale"};

glm::dquat to_rotation(const glm::dvec4& xyzw) {
    return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

class Sampler {
public:
    /// A value has `width` numbers. Single numbers may come in groups of `count`, of which `at` reads one.
    Sampler(Document& document, const Value& json, std::size_t width, std::size_t count = 1)
        : times_(Accessor(document, json["input"]).numbers<double>(1)), count_(count), is_rotation_(width == 4) {
        const std::string_view interpolation = json["interpolation"].text("LINEAR");
        is_cubic_ = interpolation == "CUBICSPLINE";
        is_step_ = interpolation == "STEP";
        if (!is_cubic_ && !is_step_ && interpolation != "LINEAR") {
            json["interpolation"].fail_here("is not STEP, LINEAR or CUBICSPLINE");
        }
        if (times_.empty() || !std::ranges::all_of(times_, [](double time) { return std::isfinite(time); }) ||
            !std::ranges::is_sorted(times_)) {
            json["input"].fail_here("has no key times, or has them out of order");
        }
        const Accessor output(document, json["output"]);
        output.require(times_.size() * (is_cubic_ ? 3 : 1) * count, width, width, json["output"]);
        document.charge(output.count() * sizeof(glm::dvec4));
        values_.resize(output.count(), glm::dvec4(0.0));
        output.read(&values_[0].x, 4);
    }

    [[nodiscard]] const std::vector<double>& times() const { return times_; }

    template <class Motion>
    void add_keys(Motion& motion, std::size_t member = 0) const {
        motion.is_curved = motion.is_curved || is_cubic_;
        bool is_constant = true;
        for (std::size_t index = 0; index < values_.size() / count_; ++index) {
            const bool is_slope = is_cubic_ && index % 3 != 1;
            is_constant = is_constant && stored(index, member) == (is_slope ? glm::dvec4(0.0) : value(0, member));
        }
        if (is_constant) {
            return;
        }
        motion.keys.insert(motion.keys.end(), times_.begin(), times_.end());
        for (std::size_t key = 1; key < times_.size(); ++key) {
            if (is_step_ || times_[key] == times_[key - 1]) {
                motion.steps.push_back(times_[key]);
            }
        }
    }

    /// A rotation is not normalised.
    [[nodiscard]] glm::dvec4 at(double seconds, std::size_t member = 0) const {
        const auto next = static_cast<std::size_t>(std::ranges::upper_bound(times_, seconds) - times_.begin());
        if (next == 0 || next == times_.size() || is_step_) {
            return value(std::max<std::size_t>(next, 1) - 1, member);
        }
        const glm::dvec4& from = value(next - 1, member);
        const glm::dvec4& to = value(next, member);
        const double span = times_[next] - times_[next - 1];
        const double t = (seconds - times_[next - 1]) / span;
        if (is_cubic_) {
            // Each key is its incoming slope, its value and its outgoing slope.
            return from + (to - from) * (t * t * (3 - 2 * t)) +
                   stored(3 * next - 1, member) * (span * t * (1 - t) * (1 - t)) +
                   stored(3 * next, member) * (span * t * t * (t - 1));
        }
        if (!is_rotation_ || from == to) {
            return from + (to - from) * t;
        }
        const glm::dquat turn = turn_between(to_rotation(from), to_rotation(to), t);
        return {turn.x, turn.y, turn.z, turn.w};
    }

private:
    [[nodiscard]] const glm::dvec4& stored(std::size_t index, std::size_t member) const {
        return values_[index * count_ + member];
    }
    [[nodiscard]] const glm::dvec4& value(std::size_t key, std::size_t member) const {
        return stored(is_cubic_ ? 3 * key + 1 : key, member);
    }

    std::vector<double> times_;
    std::vector<glm::dvec4> values_;
    std::size_t count_;
    bool is_rotation_;
    bool is_cubic_ = false;
    bool is_step_ = false;
};

using Samplers = std::array<std::shared_ptr<const Sampler>, path_names.size()>;

/// Returns the file's node and the name of its property, also for a KHR_animation_pointer to a node. The node is absent
/// if the channel animates something else.
std::pair<std::optional<std::size_t>, std::string_view> target_of(const Value& target, const Value& nodes) {
    constexpr std::string_view prefix = "/nodes/";
    const std::string_view pointer = target.extension("KHR_animation_pointer")["pointer"].text();
    if (pointer.empty()) {
        return {target["node"] ? std::optional(target["node"].index_into(nodes)) : std::nullopt, target["path"].text()};
    }
    std::size_t node = nodes.size();
    if (pointer.starts_with(prefix)) {
        const char* const end = pointer.data() + pointer.size();
        const std::string_view rest(std::from_chars(pointer.data() + prefix.size(), end, node).ptr, end);
        if (node < nodes.size() && rest.starts_with('/')) {
            return {node, rest.substr(1)};
        }
    }
    return {std::nullopt, pointer};
}

NodeMotion motion_of(std::uint32_t node, const SourceTransform& rest, const Samplers& samplers) {
    NodeMotion motion{node, [rest, samplers](double seconds) {
                          const auto& [translation, rotation, scale] = samplers;
                          return SourceTransform{translation ? glm::dvec3(translation->at(seconds)) : rest.translation,
                                                 rotation ? to_rotation(rotation->at(seconds)) : rest.rotation,
                                                 scale ? glm::dvec3(scale->at(seconds)) : rest.scale};
                      }};
    for (const std::shared_ptr<const Sampler>& sampler : samplers) {
        if (sampler) {
            sampler->add_keys(motion);
        }
    }
    return motion;
}

/// Returns the node whose mesh has the node's blend shapes: itself, or the first of its GPU instances.
std::uint32_t mesh_holder(const SourceScene& scene, std::uint32_t node) {
    if (scene.nodes[node].mesh != no_index) {
        return node;
    }
    const auto is_instance = [&](const SourceNode& other) {
        return other.parent == node && other.name == scene.nodes[node].name + ".0";
    };
    const auto found = std::ranges::find_if(scene.nodes, is_instance);
    return found == scene.nodes.end() ? node : static_cast<std::uint32_t>(found - scene.nodes.begin());
}

/// Returns the curves that a channel animates, without their keys, or nothing if kiln does not animate its property.
std::optional<std::vector<CurveMotion>> curves_for(std::string_view property, const SourceScene& scene,
                                                   std::uint32_t node) {
    constexpr std::string_view extras = "extras/";
    std::vector<CurveMotion> curves;
    if (property == "extensions/KHR_node_visibility/visible") {
        const double saved = scene.nodes[node].visibility == Visibility::Shown ? 1.0 : 0.0;
        curves.push_back({node, CurveKind::Visibility, "", saved});
    } else if (property.starts_with(extras)) {
        std::string name(property.substr(extras.size()));
        std::ranges::replace(name, '/', '.');
        curves.push_back({node, CurveKind::Property, std::move(name)});
    } else if (property != "weights" && !property.starts_with("weights/")) {
        return std::nullopt;
    } else if (const std::uint32_t mesh = scene.nodes[mesh_holder(scene, node)].mesh; mesh != no_index) {
        const std::vector<SourceBlendShape>& shapes = scene.meshes[mesh].shapes;
        for (std::size_t index = 0; index < shapes.size(); ++index) {
            if (property == "weights" || property == fmt::format("weights/{}", index)) {
                curves.push_back({node, CurveKind::Shape, shapes[index].name, shapes[index].weight});
            }
        }
    }
    return curves;
}

void add_curves(Document& document, const Value& json, std::vector<CurveMotion> curves, SourceTake& take) {
    const auto sampler = std::make_shared<const Sampler>(document, json, 1, curves.size());
    for (std::size_t member = 0; member < curves.size(); ++member) {
        curves[member].at = [sampler, member](double seconds) { return sampler->at(seconds, member).x; };
        sampler->add_keys(curves[member], member);
        take.curves.push_back(std::move(curves[member]));
    }
    take.start = std::min(take.start, sampler->times().front());
}

SourceTake read_take(Document& document, const Value& animation, std::span<const std::uint32_t> nodes,
                     const SourceScene& scene) {
    SourceTake take{std::string(animation["name"].text())};
    // These are the extras that kiln's export writes.
    if (document.root()["asset"]["generator"].text().starts_with("kiln ")) {
        take.loop = animation["extras"]["loop"].flag(false);
        for (const Value& event : animation["extras"]["events"].elements()) {
            take.events.emplace_back(event["name"].text(), event["time"].number());
        }
    }
    std::map<std::uint32_t, Samplers> by_node;
    for (const Value& channel : animation["channels"].elements()) {
        const Value json = animation["samplers"].element(channel["sampler"].index_into(animation["samplers"]));
        const auto [node, property] = target_of(channel["target"], document.root()["nodes"]);
        const auto path = static_cast<Path>(std::ranges::find(path_names, property) - path_names.begin());
        if (node && path < path_names.size()) {
            if (nodes[*node] != no_index) {
                const auto& sampler = by_node[nodes[*node]][path] =
                    std::make_shared<const Sampler>(document, json, path == RotationPath ? 4 : 3);
                take.start = std::min(take.start, sampler->times().front());
                take.end = std::max(take.end, sampler->times().back());
            }
            continue;
        }
        std::optional<std::vector<CurveMotion>> curves = !node ? std::nullopt
                                                         : nodes[*node] == no_index
                                                             ? std::vector<CurveMotion>()
                                                             : curves_for(property, scene, nodes[*node]);
        if (!curves || (property.starts_with("extras/") && Accessor(document, json["output"]).components() > 1)) {
            warn_feature_dropped(document.context().diagnostics,
                                 fmt::format("the animation of '{}' in clip '{}'", property, take.name),
                                 "kiln animates transforms, blend shapes, visibility and numbers in a node's extras");
        } else if (!curves->empty()) {
            add_curves(document, json, *std::move(curves), take);
        }
        // A channel that is dropped still counts for the clip's length.
        for (const double time : Accessor(document, json["input"]).numbers<double>(1)) {
            take.end = std::max(take.end, time);
        }
    }
    for (const auto& [node, samplers] : by_node) {
        take.motions.push_back(motion_of(node, scene.nodes[node].transform, samplers));
    }
    return take;
}

} // namespace

void read_animations(Document& document, std::span<const std::uint32_t> nodes, SourceScene& scene) {
    std::vector<SourceTake> takes;
    for (const Value& animation : document.root()["animations"].elements()) {
        takes.push_back(read_take(document, animation, nodes, scene));
    }
    bake_takes(takes, document.context(), scene);
}

} // namespace kiln::pipeline::gltf
