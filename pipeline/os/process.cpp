#include "os/process.hpp"

namespace kiln::pipeline::os {

void Channel::send(ByteSpan message, const Watch& watch) const {
    const std::uint64_t size = message.size();
    write(std::as_bytes(std::span(&size, 1)), watch);
    write(message, watch);
}

Bytes Channel::receive(const Watch& watch) const {
    std::uint64_t size = 0;
    read(std::as_writable_bytes(std::span(&size, 1)), watch);
    Bytes message = room_for(static_cast<std::size_t>(size));
    read(message, watch);
    return message;
}

Process::~Process() {
    end();
}

} // namespace kiln::pipeline::os
