#include "files/sources.hpp"

namespace kiln::pipeline {

void warn_if_uncertain(const FoundFile& found, std::string_view what, std::string_view reference, Code ambiguous,
                       const Place& place, Diagnostics& diagnostics) {
    if (!found.rival.empty()) {
        diagnostics.warn(
            ambiguous,
            fmt::format("{} '{}' may be {} or {}, which differ; the first is used. Rename one, or correct the path",
                        what, reference, found.name, found.rival),
            place);
    }
    if (!found.other_model.empty()) {
        diagnostics.warn(Code::OtherModelsFile,
                         fmt::format("{} '{}' is missing, so {} is used, which seems to belong to {}; put the right "
                                     "file beside the model, or correct the path",
                                     what, reference, found.name, found.other_model),
                         place);
    }
}

} // namespace kiln::pipeline
