#include "base/serial_numbers.hpp"
#include "scene/draw_storage.hpp"

namespace kiln {

SurfaceId::SurfaceId() : value_(detail::next_serial_number<SurfaceId>()) {}

DrawList::DrawList() : storage_(std::make_unique<Storage>()) {}
DrawList::DrawList(DrawList&& other) noexcept = default;
DrawList& DrawList::operator=(DrawList&& other) noexcept = default;
DrawList::~DrawList() = default;

std::span<const DrawBatch> DrawList::batches() const {
    return storage_->batches;
}

std::span<const DrawMaterial> DrawList::materials() const {
    return storage_->materials;
}

std::span<const glm::mat4> DrawList::matrices() const {
    return storage_->matrices.values();
}

std::span<const InstanceId> DrawList::instances() const {
    return storage_->instances.values();
}

std::span<const std::uint32_t> DrawList::first_bones() const {
    return storage_->first_bones.values();
}

std::span<const glm::mat4> DrawList::bones() const {
    return storage_->bones.values();
}

std::span<const std::uint32_t> DrawList::first_weights() const {
    return storage_->first_weights.values();
}

std::span<const float> DrawList::morph_weights() const {
    return storage_->morph_weights.values();
}

std::span<const glm::mat4> DrawList::previous_matrices() const {
    return storage_->previous_matrices.values();
}

std::span<const glm::mat4> DrawList::previous_bones() const {
    return storage_->previous_bones.values();
}

std::span<const float> DrawList::previous_morph_weights() const {
    return storage_->previous_morph_weights.values();
}

Deformation DrawList::deformation(const DrawBatch& batch, std::size_t copy) const {
    const Mesh& mesh = *batch.mesh.resource;
    return {batch.skinned ? bones().subspan(first_bones()[copy], mesh.joint_count()) : bones().first(0),
            batch.morphed ? morph_weights().subspan(first_weights()[copy], mesh.morph_targets().count)
                          : morph_weights().first(0)};
}

std::size_t DrawList::visible() const {
    return storage_->visible;
}

std::uint64_t DrawList::triangles() const {
    return storage_->triangles;
}

std::size_t DrawList::pending() const {
    return storage_->pending;
}

std::span<const Error> DrawList::errors() const {
    return storage_->errors;
}

} // namespace kiln
