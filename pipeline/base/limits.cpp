#include "base/limits.hpp"

#include <algorithm>
#include <array>

#include "base/diagnostics.hpp"

namespace kiln::pipeline {

void Limit::check(std::uint64_t amount, std::string_view what) const {
    if (amount > value) {
        fail(Code::Limit, "{} {} is past the limit '{}' of {}; make it smaller{}", amount, what, name, value,
             amount <= ceiling ? ", or raise the limit" : "");
    }
}

bool Limits::are_within(const Limits& other) const {
    const auto values = [](Limits limits) {
        return std::apply([](const auto&... limit) { return std::array{limit.value...}; }, limits.fields());
    };
    const auto own = values(*this);
    return std::equal(own.begin(), own.end(), values(other).begin(), std::less_equal());
}

} // namespace kiln::pipeline
