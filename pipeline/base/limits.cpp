#include "base/limits.hpp"

#include "base/diagnostics.hpp"

namespace kiln::pipeline {

void Limit::check(std::uint64_t amount, std::string_view what) const {
    if (amount > value) {
        fail(Code::Limit, "{} {} is past the limit '{}' of {}; make it smaller{}", amount, what, name, value,
             amount <= ceiling ? ", or raise the limit" : "");
    }
}

} // namespace kiln::pipeline
