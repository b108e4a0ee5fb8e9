#pragma once

// Plain data as bytes, for keys, the build's records, and messages to workers. Equal values give equal bytes.
// A struct takes part by returning `std::tie` of its members from `fields()`.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include <glm/vec3.hpp>

#include "base/bytes.hpp"

namespace kiln::pipeline {

/// Stored as its own bytes, since it has no padding.
template <class Value>
concept Unpadded = std::has_unique_object_representations_v<Value> || std::is_floating_point_v<Value> ||
                   std::is_same_v<Value, glm::vec3>;

template <class Value>
concept HasFields = requires(Value& value) { value.fields(); };

class Encoder {
public:
    template <class Value>
    void put(const Value& value) {
        if constexpr (HasFields<Value>) {
            std::apply([this](const auto&... field) { (this->put(field), ...); }, const_cast<Value&>(value).fields());
        } else {
            static_assert(Unpadded<Value>);
            bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
        }
    }

    void put(const std::string& text) {
        put(static_cast<std::uint32_t>(text.size()));
        bytes_ += text;
    }

    template <class Value>
    void put(const std::optional<Value>& value) {
        put(value.has_value());
        if (value) {
            put(*value);
        }
    }

    template <class Value>
    void put(const std::vector<Value>& values) {
        put(static_cast<std::uint32_t>(values.size()));
        for (const Value& value : values) {
            put(value);
        }
    }

    template <class Value, std::size_t Count>
    void put(const std::array<Value, Count>& values) {
        for (const Value& value : values) {
            put(value);
        }
    }

    [[nodiscard]] std::string take() { return std::move(bytes_); }

private:
    std::string bytes_;
};

/// Safe on any bytes: it throws a Failure where they run out, and takes memory in step with what it has read. An enum
/// may come back with any value.
class Decoder {
public:
    explicit Decoder(std::string_view bytes) : reader_(as_bytes(bytes)) {}

    [[nodiscard]] bool at_end() const { return reader_.remaining() == 0; }

    template <class Value>
    void get(Value& value) {
        if constexpr (HasFields<Value>) {
            std::apply([this](auto&... field) { (this->get(field), ...); }, value.fields());
        } else {
            static_assert(Unpadded<Value>);
            value = reader_.read<Value>();
        }
    }

    void get(bool& value) { value = reader_.read<std::uint8_t>() != 0; }
    void get(std::string& text) { text = as_text(reader_.take(reader_.read<std::uint32_t>())); }

    template <class Value>
    void get(std::optional<Value>& value) {
        value.reset();
        if (reader_.read<std::uint8_t>() != 0) {
            get(value.emplace());
        }
    }

    template <class Value>
    void get(std::vector<Value>& values) {
        constexpr std::size_t most_reserved = 64;
        const std::size_t count = reader_.read<std::uint32_t>();
        values.clear();
        values.reserve(std::min(count, most_reserved));
        while (values.size() < count) {
            get(values.emplace_back());
        }
    }

    template <class Value, std::size_t Count>
    void get(std::array<Value, Count>& values) {
        for (Value& value : values) {
            get(value);
        }
    }

private:
    ByteReader reader_;
};

template <class... Values>
[[nodiscard]] std::string encode(const Values&... values) {
    Encoder encoder;
    (encoder.put(values), ...);
    return encoder.take();
}

/// Nothing unless the bytes are exactly one such value.
template <class Value>
[[nodiscard]] std::optional<Value> decode(std::string_view bytes) {
    try {
        Decoder decoder(bytes);
        Value value{};
        decoder.get(value);
        return decoder.at_end() ? std::optional(std::move(value)) : std::nullopt;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

} // namespace kiln::pipeline
