#include <bit>

#include "import/fbx/records.hpp"

namespace kiln::pipeline::fbx {
namespace {

constexpr std::size_t byte_order_offset = 22;
/// From this version on, a record's three counts have 64 bits.
constexpr std::int64_t first_wide_version = 7500;
/// Deflate cannot shrink data by more than this.
constexpr std::uint64_t best_deflate_ratio = 1032;

class BinaryParser {
public:
    BinaryParser(std::string_view file, const Limits& limits)
        : reader_(as_bytes(file)), limits_(limits), tree_{.file = file, .binary = true} {}

    RecordTree parse() && {
        reader_.seek(byte_order_offset);
        is_big_endian_ = reader_.read<std::uint8_t>() != 0;
        tree_.version = native(reader_.read<std::uint32_t>());
        check_version(tree_.version);
        // About what files have; it saves copying the lists as they grow.
        tree_.entries.reserve(tree_.file.size() / 48);
        tree_.values.reserve(tree_.file.size() / 24);
        const std::uint32_t root = tree_.open(tree_.file.substr(0, 0));
        // The file's records end with an empty one, so one that is cut between two records is found out too.
        while (read_record(tree_.file.size(), 1)) {
        }
        tree_.close(root);
        return std::move(tree_);
    }

private:
    [[noreturn]] void fail_at(std::size_t offset, std::string_view fault) const {
        tree_.fail_at(tree_.file.substr(offset), fault);
    }

    template <class Number>
    [[nodiscard]] Number native(Number stored) const {
        return is_big_endian_ ? byte_swapped(stored) : stored;
    }

    std::uint64_t read_count() {
        return tree_.version >= first_wide_version ? native(reader_.read<std::uint64_t>())
                                                   : native(reader_.read<std::uint32_t>());
    }

    /// Returns false for the empty record that ends a list.
    bool read_record(std::size_t parent_end, std::size_t depth) {
        const std::size_t start = reader_.offset();
        const std::uint64_t end = read_count();
        const std::uint64_t value_count = read_count();
        const std::uint64_t values_size = read_count();
        const std::string_view name = as_text(reader_.take(reader_.read<std::uint8_t>()));
        if (end == 0) {
            return false;
        }
        if (end > parent_end && depth == 1) {
            fail_truncated(tree_.file.size());
        }
        if (end > parent_end || end < reader_.offset() || values_size > end - reader_.offset() ||
            value_count > values_size) {
            fail_at(start, "a record's counts do not fit its size");
        }
        limits_.nesting.check(depth, "records one inside another");
        const std::uint32_t entry = tree_.open(name);
        const std::size_t values_end = reader_.offset() + values_size;
        for (std::uint64_t index = 0; index < value_count; ++index) {
            tree_.add(read_value(values_end));
        }
        reader_.seek(values_end);
        while (reader_.offset() < end && read_record(end, depth + 1)) {
        }
        reader_.seek(end);
        tree_.close(entry);
        return true;
    }

    std::string_view take_within(std::size_t size, std::size_t end) {
        if (reader_.offset() + size > end) {
            fail_at(reader_.offset(), "a value is longer than its record");
        }
        return as_text(reader_.take(size));
    }

    template <class Stored>
    Value read_number(std::size_t end) {
        const Stored number = native(load<Stored>(as_bytes(take_within(sizeof(Stored), end)).data()));
        if constexpr (std::is_integral_v<Stored>) {
            return {.type = Value::Type::Integer, .bits = number};
        } else {
            return {.type = Value::Type::Real, .bits = std::bit_cast<std::int64_t>(double{number})};
        }
    }

    std::uint32_t read_size(std::size_t end) {
        return static_cast<std::uint32_t>(read_number<std::uint32_t>(end).bits);
    }

    Value read_value(std::size_t end) {
        switch (const char letter = take_within(1, end)[0]; letter) {
            case 'B':
            case 'C':
            case 'Z':
                return read_number<std::uint8_t>(end);
            case 'Y':
                return read_number<std::int16_t>(end);
            case 'I':
                return read_number<std::int32_t>(end);
            case 'L':
                return read_number<std::int64_t>(end);
            case 'F':
                return read_number<float>(end);
            case 'D':
                return read_number<double>(end);
            case 'S':
            case 'R':
                return {.type = Value::Type::Text, .bytes = take_within(read_size(end), end)};
            default:
                return read_array(letter, end);
        }
    }

    Value read_array(char letter, std::size_t end) {
        const std::size_t start = reader_.offset() - 1;
        if (element_size(letter) == 0) {
            fail_at(start, "a value is of an unknown type");
        }
        const std::uint32_t count = read_size(end);
        const std::uint32_t encoding = read_size(end);
        const std::string_view bytes = take_within(read_size(end), end);
        const std::uint64_t size = count * element_size(letter);
        if (encoding > 1 || (encoding == 0 ? size != bytes.size() : size > bytes.size() * best_deflate_ratio)) {
            fail_at(start,
                    fmt::format("an array claims {} numbers, which its {} bytes cannot hold", count, bytes.size()));
        }
        unpacked_ += size;
        limits_.memory_bytes.check(unpacked_, "bytes of arrays, once inflated,");
        return {
            encoding == 0 ? Value::Type::Array : Value::Type::DeflatedArray, letter, is_big_endian_, count, 0, bytes};
    }

    ByteReader reader_;
    const Limits& limits_;
    RecordTree tree_;
    bool is_big_endian_ = false;
    std::uint64_t unpacked_ = 0;
};

} // namespace

RecordTree parse_binary(std::string_view file, const Limits& limits) {
    return BinaryParser(file, limits).parse();
}

} // namespace kiln::pipeline::fbx
