#pragma once

#include <map>
#include <mutex>

#include "kiln/mounts.hpp"

namespace kiln::tool {

/// Files that are only in memory. Any thread may use it.
class MemoryFiles : public ByteSource {
public:
    void put(const std::string& name, std::vector<std::byte> bytes) {
        const std::scoped_lock lock(mutex_);
        files_[name] = {Blob::from_vector(std::move(bytes), name), ++count_};
    }

    Result<Blob> open(std::string_view name) const override {
        const auto [blob, version] = find(name);
        return version != 0 ? Result<Blob>(blob) : tl::unexpected(Error{ErrorCode::NotFound});
    }

    std::uint64_t version(std::string_view name) const override { return find(name).second; }

private:
    using File = std::pair<Blob, std::uint64_t>;

    [[nodiscard]] File find(std::string_view name) const {
        const std::scoped_lock lock(mutex_);
        const auto found = files_.find(name);
        return found != files_.end() ? found->second : File();
    }

    mutable std::mutex mutex_;
    std::map<std::string, File, std::less<>> files_;
    std::uint64_t count_ = 0;
};

} // namespace kiln::tool
