#include "residency.hpp"

#include <algorithm>

namespace kiln {
namespace {

/// A use counts half after this many further ones for each resident item.
constexpr double half_life = 16.0;
constexpr double log_of_two = 0.693;
/// What was loaded ahead is expected for this growth of the weight: two half-lives.
constexpr double patience = 4.0;
/// A miss that nothing would have spared narrows the window by its size over this, so that a wide one does not stay.
constexpr std::uint64_t leak = 16;
constexpr double largest_weight = 1e100;

} // namespace

void Residency::set_budget(std::uint64_t budget) {
    budget_ = budget;
    window_target_ = std::min(window_target_, budget);
    trim_shadow();
}

Residency::Item Residency::add() {
    if (free_.empty()) {
        records_.emplace_back();
        // So that no later call but this one needs memory.
        heap_.reserve(records_.capacity());
        free_.reserve(records_.capacity());
        return static_cast<Item>(records_.size() - 1);
    }
    const Item item = free_.back();
    free_.pop_back();
    return item;
}

void Residency::forget(Item item) {
    if (records_[item].place != Place::Absent) {
        drop(item);
    }
    if (records_[item].in_shadow) {
        unlink(shadow_, item);
    }
    records_[item] = {};
    free_.push_back(item);
}

void Residency::push(List& list, Item item) {
    records_[item].*list.links = {none, list.newest};
    (list.newest == none ? list.oldest : (records_[list.newest].*list.links).newer) = item;
    list.newest = item;
    list.bytes += records_[item].size;
}

void Residency::unlink(List& list, Item item) {
    const Links links = records_[item].*list.links;
    (links.newer == none ? list.newest : (records_[links.newer].*list.links).older) = links.older;
    (links.older == none ? list.oldest : (records_[links.older].*list.links).newer) = links.newer;
    list.bytes -= records_[item].size;
}

double Residency::worth(Item item) const {
    return records_[item].score / static_cast<double>(records_[item].size + 1);
}

void Residency::sift(std::size_t position) {
    const Item item = heap_[position];
    const auto fill_from = [&](std::size_t other) {
        heap_[position] = heap_[other];
        records_[heap_[position]].heap_position = static_cast<std::uint32_t>(position);
        position = other;
    };
    while (position > 0 && worth(item) < worth(heap_[(position - 1) / 2])) {
        fill_from((position - 1) / 2);
    }
    for (std::size_t child = 2 * position + 1; child < heap_.size(); child = 2 * position + 1) {
        child += child + 1 < heap_.size() && worth(heap_[child + 1]) < worth(heap_[child]) ? 1 : 0;
        if (worth(item) <= worth(heap_[child])) {
            break;
        }
        fill_from(child);
    }
    heap_[position] = item;
    records_[item].heap_position = static_cast<std::uint32_t>(position);
}

void Residency::enter(Item item, Place place) {
    records_[item].place = place;
    if (place == Place::Main) {
        heap_.push_back(item);
        sift(heap_.size() - 1);
    } else {
        push(place == Place::Window ? window_ : expected_, item);
    }
}

void Residency::leave(Item item) {
    const Record& record = records_[item];
    if (record.place != Place::Main) {
        unlink(record.place == Place::Window ? window_ : expected_, item);
        return;
    }
    const std::size_t position = record.heap_position;
    heap_[position] = heap_.back();
    heap_.pop_back();
    if (position < heap_.size()) {
        sift(position);
    }
}

Residency::Item Residency::drop(Item item) {
    Record& record = records_[item];
    if (record.held) {
        held_bytes_ -= record.size;
    } else {
        leave(item);
    }
    record.place = Place::Absent;
    record.held = false;
    resident_bytes_ -= record.size;
    --resident_count_;
    return item;
}

void Residency::hold(Item item, std::uint64_t size) {
    Record& record = records_[item];
    if (record.place == Place::Absent) {
        shadow_.bytes += record.in_shadow ? size - record.size : 0;
        record.size = size;
        record.place = Place::Expected;
        record.expected_since = weight_;
        resident_bytes_ += size;
        ++resident_count_;
    } else {
        leave(item);
    }
    record.held = true;
    held_bytes_ += record.size;
}

void Residency::trim_shadow() {
    while (shadow_.bytes > budget_) {
        records_[shadow_.oldest].in_shadow = false;
        unlink(shadow_, shadow_.oldest);
    }
}

void Residency::adapt_window(Item item, bool was_resident) {
    Record& record = records_[item];
    if (record.in_shadow) {
        window_target_ += was_resident ? 0 : std::min(record.size, budget_ - window_target_);
        unlink(shadow_, item);
    } else {
        window_target_ -= std::min(window_target_, was_resident ? record.size : record.size / leak);
    }
    record.in_shadow = record.size <= budget_;
    if (record.in_shadow) {
        push(shadow_, item);
        trim_shadow();
    }
}

void Residency::use(Item item, bool was_resident) {
    Record& record = records_[item];
    // That it was loaded ahead says nothing of the window.
    adapt_window(item, was_resident && record.place != Place::Expected);
    record.place = record.place == Place::Expected ? Place::Window : record.place;
    record.earlier_score = record.score;
    record.score += weight_;
    weight_ *= 1 + log_of_two / (half_life * static_cast<double>(resident_count_));
    if (weight_ > largest_weight) {
        for (Record& each : records_) {
            each.score /= weight_;
            each.earlier_score /= weight_;
            each.expected_since /= weight_;
        }
        weight_ = 1.0;
    }
}

void Residency::release(Item item) {
    Record& record = records_[item];
    record.held = false;
    held_bytes_ -= record.size;
    if (record.size > budget_) {
        // Where it is the first to go, and takes no other with it.
        record.score = 0.0;
        record.place = Place::Main;
    }
    enter(item, record.place);
}

std::optional<Residency::Item> Residency::evict() {
    while (expected_.oldest != none && weight_ > patience * records_[expected_.oldest].expected_since) {
        const Item item = expected_.oldest;
        leave(item);
        enter(item, Place::Main);
    }
    const bool over = resident_bytes_ > budget_;
    while (window_.bytes > window_target_) {
        const Item item = window_.oldest;
        const Record& record = records_[item];
        // Its last use is left out, or in a loop each would push out the one that is needed next. The newest may stay
        // while it is being asked for again.
        const bool contested = over && resident_bytes_ - window_.bytes + record.size +
                                               std::min(window_.bytes - record.size, window_target_) >
                                           budget_;
        if (contested && !heap_.empty()) {
            const bool wins = record.earlier_score / static_cast<double>(record.size + 1) >= worth(heap_.front());
            return drop(wins ? heap_.front() : item);
        }
        if (contested) {
            return drop(item);
        }
        leave(item);
        enter(item, Place::Main);
    }
    const Item next = !heap_.empty() ? heap_.front() : window_.oldest != none ? window_.oldest : expected_.oldest;
    return over && next != none ? std::optional(drop(next)) : std::nullopt;
}

} // namespace kiln
