#include "cook/model/image_catalog.hpp"

#include "base/files.hpp"

namespace kiln::pipeline {

const ImageFacts& ImageCatalog::facts(const SourceFile& image) const {
    return facts_.get(image.path, [&] {
        ImageFacts facts;
        try {
            const Settings settings = config_.settings_for(image.name);
            const Blob file = read_source(image.path, settings.limits);
            facts.hash = hash_bytes(file.bytes());
            facts.traits = traits_of(read_image(file.bytes(), settings.limits), settings.texture);
        } catch (const Failure& failure) {
            const bool other_kind = !is_image_name(image.name) && failure.code() == Code::FileKind;
            facts.failure = other_kind ? Failure(Code::TextureUnusable, failure.what()) : failure;
        }
        return facts;
    });
}

} // namespace kiln::pipeline
