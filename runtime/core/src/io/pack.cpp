#include "kiln/pack.hpp"

#include <algorithm>
#include <cstring>

#include "base/memory.hpp"
#include "format/pack.hpp"
#include "format/trailer.hpp"
#include "io/os.hpp"
#include "kiln/names.hpp"
#include "opening.hpp"

namespace kiln {

using format::PackHead;
using format::PackRecord;
using format::Storage;

namespace {

/// Returns a part of a pack, aligned to 16 if its offset is.
using LoadPart = std::function<Result<Blob>(std::uint64_t offset, std::uint64_t size, std::string name)>;

} // namespace

struct Pack::State {
    LoadPart load;
    Trust trust;
    PackHead head;
    /// The records and the names. It has the pack's path for its name.
    Blob index;

    [[nodiscard]] static Result<Pack> open(LoadPart load, std::uint64_t size, const std::string& name, Trust trust);

    [[nodiscard]] PackRecord record(std::size_t number) const {
        PackRecord result;
        std::memcpy(&result, index.bytes().data() + number * sizeof result, sizeof result);
        return result;
    }

    /// Empty if it lies outside the file or, unless the pack is trusted, if the record fails its check.
    [[nodiscard]] std::string_view name_of(std::size_t number) const {
        const PackRecord found = record(number);
        const std::span<const std::byte> names = index.bytes().subspan(to_size(head.entry_count) * sizeof found);
        if (std::uint64_t{found.name_offset} + found.name_size > names.size()) {
            return {};
        }
        const std::string_view name(reinterpret_cast<const char*>(names.data()) + found.name_offset, found.name_size);
        return trust == Trust::Trusted || found.check == format::check_of(found, name, number) ? name : "";
    }
};

namespace {

Result<PackHead> read_head(const LoadPart& load, std::uint64_t size, const std::string& path) {
    const Result<Blob> start = load(0, std::min<std::uint64_t>(size, sizeof(PackHead)), path);
    if (!start) {
        return tl::unexpected(start.error());
    }
    PackHead head{.magic = {}};
    std::copy(start->bytes().begin(), start->bytes().end(), reinterpret_cast<std::byte*>(&head));
    if (head.magic != format::pack_magic) {
        return tl::unexpected(Error{ErrorCode::WrongKind, path, "it is not a pack"});
    }
    if (head.version > format::pack_kind.newest_version) {
        return too_new(*start, format::pack_kind, head.version);
    }
    if (head.file_size != size) {
        return damaged(*start, "it is cut short, or has grown");
    }
    if (head.check != format::hash_before_check(head) || head.version == 0 || head.index_offset < sizeof head ||
        head.index_offset > head.file_size ||
        head.entry_count > (head.file_size - head.index_offset) / sizeof(PackRecord)) {
        return damaged(*start, "its head is broken");
    }
    return head;
}

bool is_compressed(Storage storage) {
    return storage == Storage::Zstd || storage == Storage::Segments;
}

} // namespace

Result<Pack> Pack::State::open(LoadPart load, std::uint64_t size, const std::string& name, Trust trust) {
    const Result<PackHead> head = read_head(load, size, name);
    if (!head) {
        return tl::unexpected(head.error());
    }
    return load(head->index_offset, head->file_size - head->index_offset, name).map([&](Blob index) {
        return Pack(std::make_shared<const State>(State{std::move(load), trust, *head, std::move(index)}));
    });
}

Result<Pack> Pack::open(const std::string& path, Trust trust) {
    return os::File::open(path).and_then([&](os::File opened) {
        const auto file = std::make_shared<const os::File>(std::move(opened));
        const auto load = [file](std::uint64_t offset, std::uint64_t size, std::string name) {
            return file->load(offset, size, std::move(name));
        };
        return State::open(load, file->size(), path, trust);
    });
}

Result<Pack> Pack::open(const Blob& bytes, Trust trust) {
    const auto whole = std::make_shared<const Blob>(bytes);
    if (reinterpret_cast<std::uintptr_t>(bytes.bytes().data()) % format::file_alignment != 0) {
        const auto copy = [whole](std::uint64_t offset, std::span<std::byte> part) {
            std::copy_n(whole->bytes().data() + offset, part.size(), part.data());
            return true;
        };
        return open({bytes.bytes().size(), copy}, bytes.name(), trust);
    }
    const auto load = [whole](std::uint64_t offset, std::uint64_t size, std::string name) -> Result<Blob> {
        return Blob::from_memory(whole->bytes().subspan(to_size(offset), to_size(size)), std::move(name), whole);
    };
    return State::open(load, bytes.bytes().size(), bytes.name(), trust);
}

Result<Pack> Pack::open(PackReader reader, const std::string& name, Trust trust) {
    const auto load = [read = std::move(reader.read)](std::uint64_t offset, std::uint64_t size,
                                                      std::string part) -> Result<Blob> {
        const std::shared_ptr<std::byte> memory = allocate_bytes(to_size(size));
        if (!memory || !read || (size > 0 && !read(offset, {memory.get(), to_size(size)}))) {
            return tl::unexpected(
                Error{ErrorCode::Unreadable, std::move(part),
                      memory ? "the game's read function failed" : "there is not enough memory to read it"});
        }
        return Blob::from_memory({memory.get(), to_size(size)}, std::move(part), memory);
    };
    return State::open(load, reader.size, name, trust);
}

Trust Pack::trust() const {
    return state_->trust;
}

const std::string& Pack::path() const {
    return state_->index.name();
}

std::uint64_t Pack::size_bytes() const {
    return state_->head.file_size;
}

std::uint32_t Pack::version() const {
    return state_->head.version;
}

bool Pack::is_patch() const {
    return (state_->head.flags & format::pack_is_patch) != 0;
}

bool Pack::is_compressed() const {
    return (state_->head.flags & format::pack_is_compressed) != 0;
}

std::uint64_t Pack::id() const {
    return state_->head.id;
}

std::uint64_t Pack::base_id() const {
    return state_->head.base_id;
}

std::size_t Pack::entry_count() const {
    return to_size(state_->head.entry_count);
}

Result<PackEntry> Pack::entry(std::size_t index) const {
    const PackRecord record = state_->record(index);
    const std::string_view name = state_->name_of(index);
    const std::uint64_t end = state_->head.index_offset;
    const bool compressed = kiln::is_compressed(record.storage);
    if (!name.empty() && record.storage > Storage::Removed) {
        return unknown_value(state_->index, {"storage method", static_cast<unsigned>(record.storage)});
    }
    if (name.empty() || record.offset % format::file_alignment != 0 || record.offset > end ||
        record.stored_size > end - record.offset ||
        (compressed ? record.size > format::largest_compressed : record.size != record.stored_size)) {
        return damaged(state_->index, "its index is broken");
    }
    if (!is_plain_name(name)) {
        return damaged(state_->index, "a name in it leads outside");
    }
    return PackEntry{name,
                     index,
                     record.size,
                     record.offset,
                     record.stored_size,
                     record.hash,
                     compressed,
                     record.storage == Storage::Removed};
}

Result<PackEntry> Pack::find(std::string_view name) const {
    for (std::size_t first = 0, end = entry_count(); first < end;) {
        const std::size_t middle = first + (end - first) / 2;
        const std::string_view other = state_->name_of(middle);
        const int order = name.compare(other);
        // A broken record would lead the search astray, and an older file be taken from an earlier mount.
        if (order == 0 || other.empty()) {
            return entry(middle);
        }
        first = order > 0 ? middle + 1 : first;
        end = order > 0 ? end : middle;
    }
    return tl::unexpected(Error{ErrorCode::NotFound, path() + ":" + std::string(name), "the pack has no such entry"});
}

Result<Blob> Pack::read(const PackEntry& entry) const {
    const PackRecord record = state_->record(entry.index);
    std::string name;
    name.reserve(path().size() + 1 + entry.name.size());
    name.append(path()).append(":").append(entry.name);
    if (entry.removed) {
        return tl::unexpected(Error{ErrorCode::Removed, std::move(name), "this patch removes it"});
    }
    Result<Blob> blob = state_->load(record.offset, record.stored_size, std::move(name));
    if (blob && entry.compressed) {
        const std::shared_ptr<std::byte> memory = allocate_bytes(to_size(record.size));
        const format::Unpacked unpacked =
            memory ? format::decompress(record.storage, blob->bytes(), {memory.get(), to_size(record.size)})
                   : format::Unpacked::OutOfMemory;
        if (unpacked == format::Unpacked::OutOfMemory) {
            return tl::unexpected(
                Error{ErrorCode::Unreadable, blob->name(), "there is not enough memory to unpack it"});
        }
        if (unpacked == format::Unpacked::Damaged) {
            return damaged(*blob, "it cannot be unpacked");
        }
        blob = Blob::from_memory({memory.get(), to_size(record.size)}, blob->name(), memory);
    }
    if (blob && state_->trust == Trust::Checked && record.storage != Storage::Cooked &&
        hash_bytes(blob->bytes()) != record.hash) {
        return damaged(*blob, "its content does not match its hash");
    }
    return blob;
}

} // namespace kiln
