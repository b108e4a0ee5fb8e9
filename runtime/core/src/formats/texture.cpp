#include "kiln/texture.hpp"

#include <algorithm>
#include <array>

#include "format/irradiance.hpp"
#include "format/texture_formats.hpp"
#include "format/trailer.hpp"
#include "opening.hpp"
#include "schemas/texture_generated.h"

namespace kiln {
namespace {

static_assert(format::texture_formats.size() == static_cast<std::size_t>(schema::TextureFormat::MAX) + 1);

/// Far beyond what a file can hold; it keeps the arithmetic of sizes from overflowing.
constexpr std::uint32_t max_side = 1U << 24U;

std::uint32_t side_at(std::uint32_t side, std::size_t mip) {
    return std::max(side >> mip, 1U);
}

void check_enums(const schema::Texture& texture, UnknownValue& unknown) {
    unknown.check("texture format", texture.format());
}

Fault check_texture(const schema::Texture& texture) {
    const std::uint32_t longest = std::max(texture.width(), texture.height());
    const bool cube = texture.faces() == 6 && texture.width() == texture.height();
    if (texture.width() == 0 || texture.height() == 0 || longest > max_side || (texture.faces() != 1 && !cube)) {
        return "its size is out of range";
    }
    if (std::ranges::empty(*texture.mips()) ||
        texture.mips()->size() > static_cast<std::uint32_t>(std::bit_width(longest))) {
        return "its count of mips does not fit its size";
    }
    if (texture.irradiance() != nullptr && texture.irradiance()->size() != format::irradiance_terms) {
        return "its irradiance does not have nine factors";
    }
    for (std::size_t mip = 0; mip < texture.mips()->size(); ++mip) {
        const std::size_t face_size = mip_size(static_cast<TextureFormat>(texture.format()),
                                               side_at(texture.width(), mip), side_at(texture.height(), mip));
        const auto* data = element(texture.mips(), mip)->data();
        if (data->size() != face_size * texture.faces() ||
            reinterpret_cast<std::uintptr_t>(data->data()) % format::file_alignment != 0) {
            return "a mip's length or place does not fit its size";
        }
    }
    return nullptr;
}

} // namespace

Result<Texture> Texture::open(const Blob& file, Trust trust) {
    const auto root = open_root<schema::Texture>(file, FileKind::Texture, trust, check_enums);
    if (!root) {
        return tl::unexpected(root.error());
    }
    if (const Fault fault = check_texture(**root)) {
        return damaged(file, fault);
    }
    return Texture(file, *root);
}

TextureFormat Texture::format() const {
    return static_cast<TextureFormat>(root_->format());
}

bool Texture::srgb() const {
    return root_->srgb();
}

std::uint32_t Texture::width() const {
    return root_->width();
}

std::uint32_t Texture::height() const {
    return root_->height();
}

std::size_t Texture::face_count() const {
    return root_->faces();
}

std::size_t Texture::mip_count() const {
    return root_->mips()->size();
}

Mip Texture::mip(std::size_t index, std::size_t face) const {
    const auto faces = view<std::byte>(element(root_->mips(), index)->data());
    const std::size_t face_size = faces.size() / face_count();
    return {side_at(width(), index), side_at(height(), index), faces.subspan(face * face_size, face_size)};
}

bool Texture::has_y_in_alpha() const {
    return root_->y_in_alpha();
}

bool Texture::is_prefiltered() const {
    return root_->prefiltered();
}

std::span<const glm::vec3> Texture::irradiance() const {
    return view<glm::vec3>(root_->irradiance());
}

std::optional<float> Texture::rms_error() const {
    return root_->rms_error() >= 0.0F ? std::optional(root_->rms_error()) : std::nullopt;
}

std::size_t mip_size(TextureFormat format, std::uint32_t width, std::uint32_t height) {
    const format::TextureFormatInfo& info = format::info_of(format);
    const auto blocks_in = [&info](std::size_t texels) { return (texels + info.block_side - 1) / info.block_side; };
    return blocks_in(width) * blocks_in(height) * info.block_bytes;
}

std::string_view to_string(TextureFormat format) {
    return format::info_of(format).name;
}

} // namespace kiln
