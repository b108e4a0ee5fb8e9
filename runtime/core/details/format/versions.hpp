#pragma once

// Each kind of file has its own version. A writer stamps a file with the lowest version that has all that the file
// uses, so a new feature locks older readers out of only the files that need it.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include "kiln/cooked_file.hpp"

namespace kiln::format {

/// The version of a file that uses nothing which was added later.
inline constexpr std::uint32_t first_version = 1;

/// The version of a model with hidden nodes, of a mesh with dual-quaternion skinning, and of every set that is written.
inline constexpr std::uint32_t hidden_nodes_version = 2;
inline constexpr std::uint32_t dual_quaternion_version = 2;
inline constexpr std::uint32_t compact_set_version = 2;
/// The version of a cube with prefiltered mips, and of a pack that is compressed.
inline constexpr std::uint32_t prefiltered_version = 2;
inline constexpr std::uint32_t compressed_pack_version = 2;
/// The version of a mesh with interleaved streams.
inline constexpr std::uint32_t interleaved_version = 2;

struct KindInfo {
    /// The FlatBuffers file identifier.
    std::string_view identifier;
    std::string_view name;
    /// The newest version of this kind that kiln reads.
    std::uint32_t newest_version = first_version;
};

/// In the order of FileKind.
inline constexpr auto file_kinds = std::to_array<KindInfo>({
    {"KMDL", "model", 2},
    {"KMSH", "mesh", 2},
    {"KANM", "animation set", 2},
    {"KTEX", "texture", 2},
    {"KLVL", "level", 1},
});

inline constexpr KindInfo pack_kind = {"KPAK", "pack", 2};

static_assert(format_version == std::max(pack_kind.newest_version,
                                         std::ranges::max(file_kinds, {}, &KindInfo::newest_version).newest_version));

[[nodiscard]] constexpr const KindInfo& info_of(FileKind kind) {
    return file_kinds[static_cast<std::size_t>(kind)];
}

} // namespace kiln::format
