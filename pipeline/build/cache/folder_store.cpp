#include "build/cache/store.hpp"
#include "os/filesystem.hpp"
#include "os/log.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {
namespace {

class FolderStore : public Store {
public:
    explicit FolderStore(const SharedCacheSettings& settings)
        : prefix_(settings.location + "/"), read_only_(settings.read_only) {}

    std::optional<Bytes> get(const std::string& name, std::uint64_t most) override {
        const std::string path = prefix_ + name;
        // Exceptions are slow, and misses are common.
        const bool is_there = os::stamp_of(path).has_value();
        write_log("cache: read {}: {}", name, is_there ? "found" : "missing");
        if (!is_there) {
            return std::nullopt;
        }
        try {
            Bytes bytes = read_file(path, most);
            if (!read_only_) {
                // For pruning, which takes what was used longest ago.
                os::touch(path);
            }
            return bytes;
        } catch (const std::system_error& error) {
            if (error.code() == std::errc::no_such_file_or_directory) {
                return std::nullopt;
            }
            throw StoreError(StoreError::Scope::OneFile, error.code().message());
        }
    }

    void put(const std::string& name, ByteSpan bytes) override {
        write_log("cache: write {}: {} bytes", name, bytes.size());
        try {
            StagedFile(prefix_ + name, bytes).commit();
        } catch (const Failure& failure) {
            throw StoreError(StoreError::Scope::Writing, failure.what());
        }
    }

private:
    std::string prefix_;
    bool read_only_;
};

} // namespace

std::unique_ptr<Store> open_folder_store(const SharedCacheSettings& settings) {
    return std::make_unique<FolderStore>(settings);
}

} // namespace kiln::pipeline
