#pragma once

// The messages between a build and a worker process. The build sends a Job. The worker sends a Message for each step
// that it begins and each question that it has, and gets a Reply to each question. Then it sends an empty Message, its
// Run, and the bytes of each output. A worker writes no file, so
// however it ends, it leaves nothing behind.

#include <optional>

#include "base/wire.hpp"
#include "build/record.hpp"
#include "os/process.hpp"

namespace kiln::pipeline {

/// The argument that makes kiln a worker.
inline constexpr const char* worker_argument = "--worker";

struct Member {
    std::string name;
    std::string path;
    Settings settings;

    auto fields() { return std::tie(name, path, settings); }
};

struct Job {
    ActionId id;
    std::string path;
    Arrangement arrangement = Arrangement::Mirrored;
    std::size_t threads = 1;
    /// For a set or a cube.
    std::vector<Member> members;

    /// As `ModelJob::private_textures`.
    std::vector<TextureRequest> private_textures;
    /// Settings can be long and serve many jobs, so a worker keeps them in slots. They are sent only to fill this one.
    std::size_t settings_slot = 0;
    std::optional<Settings> new_settings;

    auto fields() {
        return std::tie(id, path, arrangement, threads, members, private_textures, settings_slot, new_settings);
    }
};

inline constexpr std::size_t settings_slots = 8;

/// From a worker while it cooks. At most one of the two is set.
struct Message {
    std::optional<Question> question;
    std::string step;

    auto fields() { return std::tie(question, step); }
};

struct Reply {
    std::string answer;
    /// Where to read the file whose content was asked for.
    std::string path;

    auto fields() { return std::tie(answer, path); }
};

template <class Value>
void send(const os::Channel& channel, const Value& message, const os::Channel::Watch& watch = {}) {
    channel.send(as_bytes(encode(message)), watch);
}

template <class Value>
[[nodiscard]] Value receive(const os::Channel& channel, const os::Channel::Watch& watch = {}) {
    std::optional<Value> message = decode<Value>(as_text(channel.receive(watch)));
    if (!message) {
        throw os::ChannelClosed();
    }
    return *std::move(message);
}

} // namespace kiln::pipeline
