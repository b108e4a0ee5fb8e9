#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/bytes.hpp"

namespace kiln::pipeline {

struct SharedCacheSettings {
    /// A folder, or an http:// or https:// URL.
    std::string location;
    /// Sent as a bearer token, unless it is empty.
    std::string token;
    bool read_only = false;
    /// How long a server may take to connect, or stall.
    std::chrono::seconds timeout{5};
    /// Further tries after a failure that may pass.
    int retries = 2;
};

class StoreError : public std::runtime_error {
public:
    enum class Scope {
        /// Other files may still be read and written.
        OneFile,
        /// Nothing more can be written in this build.
        Writing,
        /// Nothing more can be read or written in this build.
        Everything,
        /// The store is down or busy, and is worth trying again after `pause()`.
        ForAWhile,
        /// The file is missing, or may not be read: an object store gives the same answer for both.
        MissingOrForbidden,
    };

    StoreError(Scope scope, const std::string& message, std::chrono::milliseconds pause = {})
        : std::runtime_error(message), scope_(scope), pause_(pause) {}

    [[nodiscard]] Scope scope() const { return scope_; }
    [[nodiscard]] std::chrono::milliseconds pause() const { return pause_; }

private:
    Scope scope_;
    std::chrono::milliseconds pause_;
};

/// Files by name, in one flat folder here or on a server. Its calls throw StoreError. Thread-safe.
class Store {
public:
    virtual ~Store() = default;

    /// Returns an entry, or nothing if the store lacks it. An entry of more than `most` bytes is an error.
    [[nodiscard]] virtual std::optional<Bytes> get(const std::string& name, std::uint64_t most) = 0;
    virtual void put(const std::string& name, ByteSpan bytes) = 0;
};

[[nodiscard]] bool is_url(std::string_view location);

[[nodiscard]] std::unique_ptr<Store> open_folder_store(const SharedCacheSettings& settings);
[[nodiscard]] std::unique_ptr<Store> open_http_store(const SharedCacheSettings& settings);

} // namespace kiln::pipeline
