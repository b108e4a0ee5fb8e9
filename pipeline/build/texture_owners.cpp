#include "build/texture_owners.hpp"

#include <map>

#include "base/hashing.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "os/files.hpp"

namespace kiln::pipeline {
namespace {

namespace fs = std::filesystem;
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

bool TextureOwners::is_harmed(const User& earlier, const User& user) {
    const auto exists = [this](const std::string& path) { return os::stamp_of((folder_ / path).string()).has_value(); };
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
    const fs::path records = folder_ / ".kiln" / "textures";
    const std::string path = (records / to_hex(hash_text(fold(texture)))).string();
    user.content = hashes_.of(user.image, {}).hash;
    try {
        fs::create_directories(records);
        // Paths start at the folder, so that a checkout can be moved with it.
        user.source = fs::relative(fs::absolute(user.source), folder_).string();
        user.image = fs::relative(fs::absolute(user.image), folder_).string();
        const os::Descriptor lock = os::open_for_writing((records / "lock").string());
        os::lock(lock, [] {});
        if (taken_.contains(texture)) {
            const os::Descriptor file = os::open_for_writing(path);
            os::write_at(file, fs::file_size(path), as_bytes(framed(encode(user))));
            return std::nullopt;
        }
        std::string record;
        for (auto& [output, earlier] : read_users(path)) {
            if (!force && is_harmed(earlier, user)) {
                return output;
            }
            earlier.content = user.content;
            record += output == user.output ? "" : framed(encode(earlier));
        }
        StagedFile(path, as_bytes(record + framed(encode(user)))).commit();
    } catch (const std::system_error& error) {
        fail_writing(records.string(), error.code());
    }
    taken_.insert(texture);
    return std::nullopt;
}

} // namespace kiln::pipeline
