#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "files/sources.hpp"
#include "import/obj/mtl.hpp"

namespace kiln::pipeline::obj {

/// A parsed MTL file, with its materials indexed by name.
struct Library {
    /// From a name to the first material that has it.
    using Index = std::unordered_map<std::string, const LibraryMaterial*>;

    std::vector<LibraryMaterial> materials;
    Index by_name;
    /// By `loose_name`.
    Index by_loose_name;
};

/// A material's name without the differences that exporters introduce: letter case, quotes, and underscores for blanks.
[[nodiscard]] std::string loose_name(std::string_view name);

/// Keeps parsed libraries, so that one which many models share is parsed once. One thread uses it at a time.
class LibraryCache {
public:
    /// Returns the library of that name in the source tree. Fails if it cannot be read, or is another kind of file.
    [[nodiscard]] std::shared_ptr<const Library> get(const std::string& name, Sources& sources);

private:
    std::map<std::pair<std::string, Hash>, std::shared_ptr<const Library>> libraries_;
    std::size_t material_count_ = 0;
};

} // namespace kiln::pipeline::obj
