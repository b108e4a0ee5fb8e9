#include "support/web_server.hpp"

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

#include <fstream>
#include <iterator>

#include <fmt/core.h>

namespace kiln::test {

Port::Port(bool listens) {
#ifdef _WIN32
    WSADATA about;
    ::WSAStartup(MAKEWORD(2, 2), &about);
    socket_ = static_cast<int>(::WSASocketW(AF_INET, SOCK_STREAM, 0, nullptr, 0, WSA_FLAG_NO_HANDLE_INHERIT));
#else
    socket_ = ::socket(AF_INET, SOCK_STREAM, 0);
    ::fcntl(socket_, F_SETFD, FD_CLOEXEC);
#endif
    // So that a server can share it, while no other test can be given it.
    const int yes = 1;
    ::setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, reinterpret_cast<const char*>(&yes), sizeof yes);
    sockaddr_in address{.sin_family = AF_INET};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    auto* general = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket_, general, size) != 0 || ::getsockname(socket_, general, &size) != 0 ||
        (listens && ::listen(socket_, 64) != 0)) {
        throw std::system_error(errno, std::generic_category());
    }
    number_ = ntohs(address.sin_port);
}

Port::~Port() {
#ifdef _WIN32
    ::closesocket(socket_);
#else
    ::close(socket_);
#endif
}

std::optional<std::string> WebServer::find_nginx() {
    for (const char* path : {"/usr/sbin/nginx", "/usr/bin/nginx", "/usr/local/sbin/nginx"}) {
        std::ifstream file(path, std::ios::binary);
        if (std::string(std::istreambuf_iterator<char>(file), {}).find("dav_methods") != std::string::npos) {
            return path;
        }
    }
    return std::nullopt;
}

WebServer::WebServer(const std::filesystem::path& folder, const std::string& directives) {
    std::filesystem::create_directories(folder / "served");
    std::filesystem::remove(folder / "nginx.pid");
    std::ofstream(folder / "nginx.conf") << fmt::format(R"(
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    log_format short '$request_method $status';
    access_log access.log short;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    limit_req_zone $server_port zone=requests:1m rate=4r/s;
    server {{
        listen 127.0.0.1:{};
        location / {{ root served; dav_methods PUT; {} }}
    }}
}}
)",
                                                        port_.number(), directives);
    process_.emplace(
        folder,
        std::vector<std::string>{find_nginx().value(), "-p", folder.string(), "-e", "stderr", "-c", "nginx.conf"},
        "nginx.log");
    // It is written once the port is open.
    wait_until([&] { return std::filesystem::exists(folder / "nginx.pid"); });
}

} // namespace kiln::test
