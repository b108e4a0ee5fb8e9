// The only file that knows libcurl.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <thread>

#include <curl/curl.h>

#include "base/text.hpp"
#include "build/cache/store.hpp"
#include "os/filesystem.hpp"
#include "os/log.hpp"
#include "os/process.hpp"

namespace kiln::pipeline {
namespace {

using Scope = StoreError::Scope;
using Connection = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// A server that asks for a longer wait is left alone for that long, while the build goes on without it.
constexpr milliseconds longest_wait(30'000);

constexpr long forbidden = 403;
constexpr long not_found = 404;
constexpr long too_large = 413;

struct Exchange {
    /// Null for a GET.
    const ByteSpan* upload = nullptr;
    std::uint64_t most = 0;
    Bytes body;
    bool overflowed = false;
    CURLcode result = CURLE_OK;
    long status = 0;
    /// What the server's Retry-After asks for, or 0.
    milliseconds retry_after{0};

    [[nodiscard]] bool succeeded() const { return result == CURLE_OK && status >= 200 && status < 300; }
    [[nodiscard]] bool may_pass() const {
        return result != CURLE_OK ? !overflowed : status == 408 || status == 429 || status >= 500;
    }
};

std::size_t take_body(char* data, std::size_t /*one*/, std::size_t size, void* context) {
    // An error's page may be larger than the file that was asked for.
    constexpr std::uint64_t largest_page = 1 << 20;
    Exchange& exchange = *static_cast<Exchange*>(context);
    exchange.overflowed = exchange.body.size() + size > std::max(exchange.most, largest_page);
    if (exchange.overflowed) {
        return 0;
    }
    const ByteSpan piece = as_bytes({data, size});
    exchange.body.insert(exchange.body.end(), piece.begin(), piece.end());
    return size;
}

/// libcurl looks where it was built to look, which a copy that came with kiln does not have.
std::string certificates() {
    if (const char* named = std::getenv("SSL_CERT_FILE")) {
        return named;
    }
    for (const char* usual : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"}) {
        // On Windows any user could make such a file.
        if (!is_windows && os::exists(usual)) {
            return usual;
        }
    }
    return "";
}

class HttpStore : public Store {
public:
    explicit HttpStore(const SharedCacheSettings& settings)
        : settings_(settings), prefix_(settings.location + (settings.location.ends_with('/') ? "" : "/")) {
        curl_global_init(CURL_GLOBAL_DEFAULT);
        os::survive_closed_pipes();
        add_header("Content-Type: application/octet-stream");
        add_header("Expect:");
        if (!settings.token.empty()) {
            add_header("Authorization: Bearer " + settings.token);
        }
    }

    std::optional<Bytes> get(const std::string& name, std::uint64_t most) override {
        Exchange exchange = with_retries(name, {.most = most});
        if (exchange.overflowed) {
            throw StoreError(Scope::OneFile, "it is too large");
        }
        if (exchange.result == CURLE_OK && exchange.status == not_found) {
            return std::nullopt;
        }
        if (!exchange.succeeded()) {
            throw StoreError(exchange.status == forbidden ? Scope::MissingOrForbidden : Scope::Everything,
                             cause(exchange));
        }
        return std::move(exchange.body);
    }

    void put(const std::string& name, ByteSpan bytes) override {
        const Exchange exchange = with_retries(name, {.upload = &bytes});
        if (exchange.status == too_large) {
            throw StoreError(Scope::OneFile,
                             "the server answers 413, too large; raise its limit, nginx's client_max_body_size");
        }
        if (!exchange.succeeded()) {
            throw StoreError(Scope::Writing, cause(exchange));
        }
    }

private:
    void add_header(const std::string& line) { headers_.reset(curl_slist_append(headers_.release(), line.c_str())); }

    static std::string cause(const Exchange& exchange) {
        if (exchange.result != CURLE_OK) {
            return curl_easy_strerror(exchange.result);
        }
        const bool refused = exchange.status == 401 || exchange.status == forbidden;
        return fmt::format("the server answers {}{}", exchange.status, refused ? "; check KILN_CACHE_TOKEN" : "");
    }

    /// Throws if the last try still has a fault that may pass.
    Exchange with_retries(const std::string& name, const Exchange& request) {
        constexpr int rest_to_waste = 4;
        const std::string_view method = request.upload != nullptr ? "PUT" : "GET";
        const Clock::time_point start = Clock::now();
        milliseconds backoff(100);
        for (int retry = 0;; ++retry, backoff = std::min(backoff * 4, milliseconds(5000))) {
            std::this_thread::sleep_until(not_before_.load());
            Exchange exchange = request;
            perform(prefix_ + name, exchange);
            write_log("cache: {} {}: {}", method, name,
                      exchange.result == CURLE_OK ? std::to_string(exchange.status) : cause(exchange));
            if (!exchange.may_pass()) {
                return exchange;
            }
            if (retry >= settings_.retries || exchange.retry_after > longest_wait) {
                // So a server that stays down takes a bounded share of the build's time.
                const auto wasted = std::chrono::ceil<milliseconds>(Clock::now() - start);
                throw StoreError(Scope::ForAWhile, cause(exchange),
                                 std::max({exchange.retry_after, rest_to_waste * wasted, milliseconds(1000)}));
            }
            // A rate limit is usually counted by the second, and holds for all of this build's requests.
            const milliseconds pause = exchange.retry_after > milliseconds(0) ? exchange.retry_after
                                       : exchange.status == 429               ? std::max(backoff, milliseconds(1000))
                                                                              : backoff;
            write_log("cache: {} {}: retry {} in {} ms", method, name, retry + 1, pause.count());
            if (exchange.retry_after > milliseconds(0) || exchange.status == 429) {
                const std::scoped_lock lock(mutex_);
                not_before_ = std::max(not_before_.load(), Clock::now() + pause);
            }
            std::this_thread::sleep_for(pause);
        }
    }

    Connection take_connection() {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty()) {
            return {curl_easy_init(), curl_easy_cleanup};
        }
        Connection connection = std::move(idle_.back());
        idle_.pop_back();
        return connection;
    }

    /// Redirections are not followed, so the token goes to no other server.
    void perform(const std::string& url, Exchange& exchange) {
        constexpr long slowest_bytes_a_second = 1024;
        Connection connection = take_connection();
        CURL* curl = connection.get();
        curl_easy_reset(curl);
        curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
        curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
        curl_easy_setopt(curl, CURLOPT_USERAGENT, "kiln");
        curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers_.get());
        curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
        curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, static_cast<long>(settings_.timeout.count()));
        curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, static_cast<long>(settings_.timeout.count()));
        curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, slowest_bytes_a_second);
        curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
        curl_easy_setopt(curl, CURLOPT_WRITEDATA, &exchange);
        if (!certificates_.empty()) {
            curl_easy_setopt(curl, CURLOPT_CAINFO, certificates_.c_str());
        }
        if (exchange.upload != nullptr) {
            curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, "PUT");
            curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(exchange.upload->size()));
            curl_easy_setopt(curl, CURLOPT_POSTFIELDS,
                             exchange.upload->empty() ? "" : as_text(*exchange.upload).data());
        }
        exchange.result = curl_easy_perform(curl);
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &exchange.status);
        constexpr curl_off_t day = 86'400;
        curl_off_t seconds = 0;
        curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
        exchange.retry_after = std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, day));
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(connection));
    }

    SharedCacheSettings settings_;
    std::string prefix_;
    std::string certificates_ = certificates();
    std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
    std::mutex mutex_;
    /// No request is sent before the time that the server has asked for.
    std::atomic<Clock::time_point> not_before_{Clock::time_point()};
    /// Each keeps its connection open.
    std::vector<Connection> idle_;
};

} // namespace

bool is_url(std::string_view location) {
    const std::string start = fold(location.substr(0, location.find("://")));
    return location.find("://") != std::string_view::npos && (start == "http" || start == "https");
}

std::unique_ptr<Store> open_http_store(const SharedCacheSettings& settings) {
    return std::make_unique<HttpStore>(settings);
}

} // namespace kiln::pipeline
