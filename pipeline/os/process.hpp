#pragma once

// This process, child processes, and messages to and from them.

#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "os/file.hpp"

namespace kiln::pipeline::os {

/// Thrown where the process at the other end has gone.
struct ChannelClosed {};

/// One end of a two-way stream of whole messages.
class Channel {
public:
    /// Called at this interval while a message is awaited or cannot be sent. It gives up by throwing.
    using Watch = std::function<void()>;
    static constexpr int watch_interval_ms = 20;

    explicit Channel(Handle end) : end_(std::move(end)) {}

    /// Returns the channel to the parent, in a process that `Process` started. From then on, the process ends as soon
    /// as its parent does.
    [[nodiscard]] static Channel to_parent();

    void send(ByteSpan message, const Watch& watch = {}) const;
    [[nodiscard]] Bytes receive(const Watch& watch = {}) const;

private:
    void write(ByteSpan bytes, const Watch& watch) const;
    void read(std::span<std::byte> bytes, const Watch& watch) const;
    static Bytes room_for(std::size_t size);

    Handle end_;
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
    /// Once its channel has closed: "signal 11, Segmentation fault", "exception 0xC0000005" or "status 1".
    [[nodiscard]] std::string how_it_ended();

private:
    int end();

    int id_ = 0;
    Channel channel_{Handle()};
    /// What the system is asked about the process by.
    Handle process_;
#ifdef _WIN32
    Handle job_;
#endif
};

[[nodiscard]] int own_id();
[[nodiscard]] Path own_program();

/// Call it first. A write past a limit on file sizes then fails instead of ending the process, no failure shows a
/// dialog, and stdout and stderr carry bytes as they are.
void prepare_process();
/// Makes a write to a server that has hung up fail, instead of ending the process.
void survive_closed_pipes();

/// Runs a program, named by its path in the first word, to its end. Its stdout goes nowhere.
[[nodiscard]] bool succeeds(const std::vector<std::string>& words);
/// Runs that program in place of this one, which ends with its status. Throws std::system_error.
[[noreturn]] void become(const std::vector<std::string>& words);

} // namespace kiln::pipeline::os
