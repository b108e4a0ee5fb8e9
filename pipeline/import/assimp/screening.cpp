#include "import/assimp/screening.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "base/text.hpp"

namespace kiln::pipeline::assimp {
namespace {

class GraphChecker {
public:
    GraphChecker(const std::vector<std::vector<std::size_t>>& children, const Limits& limits)
        : children_(children), limits_(limits), sizes_(children.size()) {}

    struct Size {
        std::uint64_t depth = 0;
        std::uint64_t nodes = 0;
        bool open = false;
    };

    const Size& measure(std::size_t node, std::size_t depth) {
        constexpr std::uint64_t bytes_per_node = 2048;
        Size& size = sizes_[node];
        if (size.open) {
            fail(Code::FileMalformed, "its nodes form a cycle; export it again");
        }
        if (size.nodes > 0) {
            return size;
        }
        limits_.nesting.check(depth, "or more nodes one inside another");
        size = {1, 1, true};
        for (const std::size_t child : children_[node]) {
            const Size below = child < sizes_.size() ? measure(child, depth + 1) : Size();
            size.depth = std::max(size.depth, below.depth + 1);
            size.nodes += below.nodes;
            limits_.memory_bytes.check(size.nodes * bytes_per_node, "bytes of instanced nodes");
        }
        limits_.nesting.check(size.depth, "nodes one inside another");
        size.open = false;
        return size;
    }

private:
    const std::vector<std::vector<std::size_t>>& children_;
    const Limits& limits_;
    std::vector<Size> sizes_;
};

std::string_view attribute_of(std::string_view tag, std::string_view name) {
    for (std::size_t at = tag.find(name, 1); at != std::string_view::npos; at = tag.find(name, at + 1)) {
        const std::string_view after = trim(tag.substr(at + name.size()));
        const std::string_view value = trim(after.substr(std::min<std::size_t>(after.size(), 1)));
        if (tag[at - 1] <= ' ' && after.starts_with('=') && !value.empty()) {
            return value.substr(1, value.find(value[0], 1) - 1);
        }
    }
    return "";
}

std::size_t ply_type_size(const std::string& type) {
    if (type.ends_with("char") || type.ends_with('8')) {
        return 1;
    }
    return type.ends_with("short") || type.ends_with("16") ? 2 : type == "double" || type.ends_with("64") ? 8 : 4;
}

} // namespace

void check_node_graph(const std::vector<std::vector<std::size_t>>& children, const Limits& limits) {
    GraphChecker checker(children, limits);
    for (std::size_t node = 0; node < children.size(); ++node) {
        checker.measure(node, 1);
    }
}

void screen_collada(std::string_view file, const Limits& limits) {
    std::vector<std::vector<std::size_t>> children;
    std::vector<std::size_t> open;
    std::multimap<std::string_view, std::size_t> by_name;
    std::vector<std::pair<std::size_t, std::string_view>> instances;
    for (std::size_t start = file.find('<'); start != std::string_view::npos; start = file.find('<', start + 1)) {
        const std::string_view tag = file.substr(start + 1, file.find_first_of("<>", start + 1) - start - 1);
        const std::string_view name = tag.substr(0, tag.find_first_of(" \t\r\n/", 1));
        if (name == "node" || name == "visual_scene") {
            if (!open.empty()) {
                children[open.back()].push_back(children.size());
            }
            by_name.emplace(attribute_of(tag, "id"), children.size());
            open.resize(open.size() + (tag.ends_with('/') ? 0 : 1), children.size());
            children.emplace_back();
        } else if ((name == "/node" || name == "/visual_scene") && !open.empty()) {
            open.pop_back();
        } else if (const std::string_view url = name == "instance_node" ? attribute_of(tag, "url") : "";
                   url.size() > 1 && !open.empty()) {
            instances.emplace_back(open.back(), url.substr(1));
        }
    }
    for (const auto& [parent, id] : instances) {
        if (const auto found = by_name.find(id); found != by_name.end()) {
            children[parent].push_back(found->second);
        }
    }
    check_node_graph(children, limits);
}

void screen_ply(std::string_view file) {
    constexpr std::string_view header_end = "end_header";
    const std::size_t body_start = file.find(header_end);
    if (body_start == std::string_view::npos) {
        return;
    }
    const std::string_view body = file.substr(body_start + header_end.size());
    std::istringstream header{std::string(file.substr(0, body_start))};
    bool ascii = false;
    double count = 0;
    double lines = 0;
    double least_bytes = 0;
    for (std::string line; std::getline(header, line);) {
        std::array<std::string, 4> words;
        std::istringstream(line) >> words[0] >> words[1] >> words[2] >> words[3];
        if (words[0] == "format") {
            ascii = words[1] == "ascii";
        } else if (words[0] == "element") {
            std::istringstream(words[2]) >> count;
            lines += count;
        } else if (words[0] == "property") {
            // A face's list has three corners at least.
            const std::size_t corners = line.find("vertex_ind") == std::string::npos ? 0 : 3;
            const std::size_t size = words[1] == "list" ? ply_type_size(words[2]) + corners * ply_type_size(words[3])
                                                        : ply_type_size(words[1]);
            least_bytes += count * static_cast<double>(size);
        }
    }
    const std::string_view rows = trim(body);
    const std::size_t lines_there = rows.empty() ? 0 : LineCounter(rows).line_at(rows.size());
    if (ascii ? lines > static_cast<double>(lines_there) : least_bytes > static_cast<double>(body.size())) {
        fail_truncated(file.size());
    }
}

void screen_stl(std::string_view file) {
    constexpr std::size_t sampled_bytes = 512;
    const bool ascii =
        file.starts_with("solid") && file.substr(0, sampled_bytes).find("facet normal") != std::string_view::npos;
    if (ascii && file.rfind("endsolid") == std::string_view::npos) {
        fail_truncated(file.size());
    }
}

} // namespace kiln::pipeline::assimp
