#include "kiln-gl/preview/watcher.hpp"

#include <algorithm>
#include "base/cooked_names.hpp"

namespace kiln::tool {

Watcher::Listing Watcher::list() const {
    Listing listing;
    for (std::string& name : assets_.names("")) {
        if ((name.ends_with(pipeline::model_suffix) && assets_.is_of_first_argument(name)) ||
            name.ends_with(pipeline::set_suffix)) {
            (name.ends_with(pipeline::model_suffix) ? listing.models : listing.sets).push_back(std::move(name));
        } else if (name.ends_with(pipeline::cube_suffix)) {
            listing.cubes.push_back(std::move(name));
        }
    }
    std::transform(assets_.diagnostics().begin(), assets_.diagnostics().end(), std::back_inserter(listing.diagnostics),
                   [](const pipeline::Diagnostic& diagnostic) { return to_string(diagnostic); });
    return listing;
}

Reloaded Watcher::poll() {
    using namespace std::chrono_literals;
    const Clock::time_point now = Clock::now();
    if (!look_.valid() && (now >= next_ || forced_)) {
        started_ = now;
        look_ = std::async(std::launch::async, [this, all = std::exchange(forced_, false)] {
            assets_.cook_again(all);
            return list();
        });
    }
    if (!look_.valid() || look_.wait_for(0s) != std::future_status::ready) {
        return {};
    }
    listing_ = look_.get();
    // In a large tree it rests longer than it looks.
    next_ = now + std::clamp<Clock::duration>(2 * (now - started_), 150ms, 2s);
    return assets_.cache().reload();
}

} // namespace kiln::tool
