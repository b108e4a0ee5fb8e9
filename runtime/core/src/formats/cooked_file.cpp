#include "io/os.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "format/trailer.hpp"
#include "format/versions.hpp"
#include "io/os.hpp"
#include "opening.hpp"

namespace kiln {
namespace {

constexpr std::size_t identifier_offset = 4;
constexpr std::size_t identifier_size = 4;

std::optional<FileKind> kind_of(std::span<const std::byte> bytes) {
    if (bytes.size() < identifier_offset + identifier_size) {
        return std::nullopt;
    }
    const std::string_view identifier(reinterpret_cast<const char*>(bytes.data()) + identifier_offset, identifier_size);
    const auto& kinds = format::file_kinds;
    const auto found = std::ranges::find(kinds, identifier, &format::KindInfo::identifier);
    return found == kinds.end() ? std::nullopt : std::optional(static_cast<FileKind>(found - kinds.begin()));
}

tl::unexpected<Error> refuse(ErrorCode code, const Blob& file, std::string cause) {
    return tl::unexpected(Error{code, file.name(), std::move(cause)});
}

} // namespace

tl::unexpected<Error> damaged(const Blob& file, std::string_view fault) {
    return refuse(ErrorCode::Damaged, file, "the file is damaged: " + std::string(fault) + "; build or copy it again");
}

tl::unexpected<Error> too_new(const Blob& file, const format::KindInfo& kind, std::uint32_t version) {
    return refuse(ErrorCode::NewerVersion, file,
                  "it has " + std::string(kind.name) + " format version " + std::to_string(version) +
                      ", and this kiln reads up to " + std::to_string(kind.newest_version) + "; update kiln");
}

tl::unexpected<Error> unknown_value(const Blob& file, const UnknownValue& value) {
    return refuse(ErrorCode::NewerVersion, file,
                  "it uses " + std::string(value.what) + " " + std::to_string(value.number) +
                      ", which this kiln does not know; update kiln");
}

Result<FileInfo> identify(const Blob& file) {
    const std::span<const std::byte> bytes = file.bytes();
    if (bytes.empty()) {
        return damaged(file, "it is empty");
    }
    const std::optional<FileKind> kind = kind_of(bytes);
    if (!kind) {
        return refuse(ErrorCode::WrongKind, file, "it is not a file that kiln cooked");
    }
    format::Trailer trailer{.magic = {}};
    if (bytes.size() >= identifier_offset + identifier_size + sizeof trailer) {
        std::memcpy(&trailer, bytes.last(sizeof trailer).data(), sizeof trailer);
    }
    if (trailer.magic != format::trailer_magic) {
        return damaged(file, "it is cut short, or its end was changed");
    }
    if (trailer.version > format::info_of(*kind).newest_version) {
        return too_new(file, format::info_of(*kind), trailer.version);
    }
    if (trailer.version == 0 || trailer.length != bytes.size() - sizeof trailer ||
        trailer.length >= FLATBUFFERS_MAX_BUFFER_SIZE) {
        return damaged(file, "its trailer does not fit it");
    }
    return FileInfo{*kind, trailer.version, trailer.hash};
}

Result<std::span<const std::uint8_t>> checked_content(const Blob& file, FileKind kind, Trust trust) {
    const Result<FileInfo> info = identify(file);
    if (!info) {
        return tl::unexpected(info.error());
    }
    if (info->kind != kind) {
        return refuse(ErrorCode::WrongKind, file,
                      "its kind is " + std::string(to_string(info->kind)) + ", not " + std::string(to_string(kind)));
    }
    const std::span<const std::byte> content = file.bytes().first(file.bytes().size() - sizeof(format::Trailer));
    if (reinterpret_cast<std::uintptr_t>(content.data()) % format::file_alignment != 0) {
        return refuse(ErrorCode::Unreadable, file, "its bytes must start at a multiple of 16 in memory");
    }
    if (trust == Trust::Checked && hash_bytes(content) != info->hash) {
        return damaged(file, "its content does not match its hash");
    }
    return std::span(reinterpret_cast<const std::uint8_t*>(content.data()), content.size());
}

Fault check_parents(std::span<const std::int32_t> parents) {
    for (std::size_t child = 0; child < parents.size(); ++child) {
        if (parents[child] < -1 || parents[child] >= static_cast<std::int64_t>(child)) {
            return "a parent does not come before its child";
        }
    }
    return nullptr;
}

std::string_view to_string(FileKind kind) {
    return format::info_of(kind).name;
}

std::string resolve_reference(std::string_view holder, std::string_view reference) {
    // With no slash this is npos + 1, which is 0.
    return std::string(holder.substr(0, holder.find_last_of(os::separators) + 1)).append(reference);
}

} // namespace kiln
