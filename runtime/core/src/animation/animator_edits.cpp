// What a game reads of an animator's pose and curves, and what it writes over them.

#include <algorithm>
#include <cmath>
#include <map>

#include "animation/animator_state.hpp"
#include "animation/name_lists.hpp"
#include "kiln/pose.hpp"

namespace kiln {
namespace {

/// "Tint.y" is the second number of the property "Tint".
float saved_value(const Model& model, const detail::NamedCurve& curve) {
    if (curve.node < 0 || is_visibility(curve.names.kind)) {
        return curve.node >= 0 && model.node_visibility(curve.node) == Visibility::Shown ? 1.0F : 0.0F;
    }
    const std::string_view name = curve.names.name;
    const Properties properties = model.node_properties(curve.node);
    const std::optional<Property> whole = properties.find(name);
    const std::optional<Property> property = whole ? whole : properties.find(name.substr(0, name.rfind('.')));
    const std::size_t place = whole || name.empty() ? 0 : std::string_view("xyz").find(name.back());
    return property && place < property->numbers.size() ? static_cast<float>(property->numbers[place]) : 0.0F;
}

} // namespace

void Animator::State::bind_curves() {
    rest_values = model->saved_shape_weights();
    named_curves.clear();
    std::map<std::tuple<std::int32_t, std::string_view, std::string_view>, std::size_t> places;
    for (detail::BoundSet& bound : sets) {
        bound.curves = bound.binding->shapes;
        for (std::uint32_t index = 0; index < bound.set->curve_count(); ++index) {
            const detail::NamedCurve curve{bound.set->curve(index), bound.binding->curve_nodes[index]};
            if (curve.names.kind != CurveKind::Property && (curve.names.kind == CurveKind::Shape || curve.node < 0)) {
                continue;
            }
            const auto [entry, is_new] = places.try_emplace(
                {curve.node, curve.node < 0 ? curve.names.node : "", curve.names.name}, rest_values.size());
            if (is_new) {
                named_curves.push_back(curve);
                rest_values.push_back(saved_value(*model, curve));
            }
            bound.curves.emplace_back(index, entry->second);
        }
    }
    visibility.reserve(named_curves.size());
    find_values();
}

void Animator::State::report_edit() const {
    if (on_edit != nullptr) {
        on_edit(scene, instance);
    }
}

std::span<const Transform> Animator::pose() const {
    return state_->pose;
}

std::span<const glm::mat4> Animator::matrices() const {
    return state_->matrices;
}

Box Animator::bounds() const {
    const Handle<Model>& model = state_->model;
    return model ? pose_bounds(model->joint_bounds(), state_->matrices, shape_margin(*model, shape_weights())) : Box();
}

std::span<Transform> Animator::writable_pose() {
    return state_->pose;
}

void Animator::take_edits() {
    model_matrices(state_->parents, state_->pose, state_->matrices);
    state_->report_edit();
}

bool Animator::hold_pose(std::span<const Transform> pose, float weight) {
    State& state = *state_;
    if (!state.model || pose.size() != state.pose.size()) {
        return false;
    }
    state.held_pose.assign(pose.begin(), pose.end());
    state.held_weight = weight > 0.0F ? std::min(weight, 1.0F) : 0.0F;
    state.held_fade_rate = 0.0F;
    if (state.held_weight < 1.0F) {
        state.find_pose();
    } else {
        state.pose = state.held_pose;
    }
    take_edits();
    return true;
}

void Animator::release_pose(float fade) {
    state_->held_fade_rate = fade > 0.0F ? -state_->held_weight / fade : 0.0F;
    state_->held_weight = fade > 0.0F ? state_->held_weight : 0.0F;
}

Result<void> Animator::set_shape_weight(std::string_view name, std::optional<float> weight) {
    if (!state_->model) {
        return tl::unexpected(
            Error{ErrorCode::Stale, "animator", "its instance has been removed, or is not of a model"});
    }
    const Model& model = *state_->model;
    bool is_found = false;
    for (std::size_t index = 0; index < model.blend_shape_count(); ++index) {
        const BlendShape shape = model.blend_shape(index);
        const std::string_view node = model.node_name(shape.node);
        if (name == shape.name || (name.size() == node.size() + 1 + shape.name.size() && name.starts_with(node) &&
                                   name[node.size()] == '/' && name.ends_with(shape.name))) {
            is_found = set_shape_weight(index, weight);
        }
    }
    return is_found ? Result<void>()
                    : lacks(model.file().name(), "blend shape", name, model.blend_shape_count(),
                            [&model](std::size_t index) { return model.blend_shape(index).name; });
}

bool Animator::set_shape_weight(std::size_t shape, std::optional<float> weight) {
    State& state = *state_;
    if (shape >= shape_weights().size()) {
        return false;
    }
    constexpr float unset = std::numeric_limits<float>::quiet_NaN();
    state.fixed_weights.resize(shape_weights().size(), unset);
    state.fixed_weights[shape] = weight && std::isfinite(*weight) ? *weight : unset;
    if (std::isnan(state.fixed_weights[shape])) {
        state.find_values();
    } else {
        state.values[shape] = state.fixed_weights[shape];
    }
    state.report_edit();
    return true;
}

std::span<const float> Animator::shape_weights() const {
    return std::span(state_->values).first(state_->values.size() - state_->named_curves.size());
}

std::optional<float> Animator::property(std::string_view name, std::string_view node) const {
    std::size_t place = shape_weights().size();
    for (const detail::NamedCurve& curve : state_->named_curves) {
        if (curve.names.kind == CurveKind::Property && curve.names.name == name &&
            (node.empty() || bare_name(node) == bare_name(curve.names.node))) {
            return state_->values[place];
        }
        ++place;
    }
    return std::nullopt;
}

std::span<const NodeVisibility> Animator::visibility() const {
    return state_->visibility;
}

} // namespace kiln
