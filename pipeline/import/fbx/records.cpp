#include "import/fbx/records.hpp"

#include <bit>
#include <cmath>

#include "base/text.hpp"

namespace kiln::pipeline::fbx {

double Value::real() const {
    return type == Type::Real ? std::bit_cast<double>(bits) : static_cast<double>(integer());
}

std::int64_t Value::integer() const {
    if (type == Type::Real) {
        constexpr double largest = 9e18;
        return std::abs(real()) < largest ? static_cast<std::int64_t>(real()) : 0;
    }
    return is_text() && bytes.size() == 1 ? bytes[0] : bits;
}

std::string_view Record::name() const {
    return tree_ == nullptr ? "" : tree_->entries[index_].name;
}

std::span<const Value> Record::values() const {
    if (tree_ == nullptr) {
        return {};
    }
    const RecordTree::Entry& entry = tree_->entries[index_];
    return std::span(tree_->values).subspan(entry.first_value, entry.value_count);
}

std::string_view Record::text(std::size_t index) const {
    const std::span<const Value> all = values();
    return index < all.size() && all[index].is_text() ? all[index].bytes : "";
}

double Record::real(std::size_t index, double fallback) const {
    return index < values().size() ? values()[index].real() : fallback;
}

std::int64_t Record::integer(std::size_t index, std::int64_t fallback) const {
    return index < values().size() ? values()[index].integer() : fallback;
}

std::size_t Record::number_count() const {
    return !values().empty() && values()[0].is_array() ? values()[0].count : values().size();
}

Record Record::operator[](std::string_view child_name) const {
    for (const Record child : *this) {
        if (child.name() == child_name) {
            return child;
        }
    }
    return {};
}

Record::Iterator Record::begin() const {
    return {tree_, tree_ == nullptr ? 0 : index_ + 1};
}

Record::Iterator Record::end() const {
    return {tree_, tree_ == nullptr ? 0 : tree_->entries[index_].end};
}

Record::Iterator& Record::Iterator::operator++() {
    index_ = tree_->entries[index_].end;
    return *this;
}

void Record::fail_here(std::string_view fault) const {
    tree_->fail_at(name(), fmt::format("'{}' {}", excerpt(name()), fault));
}

std::uint32_t RecordTree::open(std::string_view name) {
    entries.push_back({name, static_cast<std::uint32_t>(values.size())});
    return static_cast<std::uint32_t>(entries.size() - 1);
}

void RecordTree::add(const Value& value) {
    values.push_back(value);
    ++entries.back().value_count;
}

void RecordTree::fail_at(std::string_view where, std::string_view fault) const {
    const auto offset = static_cast<std::size_t>(where.data() - file.data());
    throw Failure(Code::FileMalformed,
                  fmt::format("the FBX is damaged{}: {}; export it again",
                              binary ? fmt::format(" at offset {}", offset) : "", fault),
                  {.line = binary ? 0 : LineCounter(file).line_at(offset)});
}

void check_version(std::int64_t version) {
    constexpr std::int64_t oldest = 6100;
    constexpr std::int64_t first_unknown = 8000;
    if (version < oldest || version >= first_unknown) {
        fail(Code::FbxVersion,
             "this is FBX version {}.{} ({}), and kiln reads 6.1 and 7.x; export it as FBX 2013 to 2020",
             version / 1000, version / 100 % 10, version);
    }
}

} // namespace kiln::pipeline::fbx
