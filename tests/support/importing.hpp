#pragma once

#include <string>

#include "cook/model/cook_model.hpp"
#include "import/import.hpp"

namespace kiln::test {

/// A folder with nothing in it.
class NoSources : public pipeline::Sources {
public:
    using Names = std::vector<std::string>;

    Names find_at(std::string_view /*reference*/, const std::string& /*holder*/) override { return {}; }
    pipeline::FoundFile find_file(std::string_view /*reference*/, const std::string& /*holder*/) override { return {}; }
    pipeline::FoundFile find_image(std::span<const std::string> /*references*/,
                                   const std::string& /*holder*/) override {
        return {};
    }
    Blob read(const std::string& /*name*/) override { return {}; }
    bool same_content(const std::string& /*one*/, const std::string& /*other*/) override { return false; }
    pipeline::ImageFacts image_facts(const std::string& /*name*/) override { return {}; }
    pipeline::TextureSettings image_settings() override { return {}; }
};

/// What an importer needs, for a model in no folder.
struct LoneFile {
    explicit LoneFile(const std::string& file) : name(file), diagnostics(file) {}

    std::string name;
    NoSources sources;
    pipeline::Settings settings;
    pipeline::Diagnostics diagnostics;

    [[nodiscard]] pipeline::ImportContext context() {
        return {name, sources, settings.import, settings.limits, diagnostics};
    }
    [[nodiscard]] pipeline::SourceScene import(std::string_view content) {
        return import_scene(pipeline::as_bytes(content), context());
    }
    [[nodiscard]] pipeline::CookedModel cook(std::string_view content) {
        return cook_model(import(content), {name, settings, pipeline::Arrangement::Flat, sources, diagnostics});
    }
};

} // namespace kiln::test
