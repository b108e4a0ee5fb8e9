// Khronos, "KTX File Format Specification" 2.0 and "Data Format Specification" 1.3; Microsoft, "DDS_HEADER".

#include "export/texture_containers.hpp"

#include <numeric>

#include "files/signature.hpp"
#include "format/texture_formats.hpp"
#include "kiln/api_formats.hpp"

namespace kiln::pipeline {
namespace {

struct ForeignFormat {
    /// The Data Format Descriptor's colour model, and the channel of each of its samples.
    std::uint8_t model = 0;
    std::size_t sample_count = 1;
    std::array<std::uint8_t, 4> channels{};
};

constexpr std::uint8_t alpha_channel = 15;

/// In the order of TextureFormat.
constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {1, 4, {0, 1, 2, alpha_channel}},
    {128, 1, {1}},
    {131},
    {132, 2, {0, 1}},
    {134},
    {1},
    {133},
    {1, 4, {0, 1, 2, alpha_channel}},
    {162},
    {162},
    {162},
});
static_assert(foreign_formats.size() == format::texture_formats.size());

const ForeignFormat& foreign_format(const Texture& texture) {
    return foreign_formats[static_cast<std::size_t>(texture.format())];
}

bool is_srgb(const Texture& texture) {
    return texture.srgb() && format::info_of(texture.format()).has_srgb();
}

void append_words(Bytes& bytes, std::initializer_list<std::size_t> words) {
    std::ranges::for_each(words, [&bytes](std::size_t word) { append(bytes, static_cast<std::uint32_t>(word)); });
}

void append_bytes(Bytes& bytes, ByteSpan more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
}

void pad_to(Bytes& bytes, std::size_t alignment) {
    bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
}

Bytes data_format_descriptor(const Texture& texture) {
    constexpr std::size_t is_linear = 0x10;
    constexpr std::size_t is_signed = 0x40;
    constexpr std::size_t is_float = 0x80;
    const format::TextureFormatInfo& info = format::info_of(texture.format());
    const ForeignFormat& foreign = foreign_format(texture);
    const std::size_t size = 24 + 16 * foreign.sample_count;
    const std::size_t primaries = texture.srgb() || info.is_hdr ? 1 : 0;
    const std::size_t transfer = is_srgb(texture) ? 2 : 1;
    Bytes bytes;
    append_words(bytes, {size + 4, 0, 2 | size << 16U, foreign.model | primaries << 8U | transfer << 16U,
                         (info.block_side - 1) * std::size_t{0x101}, info.block_bytes, 0});
    const std::size_t bits = 8 * std::size_t{info.block_bytes} / foreign.sample_count;
    const bool has_sign = texture.format() == TextureFormat::Rgba16f;
    for (std::size_t sample = 0; sample < foreign.sample_count; ++sample) {
        const std::size_t channel = foreign.channels[sample];
        const std::size_t type = channel | (info.is_hdr ? is_float : 0) | (has_sign ? is_signed : 0) |
                                 (channel == alpha_channel && is_srgb(texture) ? is_linear : 0);
        const std::size_t upper = info.is_hdr ? std::bit_cast<std::uint32_t>(1.0F)
                                  : bits < 32 ? (std::size_t{1} << bits) - 1
                                              : UINT32_MAX;
        append_words(bytes, {sample * bits | (bits - 1) << 16U | type << 24U, 0,
                             has_sign ? std::bit_cast<std::uint32_t>(-1.0F) : 0, upper});
    }
    return bytes;
}

Bytes ktx_keys(const Texture& texture) {
    Bytes bytes;
    const auto add = [&bytes](std::string_view key, std::string_view value) {
        const std::string pair = fmt::format("{}{}{}{}", key, '\0', value, '\0');
        append_words(bytes, {pair.size()});
        append_bytes(bytes, as_bytes(pair));
        pad_to(bytes, 4);
    };
    if (texture.has_y_in_alpha() || format::info_of(texture.format()).channels == 1) {
        add("KTXswizzle", texture.has_y_in_alpha() ? "ra01" : "rrr1");
    }
    add("KTXwriter", unsigned_generator());
    return bytes;
}

} // namespace

Bytes write_ktx2(const Texture& texture, std::size_t first_mip) {
    constexpr std::size_t header_size = 80;
    using Level = std::array<std::uint64_t, 3>;
    const format::TextureFormatInfo& info = format::info_of(texture.format());
    const Bytes descriptor = data_format_descriptor(texture);
    const Bytes keys = ktx_keys(texture);
    const Mip top = texture.mip(first_mip);
    const std::size_t levels = texture.mip_count() - first_mip;
    const std::size_t descriptor_start = header_size + levels * sizeof(Level);
    Bytes file;
    append_bytes(file, as_bytes("\xABKTX 20\xBB\r\n\x1A\n"));
    append_words(file, {vulkan_format(texture.format(), texture.srgb()),
                        info.is_compressed() ? 1 : info.block_bytes / info.channels, top.width, top.height, 0, 0,
                        texture.face_count(), levels, 0, descriptor_start, descriptor.size(),
                        descriptor_start + descriptor.size(), keys.size()});
    file.resize(descriptor_start);
    append_bytes(file, descriptor);
    append_bytes(file, keys);
    for (std::size_t level = levels; level-- > 0;) {
        pad_to(file, std::lcm(info.block_bytes, 4));
        const std::size_t start = file.size();
        for (std::size_t face = 0; face < texture.face_count(); ++face) {
            append_bytes(file, texture.mip(first_mip + level, face).data);
        }
        const Level entry = {start, file.size() - start, file.size() - start};
        std::memcpy(&file[header_size + level * sizeof entry], &entry, sizeof entry);
    }
    return file;
}

Bytes write_dds(const Texture& texture, std::size_t first_mip) {
    const format::TextureFormatInfo& info = format::info_of(texture.format());
    if (format::is_astc(texture.format())) {
        fail(Code::CookedFile, "it is in {}, which DDS cannot hold; export it as .ktx2 or .png", info.name);
    }
    constexpr std::size_t has_size_format_and_mips = 0x21007;
    constexpr std::size_t has_pitch = 0x8;
    constexpr std::size_t has_linear_size = 0x80000;
    constexpr std::size_t is_texture = 0x1000;
    constexpr std::size_t is_complex = 0x8;
    constexpr std::size_t has_mips = 0x400000;
    constexpr std::size_t has_six_faces = 0xFE00;
    constexpr std::size_t has_code = 0x4;
    constexpr std::size_t two_dimensions = 3;
    constexpr std::size_t is_a_cube = 0x4;
    const Mip top = texture.mip(first_mip);
    const std::size_t levels = texture.mip_count() - first_mip;
    const bool is_cube = texture.face_count() > 1;
    Bytes file;
    append_bytes(file, as_bytes("DDS "));
    append_words(file, {124, has_size_format_and_mips | (info.is_compressed() ? has_linear_size : has_pitch),
                        top.height, top.width, top.data.size() / (info.is_compressed() ? 1 : top.height), 0, levels});
    // It fills the eleven words that are left to the writing program.
    append_bytes(file, as_bytes(unsigned_generator()));
    append_words(file, {32, has_code});
    append_bytes(file, as_bytes("DX10"));
    append_words(file, {0, 0, 0, 0, 0});
    append_words(file, {is_texture | (levels > 1 ? has_mips : 0) | (levels > 1 || is_cube ? is_complex : 0),
                        is_cube ? has_six_faces : 0, 0, 0, 0});
    append_words(file, {dxgi_format(texture.format(), texture.srgb()), two_dimensions, is_cube ? is_a_cube : 0, 1, 0});
    for (std::size_t face = 0; face < texture.face_count(); ++face) {
        for (std::size_t mip = first_mip; mip < texture.mip_count(); ++mip) {
            append_bytes(file, texture.mip(mip, face).data);
        }
    }
    return file;
}

} // namespace kiln::pipeline
