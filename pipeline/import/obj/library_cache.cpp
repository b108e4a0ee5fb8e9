#include "import/obj/library_cache.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "files/file_sniffing.hpp"

namespace kiln::pipeline::obj {
namespace {

std::shared_ptr<const Library> read_library(const std::string& name, Sources& sources) {
    const Blob file = sources.read(name);
    try {
        refuse_wrong_content(file.bytes());
    } catch (const Failure& failure) {
        // An empty library is what exporters write for a model with no materials.
        if (failure.code() != Code::FileEmpty) {
            fail(failure.code(), "its material library {}: {}", name, failure.what());
        }
    }
    const auto library = std::make_shared<Library>();
    library->materials = parse_library(file.bytes(), name);
    for (const LibraryMaterial& entry : library->materials) {
        library->by_name.emplace(entry.material.name, &entry);
        library->by_loose_name.emplace(loose_name(entry.material.name), &entry);
    }
    return library;
}

} // namespace

std::string loose_name(std::string_view name) {
    std::string result = fold(name);
    std::replace(result.begin(), result.end(), '_', ' ');
    std::erase(result, '"');
    result.erase(std::unique(result.begin(), result.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
                 result.end());
    return result;
}

std::shared_ptr<const Library> LibraryCache::get(const std::string& name, Sources& sources) {
    // About 100 MB. A larger library is kept until another is read.
    constexpr std::size_t most_materials = 50'000;
    const std::pair key(name, sources.content_hash(name));
    if (const auto known = libraries_.find(key); known != libraries_.end()) {
        return known->second;
    }
    if (material_count_ > most_materials) {
        libraries_.clear();
        material_count_ = 0;
    }
    std::shared_ptr<const Library> library = read_library(name, sources);
    material_count_ += library->materials.size() + 1;
    return libraries_[key] = std::move(library);
}

} // namespace kiln::pipeline::obj
