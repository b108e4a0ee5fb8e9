#include "cook/shadows/casters.hpp"

#include "base/results.hpp"
#include "kiln/names.hpp"

namespace kiln::pipeline {
namespace {

int texel_at(float place, int side, Wrap wrap) {
    const float period = wrap == Wrap::Mirror ? 2.0F : 1.0F;
    const float within = wrap == Wrap::Clamp ? place : place - period * std::floor(place / period);
    const float share = wrap == Wrap::Mirror && within > 1.0F ? 2.0F - within : within;
    // In this order a NaN becomes 0.
    return static_cast<int>(std::min(std::max(0.0F, share * static_cast<float>(side)), static_cast<float>(side - 1)));
}

std::string referred_name(const std::string& holder, std::string_view path) {
    return require(plain_name(resolve_reference(holder, path)));
}

} // namespace

Casters::Shape::Shape(Mesh own)
    : mesh(std::move(own)),

      uvs{mesh.find_stream(Attribute::Uv0), mesh.find_stream(Attribute::Uv1)},
      colors(mesh.find_stream(Attribute::Color)) {}

bool Casters::Piece::is_there(std::size_t place, const glm::vec2& shares) const {
    const auto slot = std::partition_point(
        slots.begin(), slots.end(), [place](const Slot& one) { return one.range.first + one.range.count <= place; });
    if (slot == slots.end() || slot->solid) {
        return true;
    }
    const auto value_of = [&, vertices = shape->search.vertices(place)](const VertexStream& stream) {
        return stream[vertices[0]] * (1 - shares.x - shares.y) + stream[vertices[1]] * shares.x +
               stream[vertices[2]] * shares.y;
    };
    float opacity = slot->opacity * (shape->colors ? value_of(*shape->colors).a : 1.0F);
    for (const auto& [mask, sampling] : slot->masks) {
        const std::optional<VertexStream>& stream = shape->uvs[sampling.uv_set % shape->uvs.size()];
        const glm::vec2 uv = sampling.transform(stream ? glm::vec2(value_of(*stream)) : glm::vec2(0.0F));
        const std::size_t row = texel_at(uv.y, mask->size.y, sampling.wrap_v);
        opacity *=
            static_cast<float>(mask->values[row * mask->size.x + texel_at(uv.x, mask->size.x, sampling.wrap_u)]) / 255;
    }
    return opacity >= slot->cutoff;
}

const Casters::Mask& Casters::mask_of(const std::string& texture, std::size_t channel) {
    const auto [entry, is_new] = masks_.try_emplace({texture, channel});
    Mask& mask = entry->second;
    if (is_new) {
        const Texture opened = require(Texture::open(open_(texture), Trust::Trusted));
        std::vector<std::uint8_t> rgba(std::size_t{4} * opened.width() * opened.height());
        decode_mip(opened.format(), opened.mip(0), rgba);
        mask = {{opened.width(), opened.height()}, std::vector<std::uint8_t>(rgba.size() / 4)};
        for (std::size_t texel = 0; texel < mask.values.size(); ++texel) {
            mask.values[texel] = rgba[4 * texel + channel];
        }
    }
    return mask;
}

Casters::Slot Casters::slot_of(const Material& material, const std::string& model) {
    Slot slot{.solid = material.alpha_mode == AlphaMode::Opaque,
              .opacity = material.base_color.a,
              .cutoff = material.alpha_mode == AlphaMode::Cutout ? material.alpha_cutoff : 0.5F};
    for (const TextureRole role : {TextureRole::BaseColor, TextureRole::Opacity}) {
        if (const std::optional<MaterialTexture>& texture = material.texture(role); texture && !slot.solid) {
            const std::size_t channel = role == TextureRole::BaseColor ? 3 : texture->sampling.channel % 4;
            slot.masks.emplace_back(&mask_of(referred_name(model, texture->path), channel), texture->sampling);
        }
    }
    return slot;
}

const std::vector<Casters::Piece>& Casters::pieces_of(const std::string& name) {
    const auto [entry, is_new] = models_.try_emplace(name);
    if (!is_new) {
        return entry->second;
    }
    const Model model = require(Model::open(open_(name), Trust::Trusted));
    // Not by `model_matrices`, whose last bits depend on the CPU.
    std::vector<glm::mat4> matrices(model.node_count());
    for (std::size_t node = 0; node < matrices.size(); ++node) {
        const std::int32_t parent = model.parents()[node];
        matrices[node] = (parent < 0 ? glm::mat4(1.0F) : matrices[parent]) * to_matrix(model.rest_pose()[node]);
    }
    const std::vector<bool> hidden = model.hidden_nodes();
    for (const Part& part : model.lod(0).parts) {
        if (part.skin >= 0 || hidden[part.node]) {
            continue;
        }
        const std::string path = referred_name(name, model.mesh(part.mesh).path);
        const Shape& shape = shapes_.try_emplace(path, require(Mesh::open(open_(path), Trust::Trusted))).first->second;
        require(model.check_mesh(part.mesh, shape.mesh));
        Piece& piece = entry->second.emplace_back(Piece{&shape, matrices[part.node]});
        for (const std::uint32_t material : model.slot_materials(part)) {
            // Glass casts no shadow, as in the renderer.
            const std::optional<MaterialExtensions> extensions = model.material_extensions(material);
            const bool is_clear = extensions && !extensions->texture(ExtensionRole::Transmission) &&
                                  extensions->transmission * (1 - model.material(material).metallic) > 0.5F;
            piece.slots.push_back(is_clear ? Slot{.solid = false, .opacity = 0.0F, .cutoff = 1.0F}
                                           : slot_of(model.material(material), name));
            piece.slots.back().range = shape.mesh.lod(0).ranges[piece.slots.size() - 1];
        }
    }
    return entry->second;
}

void Casters::add(const std::string& model, const glm::mat4& matrix) {
    for (const Piece& piece : pieces_of(model)) {
        const glm::mat4 to_world = matrix * piece.matrix;
        if (const std::optional<glm::dmat4> inverse = detail::inverse_of(to_world)) {
            const Box bounds = transformed(piece.shape->mesh.bounds(), to_world);
            tree_.set(static_cast<std::uint32_t>(copies_.size()), bounds);
            top_ = std::max(top_, bounds.max.y);
            copies_.push_back({&piece, glm::dmat4x3(*inverse)});
        }
    }
}

bool Casters::stop(Ray ray, std::vector<Quadtree::Crossing>& room) const {
    if (ray.direction.y > 0.0F) {
        ray.length = std::min(ray.length, std::max(top_ - ray.origin.y + 1.0F, 0.0F) / ray.direction.y);
    }
    tree_.find(ray, room);
    return std::any_of(room.begin(), room.end(), [&](const Quadtree::Crossing& crossing) {
        const Copy& copy = copies_[crossing.id];
        const Piece& piece = *copy.piece;
        detail::Probe probe{
            copy.to_mesh * glm::dvec4(ray.origin, 1.0), copy.to_mesh * glm::dvec4(ray.direction, 0.0), {}, ray.length};
        piece.shape->search.each_run_near(probe, [&](std::size_t first, std::size_t end) {
            const auto is_there = [&piece](std::size_t place, const glm::vec2& shares) {
                return piece.is_there(place, shares);
            };
            probe.most = piece.shape->triangles.any_crossed(probe, first, end, is_there) ? -1.0F : probe.most;
        });
        return probe.most < 0.0F;
    });
}

} // namespace kiln::pipeline
