#pragma once

// The lowest layer: a file's bytes, binary or ASCII, as a tree of records with values.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/limits.hpp"

namespace kiln::pipeline::fbx {

/// One value of a record. Text and arrays stay in the file's bytes until they are asked for.
struct Value {
    enum class Type : std::uint8_t { Integer, Real, Text, Array, DeflatedArray, TextArray };

    Type type = Type::Integer;
    /// Of a binary array, the format's letter for its elements.
    char element = 0;
    /// Whether a binary array's elements are big-endian.
    bool is_big_endian = false;
    /// Of an array.
    std::uint32_t count = 0;
    /// An integer, or the bits of a real.
    std::int64_t bits = 0;
    std::string_view bytes;

    [[nodiscard]] bool is_array() const { return type >= Type::Array; }
    [[nodiscard]] bool is_text() const { return type == Type::Text; }
    /// A text of one letter, as old takes use for their keys, is that letter's code. Other text is 0.
    [[nodiscard]] double real() const;
    [[nodiscard]] std::int64_t integer() const;
};

struct RecordTree;

/// A view of one record. One that is not there has no name, values or children, so look-ups can be chained.
class Record {
public:
    class Iterator;

    Record() = default;
    Record(const RecordTree& tree, std::uint32_t index) : tree_(&tree), index_(index) {}

    explicit operator bool() const { return tree_ != nullptr; }
    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::span<const Value> values() const;
    [[nodiscard]] std::string_view text(std::size_t index = 0) const;
    [[nodiscard]] double real(std::size_t index = 0, double fallback = 0.0) const;
    [[nodiscard]] std::int64_t integer(std::size_t index = 0, std::int64_t fallback = 0) const;

    /// The record's array, or its values one by one, as old files have them. For int32, int64, float and double.
    template <class Number>
    [[nodiscard]] std::vector<Number> numbers() const;
    /// How many `numbers` would give, without reading them.
    [[nodiscard]] std::size_t number_count() const;

    /// The first child of that name.
    [[nodiscard]] Record operator[](std::string_view child_name) const;
    [[nodiscard]] Iterator begin() const;
    [[nodiscard]] Iterator end() const;

    /// Fails as a damaged file, at this record's line or offset.
    [[noreturn]] void fail_here(std::string_view fault) const;

private:
    const RecordTree* tree_ = nullptr;
    std::uint32_t index_ = 0;
};

/// Over a record's children.
class Record::Iterator {
public:
    Iterator(const RecordTree* tree, std::uint32_t index) : tree_(tree), index_(index) {}

    Record operator*() const { return {*tree_, index_}; }
    Iterator& operator++();
    bool operator==(const Iterator& other) const { return index_ == other.index_; }

private:
    const RecordTree* tree_;
    std::uint32_t index_;
};

/// All records of a file. It points into the file's bytes, which must outlive it.
struct RecordTree {
    struct Entry {
        /// In the file, so it also says where the record is.
        std::string_view name;
        std::uint32_t first_value = 0;
        std::uint32_t value_count = 0;
        /// The entry after the last one under it.
        std::uint32_t end = 0;
    };

    std::string_view file;
    bool binary = false;
    /// As in 7400.
    std::int64_t version = 0;
    /// Each before its children; the first is the root.
    std::vector<Entry> entries;
    std::vector<Value> values;

    [[nodiscard]] Record root() const { return {*this, 0}; }

    /// For the parsers. `open` starts a record, which gets the values added next; `close` ends its children.
    std::uint32_t open(std::string_view name);
    void add(const Value& value);
    void close(std::uint32_t entry) { entries[entry].end = static_cast<std::uint32_t>(entries.size()); }

    /// `where` is the piece of the file that the fault starts with.
    [[noreturn]] void fail_at(std::string_view where, std::string_view fault) const;
};

inline constexpr std::string_view binary_signature = "Kaydara FBX Binary";

[[nodiscard]] RecordTree parse_binary(std::string_view file, const Limits& limits);
[[nodiscard]] RecordTree parse_ascii(std::string_view text, const Limits& limits);

/// Fails, by its number, for a version before 6.1 or after 7.
void check_version(std::int64_t version);

/// Bytes of one element of a binary array, or 0 for a letter that is not one's.
[[nodiscard]] std::size_t element_size(char letter);

/// An ASCII file's number, as a real unless it is written as a whole one. Returns its length, or 0 if there is none.
std::size_t parse_number(std::string_view text, Value& value);

} // namespace kiln::pipeline::fbx
