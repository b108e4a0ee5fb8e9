#pragma once

// The second layer: the file's container, its buffers and its buffer views.

#include <map>
#include <memory>

#include "import/gltf/value.hpp"
#include "import/import.hpp"

namespace kiln::pipeline::gltf {

/// A glTF file's JSON and buffers. It points into the file's bytes, which must outlive it. Buffers are read when they
/// are first needed.
class Document {
public:
    Document(ByteSpan file, const ImportContext& context);
    Document(const Document&) = delete;
    ~Document();

    [[nodiscard]] const ImportContext& context() const { return context_; }
    [[nodiscard]] Value root() const { return Value(*json_); }
    /// Returns the element of a top-level list that `index` names.
    [[nodiscard]] Value at(std::string_view list, const Value& index) const {
        return root()[list].element(index.index_into(root()[list]));
    }

    /// Returns the bytes of a buffer view, decompressed if need be.
    [[nodiscard]] ByteSpan bytes_of(const Value& view);

    /// Counts memory that is about to be allocated, since a small file can refer to the same data many times.
    void charge(std::uint64_t bytes);

private:
    /// The part of a buffer that a view, or its compression extension, names.
    [[nodiscard]] ByteSpan range_of(const Value& view);
    [[nodiscard]] Blob load_buffer(const Value& buffer, bool is_first) const;

    const ImportContext& context_;
    std::unique_ptr<nlohmann::json> json_;
    std::optional<ByteSpan> binary_chunk_;
    std::map<std::size_t, Blob> buffers_;
    std::map<const void*, Bytes> decompressed_;
    std::uint64_t charged_ = 0;
};

/// Returns the content of a `data:` URI, or nothing for any other URI.
[[nodiscard]] std::optional<Bytes> decode_data_uri(const Value& uri);

/// Decodes a buffer view by its EXT_meshopt_compression or KHR_meshopt_compression object.
[[nodiscard]] Bytes decode_meshopt(const Value& extension, ByteSpan compressed, Document& document);

} // namespace kiln::pipeline::gltf
