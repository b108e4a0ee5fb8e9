#include "build/texture_owners.hpp"

#include <map>

#include "base/cooked_names.hpp"
#include "base/hashing.hpp"
#include "base/results.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "files/cooked_tree.hpp"
#include "kiln/names.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"
#include "verify/references.hpp"

namespace kiln::pipeline {
namespace {

using User = TextureOwners::User;

/// A record is a run of frames, one for each time that the name was taken. The last of each output counts.
std::map<std::string, User> read_users(const std::string& path) {
    std::map<std::string, User> users;
    const Bytes bytes = os::stamp_of(path) ? read_file(path) : Bytes();
    std::string_view rest = as_text(bytes);
    while (const std::optional<std::string_view> frame = take_frame(rest)) {
        if (std::optional<User> user = decode<User>(*frame)) {
            users[user->output] = *user;
        }
    }
    return users;
}

} // namespace

std::optional<std::string> TextureOwners::unrecorded_user(const std::string& texture) {
    if (!unrecorded_) {
        unrecorded_.emplace();
        for (const std::string& name : packable_files(folder_, {})) {
            if (!name.ends_with(model_suffix) || own_outputs_.contains(name)) {
                continue;
            }
            // A damaged model has no texture to lose.
            Diagnostics(name).guard([&] {
                for (const Reference& reference :
                     check_cooked(require(Blob::from_file((folder_ / name).string())), FileKind::Model)) {
                    unrecorded_->emplace(plain_name(resolve_reference(name, reference.path)).value_or(""), name);
                }
            });
        }
    }
    const auto found = unrecorded_->find(texture);
    return found == unrecorded_->end() ? std::nullopt : std::optional(found->second);
}

bool TextureOwners::is_harmed(const User& earlier, const User& user, const std::string& texture) {
    const auto exists = [this](const std::string& path) { return os::stamp_of((folder_ / path).string()).has_value(); };
    // Settings that are given for an image by itself are meant for all its users.
    if (earlier.settings != user.settings && user.output != texture && !own_outputs_.contains(earlier.output) &&
        (exists(earlier.output) || exists(earlier.source))) {
        return true;
    }
    if (earlier.content == user.content) {
        return false;
    }
    // If its own image has changed in the same way, it is about to be converted again and wants the new texture too.
    const bool has_sources = exists(earlier.source) && exists(earlier.image);
    if (has_sources && hashes_.of((folder_ / earlier.image).string(), {}).hash == user.content) {
        return false;
    }
    // A call that runs beside this one may not have written its output yet.
    return earlier.output == user.output ? has_sources && earlier.source != user.source
                                         : has_sources || exists(earlier.output);
}

std::optional<std::string> TextureOwners::take(const std::string& texture, User user, bool force) {
    const Path records = folder_ / ".kiln" / "textures";
    const std::string path = (records / to_hex(hash_text(fold(texture)))).string();
    user.content = hashes_.of(user.image, {}).hash;
    try {
        os::make_folders(records);
        // Paths start at the folder, so that a checkout can be moved with it.
        user.source = os::relative_path(os::absolute(user.source), folder_).string();
        user.image = os::relative_path(os::absolute(user.image), folder_).string();
        const os::File lock = os::File::open((records / "lock").string());
        lock.lock([] {});
        if (taken_.contains(texture)) {
            const os::File file = os::File::open(path);
            file.write_at(os::stamp_of(path).value_or(os::Stamp()).size, as_bytes(framed(encode(user))));
            return std::nullopt;
        }
        std::map<std::string, User> users = read_users(path);
        std::optional<std::string> harmed;
        if (!force && users.empty() && user.output != texture && os::stamp_of((folder_ / texture).string())) {
            harmed = unrecorded_user(texture);
        }
        for (const auto& [output, earlier] : users) {
            harmed = !harmed && !force && is_harmed(earlier, user, texture) ? output : harmed;
        }
        // A model that is refused gets a texture of its own, and stops being a user of this one.
        if (harmed && (harmed == user.output || users.erase(user.output) == 0)) {
            return harmed;
        }
        if (!harmed) {
            users[user.output] = user;
        }
        std::string record;
        for (auto& [output, earlier] : users) {
            earlier.content = harmed ? earlier.content : user.content;
            record += framed(encode(earlier));
        }
        StagedFile(path, as_bytes(record)).commit();
        if (harmed) {
            return harmed;
        }
    } catch (const std::system_error& error) {
        fail_writing(records.string(), error.code());
    }
    taken_.insert(texture);
    return std::nullopt;
}

} // namespace kiln::pipeline
