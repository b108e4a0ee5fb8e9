#include "make_art/fbx_record.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>
#include <zlib.h>

#include "make_art/raw_bytes.hpp"

namespace kiln::art {
namespace {

using namespace std::string_literals;

std::string base64(const std::string& bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t first = 0; first < bytes.size(); first += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
        unsigned group = 0;
        for (std::size_t byte = 0; byte < 3; ++byte) {
            group = group << 8U | (byte < count ? static_cast<unsigned char>(bytes[first + byte]) : 0U);
        }
        for (std::size_t digit = 0; digit < 4; ++digit) {
            text += digit <= count ? digits[group >> (18 - 6 * digit) & 63U] : '=';
        }
    }
    return text;
}

struct AsText {
    template <class Number>
    std::string operator()(Number number) const {
        return fmt::format("{}", number);
    }
    std::string operator()(const std::string& text) const { return '"' + text + '"'; }
    std::string operator()(const FbxName& name) const { return (*this)(name.kind + "::" + name.name); }
    std::string operator()(const FbxContent& content) const { return ",\n \"" + base64(content.bytes) + '"'; }
    template <class Number>
    std::string operator()(const std::vector<Number>& numbers) const {
        std::string text = fmt::format("*{} {{\n a: ", numbers.size());
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            text += fmt::format("{}{}", index == 0 ? "" : ",", numbers[index]);
        }
        return text + "\n}";
    }
};

struct AsBytes {
    std::endian order;

    template <class... Numbers>
    [[nodiscard]] std::string raw(Numbers... numbers) const {
        std::string bytes;
        for (const std::string& one : {art::raw(numbers)...}) {
            bytes += order == std::endian::native ? one : std::string(one.rbegin(), one.rend());
        }
        return bytes;
    }

    std::string operator()(std::int32_t number) const { return "I" + raw(number); }
    std::string operator()(std::int64_t number) const { return "L" + raw(number); }
    std::string operator()(double number) const { return "D" + raw(number); }
    std::string operator()(const std::string& text) const {
        return "S" + raw(static_cast<std::uint32_t>(text.size())) + text;
    }
    std::string operator()(const FbxName& name) const { return (*this)(name.name + "\0\1"s + name.kind); }
    std::string operator()(const FbxContent& content) const { return "R" + (*this)(content.bytes).substr(1); }
    template <class Number>
    std::string operator()(const std::vector<Number>& numbers) const {
        const char code = (std::is_integral_v<Number> ? "il" : "fd")[sizeof(Number) / 8];
        std::string bytes;
        std::for_each(numbers.begin(), numbers.end(), [&](Number number) { bytes += raw(number); });
        const bool deflated = bytes.size() >= 64;
        if (deflated) {
            uLongf size = compressBound(static_cast<uLong>(bytes.size()));
            std::string packed(size, '\0');
            compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                     static_cast<uLong>(bytes.size()));
            bytes = packed.substr(0, size);
        }
        return raw(code, static_cast<std::uint32_t>(numbers.size()), deflated ? 1U : 0U,
                   static_cast<std::uint32_t>(bytes.size())) +
               bytes;
    }
};

/// Key data is written as its floats' bits, since some of them are not numbers but packed weights.
FbxValue as_bits(const FbxValue& floats) {
    std::vector<std::int32_t> bits;
    for (const float number : std::get<std::vector<float>>(floats)) {
        bits.push_back(std::bit_cast<std::int32_t>(number));
    }
    return bits;
}

void write_ascii(const FbxRecord& record, std::size_t depth, std::string& text) {
    text += std::string(depth, '\t') + record.name + ": ";
    for (std::size_t index = 0; index < record.values.size(); ++index) {
        const FbxValue& value = record.values[index];
        text +=
            (index == 0 ? "" : ", ") + std::visit(AsText(), record.name == "KeyAttrDataFloat" ? as_bits(value) : value);
    }
    if (!record.children.empty() || depth == 0) {
        text += " {\n";
        for (const FbxRecord& child : record.children) {
            write_ascii(child, depth + 1, text);
        }
        text += std::string(depth, '\t') + "}";
    }
    text += "\n";
}

/// `width` is the bytes of a record's offsets.
void write_binary(const FbxRecord& record, std::size_t width, const AsBytes& as_bytes, std::string& bytes) {
    const auto offset = [&](std::uint64_t number) {
        return width == 8 ? as_bytes.raw(number) : as_bytes.raw(static_cast<std::uint32_t>(number));
    };
    std::string values;
    for (const FbxValue& value : record.values) {
        values += std::visit(as_bytes, value);
    }
    const std::size_t start = bytes.size();
    bytes += offset(0) + offset(record.values.size()) + offset(values.size()) + static_cast<char>(record.name.size()) +
             record.name + values;
    for (const FbxRecord& child : record.children) {
        write_binary(child, width, as_bytes, bytes);
    }
    bytes.append(record.children.empty() && !record.values.empty() ? 0 : 3 * width + 1, '\0');
    bytes.replace(start, width, offset(bytes.size()));
}

} // namespace

FbxRecord& FbxRecord::add(std::string child_name, std::vector<FbxValue> child_values) {
    return children.emplace_back(FbxRecord{std::move(child_name), std::move(child_values), {}});
}

FbxRecord& FbxRecord::operator[](const std::string& child_name) {
    const auto found = std::find_if(children.begin(), children.end(),
                                    [&](const FbxRecord& child) { return child.name == child_name; });
    return found == children.end() ? add(child_name) : *found;
}

std::string fbx_ascii(const FbxRecord& root, int version) {
    std::string text = fmt::format("; FBX {}.{}.0 project file\n", version / 1000, version / 100 % 10);
    for (const FbxRecord& record : root.children) {
        write_ascii(record, 0, text);
    }
    return text;
}

std::string fbx_binary(const FbxRecord& root, int version, std::endian order) {
    const AsBytes as_bytes{order};
    const std::size_t width = version >= 7500 ? 8 : 4;
    std::string bytes = "Kaydara FBX Binary  \0\x1A"s + as_bytes.raw(order == std::endian::big, version);
    for (const FbxRecord& record : root.children) {
        write_binary(record, width, as_bytes, bytes);
    }
    return bytes.append(3 * width + 1, '\0');
}

} // namespace kiln::art
