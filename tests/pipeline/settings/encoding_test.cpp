// Workers get their settings in the encoding that cache keys hash. A setting that it lacked would be ignored.

#include <gtest/gtest.h>
#include <set>
#include <typeinfo>
#include "base/wire.hpp"
#include "settings/plain_settings.hpp"

namespace kiln::test {

namespace {

/// Converts to anything, so that an aggregate can be initialised with as many of these as it has members.
struct AnyMember {
    template <class Member>
    operator Member() const&& {
        throw std::logic_error("AnyMember is for unevaluated expressions only");
    }
};

template <class Struct, class... Members>
constexpr std::size_t member_count() {
    if constexpr (requires { Struct{Members()..., AnyMember()}; }) {
        return member_count<Struct, Members..., AnyMember>();
    } else {
        return sizeof...(Members);
    }
}

/// The members that cannot change a cooked byte, and are left out on purpose.
template <class Struct>
constexpr std::size_t left_out = 0;
/// `copy` chooses the action; `budget` and `severities` judge its result.
template <>
constexpr std::size_t left_out<pipeline::Settings> = 3;
/// `use` is part of the action's name.
template <>
constexpr std::size_t left_out<pipeline::TextureSettings> = 1;
/// `is_flag` only tells the editor how a value was spelled.
template <>
constexpr std::size_t left_out<pipeline::SourceProperty> = 1;
/// `seconds`.
template <>
constexpr std::size_t left_out<pipeline::Limits> = 1;
/// `name` and `ceiling` are constants.
template <>
constexpr std::size_t left_out<pipeline::Limit> = 2;

/// Returns the names of the structs in `Value`, at any depth, whose `fields()` lacks a member or has one twice.
template <class Value>
std::string incomplete_structs() {
    if constexpr (pipeline::HasFields<Value> && std::is_aggregate_v<Value>) {
        Value value{};
        return std::apply(
            [](auto&... field) {
                const std::set<const void*> distinct = {&field...};
                const std::string own =
                    distinct.size() + left_out<Value> == member_count<Value>() ? "" : typeid(Value).name();
                return (own + ... + incomplete_structs<std::remove_reference_t<decltype(field)>>());
            },
            value.fields());
    } else if constexpr (requires { typename Value::value_type; }) {
        return incomplete_structs<typename Value::value_type>();
    } else {
        return "";
    }
}

struct Forgetful {
    int kept = 0;
    std::optional<bool> forgotten;

    auto fields() { return std::tie(kept); }
};

TEST(SettingsEncoding, HasEveryMemberOfEveryStruct) {
    EXPECT_EQ(incomplete_structs<pipeline::Settings>(), "");
    EXPECT_NE(incomplete_structs<std::vector<Forgetful>>(), "");
}

TEST(SettingsEncoding, ChangesWithEveryPlainSetting) {
    using pipeline::SettingValue;
    const std::vector<SettingValue> trials = {true,
                                              false,
                                              0.25,
                                              4.0,
                                              std::string("assimp"),
                                              std::string("z"),
                                              std::string("fast"),
                                              std::string("srgb"),
                                              std::string("float"),
                                              std::string("bc1"),
                                              std::string("hull"),
                                              std::string("cutout"),
                                              std::string("Hips=pelvis")};
    const std::string defaults = pipeline::encode(pipeline::Settings());
    for (const pipeline::PlainSetting& setting : pipeline::plain_settings()) {
        const bool changes = std::ranges::any_of(trials, [&](const SettingValue& value) {
            pipeline::Settings settings;
            try {
                setting.set(settings, value);
            } catch (const pipeline::BadValue&) {
                return false;
            }
            return pipeline::encode(settings) != defaults;
        });
        EXPECT_EQ(changes, setting.name != "use") << setting.name;
    }
}

} // namespace

} // namespace kiln::test
