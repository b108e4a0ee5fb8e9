#include "mesh_pass.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>

namespace kiln::render {
namespace {

constexpr Attributes moved_by_skin = bits_of({Attribute::Position, Attribute::Normal, Attribute::Tangent});
constexpr Attributes skin_attributes = bits_of(
    {Attribute::Joints0, Attribute::Weights0, Attribute::Joints1, Attribute::Weights1, Attribute::DualQuaternion});

Attributes attributes_for(const Variant& variant) {
    constexpr Attributes for_opacity = bits_of({Attribute::Uv0, Attribute::Uv1, Attribute::Color});
    return variant.depth_only
               ? bits_of({Attribute::Position}) | (variant.cutout || variant.extended ? for_opacity : 0)
               : moved_by_skin | for_opacity | (variant.channel == Channel::SkinWeights ? skin_attributes : 0);
}

Hash hash_of(const Deformation& deformation) {
    const std::array hashes = {hash_bytes(std::as_bytes(deformation.bones)),
                               hash_bytes(std::as_bytes(deformation.morph_weights))};
    return hash_bytes(std::as_bytes(std::span(hashes)));
}

} // namespace

MeshPass::MeshPass(Device& device) : device_(device) {
    for (GLuint column = 0; column < 4; ++column) {
        glVertexArrayAttribFormat(vertex_array_, matrix_location + column, 4, GL_FLOAT, GL_FALSE,
                                  column * GLuint{sizeof(glm::vec4)});
        glVertexArrayAttribBinding(vertex_array_, matrix_location + column, matrix_location);
        glEnableVertexArrayAttrib(vertex_array_, matrix_location + column);
    }
    glVertexArrayAttribIFormat(vertex_array_, firsts_location, 2, GL_UNSIGNED_INT, 0);
    glEnableVertexArrayAttrib(vertex_array_, firsts_location);
}

bool MeshPass::is_deformed_here(const DrawBatch& batch) const {
    return (batch.skinned || batch.morphed) && device_.deforms_on_cpu();
}

void MeshPass::gather(const PreparedView& view) {
    for (const DrawBatch& batch : view.list.batches()) {
        const std::span<const IndexRange> ranges = batch.mesh.resource->lod(batch.lod).ranges;
        const std::uint32_t together = is_deformed_here(batch) ? 1 : batch.count;
        for (std::uint32_t first = batch.first; first < batch.first + batch.count; first += together) {
            const Hash pose = is_deformed_here(batch) ? hash_of(view.list.deformation(batch, first)) : Hash();
            for (std::size_t slot = 0; slot < ranges.size(); ++slot) {
                if (ranges[slot].count > 0) {
                    draws_.push_back({&view, &batch, &view.materials[batch.materials[slot]], ranges[slot], first,
                                      together, static_cast<std::uint32_t>(draws_.size()), pose});
                }
            }
        }
    }
}

std::span<MeshPass::Draw> MeshPass::draws_of_next_mesh(std::size_t start) {
    const std::span<Draw> rest = std::span(draws_).subspan(start);
    return {rest.begin(), std::find_if(rest.begin(), rest.end(), [id = rest.front().batch->mesh.id](const Draw& draw) {
                return draw.batch->mesh.id != id;
            })};
}

void MeshPass::place_geometry(std::span<Draw> draws) {
    const Drawn<Mesh>& mesh = draws.front().batch->mesh;
    const GLuint buffer = device_.memory.buffer_of(mesh.id);
    const std::uint64_t sent_before = device_.stats.bytes_uploaded;
    Attributes as_stored = 0;
    Attributes deformed_here = 0;
    std::uint32_t vertex_count = 0;
    const Draw* previous = nullptr;
    for (Draw& draw : draws) {
        const Attributes wanted = attributes_for(draw.material->variant);
        if (is_deformed_here(*draw.batch)) {
            as_stored |= wanted & ~moved_by_skin;
            deformed_here |= wanted & moved_by_skin;
        } else {
            as_stored |=
                wanted | (draw.batch->skinned ? skin_attributes : 0) | (draw.batch->morphed ? morph_targets_bit : 0);
        }
        vertex_count = std::max(vertex_count, mesh.resource->lod(draw.batch->lod).vertex_count);
        const bool same_range = previous != nullptr && previous->range.first == draw.range.first &&
                                previous->range.count == draw.range.count;
        draw.indices = same_range ? previous->indices : place_indices(device_, *mesh.resource, buffer, draw.range);
        draw.layout = static_cast<std::uint32_t>(layouts_.size());
        previous = &draw;
    }
    layouts_.push_back(place_vertices(device_, *mesh.resource, buffer, as_stored, vertex_count));
    if (deformed_here != 0) {
        place_poses(draws, deformed_here);
    }
    device_.stats.mesh_uploads += device_.stats.bytes_uploaded > sent_before ? 1 : 0;
}

void MeshPass::place_poses(std::span<Draw> draws, Attributes wanted) {
    const Mesh& mesh = *draws.front().batch->mesh.resource;
    const auto vertex_count = [&mesh](const Draw& draw) { return mesh.lod(draw.batch->lod).vertex_count; };
    std::sort(draws.begin(), draws.end(), [&](const Draw& left, const Draw& right) {
        return std::tuple(left.pose, vertex_count(right), left.number) <
               std::tuple(right.pose, vertex_count(left), right.number);
    });
    const std::size_t rest = layouts_.size() - 1;
    // Draws that are not deformed here have no hash, and come first.
    Hash pose;
    for (Draw& draw : draws) {
        if (std::exchange(pose, draw.pose) != draw.pose) {
            layouts_.push_back(place_deformed(device_, mesh, layouts_[rest],
                                              draw.view->list.deformation(*draw.batch, draw.first), wanted,
                                              vertex_count(draw)));
        }
        draw.layout = static_cast<std::uint32_t>(layouts_.size() - 1);
    }
}

void MeshPass::draw_solid(std::span<const PreparedView> views) {
    draws_.clear();
    layouts_.clear();
    bound_ = {};
    std::for_each(views.begin(), views.end(), [this](const PreparedView& view) { gather(view); });
    const auto sort = [this] {
        const auto key = [](const Draw& draw) {
            return std::tie(draw.mesh_blends, draw.batch->mesh.id, draw.range.first, draw.range.count, draw.number);
        };
        std::sort(draws_.begin(), draws_.end(),
                  [key](const Draw& left, const Draw& right) { return key(left) < key(right); });
    };
    const auto blends = [](const Draw& draw) { return draw.material->variant.is_transparent(); };
    sort();
    // Meshes with blended slots come last, since they must stay in the stream until those are drawn.
    for (std::size_t start = 0; start < draws_.size();) {
        const std::span<Draw> draws = draws_of_next_mesh(start);
        const bool any = std::any_of(draws.begin(), draws.end(), blends);
        std::for_each(draws.begin(), draws.end(), [any](Draw& draw) { draw.mesh_blends = any; });
        start += draws.size();
    }
    sort();
    glBindVertexArray(vertex_array_);
    for (std::size_t start = 0; start < draws_.size();) {
        const std::span<Draw> draws = draws_of_next_mesh(start);
        place_geometry(draws);
        for (const Draw& draw : draws) {
            if (!blends(draw)) {
                submit(draw, {draw.view->matrices, draw.view->firsts, draw.first, draw.count});
            }
        }
        if (!draws.front().mesh_blends) {
            device_.stream.release();
        }
        start += draws.size();
    }
}

void MeshPass::draw_blended(const Camera& camera) {
    const glm::vec3 forward = camera.rotation * glm::vec3(0.0F, 0.0F, -1.0F);
    blended_.clear();
    for (const Draw& draw : draws_) {
        const Box bounds = draw.material->variant.is_transparent() ? draw.batch->mesh.resource->bounds() : Box();
        for (std::uint32_t copy = draw.first; !bounds.empty() && copy < draw.first + draw.count; ++copy) {
            glm::vec4 centre((bounds.min + bounds.max) / 2.0F, 1.0F);
            centre =
                draw.batch->skinned ? draw.view->list.deformation(*draw.batch, copy).bones.front() * centre : centre;
            const float depth =
                glm::dot(glm::vec3(draw.view->list.matrices()[copy] * centre) - camera.position, forward);
            blended_.push_back({std::isnan(depth) ? 0.0F : depth, copy, &draw});
        }
    }
    std::sort(blended_.begin(), blended_.end(), [](const BlendedCopy& left, const BlendedCopy& right) {
        return std::tie(right.distance, left.draw->number, left.copy) <
               std::tie(left.distance, right.draw->number, right.copy);
    });
    const auto in_order = [this](auto value_of) {
        constexpr std::size_t size = sizeof(value_of(BlendedCopy()));
        return device_.frame.fill(blended_.size() * size, [&](std::byte* place) {
            for (const BlendedCopy& one : blended_) {
                const auto value = value_of(one);
                std::memcpy(std::exchange(place, place + size), &value, size);
            }
        });
    };
    Copies copies{in_order([](const BlendedCopy& one) { return one.draw->view->list.matrices()[one.copy]; }),
                  in_order([](const BlendedCopy& one) { return one.draw->view->firsts_of(one.copy); })};
    bound_ = {};
    glBindVertexArray(vertex_array_);
    for (; copies.first < blended_.size(); copies.first += copies.count) {
        const Draw* draw = blended_[copies.first].draw;
        for (copies.count = 1;
             copies.first + copies.count < blended_.size() && blended_[copies.first + copies.count].draw == draw;) {
            ++copies.count;
        }
        submit(*draw, copies);
    }
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    detach_buffers(vertex_array_);
    device_.stream.release();
}

void MeshPass::bind(const Draw& draw, const Copies& copies) {
    if (const PreparedView& view = *draw.view; std::exchange(bound_.view, &view) != &view) {
        glViewport(view.viewport.x, view.viewport.y, view.viewport.z, view.viewport.w);
        bind_slice(GL_UNIFORM_BUFFER, view_block, view.block);
        bind_slice(GL_SHADER_STORAGE_BUFFER, bones_storage, view.bones);
        bind_slice(GL_SHADER_STORAGE_BUFFER, morph_weights_storage, view.morph_weights);
    }
    if (std::exchange(bound_.matrices, copies.matrices) != copies.matrices) {
        glVertexArrayVertexBuffer(vertex_array_, matrix_location, copies.matrices.buffer, copies.matrices.offset,
                                  sizeof(glm::mat4));
        glVertexArrayVertexBuffer(vertex_array_, firsts_location, copies.firsts.buffer, copies.firsts.offset,
                                  sizeof(glm::uvec2));
    }
    if (const PreparedMaterial& material = *draw.material; std::exchange(bound_.material, &material) != &material) {
        bind_slice(GL_UNIFORM_BUFFER, material_block, material.block);
        glBindTextures(0, texture_role_count, material.textures.data());
        glBindSamplers(0, texture_role_count, material.samplers.data());
        set_enabled(GL_CULL_FACE, !material.two_sided);
        if (material.variant.extended) {
            bind_slice(GL_UNIFORM_BUFFER, extensions_block, material.extensions);
            glBindTextures(first_extension_unit, drawn_extension_count, material.extension_textures.data());
            glBindSamplers(first_extension_unit, drawn_extension_count, material.extension_samplers.data());
        }
        const bool is_clear = material.variant.transmission == Transmission::Clear && !material.variant.depth_only;
        set_enabled(GL_BLEND, material.variant.blended || is_clear);
        glBlendFunc(GL_ONE, is_clear ? GL_SRC1_COLOR : GL_ONE_MINUS_SRC_ALPHA);
        glDepthMask(material.variant.blended || is_clear ? GL_FALSE : GL_TRUE);
        for (const GLuint location : {matrix_location, firsts_location}) {
            glVertexArrayBindingDivisor(vertex_array_, location, material.variant.both_sides ? 2 : 1);
        }
    }
    if (std::exchange(bound_.layout, draw.layout) != draw.layout) {
        bind_layout(vertex_array_, layouts_[draw.layout]);
    }
    glVertexArrayElementBuffer(vertex_array_, draw.indices.buffer);
    glFrontFace(draw.batch->mirrored ? GL_CW : GL_CCW);
}

void MeshPass::call(const Draw& draw, const Variant& variant, std::uint32_t first, std::uint32_t count) {
    if (bound_.variant != variant) {
        bound_.variant = device_.programs.use(variant) ? std::optional(variant) : std::nullopt;
    }
    if (bound_.variant) {
        glDrawElementsInstancedBaseInstance(
            GL_TRIANGLES, static_cast<GLsizei>(draw.range.count),
            draw.batch->mesh.resource->index_size() == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
            index_offset(draw.indices.offset), static_cast<GLsizei>(count), first);
        ++device_.stats.draw_calls;
    }
}

void MeshPass::submit(const Draw& draw, const Copies& copies) {
    if (draw.indices.size == 0 || copies.matrices.size == 0 || copies.firsts.size == 0) {
        return;
    }
    bind(draw, copies);
    Variant variant = draw.material->variant;
    variant.influences = draw.batch->skinned && !is_deformed_here(*draw.batch) ? layouts_[draw.layout].influences() : 0;
    variant.dual_quaternions = variant.influences > 0 && layouts_[draw.layout].has(Attribute::DualQuaternion);
    variant.morphed = draw.batch->morphed && layouts_[draw.layout].morph_targets.size > 0;
    const std::uint32_t count = copies.count * (variant.both_sides ? 2 : 1);
    call(draw, variant, copies.first, count);
    if (device_.settings.wireframe && !variant.depth_only) {
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        glDepthMask(GL_FALSE);
        call(draw,
             {.influences = variant.influences,
              .dual_quaternions = variant.dual_quaternions,
              .morphed = variant.morphed,
              .edges = true},
             copies.first, count);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
        bound_.material = nullptr;
    }
}

} // namespace kiln::render
