#include "video_memory.hpp"

#include <algorithm>

namespace kiln::render {
namespace {

/// Mips no wider than this are always there for a texture that is drawn.
constexpr std::uint32_t small_mip = 64;
/// They stay for this many frames after that, since a game may draw several pictures in turn.
constexpr std::uint64_t frames_held = 64;
/// After this many, what is not resident is forgotten.
constexpr std::uint64_t frames_remembered = 256;

} // namespace

std::size_t VideoMemory::Entry::usable_pieces() const {
    return static_cast<std::size_t>(
        std::find_if(pieces.begin(), pieces.end(), [](const Piece& piece) { return !piece.resident; }) -
        pieces.begin());
}

void VideoMemory::begin_frame(const RenderSettings& settings) {
    settings_ = settings;
    ++frame_;
    policy_.set_budget(settings.video_budget);
    std::erase_if(held_, [this](Entry* entry) {
        entry->held = entry->last_frame + frames_held >= frame_;
        if (!entry->held) {
            policy_.release(entry->pieces.front().item);
        }
        return !entry->held;
    });
    forget_the_destroyed();
    if (frame_ % frames_remembered == 0) {
        forget_the_unused();
    }
}

void VideoMemory::forget(const Entry& entry) {
    if (entry.held) {
        policy_.release(entry.pieces.front().item);
        std::erase(held_, &entry);
    }
    for (const Piece& piece : entry.pieces) {
        policy_.forget(piece.item);
    }
}

void VideoMemory::forget_the_unused() {
    std::erase_if(entries_, [this](const auto& named) {
        const bool unused = named.second.last_frame + frames_remembered <= frame_ && named.second.usable_pieces() == 0;
        if (unused) {
            forget(named.second);
        }
        return unused;
    });
}

void VideoMemory::forget_the_destroyed() {
    std::erase_if(lives_, [this](const auto& life) {
        const bool gone = life.second.expired();
        if (const auto found = gone ? entries_.find(life.first) : entries_.end(); found != entries_.end()) {
            forget(found->second);
            entries_.erase(found);
        }
        return gone;
    });
}

VideoMemory::Entry* VideoMemory::newly_wanted(const Hash& id, const ChangeLog* changes) {
    Entry& entry = entries_[id];
    if (entry.wanted_mesh.resource != nullptr || entry.wanted_texture.resource != nullptr) {
        return nullptr;
    }
    if (changes != nullptr && entry.pieces.empty()) {
        lives_[id] = changes->life();
    }
    entry.last_frame = frame_;
    return wanted_.emplace_back(&entry);
}

void VideoMemory::add_piece(Entry& entry, std::uint64_t size) {
    const Residency::Item item = entry.pieces.emplace_back(Piece{policy_.add(), size}).item;
    owners_.resize(std::max<std::size_t>(owners_.size(), item + 1));
    owners_[item] = &entry;
}

void VideoMemory::want(const Drawn<Mesh>& mesh) {
    if (Entry* entry = newly_wanted(mesh.id, mesh.changes)) {
        entry->wanted_mesh = mesh;
        if (entry->pieces.empty()) {
            add_piece(*entry, mesh.resource->data().size());
        }
    }
}

void VideoMemory::want(const Drawn<Texture>& texture) {
    Entry* entry = newly_wanted(texture.id, texture.changes);
    if (entry == nullptr) {
        return;
    }
    entry->wanted_texture = texture;
    const Texture& source = *texture.resource;
    for (std::size_t mip = entry->pieces.empty() ? source.mip_count() : 0; mip-- > 0;) {
        const Mip image = source.mip(mip);
        if (entry->pieces.empty() || std::max(image.width, image.height) > small_mip) {
            add_piece(*entry, 0);
        }
        entry->pieces.back().size += image.data.size() * source.face_count();
    }
}

void VideoMemory::evict() {
    while (const std::optional<Residency::Item> item = policy_.evict()) {
        Entry& entry = *evicted_.emplace_back(owners_[*item]);
        std::find_if(entry.pieces.begin(), entry.pieces.end(), [&item](const Piece& piece) {
            return piece.item == *item;
        })->resident = false;
    }
}

void VideoMemory::use(Entry& entry) {
    for (Piece& piece : entry.pieces) {
        const bool stays_held = entry.wanted_texture.resource != nullptr && &piece == entry.pieces.data();
        if (!stays_held || !entry.held) {
            policy_.hold(piece.item, piece.size);
        }
        policy_.use(piece.item, std::exchange(piece.resident, true));
        if (!stays_held) {
            policy_.release(piece.item);
        } else if (!std::exchange(entry.held, true)) {
            held_.push_back(&entry);
        }
        evict();
        if (!piece.resident) {
            return;
        }
    }
}

void VideoMemory::settle(FrameStats& stats, std::vector<Error>& errors) {
    evict();
    std::for_each(wanted_.begin(), wanted_.end(), [this](Entry* entry) { use(*entry); });
    for (Entry* entry : evicted_) {
        if (const std::size_t usable = entry->usable_pieces(); usable > 0) {
            entry->texture.reduce(entry->pieces.size() - usable);
        } else {
            entry->mesh = {};
            entry->texture = {};
        }
    }
    for (Entry* entry : wanted_) {
        const std::size_t missing = entry->pieces.size() - entry->usable_pieces();
        if (entry->wanted_texture.resource != nullptr) {
            const Drawn<Texture> texture = std::exchange(entry->wanted_texture, {});
            entry->texture.update(texture, missing, settings_, regions_, stats);
            if (entry->texture.is_blank()) {
                errors.push_back({ErrorCode::WrongKind, texture.resource->file().name(),
                                  "this driver has no ASTC; cook it with the desktop profile, or set decode_astc"});
            }
            stats.reduced_textures += entry->texture.top() > 0 ? 1 : 0;
            failed_ = failed_ || entry->texture.name() == 0;
            continue;
        }
        if (const Drawn<Mesh> mesh = std::exchange(entry->wanted_mesh, {}); missing == 0) {
            entry->mesh.update(mesh, regions_, stats);
        }
        stats.streamed_meshes += entry->mesh.buffer() == 0 ? 1 : 0;
    }
    evicted_.clear();
    wanted_.clear();
    stats.resident_bytes = policy_.resident_bytes();
}

} // namespace kiln::render
