#include "kiln/model.hpp"

#include <algorithm>

#include "format/extension_fields.hpp"
#include "format/visibility.hpp"
#include "kiln/binding.hpp"
#include "opening.hpp"
#include "schemas/model_generated.h"

namespace kiln {
namespace {

static_assert(texture_role_count == static_cast<std::size_t>(schema::TextureRole::MAX) + 1);

static_assert(extension_role_count == static_cast<std::size_t>(schema::ExtensionRole::MAX) + 1);

/// Of a list that may be absent.
template <class Stored>
std::size_t count_of(const flatbuffers::Vector<Stored>* list) {
    return list == nullptr ? 0 : list->size();
}

template <class Stored, class Holds>
bool all_in(const flatbuffers::Vector<Stored>* list, Holds holds) {
    return list == nullptr || std::all_of(list->begin(), list->end(), holds);
}

template <class Visit>
void each_texture(const schema::Material& material, Visit visit) {
    for (const schema::MaterialTexture* texture : *material.textures()) {
        visit(*texture);
    }
    for (std::size_t index = 0; material.extensions() != nullptr && index < material.extensions()->textures()->size();
         ++index) {
        visit(*element(material.extensions()->textures(), index)->texture());
    }
}

bool all_below(std::span<const std::uint32_t> indices, std::size_t count) {
    return std::all_of(indices.begin(), indices.end(), [count](std::uint32_t index) { return index < count; });
}

void check_enums(const schema::Model& model, UnknownValue& unknown) {
    for (const schema::Material* material : *model.materials()) {
        unknown.check("alpha mode", material->alpha_mode());
        each_texture(*material, [&unknown](const schema::MaterialTexture& texture) {
            unknown.check("texture role", texture.role());
            unknown.check("wrap mode", texture.wrap_u());
            unknown.check("wrap mode", texture.wrap_v());
            unknown.check("texture filter", texture.mag_filter());
            unknown.check("texture filter", texture.min_filter());
            unknown.check("mip filter", texture.mip_filter());
        });
        if (material->extensions() != nullptr) {
            for (const schema::ExtensionTexture* texture : *material->extensions()->textures()) {
                unknown.check("extension texture role", texture->role());
            }
        }
    }
    for (const schema::Node* node : *model.nodes()) {
        unknown.check("visibility", node->visibility());
    }
    for (std::size_t light = 0; light < count_of(model.lights()); ++light) {
        unknown.check("light kind", element(model.lights(), light)->kind());
    }
    for (std::size_t shape = 0; shape < count_of(model.collision_shapes()); ++shape) {
        unknown.check("kind of collision shape", element(model.collision_shapes(), shape)->kind());
    }
}

Fault check_nodes(const schema::Model& model) {
    const std::size_t count = model.nodes()->size();
    if (model.parents()->size() != count || model.rest_pose()->size() != count ||
        model.joint_bounds()->size() != count) {
        return "its lists of nodes differ in length";
    }
    for (const schema::Node* node : *model.nodes()) {
        if (!numbers_aligned(node->properties())) {
            return "a node's property is misaligned";
        }
    }
    return check_parents(view<std::int32_t>(model.parents()));
}

Fault check_materials(const schema::Model& model) {
    for (const schema::Material* material : *model.materials()) {
        if (!numbers_aligned(material->properties())) {
            return "a material has a value out of range";
        }
        bool sound = true;
        each_texture(*material, [&sound](const schema::MaterialTexture& texture) {
            sound = sound && texture.uv_set() <= 1 && texture.channel() <= 3 && is_relative_path(view(texture.path()));
        });
        if (!sound) {
            return "a material's texture has a value out of range";
        }
    }
    const auto fits = [count = model.materials()->size()](const schema::Variant* variant) {
        return variant->materials()->size() == count && all_below(view<std::uint32_t>(variant->materials()), count);
    };
    if (!all_in(model.variants(), fits)) {
        return "a variant does not fit the materials";
    }
    return all_below(view<std::uint32_t>(model.slot_materials()), model.materials()->size())
               ? nullptr
               : "a slot has a material that is not there";
}

Fault check_attachments(const schema::Model& model) {
    const auto has_node = [&model](const auto* attached) { return attached->node() < model.nodes()->size(); };
    return all_in(model.tags(), has_node) && all_in(model.lights(), has_node) && all_in(model.cameras(), has_node)
               ? nullptr
               : "a tag, a light or a camera is on a node that is not there";
}

Fault check_collision_shapes(const schema::Model& model) {
    const auto fits = [&model](const schema::CollisionShape* shape) {
        return shape->node() < model.nodes()->size() && shape->indices()->size() % 3 == 0 &&
               all_below(view<std::uint32_t>(shape->indices()), shape->vertices()->size());
    };
    return all_in(model.collision_shapes(), fits) ? nullptr : "a collision shape refers to something that is not there";
}

Tag tag_at(const Model& model, std::string_view name, std::size_t node, const Transform& offset) {
    glm::mat4 rest(1.0F);
    for (auto above = static_cast<std::int32_t>(node); above >= 0; above = model.parents()[above]) {
        rest = to_matrix(model.rest_pose()[above]) * rest;
    }
    Transform to_metres;
    for (int axis = 0; axis < 3; ++axis) {
        const float length = glm::length(rest[axis]);
        to_metres.scale[axis] = std::isnormal(length) ? 1 / length : 1.0F;
    }
    return {name, node, to_matrix(to_metres) * to_matrix(offset)};
}

Fault check_skins(const schema::Model& model) {
    for (const schema::Skin* skin : *model.skins()) {
        if (skin->joints()->size() != skin->inverse_binds()->size() ||
            !all_below(view<std::uint32_t>(skin->joints()), model.nodes()->size())) {
            return "a skin does not fit the nodes";
        }
    }
    return nullptr;
}

std::span<const ShapeTarget> targets_of(const schema::Model& model, const Part& part) {
    if (model.morphs() == nullptr) {
        return {};
    }
    const auto key_of = [&model](std::size_t index) {
        return std::pair(element(model.morphs(), index)->node(), element(model.morphs(), index)->mesh());
    };
    const auto numbers = std::views::iota(std::uint32_t{0}, model.morphs()->size());
    const auto found = std::ranges::lower_bound(numbers, std::pair(part.node, part.mesh), {}, key_of);
    return found != numbers.end() && key_of(*found) == std::pair(part.node, part.mesh)
               ? view<ShapeTarget>(element(model.morphs(), *found)->targets())
               : std::span<const ShapeTarget>();
}

Fault check_shapes(const schema::Model& model) {
    const auto has_node = [&model](const schema::BlendShape* shape) { return shape->node() < model.nodes()->size(); };
    const auto has_shapes = [count = count_of(model.blend_shapes())](const schema::Morph* morph) {
        return std::ranges::all_of(view<ShapeTarget>(morph->targets()),
                                   [count](const ShapeTarget& target) { return target.shape < count; });
    };
    return all_in(model.blend_shapes(), has_node) && all_in(model.morphs(), has_shapes)
               ? nullptr
               : "a blend shape refers to something that is not there";
}

bool part_fits(const Part& part, const schema::Model& model) {
    if (part.node >= model.nodes()->size() || part.mesh >= model.meshes()->size() || part.skin < -1 ||
        part.skin >= std::int64_t{model.skins()->size()}) {
        return false;
    }
    const schema::MeshReference* mesh = model.meshes()->Get(part.mesh);
    const std::uint32_t joints = part.skin < 0 ? 0 : element(model.skins(), part.skin)->joints()->size();
    return part.mesh_lod < mesh->lod_count() && targets_of(model, part).size() == mesh->morph_target_count() &&
           joints == mesh->joint_count() && (part.skin < 0 || joints > 0) &&
           std::uint64_t{part.first_slot} + mesh->slot_count() <= model.slot_materials()->size();
}

Fault check_parts(const schema::Model& model) {
    for (const schema::MeshReference* mesh : *model.meshes()) {
        if (!is_relative_path(view(mesh->path()))) {
            return "a mesh's path is not relative";
        }
    }
    for (const schema::ModelLod* lod : *model.lods()) {
        for (const Part& part : view<Part>(lod->parts())) {
            if (!part_fits(part, model)) {
                return "a part refers to something that is not there";
            }
        }
    }
    return std::ranges::empty(*model.lods()) ? "it has no LOD" : nullptr;
}

MaterialTexture to_public(const schema::MaterialTexture& texture) {
    return {.path = view(texture.path()),
            .sampling = {.uv_set = texture.uv_set(),
                         .channel = texture.channel(),
                         .wrap_u = static_cast<Wrap>(texture.wrap_u()),
                         .wrap_v = static_cast<Wrap>(texture.wrap_v()),
                         .u_row = std::bit_cast<glm::vec3>(*texture.u_row()),
                         .v_row = std::bit_cast<glm::vec3>(*texture.v_row()),
                         .mag_filter = static_cast<TextureFilter>(texture.mag_filter()),
                         .min_filter = static_cast<TextureFilter>(texture.min_filter()),
                         .mip_filter = static_cast<MipFilter>(texture.mip_filter())}};
}

std::string describe_counts(std::size_t lods, std::size_t slots, std::size_t joints, std::size_t targets) {
    return std::to_string(lods) + " LODs, " + std::to_string(slots) + " slots, " + std::to_string(joints) +
           " joints and " + std::to_string(targets) + " morph targets";
}

} // namespace

bool numbers_aligned(const PropertyList* properties) {
    return properties == nullptr || std::all_of(properties->begin(), properties->end(), [](const auto* property) {
               const auto* numbers = property->numbers();
               return numbers == nullptr || numbers->size() == 0 ||
                      reinterpret_cast<std::uintptr_t>(numbers->Data()) % alignof(double) == 0;
           });
}

std::size_t Properties::size() const {
    return list_ == nullptr ? 0 : static_cast<const PropertyList*>(list_)->size();
}

Property Properties::operator[](std::size_t index) const {
    const schema::Property* property = element(static_cast<const PropertyList*>(list_), index);
    return {view(property->name()), view(property->text()), view<double>(property->numbers())};
}

std::optional<Property> Properties::find(std::string_view name) const {
    for (std::size_t index = 0; index < size(); ++index) {
        if (const Property property = (*this)[index]; property.name == name) {
            return property;
        }
    }
    return std::nullopt;
}

std::string_view to_string(TextureRole role) {
    constexpr std::array<std::string_view, texture_role_count> names = {
        "base_color", "opacity", "normal", "metallic", "roughness", "specular", "emissive", "occlusion"};
    return names[static_cast<std::size_t>(role)];
}

std::string_view to_string(ExtensionRole role) {
    return format::info_of(role).name;
}

std::string_view to_string(LightKind kind) {
    constexpr std::array<std::string_view, 3> names = {"point", "spot", "directional"};
    return names[static_cast<std::size_t>(kind)];
}

std::string_view to_string(ShapeKind kind) {
    constexpr std::array<std::string_view, 5> names = {"box", "sphere", "capsule", "hull", "mesh"};
    return names[static_cast<std::size_t>(kind)];
}

std::string_view to_string(AlphaMode mode) {
    constexpr std::array<std::string_view, 3> names = {"opaque", "cutout", "blend"};
    return names[static_cast<std::size_t>(mode)];
}

Result<Model> Model::open(const Blob& file, Trust trust) {
    const auto root = open_root<schema::Model>(file, FileKind::Model, trust, check_enums);
    if (!root) {
        return tl::unexpected(root.error());
    }
    if (const Fault fault = first_fault(**root, {check_nodes, check_materials, check_attachments, check_skins,
                                                 check_shapes, check_parts, check_collision_shapes})) {
        return damaged(file, fault);
    }
    return Model(file, *root);
}

Box Model::bounds() const {
    return std::bit_cast<Box>(*root_->bounds());
}

Box Model::full_bounds() const {
    return root_->full_bounds() == nullptr ? bounds() : std::bit_cast<Box>(*root_->full_bounds());
}

glm::dvec3 Model::origin() const {
    return std::bit_cast<glm::dvec3>(*root_->origin());
}

std::string_view Model::node_name(std::size_t node) const {
    return view(element(root_->nodes(), node)->name());
}

Properties Model::node_properties(std::size_t node) const {
    return Properties(element(root_->nodes(), node)->properties());
}

Visibility Model::node_visibility(std::size_t node) const {
    return static_cast<Visibility>(element(root_->nodes(), node)->visibility());
}

std::vector<bool> Model::hidden_nodes() const {
    return format::hidden_nodes(
        node_count(), [this](std::size_t node) { return parents()[node]; },
        [this](std::size_t node) { return node_visibility(node); });
}

std::optional<std::size_t> Model::find_node(std::string_view name) const {
    for (std::size_t node = 0; node < node_count(); ++node) {
        if (node_name(node) == name) {
            return node;
        }
    }
    return std::nullopt;
}

std::span<const std::int32_t> Model::parents() const {
    return view<std::int32_t>(root_->parents());
}

std::span<const Transform> Model::rest_pose() const {
    return view<Transform>(root_->rest_pose());
}

std::span<const Box> Model::joint_bounds() const {
    return view<Box>(root_->joint_bounds());
}

std::size_t Model::tag_count() const {
    return count_of(root_->tags());
}

Tag Model::tag(std::size_t index) const {
    const schema::Tag* tag = element(root_->tags(), index);
    return tag_at(*this, view(tag->name()), tag->node(), std::bit_cast<Transform>(*tag->offset()));
}

std::optional<Tag> Model::find_tag(std::string_view name) const {
    for (std::size_t index = 0; index < tag_count(); ++index) {
        if (view(element(root_->tags(), index)->name()) == name) {
            return tag(index);
        }
    }
    std::optional<std::size_t> node = find_node(name);
    for (std::size_t other = 0; !node && other < node_count(); ++other) {
        node = bare_name(node_name(other)) == bare_name(name) ? std::optional(other) : std::nullopt;
    }
    return node ? std::optional(tag_at(*this, node_name(*node), *node, {})) : std::nullopt;
}

std::size_t Model::lod_count() const {
    return root_->lods()->size();
}

ModelLod Model::lod(std::size_t index) const {
    const schema::ModelLod* lod = element(root_->lods(), index);
    return {lod->error(), lod->triangles(), view<Part>(lod->parts())};
}

std::size_t Model::mesh_count() const {
    return root_->meshes()->size();
}

MeshReference Model::mesh(std::size_t index) const {
    const schema::MeshReference* mesh = element(root_->meshes(), index);
    return {view(mesh->path()), mesh->lod_count(), mesh->slot_count(), mesh->joint_count(), mesh->morph_target_count()};
}

Result<void> Model::check_mesh(std::size_t index, const Mesh& mesh) const {
    const MeshReference expected = this->mesh(index);
    if (mesh.lod_count() == expected.lod_count && mesh.slot_count() == expected.slot_count &&
        mesh.joint_count() == expected.joint_count && mesh.morph_targets().count == expected.morph_target_count) {
        return {};
    }
    return tl::unexpected(
        Error{ErrorCode::Mismatch, mesh.file().name(),
              "it has " +
                  describe_counts(mesh.lod_count(), mesh.slot_count(), mesh.joint_count(), mesh.morph_targets().count) +
                  ", but " + file_.name() + " expects " +
                  describe_counts(expected.lod_count, expected.slot_count, expected.joint_count,
                                  expected.morph_target_count) +
                  "; build both again"});
}

std::size_t Model::material_count() const {
    return root_->materials()->size();
}

Material Model::material(std::size_t index) const {
    const schema::Material* stored = element(root_->materials(), index);
    Material material;
    material.name = view(stored->name());
    material.base_color = std::bit_cast<glm::vec4>(*stored->base_color());
    material.emissive = std::bit_cast<glm::vec3>(*stored->emissive());
    material.specular = std::bit_cast<glm::vec3>(*stored->specular());
    material.metallic = stored->metallic();
    material.roughness = stored->roughness();
    material.normal_scale = stored->normal_scale();
    material.alpha_mode = static_cast<AlphaMode>(stored->alpha_mode());
    material.alpha_cutoff = stored->alpha_cutoff();
    material.two_sided = stored->two_sided();
    material.occlusion_strength = stored->occlusion_strength();
    material.properties = Properties(stored->properties());
    for (const schema::MaterialTexture* texture : *stored->textures()) {
        material.textures[static_cast<std::size_t>(texture->role())] = to_public(*texture);
    }
    return material;
}

std::optional<MaterialExtensions> Model::material_extensions(std::size_t index) const {
    const schema::MaterialExtensions* stored = element(root_->materials(), index)->extensions();
    if (stored == nullptr) {
        return std::nullopt;
    }
    MaterialExtensions extensions{{.unlit = stored->unlit(),
                                   .ior = stored->ior(),
                                   .specular_strength = stored->specular_strength(),
                                   .specular_tint = std::bit_cast<glm::vec3>(*stored->specular_tint()),
                                   .transmission = stored->transmission(),
                                   .thickness = stored->thickness(),
                                   .attenuation_distance = stored->attenuation_distance(),
                                   .attenuation_color = std::bit_cast<glm::vec3>(*stored->attenuation_color()),
                                   .dispersion = stored->dispersion(),
                                   .clearcoat = stored->clearcoat(),
                                   .clearcoat_roughness = stored->clearcoat_roughness(),
                                   .clearcoat_normal_scale = stored->clearcoat_normal_scale(),
                                   .sheen_color = std::bit_cast<glm::vec3>(*stored->sheen_color()),
                                   .sheen_roughness = stored->sheen_roughness(),
                                   .iridescence = stored->iridescence(),
                                   .iridescence_ior = stored->iridescence_ior(),
                                   .iridescence_thickness_min = stored->iridescence_thickness_min(),
                                   .iridescence_thickness_max = stored->iridescence_thickness_max(),
                                   .anisotropy = stored->anisotropy(),
                                   .anisotropy_rotation = stored->anisotropy_rotation()},
                                  {}};
    for (const schema::ExtensionTexture* texture : *stored->textures()) {
        extensions.textures[static_cast<std::size_t>(texture->role())] = to_public(*texture->texture());
    }
    return extensions;
}

std::size_t Model::variant_count() const {
    return count_of(root_->variants());
}

MaterialVariant Model::variant(std::size_t index) const {
    const schema::Variant* variant = element(root_->variants(), index);
    return {view(variant->name()), view<std::uint32_t>(variant->materials())};
}

std::optional<MaterialVariant> Model::find_variant(std::string_view name) const {
    for (std::size_t index = 0; index < variant_count(); ++index) {
        if (variant(index).name == name) {
            return variant(index);
        }
    }
    return std::nullopt;
}

std::size_t Model::light_count() const {
    return count_of(root_->lights());
}

ModelLight Model::light(std::size_t index) const {
    const schema::ModelLight* light = element(root_->lights(), index);
    return {light->node(),
            std::bit_cast<Aim>(*light->aim()),
            static_cast<LightKind>(light->kind()),
            std::bit_cast<glm::vec3>(*light->color()),
            light->intensity(),
            light->range(),
            light->inner_angle(),
            light->outer_angle()};
}

std::size_t Model::camera_count() const {
    return count_of(root_->cameras());
}

ModelCamera Model::camera(std::size_t index) const {
    const schema::ModelCamera* camera = element(root_->cameras(), index);
    return {camera->node(),          std::bit_cast<Aim>(*camera->aim()),
            camera->field_of_view(), camera->parallel_height(),
            camera->aspect(),        camera->near_distance(),
            camera->far_distance()};
}

bool Model::collides_as_drawn() const {
    return root_->collision_shapes() == nullptr;
}

std::size_t Model::collision_shape_count() const {
    return count_of(root_->collision_shapes());
}

CollisionShape Model::collision_shape(std::size_t index) const {
    const schema::CollisionShape* shape = element(root_->collision_shapes(), index);
    return {static_cast<ShapeKind>(shape->kind()),
            shape->node(),
            std::bit_cast<Transform>(*shape->placement()),
            std::bit_cast<glm::vec3>(*shape->half_size()),
            view<glm::vec3>(shape->vertices()),
            view<std::uint32_t>(shape->indices()),
            std::bit_cast<Box>(*shape->bounds()),
            view<TreeNode>(shape->tree())};
}

std::span<const std::uint32_t> Model::slot_materials(const Part& part) const {
    return view<std::uint32_t>(root_->slot_materials()).subspan(part.first_slot, mesh(part.mesh).slot_count);
}

std::size_t Model::skin_count() const {
    return root_->skins()->size();
}

Skin Model::skin(std::size_t index) const {
    const schema::Skin* skin = element(root_->skins(), index);
    return {view<std::uint32_t>(skin->joints()), view<glm::mat4>(skin->inverse_binds())};
}

std::size_t Model::blend_shape_count() const {
    return count_of(root_->blend_shapes());
}

BlendShape Model::blend_shape(std::size_t index) const {
    const schema::BlendShape* shape = element(root_->blend_shapes(), index);
    return {view(shape->name()),   shape->node(),        shape->weight(),
            shape->least_weight(), shape->most_weight(), shape->reach()};
}

std::vector<float> Model::saved_shape_weights() const {
    std::vector<float> weights(blend_shape_count());
    for (std::size_t shape = 0; shape < weights.size(); ++shape) {
        weights[shape] = blend_shape(shape).weight;
    }
    return weights;
}

std::span<const ShapeTarget> Model::shape_targets(const Part& part) const {
    return targets_of(*root_, part);
}

Result<Mesh> open_mesh(const Model& model, std::size_t index, Trust trust) {
    return open_file<Mesh>(resolve_reference(model.file().name(), model.mesh(index).path), trust)
        .and_then([&](const Mesh& mesh) { return model.check_mesh(index, mesh).map([&] { return mesh; }); });
}

} // namespace kiln
