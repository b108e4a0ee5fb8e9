#include "build/reporter.hpp"

#include <algorithm>

#include "os/log.hpp"

namespace kiln::pipeline {

void Reporter::say(const Diagnostic& diagnostic) {
    if (said_.insert(to_string(diagnostic)).second) {
        ++(diagnostic.severity == Severity::Error ? summary_.errors : summary_.warnings);
        observer_.diagnostic(diagnostic);
    }
}

void Reporter::report_of_build(const std::vector<Diagnostic>& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        say(diagnostic);
        summary_.diagnostics.push_back(diagnostic);
    }
}

void Reporter::report(const Asset& asset) {
    const Product& product = asset.product;
    const std::vector<Diagnostic>& diagnostics = asset.diagnostics.all();
    std::for_each(diagnostics.begin(), diagnostics.end(), [this](const Diagnostic& one) { say(one); });
    const Origin origin = asset.diagnostics.failed() ? Origin::Failed : product.origin;
    ++summary_.assets[static_cast<std::size_t>(origin)];
    if (origin != Origin::Fresh) {
        write_log("{} {}: {} in {:.3f} s", to_string(asset.id.kind), asset.id.source, to_string(origin), asset.seconds);
    }
    const Run* run = asset.run;
    observer_.asset({asset.id, asset.source->file.path, origin, product.reason, asset.seconds,
                     run != nullptr ? std::span(run->outputs) : std::span<const Output>(), asset.measures, diagnostics,
                     product.inputs, product.searched_widely,
                     run != nullptr ? std::span(run->textures) : std::span<const TextureRequest>()});
}

} // namespace kiln::pipeline
