#include "import/gltf/document.hpp"

#include <nlohmann/json.hpp>

#include "base/base64.hpp"
#include "base/text.hpp"
#include "files/file_sniffing.hpp"

namespace kiln::pipeline::gltf {
namespace {

[[noreturn]] void fail_version(std::string_view version) {
    fail(Code::FileKind, "this is glTF {}, and kiln reads glTF 2; export it as glTF 2.0", excerpt(version));
}

/// Returns the JSON chunk of a GLB, and finds its binary chunk.
std::string_view split_glb(ByteSpan file, std::optional<ByteSpan>& binary) {
    using namespace std::string_view_literals;
    constexpr std::size_t chunk_header_size = 8;
    ByteReader reader(file);
    const auto [magic, version, length] = reader.read<std::array<std::uint32_t, 3>>();
    if (version != 2) {
        fail_version(std::to_string(version));
    }
    ByteReader(file).require(length);
    std::optional<std::string_view> json;
    while (reader.offset() + chunk_header_size <= length) {
        const auto size = reader.read<std::uint32_t>();
        const std::string_view type = as_text(reader.take(4));
        const ByteSpan content = reader.take(size);
        json = !json && type == "JSON" ? as_text(content) : json;
        binary = !binary && type == "BIN\0"sv ? content : binary;
    }
    if (!json) {
        fail(Code::FileMalformed, "the GLB has no JSON chunk; export it again");
    }
    return *json;
}

nlohmann::json parse_json(std::string_view file, bool has_lines) {
    std::string storage;
    const std::string text = to_utf8(decode_text(file, storage));
    refuse_unmarked_wide_text(text);
    if (!trim(text).starts_with('{')) {
        fail_wrong_kind(as_bytes(file), "a glTF file");
    }
    try {
        return nlohmann::json::parse(text, nullptr, true, true);
    } catch (const nlohmann::json::parse_error& error) {
        const Place place{.line = has_lines ? LineCounter(text).line_at(std::min(error.byte, text.size())) : 0};
        if (error.byte > text.size()) {
            throw Failure(Code::FileTruncated,
                          "the file is cut short: it ends inside its JSON; copy or export it again", place);
        }
        const std::size_t start = error.byte - std::min<std::size_t>(error.byte, 20);
        throw Failure(
            Code::FileMalformed,
            fmt::format("its JSON has a syntax error near '{}'; export it again", trim(text.substr(start, 30))), place);
    } catch (const nlohmann::json::out_of_range&) {
        fail(Code::NotANumber, "its JSON has a number that is too large; export it again");
    }
}

} // namespace

Document::Document(ByteSpan file, const ImportContext& context) : context_(context) {
    const bool is_binary = as_text(file).starts_with("glTF");
    json_ = std::make_unique<nlohmann::json>(
        parse_json(is_binary ? split_glb(file, binary_chunk_) : as_text(file), !is_binary));
    if (const std::string_view version = root()["asset"]["version"].text("2.0"); !version.starts_with('2')) {
        fail_version(version);
    }
}

Document::~Document() = default;

void Document::charge(std::uint64_t bytes) {
    context_.limits.memory_bytes.check(charged_ += bytes, "bytes of vertices, keys and nodes");
}

std::optional<Bytes> decode_data_uri(const Value& uri) {
    const std::string_view text = uri.text();
    if (!text.starts_with("data:")) {
        return std::nullopt;
    }
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos || !text.substr(0, comma).ends_with(";base64")) {
        uri.fail_here("is a data URI that is not in Base64");
    }
    return decode_base64(text.substr(comma + 1));
}

Blob Document::load_buffer(const Value& buffer, bool is_first) const {
    if (!buffer["uri"]) {
        if (!is_first || !binary_chunk_) {
            buffer.fail_here("has no data");
        }
        return Blob::from_memory(*binary_chunk_, "the binary chunk");
    }
    if (std::optional<Bytes> bytes = decode_data_uri(buffer["uri"])) {
        return Blob::from_vector(*std::move(bytes), "its data URI");
    }
    const std::string_view uri = buffer["uri"].text();
    const FoundFile found = context_.sources.find_file(uri, context_.name);
    // Another model's buffer would be read as nonsense.
    if (found.name.empty() || !found.other_model.empty()) {
        fail(Code::FileUnreadable, "its buffer '{}' was not found{}; put it beside the model", uri,
             found.name.empty() ? "" : fmt::format(", and {} belongs to {}", found.name, found.other_model));
    }
    warn_if_uncertain(found, "buffer", uri, Code::LibraryAmbiguous, {}, context_.diagnostics);
    Blob file = context_.sources.read(found.name);
    if (file.bytes().size() < buffer["byteLength"].whole(0)) {
        try {
            refuse_wrong_content(file.bytes());
            fail_truncated(file.bytes().size());
        } catch (const Failure& failure) {
            fail(failure.code(), "its buffer {}: {}", found.name, failure.what());
        }
    }
    return file;
}

ByteSpan Document::range_of(const Value& view) {
    const std::size_t index = view["buffer"].index_into(root()["buffers"]);
    if (!buffers_.contains(index)) {
        buffers_.emplace(index, load_buffer(root()["buffers"].element(index), index == 0));
    }
    const ByteSpan buffer = buffers_.at(index).bytes();
    const std::size_t offset = view["byteOffset"].whole(0);
    const std::size_t length = view["byteLength"].whole();
    if (offset + length > buffer.size()) {
        view.fail_here(
            fmt::format("is out of range: it ends at byte {} of a buffer of {}", offset + length, buffer.size()));
    }
    return buffer.subspan(offset, length);
}

ByteSpan Document::bytes_of(const Value& view) {
    for (const std::string_view name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        if (const Value extension = view.extension(name)) {
            if (!decompressed_.contains(view.id())) {
                decompressed_.emplace(view.id(), decode_meshopt(extension, range_of(extension), *this));
            }
            return decompressed_.at(view.id());
        }
    }
    return range_of(view);
}

} // namespace kiln::pipeline::gltf
