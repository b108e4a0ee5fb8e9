#include "pack/pack_file.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/cooked_names.hpp"
#include "base/hashing.hpp"
#include "base/parallel.hpp"
#include "base/wire.hpp"
#include "format/trailer.hpp"
#include "format/versions.hpp"
#include "kiln/pack.hpp"
#include "os/whole_files.hpp"
#include "pack/compression.hpp"

namespace kiln::pipeline {
namespace {

using format::PackRecord;
using format::Storage;

struct Prepared {
    Storage storage = Storage::Plain;
    Blob bytes;
};

std::uint64_t id_of(std::span<const PackItem> items, const PackKind& kind) {
    std::string content = encode(kind.base_id);
    for (const PackItem& item : items) {
        content += encode(item.name, item.hash);
    }
    return hash_text(content).low;
}

std::uint32_t version_of(const PackKind& kind) {
    return kind.compressed ? format::compressed_pack_version : format::first_version;
}

class PackWriter {
public:
    PackWriter(const os::File& file, const PackKind& kind, const std::function<Blob(const std::string&)>& open)
        : file_(file), kind_(kind), open_(open) {}

    std::uint64_t write(std::span<const PackItem> items) {
        // Enough at a time to keep the cores busy, and no more in memory.
        constexpr std::uint64_t batch_bytes = 128 << 20;
        constexpr std::size_t batch_items = 1024;
        std::vector<const PackItem*> batch;
        std::uint64_t bytes = 0;
        for (const PackItem& item : items) {
            if (!item.removed && stored_.try_emplace(item.hash).second) {
                batch.push_back(&item);
                bytes += item.size;
            }
            if (bytes >= batch_bytes || batch.size() == batch_items || &item == &items.back()) {
                store(std::exchange(batch, {}));
                bytes = 0;
            }
        }
        return write_index(items);
    }

private:
    [[nodiscard]] Prepared prepare(const PackItem& item) const {
        const Blob file = open_(item.name);
        if (hash_bytes(file.bytes()) != item.hash) {
            throw Failure(Code::FileUnreadable, "it changed while it was being packed; pack again", {file.name()});
        }
        if (std::optional<Compressed> compressed = kind_.compressed ? compress(file) : std::nullopt) {
            return {compressed->storage, Blob::from_vector(std::move(compressed->bytes), item.name)};
        }
        return {kind_by_name(item.name) ? Storage::Cooked : Storage::Plain, file};
    }

    void store(const std::vector<const PackItem*>& batch) {
        std::vector<Prepared> prepared(batch.size());
        parallel_for(batch.size(), [&](std::size_t index) { prepared[index] = prepare(*batch[index]); });
        for (std::size_t index = 0; index < batch.size(); ++index) {
            const ByteSpan bytes = prepared[index].bytes.bytes();
            stored_[batch[index]->hash] = {end_, bytes.size(),           batch[index]->size, batch[index]->hash, 0,
                                           0,    prepared[index].storage};
            write_sparsely(bytes);
        }
    }

    /// Long runs of zeros are left as holes, which read the same.
    void write_sparsely(ByteSpan bytes) {
        constexpr std::size_t piece_size = 1 << 20;
        for (std::size_t done = 0; done < bytes.size(); done += piece_size) {
            const ByteSpan piece = bytes.subspan(done, std::min(piece_size, bytes.size() - done));
            if (piece.front() != std::byte{0} || std::memcmp(piece.data(), piece.data() + 1, piece.size() - 1) != 0) {
                file_.write_at(end_ + done, piece);
            }
        }
        end_ = format::aligned(end_ + bytes.size());
    }

    std::uint64_t write_index(std::span<const PackItem> items) {
        Bytes index;
        std::string names;
        for (const PackItem& item : items) {
            Limit{"name in a pack", format::longest_name}.check(item.name.size(), "bytes in a name");
            Limit{"names in a pack", UINT32_MAX}.check(names.size(), "bytes of names");
            PackRecord record = item.removed ? PackRecord{.storage = Storage::Removed} : stored_.at(item.hash);
            record.name_offset = static_cast<std::uint32_t>(names.size());
            record.name_size = static_cast<std::uint16_t>(item.name.size());
            record.check = format::check_of(record, item.name, index.size() / sizeof record);
            append(index, record);
            names += item.name;
        }
        format::PackHead head{
            .version = version_of(kind_),
            .flags = (kind_.compressed ? format::pack_is_compressed : 0) | (kind_.base_id ? format::pack_is_patch : 0),
            .file_size = end_ + index.size() + names.size(),
            .entry_count = items.size(),
            .index_offset = end_,
            .id = id_of(items, kind_),
            .base_id = kind_.base_id.value_or(0)};
        head.check = format::hash_before_check(head);
        file_.write_at(end_, index);
        file_.write_at(end_ + index.size(), as_bytes(names));
        file_.write_at(0, std::as_bytes(std::span(&head, 1)));
        return head.file_size;
    }

    const os::File& file_;
    PackKind kind_;
    const std::function<Blob(const std::string&)>& open_;
    std::map<Hash, PackRecord> stored_;
    std::uint64_t end_ = sizeof(format::PackHead);
};

} // namespace

std::uint64_t write_pack_file(const Path& path, std::span<const PackItem> items, const PackKind& kind,
                              const std::function<Blob(const std::string& name)>& open) {
    std::uint64_t size = 0;
    StagedFile(path, [&](const os::File& file) { size = PackWriter(file, kind, open).write(items); }).commit();
    return size;
}

bool pack_has(const Path& path, std::span<const PackItem> items, const PackKind& kind) {
    const Result<Pack> pack = Pack::open(path.string());
    std::size_t index = 0;
    return pack && pack->version() == version_of(kind) && pack->entry_count() == items.size() &&
           pack->id() == id_of(items, kind) && pack->is_compressed() == kind.compressed &&
           std::all_of(items.begin(), items.end(), [&](const PackItem& item) {
               const Result<PackEntry> entry = pack->entry(index++);
               return entry && entry->name == item.name && entry->hash == item.hash && entry->removed == item.removed &&
                      (item.removed || pack->read(*entry)
                                           .map([&](const Blob& blob) { return hash_bytes(blob.bytes()) == item.hash; })
                                           .value_or(false));
           });
}

} // namespace kiln::pipeline
