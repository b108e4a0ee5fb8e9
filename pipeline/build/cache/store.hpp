#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/bytes.hpp"

namespace kiln::pipeline {

struct CacheSettings {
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
    /// What is not worth trying again in this build.
    enum class Scope { OneFile, Writing, Everything };

    StoreError(Scope scope, const std::string& message) : std::runtime_error(message), scope_(scope) {}

    [[nodiscard]] Scope scope() const { return scope_; }

private:
    Scope scope_;
};

/// Files by name, in one flat folder here or on a server. Its calls throw StoreError. Thread-safe.
class Store {
public:
    virtual ~Store() = default;

    /// Nothing if it is not there. More than `most` bytes are an error.
    [[nodiscard]] virtual std::optional<Bytes> get(const std::string& name, std::uint64_t most) = 0;
    virtual void put(const std::string& name, ByteSpan bytes) = 0;
};

[[nodiscard]] bool is_url(std::string_view location);

[[nodiscard]] std::unique_ptr<Store> open_folder_store(const CacheSettings& settings);
[[nodiscard]] std::unique_ptr<Store> open_http_store(const CacheSettings& settings);

} // namespace kiln::pipeline
