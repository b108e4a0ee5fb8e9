#include "cook/mesh/distinct.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "vectors.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::uint32_t free_place = UINT32_MAX;

/// `Words` is a constant for the common sizes, which makes it several times as fast.
template <class Words>
Distinct number_items(const std::byte* items, std::size_t count, Words words) {
    // The table is far larger than the CPU's caches, so places are asked for this many items ahead.
    constexpr std::size_t ahead = 16;
    std::vector<std::uint32_t> table(std::bit_ceil(count + count / 2 + 2), free_place);
    const int shift = 64 - std::countr_zero(table.size());
    const auto item = [&](std::size_t index) { return items + 4 * words * index; };
    const auto place_of = [&](std::size_t index) {
        std::uint64_t hash = 0;
        for (std::size_t word = 0; word < words; ++word) {
            std::uint32_t bits = 0;
            std::memcpy(&bits, item(index) + 4 * word, 4);
            hash = (hash ^ hash >> 29U ^ bits) * 0x9E3779B97F4A7C15ULL;
        }
        return (hash ^ hash >> 32U) * 0xD6E8FEB86659FD93ULL >> shift;
    };
    Distinct distinct{std::vector<std::uint32_t>(count)};
    std::array<std::size_t, ahead> places{};
    for (std::size_t next = 0; next < count + ahead; ++next) {
        std::size_t& place = places[next % ahead];
        if (const std::size_t index = next - ahead; next >= ahead) {
            for (std::size_t step = 1;
                 table[place] != free_place && std::memcmp(item(table[place]), item(index), 4 * words) != 0; ++step) {
                place = (place + step) & (table.size() - 1);
            }
            const bool is_new = table[place] == free_place;
            distinct.numbers[index] =
                is_new ? static_cast<std::uint32_t>(distinct.count++) : distinct.numbers[table[place]];
            table[place] = is_new ? static_cast<std::uint32_t>(index) : table[place];
        }
        if (next < count) {
            place = place_of(next);
            KILN_PREFETCH(&table[place]);
        }
    }
    return distinct;
}

template <std::size_t Count>
constexpr std::integral_constant<std::size_t, Count> fixed;

} // namespace

std::vector<std::uint32_t> Distinct::firsts() const {
    std::vector<std::uint32_t> items(count);
    for (std::size_t item = numbers.size(); item-- > 0;) {
        items[numbers[item]] = static_cast<std::uint32_t>(item);
    }
    return items;
}

Distinct number_distinct(const void* items, std::size_t count, std::size_t words) {
    const auto with = [&](auto size) { return number_items(static_cast<const std::byte*>(items), count, size); };
    switch (words) {
        case 1:
            return with(fixed<1>);
        case 2:
            return with(fixed<2>);
        case 3:
            return with(fixed<3>);
        case 6:
            return with(fixed<6>);
        case 8:
            return with(fixed<8>);
        default:
            return with(words);
    }
}

} // namespace kiln::pipeline
