#include "cooked_tree.hpp"

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "console.hpp"

namespace kiln::tool {

namespace fs = std::filesystem;

CookedTree::CookedTree(const std::string& argument) {
    std::error_code error;
    single_ = !fs::is_directory(argument, error);
    if (single_) {
        require(Blob::from_file(argument));
        names_ = {argument};
        return;
    }
    prefix_ = (fs::path(argument) / "").string();
    for (fs::recursive_directory_iterator entry(argument, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
        if (entry->path().filename() == ".kiln") {
            entry.disable_recursion_pending();
        } else if (std::error_code ignored;
                   pipeline::kind_by_name(entry->path().string()) && !entry->is_directory(ignored)) {
            names_.push_back(entry->path().lexically_relative(argument).generic_string());
        }
    }
    if (error) {
        pipeline::fail(pipeline::Code::FileUnreadable, "cannot read all of the folder: {}", error.message());
    }
    std::sort(names_.begin(), names_.end());
}

Result<Blob> CookedTree::open(const std::string& name) const {
    return Blob::from_file(prefix_ + name);
}

} // namespace kiln::tool
