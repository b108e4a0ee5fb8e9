#pragma once

// The messages between a build and a worker process. The build sends a Job. The worker sends a Question as often as it
// needs, and gets a Reply to each; then no question, its Run, and the bytes of each output. A worker writes no file, so
// however it ends, it leaves nothing behind.

#include <optional>

#include "base/process.hpp"
#include "base/wire.hpp"
#include "build/record.hpp"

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
    Settings settings;
    std::size_t threads = 1;
    /// For a set or a cube.
    std::vector<Member> members;

    auto fields() { return std::tie(id, path, arrangement, settings, threads, members); }
};

struct Reply {
    std::string answer;
    /// Where to read the file whose content was asked for.
    std::string path;

    auto fields() { return std::tie(answer, path); }
};

template <class Message>
void send(const os::Channel& channel, const Message& message, const os::Channel::Watch& watch = {}) {
    channel.send(as_bytes(encode(message)), watch);
}

template <class Message>
[[nodiscard]] Message receive(const os::Channel& channel, const os::Channel::Watch& watch = {}) {
    std::optional<Message> message = decode<Message>(as_text(channel.receive(watch)));
    if (!message) {
        throw os::ChannelClosed();
    }
    return *std::move(message);
}

} // namespace kiln::pipeline
