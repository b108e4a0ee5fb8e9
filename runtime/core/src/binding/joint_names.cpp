#include "binding/joint_names.hpp"

#include <algorithm>
#include <array>

#include "kiln/binding.hpp"

namespace kiln::detail {
namespace {

bool is_capital(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

bool is_small(char letter) {
    return letter >= 'a' && letter <= 'z';
}

/// Returns the length of the word that `text` starts with. "LThigh" is two words, and "HIPS" is one.
std::size_t word_length(std::string_view text) {
    const auto at = [text](std::size_t place) { return place < text.size() ? text[place] : ' '; };
    std::size_t length = 0;
    while (is_capital(at(length)) && (length == 0 || !is_small(at(length + 1)))) {
        ++length;
    }
    while (is_small(at(length))) {
        ++length;
    }
    return length;
}

} // namespace

std::string lower_case(std::string_view name) {
    std::string lower(name);
    for (char& letter : lower) {
        letter = is_capital(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return lower;
}

bool is_among(std::string_view word, std::string_view words) {
    while (!words.empty()) {
        const std::string_view first = words.substr(0, words.find(' '));
        if (first == word) {
            return true;
        }
        words.remove_prefix(std::min(first.size() + 1, words.size()));
    }
    return false;
}

JointName parse_joint_name(std::string_view name) {
    JointName parsed;
    for (std::string_view rest = bare_name(name); !rest.empty();) {
        const std::size_t length = word_length(rest);
        const std::string word = lower_case(rest.substr(0, length));
        rest.remove_prefix(std::max<std::size_t>(length, 1));
        if (is_among(word, "l r lf rt")) {
            parsed.side = word[0] == 'l' ? Side::Left : Side::Right;
        } else if (word.starts_with("left") || word.starts_with("right")) {
            parsed.side = word[0] == 'l' ? Side::Left : Side::Right;
            parsed.word += word.substr(word[0] == 'l' ? 4 : 5);
        } else if (word == "def") {
            parsed.deforms = true;
        } else if (!is_among(word, "bip biped valve b bn bone bind jnt joint j c m cc character rig sk") &&
                   !(word == "base" && parsed.word.empty())) {
            parsed.word += word;
        }
    }
    return parsed;
}

int finger_of(std::string_view name) {
    const std::string lower = lower_case(name);
    constexpr std::array<std::string_view, 6> words = {"thumb", "index", "mid", "ring", "pinky", "little"};
    for (int finger = 5; finger >= 0; --finger) {
        if (lower.find(words[finger]) != std::string::npos) {
            return std::min(finger, 4);
        }
    }
    // Biped numbers them.
    const std::size_t place = lower.find("finger");
    const char digit = place == std::string::npos ? ' ' : lower[place + 6];
    return digit >= '0' && digit <= '4' ? digit - '0' : -1;
}

} // namespace kiln::detail
