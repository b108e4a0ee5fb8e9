// A record's numbers, from whichever way the file holds them.

#include <algorithm>
#include <array>
#include <cstring>

#define ZLIB_CONST
#include <zlib.h>

#include "import/fbx/records.hpp"

namespace kiln::pipeline::fbx {
namespace {

/// Kept for each thread, as a file of clips has many thousands of small arrays, and starting zlib costs more than one.
class Inflater {
public:
    Inflater() {
        if (inflateInit(&stream_) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream_); }

    /// Returns whether `packed` holds exactly the bytes that `output` has room for.
    bool inflate_into(std::string_view packed, std::span<std::byte> output) {
        constexpr std::size_t largest_kept = 64 << 10;
        for (const Recent& recent : recent_) {
            if (recent.packed == packed && recent.unpacked.size() == output.size()) {
                std::copy(recent.unpacked.begin(), recent.unpacked.end(), output.begin());
                std::swap(recent_[0], recent_[static_cast<std::size_t>(&recent - recent_.data())]);
                return true;
            }
        }
        const bool sound = inflate_anew(packed, output);
        if (sound && output.size() <= largest_kept) {
            std::swap(recent_[0], recent_[1]);
            recent_[0].packed = packed;
            recent_[0].unpacked.assign(output.begin(), output.end());
        }
        return sound;
    }

private:
    struct Recent {
        std::string packed;
        Bytes unpacked;
    };

    bool inflate_anew(std::string_view packed, std::span<std::byte> output) {
        inflateReset(&stream_);
        stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
        stream_.avail_in = static_cast<uInt>(packed.size());
        stream_.next_out = reinterpret_cast<Bytef*>(output.data());
        stream_.avail_out = static_cast<uInt>(output.size());
        return inflate(&stream_, Z_FINISH) == Z_STREAM_END && stream_.total_out == output.size();
    }

    z_stream stream_{};
    /// The latest first. Baked curves take turns between their values and their times, which are the same for all.
    std::array<Recent, 2> recent_;
};

template <class Number>
Number convert(const Value& value) {
    return std::is_integral_v<Number> ? static_cast<Number>(value.integer()) : static_cast<Number>(value.real());
}

template <class Stored>
std::vector<Stored> read_stored(const Record& record, const Value& array) {
    thread_local Inflater inflater;
    std::vector<Stored> stored(array.count);
    if (array.type == Value::Type::Array) {
        std::memcpy(stored.data(), array.bytes.data(), array.bytes.size());
    } else if (!inflater.inflate_into(array.bytes, std::as_writable_bytes(std::span(stored)))) {
        record.fail_here("has a compressed array that does not unpack to its stated size");
    }
    if (array.is_big_endian) {
        std::ranges::transform(stored, stored.begin(), byte_swapped<Stored>);
    }
    return stored;
}

template <class Number, class Stored>
std::vector<Number> read_as(const Record& record, const Value& array) {
    std::vector<Stored> stored = read_stored<Stored>(record, array);
    if constexpr (std::is_same_v<Number, Stored>) {
        return stored;
    } else if constexpr (std::is_integral_v<Number> && std::is_floating_point_v<Stored>) {
        record.fail_here("has fractions where whole numbers belong");
    } else {
        std::vector<Number> numbers(stored.size());
        std::transform(stored.begin(), stored.end(), numbers.begin(),
                       [](Stored one) { return static_cast<Number>(one); });
        return numbers;
    }
}

template <class Number>
std::vector<Number> read_binary(const Record& record, const Value& array) {
    switch (array.element) {
        case 'd':
            return read_as<Number, double>(record, array);
        case 'f':
            return read_as<Number, float>(record, array);
        case 'l':
            return read_as<Number, std::int64_t>(record, array);
        case 'i':
            return read_as<Number, std::int32_t>(record, array);
        default:
            return read_as<Number, std::uint8_t>(record, array);
    }
}

template <class Number>
std::vector<Number> read_text(const Record& record, const Value& array) {
    std::vector<Number> numbers;
    numbers.reserve(array.count);
    for (std::string_view rest = array.bytes; !rest.empty();) {
        if (rest[0] == ',' || rest[0] <= ' ') {
            rest.remove_prefix(1);
            continue;
        }
        Value value;
        const std::size_t length = parse_number(rest, value);
        if (length == 0) {
            record.fail_here("has something in its array that is not a number");
        }
        numbers.push_back(convert<Number>(value));
        rest.remove_prefix(length);
    }
    if (numbers.size() != array.count) {
        record.fail_here(fmt::format("should have {} numbers, and has {}{}", array.count, numbers.size(),
                                     numbers.size() > array.count ? ", perhaps because of decimal commas" : ""));
    }
    return numbers;
}

} // namespace

std::size_t element_size(char letter) {
    return letter == 'd' || letter == 'l'   ? 8
           : letter == 'f' || letter == 'i' ? 4
           : letter == 'b' || letter == 'c' ? 1
                                            : 0;
}

template <class Number>
std::vector<Number> Record::numbers() const {
    const std::span<const Value> all = values();
    if (all.empty() || !all[0].is_array()) {
        std::vector<Number> numbers(all.size());
        std::transform(all.begin(), all.end(), numbers.begin(), convert<Number>);
        return numbers;
    }
    if (all[0].count == 0) {
        return {};
    }
    return all[0].type == Value::Type::TextArray ? read_text<Number>(*this, all[0])
                                                 : read_binary<Number>(*this, all[0]);
}

template std::vector<std::int32_t> Record::numbers() const;
template std::vector<std::int64_t> Record::numbers() const;
template std::vector<float> Record::numbers() const;
template std::vector<double> Record::numbers() const;

} // namespace kiln::pipeline::fbx
