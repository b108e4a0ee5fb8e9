#include "kiln/scene.hpp"

#include <algorithm>

#include "animation/animator_state.hpp"
#include "animation/name_lists.hpp"
#include "kiln/skinning.hpp"
#include "scene/state.hpp"

namespace kiln {
namespace {

using detail::Instances;
using detail::Look;

tl::unexpected<Error> stale() {
    return tl::unexpected(Error{ErrorCode::Stale, "scene", "the instance has been removed, or is not in this scene"});
}

/// The instance's look, if it is of a model.
Result<Look*> model_look(const Instances& instances, InstanceId id) {
    if (!instances.contains(id)) {
        return stale();
    }
    Look* look = instances.drawings[id.index].look;
    if (look == nullptr || !look->shape->model) {
        return tl::unexpected(Error{ErrorCode::WrongKind, "scene", "the instance is not of a model"});
    }
    return look;
}

Result<std::size_t> find_material(const Model& model, std::string_view name) {
    const auto name_of = [&model](std::size_t index) { return model.material(index).name; };
    for (std::size_t index = 0; index < model.material_count(); ++index) {
        if (name_of(index) == name) {
            return index;
        }
    }
    return lacks(model.file().name(), "material", name, model.material_count(), name_of);
}

Result<Tag> find_tag(const Instances& instances, InstanceId id, std::string_view name) {
    return model_look(instances, id).and_then([name](const Look* look) -> Result<Tag> {
        const Model& model = *look->shape->model;
        const std::optional<Tag> tag = model.find_tag(name);
        return tag ? Result<Tag>(*tag)
                   : lacks(model.file().name(), "tag or node", name, model.node_count(),
                           [&](std::size_t node) { return model.node_name(node); });
    });
}

InstanceId add_instance(Instances& instances, Look* look, const Transform& transform, std::string_view name) {
    const std::uint32_t index = instances.add(look, transform);
    instances.set_name(index, name);
    return instances.id_of(index);
}

Result<Handle<Mesh>> fitting_mesh(Scene::State& state, const detail::Shape& shape, std::uint32_t index) {
    const Ref<Mesh> ref = shape.meshes[index];
    if (const auto known = state.unloadable.find(ref.id); known != state.unloadable.end()) {
        return tl::unexpected(known->second);
    }
    Result<Handle<Mesh>> mesh = state.cache.load(ref);
    if (!mesh) {
        state.unloadable.emplace(ref.id, mesh.error());
    }
    return mesh && shape.model ? shape.model->check_mesh(index, **mesh).map([&mesh] { return *std::move(mesh); })
                               : mesh;
}

void vary(Scene::State& state, InstanceId id, detail::Variation variation) {
    Look*& look = state.instances.drawings[id.index].look;
    state.looks.release(std::exchange(look, state.looks.varied(look->shape, std::move(variation))));
    state.instances.mark_dirty(id.index);
}

void take_visibility(Scene::State& state, std::uint32_t index) {
    const std::span<const NodeVisibility> now = state.instances.nodes[index].animator->visibility();
    if (const Look& look = *state.instances.drawings[index].look; !std::ranges::equal(now, look.variation.animated)) {
        detail::Variation variation = look.variation;
        variation.animated.assign(now.begin(), now.end());
        vary(state, state.instances.id_of(index), std::move(variation));
    }
}

} // namespace

void Scene::State::take_up_reloads() {
    if (const std::uint64_t now = cache.revision(); std::exchange(revision, now) == now) {
        return;
    }
    meshes.forget_failures();
    textures.forget_failures();
    mismatches.clear();
    unloadable.clear();
    const bool looks_changed = looks.refresh();
    for (const std::uint32_t index : instances.animated) {
        instances.nodes[index].animator->take_up(instances.drawings[index].look->shape->model);
        take_visibility(*this, index);
        instances.mark_dirty(index);
    }
    for (std::uint32_t index = 0; looks_changed && index < instances.nodes.size(); ++index) {
        const Instances::Node& node = instances.nodes[index];
        if (node.attachment) {
            node.attachment->tag = instances.drawings[node.parent].look->shape->model->find_tag(node.attachment->name);
        }
        instances.mark_dirty(index);
    }
}

void Scene::State::catch_up() {
    take_up_reloads();
    for (const std::uint32_t index : instances.dynamic) {
        const std::uint64_t now = instances.drawings[index].look->shape->dynamic->changes().revision();
        if (std::exchange(instances.nodes[index].revision, now) != now) {
            instances.mark_dirty(index);
        }
    }
    instances.settle();
}

Scene::Scene(ResourceCache& cache, SceneSettings settings) : state_(std::make_unique<State>(cache, settings)) {}
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;
Scene::~Scene() = default;

SceneSettings& Scene::settings() {
    return state_->settings;
}

void Scene::reserve(std::size_t count) {
    state_->instances.reserve(count);
    state_->changes.reserve(count);
}

InstanceId Scene::add(const Handle<Model>& model, const Transform& transform, std::string_view name) {
    if (model && !state_->cache.owns(model.ref())) {
        return {};
    }
    return add_instance(state_->instances, model ? state_->looks.of_model(model) : nullptr, transform, name);
}

InstanceId Scene::add(const Handle<Mesh>& mesh, Surfaces surfaces, const Transform& transform, std::string_view name) {
    if (mesh && !state_->cache.owns(mesh.ref())) {
        return {};
    }
    return add_instance(state_->instances, mesh ? state_->looks.of_mesh(mesh, std::move(surfaces)) : nullptr, transform,
                        name);
}

InstanceId Scene::add(const DynamicMesh& mesh, Surfaces surfaces, const Transform& transform, std::string_view name) {
    const InstanceId id =
        add_instance(state_->instances, state_->looks.of_mesh(mesh, std::move(surfaces)), transform, name);
    state_->instances.make_lively(id.index);
    return id;
}

InstanceId Scene::add_group(const Transform& transform, std::string_view name) {
    return add_instance(state_->instances, nullptr, transform, name);
}

bool Scene::remove(InstanceId id) {
    const bool known = contains(id);
    if (known) {
        state_->instances.remove(id.index, state_->looks);
    }
    return known;
}

std::size_t Scene::size() const {
    return state_->instances.count;
}

bool Scene::contains(InstanceId id) const {
    return state_->instances.contains(id);
}

InstanceId Scene::find(std::string_view name) const {
    const Instances& instances = state_->instances;
    const auto found = instances.names.lower_bound(name);
    return found != instances.names.end() && found->first == name ? instances.id_of(found->second) : InstanceId();
}

std::string_view Scene::name(InstanceId id) const {
    return contains(id) && state_->instances.nodes[id.index].name ? (*state_->instances.nodes[id.index].name)->first
                                                                  : std::string_view();
}

bool Scene::set_name(InstanceId id, std::string_view name) {
    if (contains(id)) {
        state_->instances.set_name(id.index, name);
    }
    return contains(id);
}

Handle<Model> Scene::model(InstanceId id) const {
    const Look* look = contains(id) ? state_->instances.drawings[id.index].look : nullptr;
    return look != nullptr ? look->shape->model : Handle<Model>();
}

std::optional<Transform> Scene::transform(InstanceId id) const {
    return contains(id) ? std::optional(state_->instances.nodes[id.index].transform) : std::nullopt;
}

bool Scene::set_transform(InstanceId id, const Transform& transform) {
    if (contains(id)) {
        state_->instances.nodes[id.index].transform = transform;
        state_->instances.mark_dirty(id.index);
    }
    return contains(id);
}

std::optional<glm::mat4> Scene::world_matrix(InstanceId id) const {
    state_->instances.settle();
    return contains(id) ? std::optional(state_->instances.matrices[id.index]) : std::nullopt;
}

std::optional<Box> Scene::bounds(InstanceId id) const {
    const std::optional<glm::mat4> matrix = world_matrix(id);
    return matrix ? std::optional(transformed(state_->instances.own_bounds(id.index), *matrix)) : std::nullopt;
}

Result<void> Scene::geometry(InstanceId id, Geometry& geometry) const {
    geometry.parts.clear();
    geometry.meshes.clear();
    state_->take_up_reloads();
    const std::optional<glm::mat4> world = world_matrix(id);
    const Look* look = world ? state_->instances.drawings[id.index].look : nullptr;
    if (look == nullptr) {
        return world ? Result<void>() : stale();
    }
    const detail::Shape& shape = *look->shape;
    if (shape.dynamic) {
        geometry.parts.push_back({&shape.dynamic->mesh(), *world});
        return {};
    }
    const std::span<const glm::mat4> nodes = state_->instances.node_matrices(id.index);
    geometry.bones.resize(shape.skin_starts.back());
    const Animator* animator = state_->instances.nodes[id.index].animator.get();
    std::size_t weight_count = 0;
    for (const detail::LookPart& one : look->lods.front()) {
        weight_count += animator == nullptr ? 0 : one.targets.size();
    }
    geometry.morph_weights.resize(weight_count);
    Result<void> result;
    for (const detail::LookPart& one : look->lods.front()) {
        const Part& part = one.part;
        Result<Handle<Mesh>> mesh = fitting_mesh(*state_, shape, part.mesh);
        if (!mesh) {
            result = result ? tl::unexpected(mesh.error()) : result;
            continue;
        }
        Geometry::Part& added = geometry.parts.emplace_back(Geometry::Part{mesh->get(), *world});
        if (animator != nullptr) {
            const std::span<float> weights =
                std::span(geometry.morph_weights).subspan(weight_count -= one.targets.size(), one.targets.size());
            morph_weights(one.targets, animator->shape_weights(), weights);
            added.morph_weights = weights;
        }
        if (part.skin >= 0) {
            const std::span<glm::mat4> bones =
                std::span(geometry.bones).subspan(shape.skin_starts[part.skin], added.mesh->joint_count());
            bone_matrices(shape.model->skin(part.skin), nodes, bones);
            added.bones = bones;
        } else if (shape.model) {
            added.matrix *= nodes[part.node];
        }
        geometry.meshes.push_back(*std::move(mesh));
    }
    return result;
}

bool Scene::colliders(InstanceId id, std::vector<Collider>& colliders) const {
    colliders.clear();
    state_->take_up_reloads();
    const Look* look = contains(id) ? state_->instances.drawings[id.index].look : nullptr;
    if (look == nullptr || !look->shape->model || look->shape->model->collides_as_drawn()) {
        return false;
    }
    const Model& model = *look->shape->model;
    const glm::mat4 world = *world_matrix(id);
    for (std::size_t index = 0; index < model.collision_shape_count(); ++index) {
        Collider& collider = colliders.emplace_back(Collider{model.collision_shape(index), world});
        const glm::mat4& rest = look->shape->rest_matrices[collider.shape.node];
        const glm::mat4& posed = state_->instances.node_matrices(id.index)[collider.shape.node];
        if (posed != rest && std::isnormal(glm::determinant(rest))) {
            collider.matrix *= posed * glm::inverse(rest);
        }
    }
    return true;
}

void Scene::end_frame() {
    state_->catch_up();
    Instances& instances = state_->instances;
    instances.has_previous = true;
    instances.previous_matrices = instances.matrices;
    instances.previous_generations = instances.generations;
    for (const std::uint32_t index : instances.animated) {
        Instances::Node& node = instances.nodes[index];
        node.previous_pose.assign(node.animator->matrices().begin(), node.animator->matrices().end());
        node.previous_weights.assign(node.animator->shape_weights().begin(), node.animator->shape_weights().end());
    }
}

bool Scene::forget_motion(InstanceId id) {
    if (!contains(id)) {
        return false;
    }
    Instances& instances = state_->instances;
    for (std::vector<std::uint32_t> waiting = {id.index}; !waiting.empty();) {
        const std::uint32_t index = waiting.back();
        waiting.pop_back();
        if (instances.has_past(index)) {
            instances.previous_generations[index] = 0;
        }
        for (std::uint32_t child = instances.nodes[index].first_child; child != Instances::none;
             child = instances.nodes[child].next) {
            waiting.push_back(child);
        }
    }
    return true;
}

InstanceId Scene::parent(InstanceId id) const {
    return contains(id) ? state_->instances.id_of(state_->instances.nodes[id.index].parent) : InstanceId();
}

std::vector<InstanceId> Scene::children(InstanceId id) const {
    const Instances& instances = state_->instances;
    std::vector<InstanceId> ids;
    for (std::uint32_t index = 0; !id && index < instances.nodes.size(); ++index) {
        if (instances.nodes[index].alive && instances.nodes[index].parent == Instances::none) {
            ids.push_back(instances.id_of(index));
        }
    }
    for (std::uint32_t index = contains(id) ? instances.nodes[id.index].first_child : Instances::none;
         index != Instances::none; index = instances.nodes[index].next) {
        ids.push_back(instances.id_of(index));
    }
    return ids;
}

bool Scene::is_visible(InstanceId id) const {
    return contains(id) && state_->instances.nodes[id.index].visible;
}

bool Scene::is_shown(InstanceId id) const {
    state_->instances.settle();
    return contains(id) && state_->instances.nodes[id.index].shown;
}

Result<void> Scene::set_parent(InstanceId child, InstanceId parent) {
    Instances& instances = state_->instances;
    if (!contains(child) || (parent && !contains(parent))) {
        return stale();
    }
    const bool has_children = instances.nodes[child.index].first_child != Instances::none;
    for (InstanceId above = parent; above; above = has_children ? this->parent(above) : InstanceId()) {
        if (above == child) {
            return tl::unexpected(Error{ErrorCode::Mismatch, "scene", "the parent is the child, or under it"});
        }
    }
    instances.set_parent(child.index, parent ? parent.index : Instances::none);
    return {};
}

Result<void> Scene::attach(InstanceId child, InstanceId parent, std::string_view tag) {
    return find_tag(state_->instances, parent, tag).and_then([&](const Tag& found) {
        return set_parent(child, parent).map([&] {
            state_->instances.nodes[child.index].attachment =
                std::make_unique<Instances::Attachment>(Instances::Attachment{std::string(tag), found});
        });
    });
}

Result<glm::mat4> Scene::tag_matrix(InstanceId id, std::string_view tag) const {
    return find_tag(state_->instances, id, tag).map([&](const Tag& found) {
        return *world_matrix(id) * state_->instances.node_matrices(id.index)[found.node] * found.offset;
    });
}

bool Scene::set_visible(InstanceId id, bool visible) {
    if (contains(id)) {
        state_->instances.nodes[id.index].visible = visible;
        state_->instances.mark_dirty(id.index);
    }
    return contains(id);
}

Result<void> Scene::set_node_visible(InstanceId id, std::string_view node, bool visible) {
    return model_look(state_->instances, id).and_then([&](const Look* look) -> Result<void> {
        const Model& model = *look->shape->model;
        if (!model.find_node(node)) {
            return lacks(model.file().name(), "node", node, model.node_count(),
                         [&](std::size_t index) { return model.node_name(index); });
        }
        // Instances that agree with the model record nothing, so that they are batched with the untouched ones.
        bool is_as_saved = true;
        for (std::size_t index = 0; index < model.node_count(); ++index) {
            is_as_saved =
                is_as_saved && (model.node_name(index) != node ||
                                model.node_visibility(index) == (visible ? Visibility::Shown : Visibility::Hidden));
        }
        const auto known = look->variation.nodes.find(node);
        if (known == look->variation.nodes.end() ? !is_as_saved : known->second != visible) {
            detail::Variation variation = look->variation;
            if (const auto entry = variation.nodes.insert_or_assign(std::string(node), visible).first; is_as_saved) {
                variation.nodes.erase(entry);
            }
            vary(*state_, id, std::move(variation));
        }
        return {};
    });
}

Result<void> Scene::set_variant(InstanceId id, std::string_view name) {
    return model_look(state_->instances, id).and_then([&](const Look* look) -> Result<void> {
        const Model& model = *look->shape->model;
        if (!name.empty() && !model.find_variant(name)) {
            return lacks(model.file().name(), "variant", name, model.variant_count(),
                         [&](std::size_t index) { return model.variant(index).name; });
        }
        detail::Variation variation = look->variation;
        variation.variant = name;
        vary(*state_, id, std::move(variation));
        return {};
    });
}

Result<Surface> Scene::material(InstanceId id, std::string_view name) const {
    return model_look(state_->instances, id).and_then([name](const Look* look) {
        return find_material(*look->shape->model, name).map([&](std::size_t index) {
            return *surface_of(*look, index);
        });
    });
}

Result<void> Scene::replace_material(InstanceId id, std::string_view name, std::shared_ptr<const Surface> surface) {
    return model_look(state_->instances, id).and_then([&](const Look* look) {
        return find_material(*look->shape->model, name).map([&](std::size_t /*index*/) {
            detail::Variation variation = look->variation;
            if (surface) {
                variation.materials[std::string(name)] = std::move(surface);
            } else {
                variation.materials.erase(std::string(name));
            }
            vary(*state_, id, std::move(variation));
        });
    });
}

std::optional<std::size_t> Scene::lod(InstanceId id) const {
    if (!contains(id)) {
        return std::nullopt;
    }
    const Instances::Drawing& drawing = state_->instances.drawings[id.index];
    return drawing.look == nullptr ? 0 : std::min<std::size_t>(drawing.lod, drawing.look->lods.size() - 1);
}

bool Scene::set_lod(InstanceId id, std::optional<std::size_t> lod) {
    if (contains(id)) {
        Instances::Drawing& drawing = state_->instances.drawings[id.index];
        drawing.fixed_lod = lod.has_value();
        drawing.lod = static_cast<std::uint8_t>(std::min<std::size_t>(lod.value_or(drawing.lod), UINT8_MAX));
    }
    return contains(id);
}

Animator& Scene::animator(InstanceId id) {
    Instances& instances = state_->instances;
    if (contains(id) && !instances.nodes[id.index].animator && model(id)) {
        instances.nodes[id.index].animator = std::make_unique<Animator>(state_->bindings, model(id));
        Animator::State& own = *instances.nodes[id.index].animator->state_;
        own.on_edit = [](void* all, std::uint32_t index) { static_cast<Instances*>(all)->mark_dirty(index); };
        own.scene = &instances;
        own.instance = id.index;
        instances.make_lively(id.index);
        instances.mark_dirty(id.index);
    }
    return contains(id) && instances.nodes[id.index].animator ? *instances.nodes[id.index].animator
                                                              : state_->stale_animator;
}

void Scene::update(float seconds) {
    state_->take_up_reloads();
    Instances& instances = state_->instances;
    for (std::size_t place = 0; place < instances.animated.size(); ++place) {
        // A crowd's animators are not in the cache, so each is fetched in steps while those before it are updated.
        for (int depth = 0; depth < 3 && place + 3 < instances.animated.size(); ++depth) {
            instances.nodes[instances.animated[place + 3 - depth]].animator->state_->prefetch(depth);
        }
        const std::uint32_t index = instances.animated[place];
        Instances::Node& node = instances.nodes[index];
        node.animator->update(seconds);
        node.transform =
            node.animator->moves_instance() ? combined(node.transform, node.animator->root_motion()) : node.transform;
        take_visibility(*state_, index);
        instances.mark_dirty(index);
    }
}

} // namespace kiln
