#include "os/termination.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

namespace kiln::pipeline::os {
namespace {

std::mutex hooks_mutex;
std::vector<const std::function<void()>*> hooks;

} // namespace

TerminationHook::TerminationHook(std::function<void()> action) : action_(std::move(action)) {
    const std::scoped_lock lock(hooks_mutex);
    hooks.push_back(&action_);
    static std::once_flag watching;
    std::call_once(watching, watch, [](const std::function<void()>& then) {
        const std::scoped_lock own(hooks_mutex);
        std::for_each(hooks.rbegin(), hooks.rend(), [](const std::function<void()>* hook) { (*hook)(); });
        then();
    });
}

TerminationHook::~TerminationHook() {
    const std::scoped_lock lock(hooks_mutex);
    std::erase(hooks, &action_);
}

} // namespace kiln::pipeline::os
