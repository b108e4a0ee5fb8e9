#include "build/state_file.hpp"

#include "base/hashing.hpp"
#include "base/paths.hpp"
#include "base/wire.hpp"
#include "build/fingerprint.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {
namespace {

// A frame's first byte. An entry's start, up to its textures, must keep its form: by it a later kiln knows which files
// it may remove.
constexpr char sources_tag = 'S';
constexpr char entry_tag = 'E';

bool read_entry(std::string_view bytes, Entry& entry) {
    try {
        Decoder decoder(bytes);

        decoder.get(entry.key);
        decoder.get(entry.id);
        if (entry.key.fingerprint == fingerprint()) {
            decoder.get(entry.run);
            decoder.get(entry.tree);
            decoder.get(entry.cache);
            decoder.get(entry.stamps);
        } else {
            decoder.get(entry.run.outputs);
            decoder.get(entry.run.textures);
        }
    } catch (const Failure&) {
        return false;
    }
    entry.stamps.resize(entry.run.outputs.size());
    return is_possible(entry.run, entry.id);
}

std::string frame_of(const Entry& entry) {
    return framed(encode(entry_tag, entry.key, entry.id, entry.run, entry.tree, entry.cache, entry.stamps));
}

} // namespace

State StateFile::load(const std::string& path) {
    path_ = path;
    State state;
    const Blob file = Blob::from_file(path).value_or(Blob());
    std::string_view rest = as_text(file.bytes());
    bool lost = false;
    while (!rest.empty()) {
        const bool may_be_frame = rest.size() > frame_head_size &&
                                  (rest[frame_head_size] == sources_tag || rest[frame_head_size] == entry_tag);
        const std::optional<std::string_view> frame = may_be_frame ? take_frame(rest) : std::nullopt;
        if (!frame) {
            lost = true;
            rest.remove_prefix(1);
            continue;
        }
        state.damaged = lost;
        end_ = file.bytes().size() - rest.size();
        if (frame->starts_with(sources_tag)) {
            state.sources =
                decode<std::vector<FileHashes::Note>>(frame->substr(1)).value_or(std::vector<FileHashes::Note>());
        } else if (frame->starts_with(entry_tag) && !read_entry(frame->substr(1), state.entries.emplace_back())) {
            state.entries.pop_back();
        }
    }
    return state;
}

void StateFile::add(const Entry& entry) {
    const std::string frame = frame_of(entry);
    try {
        if (!file_.is_open()) {
            file_ = os::File::open(path_);
            file_.cut_at(end_);
        }
        // What a failed write left behind is written over.
        file_.write_at(end_, as_bytes(frame));
        end_ += frame.size();
    } catch (const std::system_error& error) {
        fail_writing(path_, error.code());
    }
}

void StateFile::rewrite(const std::vector<FileHashes::Note>& sources, const std::vector<const Entry*>& entries) {
    // Windows does not replace a file that is open in one step.
    file_ = os::File();
    std::string content = framed(encode(sources_tag, sources));
    for (const Entry* entry : entries) {
        content += frame_of(*entry);
    }
    StagedFile(path_, as_bytes(content), std::string(folder_of(path_)) + "staging").commit();
    end_ = content.size();
}

} // namespace kiln::pipeline
