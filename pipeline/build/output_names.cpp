#include "build/output_names.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "files/source_kinds.hpp"
#include "image/image.hpp"

namespace kiln::pipeline {

bool OutputNames::is_same(const Claim& one, const Claim& other) const {
    if (one.name != other.name || one.source.path == other.source.path) {
        return one.name == other.name;
    }
    const auto hash_of = [this](const Claim& claim) { return hashes_.of(claim.source.path, {}).hash; };
    return arrangement_ == Arrangement::Flat && is_image_name(one.source.name) && is_image_name(other.source.name) &&
           hash_of(one) == hash_of(other);
}

void OutputNames::object(const Claim& first, const Claim& second, Diagnostics& diagnostics) const {
    const std::string both = fmt::format("{} and {}", to_utf8(first.source.path), to_utf8(second.source.path));
    if (first.name == second.name ||
        (ignore_case_ && (!is_windows || upper_case(first.name) == upper_case(second.name)))) {
        diagnostics.error(
            Code::NameCollision,
            fmt::format("{} would both be written as {}; rename one{}", both, first.name,
                        arrangement_ == Arrangement::Flat ? ", or keep their folders apart with 'kiln build'" : ""));
    } else {
        diagnostics.warn(Code::NameCase,
                         fmt::format("the names of {} differ only in letter case, so on Windows or macOS one "
                                     "would replace the other; rename one",
                                     both));
    }
}

bool OutputNames::is_free(const Claim& claim) const {
    const auto rivals = claims_.find(fold(claim.name));
    return rivals == claims_.end() || rivals->second.empty() ||
           std::any_of(rivals->second.begin(), rivals->second.end(),
                       [&](const Claim& rival) { return is_same(rival, claim); });
}

bool OutputNames::take(std::vector<Claim> claims, Diagnostics& diagnostics) {
    std::vector<std::vector<Claim>*> taken;
    // An asset's files all have its name in theirs, so one message is enough.
    for (std::size_t index = 0; index < claims.size() && check_name_for_windows(claims[index].name, diagnostics);) {
        ++index;
    }
    diagnostics.guard([&] {
        for (Claim& claim : claims) {
            std::vector<Claim>& rivals = claims_[fold(claim.name)];
            if (std::any_of(rivals.begin(), rivals.end(), [&](const Claim& rival) { return is_same(rival, claim); })) {
                continue;
            }
            if (!rivals.empty()) {
                const auto exact = std::find_if(rivals.begin(), rivals.end(),
                                                [&](const Claim& rival) { return rival.name == claim.name; });
                object(exact == rivals.end() ? rivals.front() : *exact, claim, diagnostics);
            }
            rivals.push_back(std::move(claim));
            taken.push_back(&rivals);
        }
    });
    if (diagnostics.failed()) {
        std::for_each(taken.begin(), taken.end(), [](std::vector<Claim>* rivals) { rivals->pop_back(); });
    }
    return !diagnostics.failed();
}

} // namespace kiln::pipeline
