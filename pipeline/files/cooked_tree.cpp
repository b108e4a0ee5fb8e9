#include "files/cooked_tree.hpp"

#include "base/cooked_names.hpp"
#include "base/diagnostics.hpp"
#include "base/path.hpp"
#include "base/paths.hpp"
#include "base/results.hpp"
#include "kiln/mounts.hpp"
#include "kiln/names.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline {
namespace {

/// The colon after a pack's path, unless the whole is a file.
std::size_t entry_colon(const std::string& argument) {
    std::size_t colon = os::exists(argument) ? std::string::npos : argument.find(':');
    while (colon != std::string::npos && !os::is_file(argument.substr(0, colon))) {
        colon = argument.find(':', colon + 1);
    }
    return colon;
}

} // namespace

CookedTree::CookedTree(const std::string& argument) {
    if (os::is_folder(argument)) {
        single_ = false;
        prefix_ = (Path(argument) / "").string();
        names_ = packable_files(argument, {});
    } else if (const std::size_t colon = entry_colon(argument); colon != std::string::npos) {
        pack_path_size_ = colon;
        pack_ = require(Pack::open(argument.substr(0, colon)));
        names_ = {
            std::string(require(pack_->find(require(plain_name(Path(argument.substr(colon + 1)).string())))).name)};
    } else if (Result<Pack> pack = Pack::open(argument);
               !pack && pack.error().code == ErrorCode::WrongKind && !is_pack_name(argument)) {
        names_ = {argument};
    } else {
        single_ = false;
        pack_ = require(std::move(pack));
        for (std::size_t index = 0; index < pack_->entry_count(); ++index) {
            if (const PackEntry entry = require(pack_->entry(index)); !entry.removed) {
                names_.emplace_back(entry.name);
            }
        }
    }
}

Result<Blob> CookedTree::open(const std::string& name) const {
    if (!pack_) {
        return Blob::from_file(prefix_ + name);
    }
    return plain_name(name)
        .and_then([this](const std::string& plain) { return pack_->find(plain); })
        .and_then([this](const PackEntry& entry) { return pack_->read(entry); });
}

Blob CookedTree::file() const {
    if (!single_) {
        fail(Code::CookedFile, "it is a {}; name one file in it{}", pack_ ? "pack" : "folder",
             pack_ ? ", as in game.kpack:props/chair.fbx.kmodel" : "");
    }
    return require(open(names_.front()));
}

Blob read_checked(const Pack& pack, const PackEntry& entry) {
    Blob file = require(pack.read(entry));
    if (hash_bytes(file.bytes()) != entry.hash) {
        throw Failure(Code::CookedFile,
                      "the file is damaged: its content does not match its hash; build or copy it again",
                      {file.name()});
    }
    return file;
}

std::vector<std::string> packable_files(const Path& folder, const Path& pack) {
    Mounts mounts;
    require(mounts.add(folder.string()));
    std::vector<std::string> names = require(mounts.names());
    const std::string own =
        path_under(normal_path(folder), os::spelled_as_on_disk(normal_path(pack))).value_or("").string();
    std::erase_if(names, [&own](const std::string& name) { return is_pack_name(name) || name == own; });
    return names;
}

} // namespace kiln::pipeline
