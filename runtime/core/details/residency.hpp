#pragma once

// The eviction policy is related to W-TinyLFU: a window of recent items in front of a main part that is ranked by
// frequency. Einziger, Friedman and Manes, "TinyLFU: A Highly Efficient Cache Admission Policy", 2017.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace kiln {

/// Decides what stays within a budget of bytes. It knows items only by small numbers and sizes, and remembers those
/// that have left. One thread uses it at a time.
///
/// What stays is what has the most uses for its size, with uses fading as others follow. Beside that, a newcomer stays
/// for a while in a window of the latest ones. The window grows with each miss that keeping only the latest would have
/// spared, and shrinks with each hit that this would have missed, so no pattern of use does much worse than that.
class Residency {
public:
    using Item = std::uint32_t;

    explicit Residency(std::uint64_t budget) : budget_(budget) {}

    void set_budget(std::uint64_t budget);
    [[nodiscard]] std::uint64_t budget() const { return budget_; }
    [[nodiscard]] std::uint64_t resident_bytes() const { return resident_bytes_; }
    [[nodiscard]] std::uint64_t held_bytes() const { return held_bytes_; }
    [[nodiscard]] std::size_t resident_count() const { return resident_count_; }

    /// A new item, which is not resident.
    [[nodiscard]] Item add();
    /// Its number may be given out again.
    void forget(Item item);

    /// Makes the item resident if it is not, and keeps it so until `release`. Calls do not nest.
    void hold(Item item, std::uint64_t size);
    /// Counts a use of a held item, which was in memory already or has just been loaded.
    void use(Item item, bool was_resident);
    /// One that has not been used since it was loaded is expected to be, and for a while is the last to go.
    void release(Item item);

    /// The next item to go, which then no longer counts as resident. Nothing once the rest fit, or all are held.
    [[nodiscard]] std::optional<Item> evict();

private:
    static constexpr Item none = UINT32_MAX;
    enum class Place : std::uint8_t { Absent, Expected, Window, Main };

    struct Links {
        Item newer = none;
        Item older = none;
    };

    struct Record {
        std::uint64_t size = 0;
        /// The sum of the weights of its uses, and of all but the last.
        double score = 0.0;
        double earlier_score = 0.0;
        /// The weight when it was loaded ahead.
        double expected_since = 0.0;
        Links queue;
        Links shadow;
        std::uint32_t heap_position = 0;
        Place place = Place::Absent;
        bool held = false;
        bool in_shadow = false;
    };

    struct List {
        Links Record::* links;
        Item newest = none;
        Item oldest = none;
        std::uint64_t bytes = 0;
    };

    void push(List& list, Item item);
    void unlink(List& list, Item item);
    [[nodiscard]] double worth(Item item) const;
    void sift(std::size_t position);
    void enter(Item item, Place place);
    void leave(Item item);
    Item drop(Item item);
    void adapt_window(Item item, bool was_resident);
    void trim_shadow();

    std::uint64_t budget_;
    std::vector<Record> records_;
    std::vector<Item> free_;
    /// These three have the resident items that are not held. The heap has the least worth first.
    List expected_{&Record::queue};
    List window_{&Record::queue};
    std::vector<Item> heap_;
    /// What would be resident if only the latest were kept.
    List shadow_{&Record::shadow};
    std::uint64_t window_target_ = 0;
    /// Of a use now. It grows, which is to have all earlier ones fade.
    double weight_ = 1.0;
    std::uint64_t resident_bytes_ = 0;
    std::uint64_t held_bytes_ = 0;
    std::size_t resident_count_ = 0;
};

} // namespace kiln
