#include "base/diagnostics.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace kiln::pipeline {

std::string to_string(const Diagnostic& diagnostic, bool color) {
    const bool is_error = diagnostic.severity == Severity::Error;
    std::string label = is_error ? "error" : "warning";
    if (color) {
        label = fmt::format("\x1b[1;{}m{}\x1b[0m", is_error ? 31 : 33, label);
    }
    const std::string line = diagnostic.place.line > 0 ? fmt::format(":{}", diagnostic.place.line) : "";
    return fmt::format("{}{}: {}: {} [{}]", printable(diagnostic.place.file), line, label,
                       printable(diagnostic.message), to_string(diagnostic.code));
}

void Diagnostics::warn(Code code, std::string message, Place place) {
    constexpr std::ptrdiff_t most_of_one_code = 20;
    const auto setting = severities_.find(code);
    const Severity severity = setting == severities_.end() ? Severity::Warning : setting->second;
    const auto of_code = std::count_if(all_.begin(), all_.end(), [&](const auto& said) { return said.code == code; });
    const bool repeat =
        std::any_of(all_.begin(), all_.end(), [&](const auto& said) { return said.message == message; });
    if (severity == Severity::Off || repeat || of_code > most_of_one_code) {
        return;
    }
    if (of_code == most_of_one_code) {
        add({severity, code, {}, "there are more of this kind, which are not shown"});
    } else {
        add({severity, code, std::move(place), std::move(message)});
    }
}

void Diagnostics::error(Code code, std::string message, Place place) {
    add({Severity::Error, code, std::move(place), std::move(message)});
}

bool Diagnostics::guard(const std::function<void()>& work) {
    try {
        work();
    } catch (const Failure& failure) {
        error(failure.code(), failure.what(), failure.place());
    } catch (const std::bad_alloc&) {
        error(Code::Limit, "there is not enough memory to cook it; free some, or use fewer jobs");
    } catch (const std::exception& exception) {
        error(Code::Internal, fmt::format("kiln failed unexpectedly ({}); please report it", exception.what()));
    }
    return !failed_;
}

void Diagnostics::add(Diagnostic diagnostic) {
    if (diagnostic.place.file.empty()) {
        diagnostic.place.file = file_;
    }
    failed_ = failed_ || diagnostic.severity == Severity::Error;
    all_.push_back(std::move(diagnostic));
}

} // namespace kiln::pipeline
