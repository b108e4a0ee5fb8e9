#include "scene/looks.hpp"

#include <algorithm>

#include "format/visibility.hpp"
#include "kiln/pose.hpp"

namespace kiln::detail {
namespace {

/// An instance's LOD is kept in a byte.
constexpr std::size_t most_lods = 255;

void describe_mesh(const Mesh& mesh, Shape& shape) {
    shape.bounds = mesh.bounds();
    shape.slot_count = mesh.slot_count();
    shape.lod_errors.resize(std::min(mesh.lod_count(), most_lods));
    for (std::size_t lod = 0; lod < shape.lod_errors.size(); ++lod) {
        shape.lod_errors[lod] = mesh.lod(lod).error;
    }
}

Scene::Surfaces or_plain(Scene::Surfaces surfaces) {
    surfaces.resize(std::max<std::size_t>(surfaces.size(), 1));
    std::replace(surfaces.begin(), surfaces.end(), std::shared_ptr<const Surface>(), std::make_shared<const Surface>());
    return surfaces;
}

void add_mesh_parts(Look& look) {
    const Shape& shape = *look.shape;
    Scene::Surfaces surfaces = shape.surfaces;
    surfaces.resize(shape.slot_count, shape.surfaces.back());
    for (std::uint32_t lod = 0; lod < look.lods.size(); ++lod) {
        look.lods[lod].push_back({{.mesh_lod = lod}, surfaces});
    }
}

void add_model_parts(Look& look) {
    const Shape& shape = *look.shape;
    const Model& model = *shape.model;
    const auto& changed = look.variation.nodes;
    std::map<std::size_t, Visibility> animated;
    for (const NodeVisibility& one : look.variation.animated) {
        animated[one.node] = one.visibility;
    }
    const std::vector<bool> hidden = format::hidden_nodes(
        model.node_count(), [&](std::size_t node) { return model.parents()[node]; },
        [&](std::size_t node) {
            const auto found = changed.find(model.node_name(node));
            return found == changed.end() ? animated.contains(node) ? animated[node] : model.node_visibility(node)
                   : found->second        ? Visibility::Shown
                                          : Visibility::Hidden;
        });
    look.shows_more = std::any_of(changed.begin(), changed.end(), [](const auto& node) { return node.second; });
    const std::optional<MaterialVariant> variant =
        look.variation.variant.empty() ? std::nullopt : model.find_variant(look.variation.variant);
    Scene::Surfaces surfaces(shape.surfaces.size());
    for (std::size_t material = 0; material < surfaces.size(); ++material) {
        surfaces[material] = surface_of(look, variant ? variant->materials[material] : material);
    }
    for (std::size_t lod = 0; lod < look.lods.size(); ++lod) {
        for (const Part& part : model.lod(lod).parts) {
            if (hidden[part.node]) {
                continue;
            }
            const glm::mat4& matrix = shape.rest_matrices[part.node];
            const bool rigid = part.skin < 0;
            LookPart& added = look.lods[lod].emplace_back(LookPart{
                part, {}, rigid && matrix != glm::mat4(1.0F), rigid && mirrors(matrix), model.shape_targets(part)});
            for (const std::uint32_t material : model.slot_materials(part)) {
                added.surfaces.push_back(surfaces[material]);
            }
        }
    }
}

void find_parts(Look& look) {
    look.lods.assign(look.shape->lod_errors.size(), {});
    (look.shape->model ? add_model_parts : add_mesh_parts)(look);
}

} // namespace

const std::shared_ptr<const Surface>& surface_of(const Look& look, std::size_t material) {
    const auto other = look.variation.materials.find(look.shape->model->material(material).name);
    return other == look.variation.materials.end() ? look.shape->surfaces[material] : other->second;
}

std::shared_ptr<Shape> Looks::shape_at(const ShapeKey& key, bool& is_new) {
    std::weak_ptr<Shape>& known = shapes_[key];
    std::shared_ptr<Shape> shape = known.lock();
    is_new = !shape;
    if (is_new) {
        known = shape = std::make_shared<Shape>();
        keys_[shape.get()] = key;
    }
    return shape;
}

void Looks::describe(const Handle<Model>& model, Shape& shape) {
    shape = {.model = model, .bounds = model->bounds(), .rest_matrices = std::vector<glm::mat4>(model->node_count())};
    model_matrices(model->parents(), model->rest_pose(), shape.rest_matrices);
    for (std::size_t mesh = 0; mesh < model->mesh_count(); ++mesh) {
        shape.meshes.push_back(cache_.ref<Mesh>(model, model->mesh(mesh).path));
    }
    for (std::size_t lod = 0; lod < std::min(model->lod_count(), most_lods); ++lod) {
        shape.lod_errors.push_back(model->lod(lod).error);
    }
    for (std::size_t skin = 0; skin < model->skin_count(); ++skin) {
        shape.skin_starts.push_back(shape.skin_starts.back() +
                                    static_cast<std::uint32_t>(model->skin(skin).joints.size()));
    }
    const auto resolve = [&](std::span<const std::optional<MaterialTexture>> textures, SurfaceTexture* resolved) {
        for (std::size_t role = 0; role < textures.size(); ++role) {
            if (const std::optional<MaterialTexture>& texture = textures[role]) {
                resolved[role] = {.cached = cache_.ref<Texture>(model, texture->path), .sampling = texture->sampling};
            }
        }
    };
    // Equal bytes in two folders refer to different textures, so the name counts too.
    const std::uint64_t identity = identify(model->file()).value_or(FileInfo()).hash.low ^
                                   hash_bytes(std::as_bytes(std::span(cache_.name(model.ref())))).low;
    for (std::size_t index = 0; index < model->material_count(); ++index) {
        const Material material = model->material(index);
        Surface surface{static_cast<const MaterialFactors&>(material), material.alpha_mode};
        resolve(material.textures, surface.textures.data());
        if (const std::optional<MaterialExtensions> stored = model->material_extensions(index)) {
            const auto extensions = std::make_shared<SurfaceExtensions>();
            static_cast<ExtensionFactors&>(*extensions) = *stored;
            resolve(stored->textures, extensions->textures.data());
            surface.extensions = extensions;
        }
        surface.name = material.name;
        surface.properties = material.properties;
        surface.file = model->file();
        const auto shared = std::make_shared<Surface>(std::move(surface));
        shared->id.set((identity + index) | std::uint64_t{1} << 63U);
        shape.surfaces.push_back(shared);
    }
}

Look* Looks::of_model(const Handle<Model>& model) {
    bool is_new = false;
    const std::shared_ptr<Shape> shape = shape_at({{model.ref().id}, {}}, is_new);
    if (is_new) {
        // The handle may be from before a reload, and the meshes are not.
        describe(cache_.load(model.ref()).value_or(model), *shape);
    }
    return varied(shape, {});
}

Look* Looks::of_mesh(const Handle<Mesh>& mesh, Scene::Surfaces surfaces) {
    bool is_new = false;
    const std::shared_ptr<Shape> shape = shape_at({{mesh.ref().id}, surfaces}, is_new);
    if (is_new) {
        *shape = {.meshes = {mesh.ref()}, .surfaces = or_plain(std::move(surfaces))};
        describe_mesh(*mesh, *shape);
    }
    return varied(shape, {});
}

Look* Looks::of_mesh(const DynamicMesh& mesh, Scene::Surfaces surfaces) {
    bool is_new = false;
    const std::shared_ptr<Shape> shape = shape_at({mesh.id(), surfaces}, is_new);
    if (is_new) {
        *shape = {.dynamic = mesh, .surfaces = or_plain(std::move(surfaces))};
        describe_mesh(mesh.mesh(), *shape);
    }
    return varied(shape, {});
}

Look* Looks::varied(const std::shared_ptr<Shape>& shape, Variation variation) {
    Look& look = looks_[{shape.get(), variation}];
    if (look.users++ == 0) {
        look.number = free_numbers_.empty() ? static_cast<std::uint32_t>(looks_.size() - 1) : free_numbers_.back();
        free_numbers_.resize(std::max<std::size_t>(free_numbers_.size(), 1) - 1);
        look.shape = shape;
        look.variation = std::move(variation);
        find_parts(look);
    }
    return &look;
}

void Looks::release(Look* look) {
    if (look == nullptr || --look->users > 0) {
        return;
    }
    free_numbers_.push_back(look->number);
    const std::shared_ptr<Shape> shape = std::move(look->shape);
    looks_.erase({shape.get(), std::move(look->variation)});
    if (shape.use_count() == 1) {
        shapes_.erase(keys_.extract(shape.get()).mapped());
    }
}

bool Looks::refresh(Shape& shape) {
    if (shape.model) {
        // It may have been evicted since it was reloaded.
        const Handle<Model> model = cache_.load(shape.model.ref()).value_or(shape.model);
        const bool changed = model != shape.model;
        if (changed) {
            describe(model, shape);
        }
        return changed;
    }
    const Handle<Mesh> mesh =
        shape.dynamic ? Handle<Mesh>() : cache_.load(shape.meshes.front()).value_or(Handle<Mesh>());
    if (mesh) {
        describe_mesh(*mesh, shape);
    }
    return static_cast<bool>(mesh);
}

bool Looks::refresh() {
    bool any = false;
    const Shape* shape = nullptr;
    bool changed = false;
    // The looks of one shape follow each other.
    for (auto& [key, look] : looks_) {
        changed = std::exchange(shape, key.first) == key.first ? changed : refresh(*look.shape);
        if (changed) {
            find_parts(look);
            any = true;
        }
    }
    return any;
}

} // namespace kiln::detail
