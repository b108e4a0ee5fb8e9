#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace kiln::pipeline {

using Json = nlohmann::ordered_json;

/// On one line for an `indent` of -1. Bytes that are not UTF-8 are replaced.
[[nodiscard]] inline std::string json_text(const Json& json, int indent = 2) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace kiln::pipeline
