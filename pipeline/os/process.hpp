#pragma once

// Child processes, and messages to and from them.

#include <chrono>
#include <functional>
#include <string>

#include "os/file.hpp"

namespace kiln::pipeline::os {

/// Thrown where the process at the other end has gone.
struct ChannelClosed {};

/// One end of a two-way stream of whole messages.
class Channel {
public:
    /// Called about fifty times a second while a message is awaited or cannot be sent. It gives up by throwing.
    using Watch = std::function<void()>;

    explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

    /// Returns the channel to the parent, in a process that `Process` started. From then on, the process ends as soon
    /// as its parent does.
    [[nodiscard]] static Channel to_parent();

    void send(ByteSpan message, const Watch& watch = {}) const;
    [[nodiscard]] Bytes receive(const Watch& watch = {}) const;

private:
    Descriptor socket_;
};

/// This program, started again with one argument. It is killed when this object goes.
class Process {
public:
    /// Throws std::system_error.
    explicit Process(const char* argument);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    [[nodiscard]] const Channel& channel() const { return channel_; }
    /// The number by which the system knows it, until it has ended.
    [[nodiscard]] int id() const { return id_; }
    [[nodiscard]] bool is_alive() const;
    /// Bytes in memory that are its own, and no file's.
    [[nodiscard]] std::uint64_t memory() const;
    /// Once its channel has closed: "signal 11, Segmentation fault", or "status 1".
    [[nodiscard]] std::string how_it_ended();

private:
    int end();

    int id_ = 0;
    Channel channel_{Descriptor()};
    Descriptor memory_figures_;
};

[[nodiscard]] std::filesystem::path own_program();

/// Runs a program, named by its path in the first word, to its end. Its stdout goes nowhere.
[[nodiscard]] bool succeeds(const std::vector<std::string>& words);
/// Replaces this program with that one. Throws std::system_error.
[[noreturn]] void become(const std::vector<std::string>& words);

} // namespace kiln::pipeline::os
