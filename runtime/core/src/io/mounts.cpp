#include "kiln/mounts.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/memory.hpp"
#include "io/os.hpp"
#include "kiln/names.hpp"
#include "kiln/pack.hpp"

namespace kiln {
namespace {

/// Editors write into a file, which would change or cut a mapping under its readers. Kiln itself never does.
Blob safe_from_editors(const Blob& file) {
    constexpr std::size_t largest_copied = 16 << 20;
    const std::size_t size = file.bytes().size();
    const std::shared_ptr<std::byte> copy = size > largest_copied || identify(file) ? nullptr : allocate_bytes(size);
    if (!copy) {
        return file;
    }
    std::copy_n(file.bytes().data(), size, copy.get());
    return Blob::from_memory({copy.get(), size}, file.name(), copy);
}

class FolderSource : public ByteSource {
public:
    FolderSource(const std::string& given, const std::string& real)
        : given_(with_slash(given)), real_(with_slash(real)) {}

    Result<Blob> open(std::string_view name) const override {
        const std::string shown = given_ + std::string(name);
        const Result<std::string> real = os::real_path(real_ + std::string(name));
        if (real && !real->starts_with(real_)) {
            return tl::unexpected(Error{ErrorCode::WrongName, shown, "a link leads outside its mount"});
        }
        return real.and_then(os::File::open)
            .and_then([&](const os::File& file) { return file.load(0, file.size(), shown); })
            .map(safe_from_editors)
            .map_error([&](const Error& error) { return Error{error.code, shown, error.cause}; });
    }

    std::uint64_t version(std::string_view name) const override { return os::version_of(real_ + std::string(name)); }

    Result<void> list(std::vector<std::string>& present, std::vector<std::string>& /*removed*/) const override {
        return os::files_under(real_).map([&](std::vector<std::string> names) { present = std::move(names); });
    }

private:
    static std::string with_slash(const std::string& path) { return path.ends_with('/') ? path : path + "/"; }

    std::string given_;
    std::string real_;
};

class PackSource : public ByteSource {
public:
    /// `version` is that of its file, if it has one.
    PackSource(Pack pack, std::optional<std::uint64_t> version) : pack_(std::move(pack)), version_(version) {}

    Result<Blob> open(std::string_view name) const override {
        const Pack pack = current();
        return pack.find(name).and_then([&pack](const PackEntry& entry) { return pack.read(entry); });
    }

    std::uint64_t version(std::string_view name) const override {
        const Result<PackEntry> entry = current().find(name);
        return entry ? entry->hash.low | 1U : entry.error().code == ErrorCode::NotFound ? 0 : 1;
    }

    Result<void> refresh() override {
        const std::scoped_lock lock(mutex_);
        const std::uint64_t now = version_ ? os::version_of(pack_.path()) : 0;
        if (now == version_ || now == 0) {
            return {};
        }
        version_ = now;
        return Pack::open(pack_.path(), pack_.trust()).map([this](Pack pack) { pack_ = std::move(pack); });
    }

    Result<void> list(std::vector<std::string>& present, std::vector<std::string>& removed) const override {
        const Pack pack = current();
        for (std::size_t index = 0; index < pack.entry_count(); ++index) {
            const Result<PackEntry> entry = pack.entry(index);
            if (!entry) {
                return tl::unexpected(entry.error());
            }
            (entry->removed ? removed : present).emplace_back(entry->name);
        }
        return {};
    }

private:
    Pack current() const {
        const std::scoped_lock lock(mutex_);
        return pack_;
    }

    mutable std::mutex mutex_;
    Pack pack_;
    std::optional<std::uint64_t> version_;
};

} // namespace

Result<void> Mounts::add(const std::string& path, Trust trust) {
    if (os::is_folder(path)) {
        return os::real_path(path).map(
            [&](const std::string& real) { add({std::make_shared<FolderSource>(path, real), trust, path}); });
    }
    const std::uint64_t version = os::version_of(path);
    return Pack::open(path, trust).and_then([&](const Pack& pack) { return add_pack(pack, version); });
}

Result<void> Mounts::add(const Pack& pack) {
    return add_pack(pack, std::nullopt);
}

Result<void> Mounts::add_pack(const Pack& pack, std::optional<std::uint64_t> file_version) {
    const std::shared_ptr<const List> mounts = list();
    const auto any = [&mounts](auto holds) { return std::any_of(mounts->begin(), mounts->end(), holds); };
    if (pack.is_patch() && any([](const Mount& mount) { return mount.pack_id.has_value(); }) &&
        !any([&pack](const Mount& mount) { return mount.pack_id == pack.base_id(); })) {
        return tl::unexpected(
            Error{ErrorCode::Mismatch, pack.path(), "it is a patch for another pack than those before it"});
    }
    add({std::make_shared<PackSource>(pack, file_version), pack.trust(), pack.path(), pack.id()});
    return {};
}

template <class Matches>
bool Mounts::remove_latest(Matches matches) {
    const std::scoped_lock lock(mutex_);
    List shorter = *list_;
    const auto found = std::find_if(shorter.begin(), shorter.end(), matches);
    if (found == shorter.end()) {
        return false;
    }
    shorter.erase(found);
    list_ = std::make_shared<const List>(std::move(shorter));
    return true;
}

bool Mounts::remove(const std::string& path) {
    return !path.empty() && remove_latest([&path](const Mount& mount) { return mount.path == path; });
}

bool Mounts::remove(const ByteSource& source) {
    return remove_latest([&source](const Mount& mount) { return mount.source.get() == &source; });
}

void Mounts::add(std::shared_ptr<ByteSource> source, Trust trust) {
    add({std::move(source), trust});
}

void Mounts::add(Mount mount) {
    const std::scoped_lock lock(mutex_);
    mount.number = ++added_;
    List longer = {std::move(mount)};
    longer.insert(longer.end(), list_->begin(), list_->end());
    list_ = std::make_shared<const List>(std::move(longer));
}

std::shared_ptr<const Mounts::List> Mounts::list() const {
    const std::scoped_lock lock(mutex_);
    return list_;
}

Result<MountedFile> Mounts::open(std::string_view name) const {
    if (!is_plain_name(name)) {
        return plain_name(name).and_then([this](const std::string& plain) { return open(plain); });
    }
    const std::uint64_t before = version(name);
    const std::shared_ptr<const List> mounts = list();
    for (const Mount& mount : *mounts) {
        Result<Blob> blob = mount.source->open(name);
        if (blob) {
            return MountedFile{*std::move(blob), mount.trust, before};
        }
        if (Error& error = blob.error(); error.code != ErrorCode::NotFound) {
            error.code = error.code == ErrorCode::Removed ? ErrorCode::NotFound : error.code;
            return tl::unexpected(std::move(error));
        }
    }
    return tl::unexpected(
        Error{ErrorCode::NotFound, std::string(name),
              mounts->empty() ? "nothing is mounted" : "there is no such file in any folder or pack that is open"});
}

Result<std::vector<std::string>> Mounts::names() const {
    const std::shared_ptr<const List> mounts = list();
    std::set<std::string> names;
    for (std::size_t index = mounts->size(); index-- > 0;) {
        std::vector<std::string> present;
        std::vector<std::string> removed;
        if (const Result<void> listed = (*mounts)[index].source->list(present, removed); !listed) {
            return tl::unexpected(listed.error());
        }
        std::for_each(removed.begin(), removed.end(), [&names](const std::string& name) { names.erase(name); });
        names.insert(std::make_move_iterator(present.begin()), std::make_move_iterator(present.end()));
    }
    return std::vector(names.begin(), names.end());
}

std::uint64_t Mounts::version(std::string_view name) const {
    const std::shared_ptr<const List> mounts = list();
    // The sum has a term for each mount that has the file or, as it tells no versions, may have it.
    std::uint64_t version = 0;

    for (const Mount& mount : *mounts) {
        const std::array<std::uint64_t, 2> facts = {mount.source->version(name), mount.number};
        version += facts[0] != 0 || mount.path.empty() ? hash_bytes(std::as_bytes(std::span(facts))).low : 0;
        if (facts[0] != 0) {
            break;
        }
    }
    return version;
}

std::vector<Error> Mounts::refresh() {
    const std::shared_ptr<const List> mounts = list();
    std::vector<Error> errors;
    for (const Mount& mount : *mounts) {
        if (Result<void> refreshed = mount.source->refresh(); !refreshed) {
            errors.push_back(std::move(refreshed.error()));
        }
    }
    return errors;
}

} // namespace kiln
