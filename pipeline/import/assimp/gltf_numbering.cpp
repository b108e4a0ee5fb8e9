#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "import/assimp/screening.hpp"

namespace kiln::pipeline::assimp {
namespace {

using Json = nlohmann::ordered_json;

/// A GLB starts with its signature, its version and its length, and then the length and the type of its JSON.
constexpr std::size_t glb_length_offset = 8;
constexpr std::size_t glb_json_offset = 20;

Json parse(std::string_view text, const Limits& limits) {
    // Writing JSON, and Assimp's reading of it, go down one call for each level.
    std::size_t depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
        quoted = quoted != (text[at] == '"');
        if (!quoted && (text[at] == '[' || text[at] == '{')) {
            limits.nesting.check(++depth, "or more JSON values one inside another");
        } else if (!quoted && depth > 0 && (text[at] == ']' || text[at] == '}')) {
            --depth;
        }
    }
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        fail(depth > 0 ? Code::FileTruncated : Code::FileMalformed, "its JSON is {}: {}; export it again",
             depth > 0 ? "cut short" : "damaged", error.what());
    }
}

/// Assimp reads what is no number as some number. JavaScript writes NaN as null.
void check_numbers(const Json& value) {
    const std::set<std::string_view> numeric = {"translation", "rotation", "scale",    "matrix",
                                                "weights",     "offset",   "strength", "alphaCutoff"};
    for (auto member = value.begin(); value.is_structured() && member != value.end(); ++member) {
        const std::string key = value.is_object() ? member.key() : "";
        if ((numeric.contains(key) || key.ends_with("Factor")) && !member->is_null() &&
            !std::all_of(member->begin(), member->end(), [](const Json& one) { return one.is_number(); })) {
            fail(Code::NotANumber, "a '{}' has a value that is not a number: {}; correct it and export again", key,
                 excerpt(member->dump()));
        }
        if (key != "extras") {
            check_numbers(*member);
        }
    }
}

std::vector<std::string> rename_nodes(Json& nodes, const Limits& limits) {
    std::vector<std::string> names;
    std::vector<std::vector<std::size_t>> children(nodes.size());
    for (Json& node : nodes) {
        if (!node.is_object()) {
            fail(Code::FileMalformed, "node {} is not an object; export it again", names.size());
        }
        for (const Json& child : node.value("children", Json::array())) {
            children[names.size()].push_back(child.is_number_unsigned() ? child.get<std::size_t>() : nodes.size());
        }
        const std::string number = std::to_string(names.size());
        names.push_back(node["name"].is_string() ? node["name"].get<std::string>() : "node" + number);
        node["name"] = number;
    }
    check_node_graph(children, limits);
    return names;
}

} // namespace

NumberedGltf number_gltf_nodes(ByteSpan file, const Limits& limits) {
    const bool binary = as_text(file).starts_with("glTF");
    ByteReader reader(file);
    ByteSpan json_bytes = file;
    if (binary) {
        reader.seek(glb_length_offset);
        ByteReader(file).require(reader.read<std::uint32_t>());
        const auto json_size = reader.read<std::uint32_t>();
        reader.seek(glb_json_offset);
        json_bytes = reader.take(json_size);
    }
    Json json = parse(as_text(json_bytes), limits);
    if (!json.is_object() || (json.contains("nodes") && !json["nodes"].is_array())) {
        fail(Code::FileKind, "this is not glTF 2; export it again");
    }
    check_numbers(json);
    NumberedGltf result;
    if (json.contains("nodes")) {
        result.node_names = rename_nodes(json["nodes"], limits);
    }
    std::string text = json.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const ByteSpan rest = binary ? file.last(reader.remaining()) : ByteSpan();
    if (binary) {
        result.file.assign(file.begin(), file.begin() + glb_length_offset);
        append(result.file, static_cast<std::uint32_t>(glb_json_offset + text.size() + rest.size()));
        append(result.file, static_cast<std::uint32_t>(text.size()));
        text.insert(0, "JSON");
    }
    for (const ByteSpan part : {as_bytes(text), rest}) {
        result.file.insert(result.file.end(), part.begin(), part.end());
    }
    return result;
}

} // namespace kiln::pipeline::assimp
