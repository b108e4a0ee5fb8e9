#include "kiln/blob.hpp"

#include <algorithm>

#include "base/memory.hpp"
#include "io/os.hpp"

namespace kiln {

Result<Blob> Blob::from_file(const std::string& path) {
    return os::File::open(path).and_then([&path](const os::File& file) { return file.load(0, file.size(), path); });
}

Blob Blob::from_vector(std::vector<std::byte> bytes, std::string name) {
    // On 32-bit platforms, the heap does not align memory as a cooked file needs.
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(bytes.data()) % 16 == 0;
    if (const std::shared_ptr<std::byte> copy = is_aligned ? nullptr : allocate_bytes(bytes.size())) {
        std::ranges::copy(bytes, copy.get());
        return from_memory({copy.get(), bytes.size()}, std::move(name), copy);
    }
    const auto owner = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
    return from_memory(*owner, std::move(name), owner);
}

Blob Blob::from_memory(std::span<const std::byte> bytes, std::string name, std::shared_ptr<const void> owner) {
    Blob blob;
    blob.owner_ = std::move(owner);
    blob.bytes_ = bytes;
    blob.name_ = std::move(name);
    return blob;
}

} // namespace kiln
