#include "os/termination.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <vector>

namespace kiln::pipeline::os {
namespace {

std::mutex hooks_mutex;
std::vector<const std::function<void()>*> hooks;

void run_newest_first(const std::function<void()>& then) {
    const std::scoped_lock lock(hooks_mutex);
    std::for_each(hooks.rbegin(), hooks.rend(), [](const std::function<void()>* hook) { (*hook)(); });
    then();
}

} // namespace

void TerminationHook::end_program(int status) {
    run_newest_first([] { std::fflush(nullptr); });
    std::_Exit(status);
}

TerminationHook::TerminationHook(std::function<void()> action) : action_(std::move(action)) {
    const std::scoped_lock lock(hooks_mutex);
    hooks.push_back(&action_);
    static std::once_flag watching;
    std::call_once(watching, watch, run_newest_first);
}

TerminationHook::~TerminationHook() {
    const std::scoped_lock lock(hooks_mutex);
    std::erase(hooks, &action_);
}

} // namespace kiln::pipeline::os
