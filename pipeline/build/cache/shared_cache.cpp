#include "build/cache/shared_cache.hpp"

#include <algorithm>

#include "base/hashing.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "files/source_tree.hpp"
#include "os/filesystem.hpp"
#include "os/log.hpp"

namespace kiln::pipeline {
namespace {

/// A model has a run for each state of its libraries and images, as branches have them.
constexpr std::size_t most_runs = 16;
constexpr std::uint64_t largest_record = 64 << 20;

struct Record {
    /// So that a record under another's name is not taken for it.
    Hash name;
    std::vector<Run> runs;

    auto fields() { return std::tie(name, runs); }
};

Hash name_of(const ActionId& id, const Key& key) {
    return hash_text(encode(id, key));
}

} // namespace

SharedCache::SharedCache(const SharedCacheSettings& settings)
    : store_(is_url(settings.location) ? open_http_store(settings) : open_folder_store(settings)),
      name_(is_url(settings.location) ? without_credentials(settings.location) : settings.location),
      identity_(hash_text(is_url(name_) ? name_ : normal_path(name_).string())),
      writable_(!settings.read_only) {
    if (settings.read_only && !is_url(name_) && !os::is_folder(name_)) {
        note(Trouble::Dead, "there is no such folder, so assets were cooked here");
    }
    constexpr std::uint64_t longest_generation = 1024;
    const std::string file(generation_file);
    const std::optional<Bytes> found = get(file, longest_generation);
    const std::string generation = found ? std::string(as_text(*found))
                                         : std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
    if (found || put(file, as_bytes(generation))) {
        identity_ = hash_text(encode(identity_, generation));
        if (was_forbidden_) {
            std::ignore = get(file, longest_generation);
        }
    }
}

void SharedCache::note(Trouble trouble, const std::string& message) {
    const std::scoped_lock lock(mutex_);
    troubles_.try_emplace(trouble, message);
}

void SharedCache::note_damage(const std::string& file, std::string_view fault) {
    note(Trouble::Damaged,
         fmt::format("the cache has damaged files, whose assets were cooked here; the first is {}: {}", file, fault));
}

std::vector<std::string> SharedCache::troubles() const {
    if (was_forbidden_ && !has_answered_) {
        return {
            "the cache cannot be read, or is empty, so assets were cooked here: the server answers 403; check "
            "KILN_CACHE_TOKEN"};
    }
    std::vector<std::string> messages;
    messages.reserve(troubles_.size());
    for (const auto& trouble : troubles_) {
        messages.push_back(trouble.second);
    }
    return messages;
}

void SharedCache::suspend(const StoreError& error) {
    write_log("cache: left alone for {} ms: {}", error.pause().count(), error.what());
    resume_at_ = std::chrono::steady_clock::now() + error.pause();
    note(Trouble::Dead,
         fmt::format("the cache cannot be read or written at times, so assets were cooked here: {}", error.what()));
}

std::optional<Bytes> SharedCache::get(const std::string& file, std::uint64_t most) {
    try {
        std::optional<Bytes> bytes = is_readable() ? store_->get(file, most) : std::nullopt;
        if (bytes) {
            has_answered_ = true;
        }
        return bytes;
    } catch (const StoreError& error) {
        if (error.scope() == StoreError::Scope::OneFile) {
            note_damage(file, error.what());
        } else if (error.scope() == StoreError::Scope::ForAWhile) {
            suspend(error);
        } else if (error.scope() == StoreError::Scope::MissingOrForbidden) {
            was_forbidden_ = true;
        } else {
            readable_ = false;
            note(Trouble::Dead, fmt::format("the cache cannot be read, so assets were cooked here: {}", error.what()));
        }
        return std::nullopt;
    }
}

bool SharedCache::put(const std::string& file, ByteSpan bytes) {
    try {
        if (!takes_runs()) {
            return false;
        }
        store_->put(file, bytes);
        return true;
    } catch (const StoreError& error) {
        if (error.scope() == StoreError::Scope::OneFile) {
            note(Trouble::Refused, fmt::format("some assets were not added to the cache: {}", error.what()));
        } else if (error.scope() == StoreError::Scope::ForAWhile) {
            suspend(error);
        } else {
            writable_ = false;
            note(Trouble::Unwritable, fmt::format("nothing more was added to the cache: {}", error.what()));
        }
        return false;
    }
}

std::vector<Run> SharedCache::runs(const ActionId& id, const Key& key) {
    const Hash name = name_of(id, key);
    const std::string file = to_hex(name).append(record_suffix);
    const std::optional<Bytes> bytes = get(file, largest_record);
    if (!bytes) {
        return {};
    }
    std::string_view rest = as_text(*bytes);
    const std::optional<std::string_view> frame = take_frame(rest);
    std::optional<Record> record = frame && rest.empty() ? decode<Record>(*frame) : std::nullopt;
    if (!record || record->name != name || record->runs.size() > most_runs ||
        !std::all_of(record->runs.begin(), record->runs.end(),
                     [&id](const Run& run) { return is_possible(run, id); })) {
        note_damage(file, "it is no record of this asset");
        return {};
    }
    return std::move(record->runs);
}

std::optional<Bytes> SharedCache::fetch(const Output& output) {
    const std::string file = to_hex(output.hash).append(output_suffix);
    std::optional<Bytes> bytes = get(file, output.size);
    if (bytes && (bytes->size() != output.size || hash_bytes(*bytes) != output.hash)) {
        note_damage(file, "its content does not match its name");
        return std::nullopt;
    }
    return bytes;
}

bool SharedCache::store(const ActionId& id, const Key& key, const Run& run, std::span<const Bytes> files) {
    if (!takes_runs()) {
        return false;
    }
    for (std::size_t index = 0; index < files.size(); ++index) {
        if (!put(to_hex(run.outputs[index].hash).append(output_suffix), files[index])) {
            return false;
        }
    }
    // If two builds do this at once, one's run is lost, which costs a cook.
    Record record{name_of(id, key), {run}};
    for (Run& other : run.inputs.empty() ? std::vector<Run>() : runs(id, key)) {
        if (record.runs.size() < most_runs && encode(other.inputs) != encode(run.inputs)) {
            record.runs.push_back(std::move(other));
        }
    }
    return put(to_hex(record.name).append(record_suffix), as_bytes(framed(encode(record))));
}

} // namespace kiln::pipeline
