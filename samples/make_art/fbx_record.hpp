#pragma once

#include <bit>
#include <cstdint>
#include <list>
#include <string>
#include <variant>
#include <vector>

namespace kiln::art {

/// The content of a file, which the ASCII form holds as base64.
struct FbxContent {
    std::string bytes;
};

/// An object's name with its class, which the two forms join differently.
struct FbxName {
    std::string kind;
    std::string name;
};

using FbxValue =
    std::variant<std::int32_t, std::int64_t, double, std::string, FbxName, FbxContent, std::vector<std::int32_t>,
                 std::vector<std::int64_t>, std::vector<float>, std::vector<double>>;

struct FbxRecord {
    std::string name;
    std::vector<FbxValue> values;
    std::list<FbxRecord> children;

    FbxRecord& add(std::string child_name, std::vector<FbxValue> child_values = {});
    /// The first child of that name, which is added if there is none.
    FbxRecord& operator[](const std::string& child_name);
};

/// The children of `root` as a file.
[[nodiscard]] std::string fbx_ascii(const FbxRecord& root, int version);
/// Arrays of 64 bytes or more are deflated.
[[nodiscard]] std::string fbx_binary(const FbxRecord& root, int version, std::endian order = std::endian::little);

} // namespace kiln::art
