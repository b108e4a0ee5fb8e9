#include "import/fbx/takes.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"

namespace kiln::pipeline::fbx {
namespace {

constexpr std::array<std::string_view, 3> axis_names = {"X", "Y", "Z"};
constexpr std::array<std::string_view, 3> axis_properties = {"d|X", "d|Y", "d|Z"};

/// Since 2019 a file may choose a new length of tick; it says 127 if it keeps the old one.
double ticks_per_second(const Document& document) {
    const Record header = document.tree().root()["FBXHeaderExtension"];
    const bool is_new =
        header["FBXHeaderVersion"].integer() >= 1004 && header["OtherFlags"]["TCDefinition"].integer(0, 127) != 127;
    return is_new ? 141120000.0 : 46186158000.0;
}

double frame_rate(const Document& document) {
    constexpr double ntsc = 1000.0 / 1001.0;
    constexpr std::size_t custom_mode = 14;
    // By TimeMode; the first is for a file that does not say.
    constexpr std::array rates = {30.0, 120.0, 100.0,  60.0,      50.0, 48.0, 30.0, 30.0,      30 * ntsc, 30 * ntsc,
                                  25.0, 24.0,  1000.0, 24 * ntsc, 30.0, 96.0, 72.0, 60 * ntsc, 120 * ntsc};
    const auto mode = static_cast<std::size_t>(document.settings().integer("TimeMode", 0));
    Value stated;
    parse_number(document.tree().root()["Version5"]["Settings"]["FrameRate"].text(), stated);
    const double custom = mode == custom_mode ? document.settings().real("CustomFrameRate", 0.0)
                          : mode == 0         ? stated.real()
                                              : 0.0;
    return custom >= 0.01 && custom <= 1e5 ? custom : rates[mode < rates.size() ? mode : 0];
}

std::optional<Channel> channel_named(std::string_view name) {
    const auto* found = std::find(channel_names.begin(), channel_names.end(), name);
    return found == channel_names.end() ? std::nullopt
                                        : std::optional(static_cast<Channel>(found - channel_names.begin()));
}

class AnimationReader {
public:
    explicit AnimationReader(const Document& document)
        : document_(document), ticks_per_second_(ticks_per_second(document)) {}

    Animation read() && {
        animation_.frame_rate = frame_rate(document_);
        if (document_.is_old()) {
            for (const Record record : document_.tree().root()["Takes"]) {
                read_old_take(record);
            }
            return std::move(animation_);
        }
        read_curves();
        for (const Record record : document_.tree().root()["Takes"]) {
            listed_takes_.emplace(document_.to_text(record.text()), record);
        }
        for (const Object& object : document_.objects()) {
            if (object.is("AnimationStack")) {
                read_stack(object);
            }
        }
        return std::move(animation_);
    }

private:
    /// Each at its object's index.
    void read_curves() {
        constexpr std::size_t objects_per_task = 256;
        constexpr std::int64_t first_packed_version = 7200;
        const bool packed = !document_.tree().binary && document_.tree().version >= first_packed_version;
        animation_.curves.resize(document_.objects().size());
        parallel_runs(animation_.curves.size(), objects_per_task, [&](std::size_t first, std::size_t end) {
            for (const Object& object : std::span(document_.objects()).subspan(first, end - first)) {
                if (object.is("AnimationCurve")) {
                    animation_.curves[object.index] = read_curve(object.record, ticks_per_second_, packed);
                }
            }
        });
    }

    [[nodiscard]] Driver driver_of(const Object& curve_node, std::string_view property) const {
        Driver driver;
        if (curve_node.properties.has_own(property)) {
            driver.value = curve_node.properties.real(property, 0.0);
        }
        for (const Link& link : curve_node.children) {
            if (link.property == property && !driver.curve && !animation_.curves[link.object->index].keys.empty()) {
                driver.curve = link.object->index;
            }
        }
        return driver;
    }

    void read_property(const Object& curve_node, const Link& target, Take& take) const {
        for (const Link& link : curve_node.children) {
            if (!animation_.curves[link.object->index].keys.empty()) {
                const std::string_view part = link.property.substr(link.property.starts_with("d|") ? 2 : 0);
                const bool is_component = std::ranges::count(axis_names, part) > 0 && part != target.property;
                take.properties[{target.object->index, target.property, is_component ? part : ""}].emplace_back(
                    take.layers.size(), Driver{.curve = link.object->index});
            }
        }
    }

    void read_old_property(Record channel, const PropertyChannel& key, Take& take) {
        for (const Record part : key.component.empty() ? channel : Record()) {
            if (part.name() == "Channel" && !part.text().empty()) {
                read_old_property(part, {key.object, key.property, part.text()}, take);
            }
        }
        if (Curve curve = read_old_curve(channel, ticks_per_second_); !curve.keys.empty()) {
            take.properties[key].emplace_back(0, Driver{.curve = animation_.curves.size()});
            animation_.curves.push_back(std::move(curve));
        }
    }

    void read_layer(const Object& object, Take& take) {
        const Properties& properties = object.properties;
        Layer layer{static_cast<Layer::Blend>(properties.integer("BlendMode", 0) & 3),
                    {.value = properties.real("Weight", 100.0)},
                    properties.integer("RotationAccumulationMode", 0) == 0,
                    properties.integer("ScaleAccumulationMode", 0) == 0};
        for (const Link& link : object.children) {
            const Object& curve_node = *link.object;
            if (link.property == "Weight") {
                layer.weight.curve = driver_of(curve_node, "d|Weight").curve;
            }
            for (const Link& target : link.property.empty() && curve_node.is("AnimationCurveNode")
                                          ? std::span(curve_node.parents)
                                          : std::span<const Link>()) {
                if (const std::optional<Channel> channel =
                        target.object->is("Model") ? channel_named(target.property) : std::nullopt) {
                    LayerChannel& added =
                        take.models[target.object->index].emplace_back(LayerChannel{take.layers.size(), *channel});
                    std::transform(axis_properties.begin(), axis_properties.end(), added.axes.begin(),
                                   [&](std::string_view axis) { return driver_of(curve_node, axis); });
                } else if (!target.object->is("AnimationLayer")) {
                    read_property(curve_node, target, take);
                }
            }
        }
        take.layers.push_back(layer);
    }

    void read_stack(const Object& stack) {
        Take take{.name = document_.name_of(stack)};
        const std::vector<const Object*> layers = stack.children_of("AnimationLayer");
        const auto is_solo = [](const Object* layer) { return layer->properties.integer("Solo", 0) != 0; };
        const bool any_solo = std::any_of(layers.begin(), layers.end(), is_solo);
        for (const Object* layer : layers) {
            if (layer->properties.integer("Mute", 0) == 0 && (!any_solo || is_solo(layer) || layer == layers.front())) {
                read_layer(*layer, take);
            } else {
                // It keeps its place, or the next would be taken for the base layer.
                take.layers.emplace_back();
            }
        }
        const Record listed = listed_takes_.contains(take.name) ? listed_takes_[take.name]["LocalTime"] : Record();
        const Properties& own = stack.properties;
        add_take(std::move(take), {{own.real("LocalStart", 0), own.real("LocalStop", 0)},
                                   {listed.real(0), listed.real(1)},
                                   {own.real("ReferenceStart", 0), own.real("ReferenceStop", 0)}});
    }

    void read_old_channel(Record record, Channel channel, std::vector<LayerChannel>& channels) {
        LayerChannel& added = channels.emplace_back(LayerChannel{0, channel});
        for (const Record axis_record : record) {
            const auto* axis = std::find(axis_names.begin(), axis_names.end(), axis_record.text());
            if (axis == axis_names.end()) {
                continue;
            }
            Driver& driver = added.axes[static_cast<std::size_t>(axis - axis_names.begin())];
            driver.value = axis_record["Default"] ? std::optional(axis_record["Default"].real()) : std::nullopt;
            if (Curve curve = read_old_curve(axis_record, ticks_per_second_); !curve.keys.empty()) {
                driver.curve = animation_.curves.size();
                animation_.curves.push_back(std::move(curve));
            }
        }
    }

    void read_old_take(Record record) {
        constexpr std::string_view short_names = "TRS";
        Take take{.name = document_.to_text(record.text()), .layers = {Layer()}};
        for (const Record animated : record) {
            const Object* model = animated.name() == "Model" ? document_.find(animated.text()) : nullptr;
            for (const Record group : model == nullptr ? Record() : animated) {
                if (const std::optional<Channel> channel = channel_named(group.text())) {
                    read_old_channel(group, *channel, take.models[model->index]);
                } else if (group.name() == "Channel" && group.text() != "Transform") {
                    read_old_property(group, {model->index, group.text()}, take);
                }
                for (const Record part : group.text() == "Transform" ? group : Record()) {
                    if (const std::size_t channel = short_names.find(part.text());
                        part.text().size() == 1 && channel < 3) {
                        read_old_channel(part, static_cast<Channel>(channel), take.models[model->index]);
                    }
                }
            }
        }
        add_take(std::move(take), {{record["LocalTime"].real(0), record["LocalTime"].real(1)},
                                   {record["ReferenceTime"].real(0), record["ReferenceTime"].real(1)}});
    }

    /// The take gets the first of the ranges, in ticks, that is set; else that of its keys.
    void add_take(Take take, std::initializer_list<std::pair<double, double>> ranges) {
        take.start = std::numeric_limits<double>::infinity();
        take.end = -take.start;
        const auto cover = [&](const Driver& driver) {
            if (driver.curve) {
                take.start = std::min(take.start, animation_.curves[*driver.curve].keys.front().seconds);
                take.end = std::max(take.end, animation_.curves[*driver.curve].keys.back().seconds);
            }
        };
        for (const auto& [model, channels] : take.models) {
            for (const LayerChannel& channel : channels) {
                std::ranges::for_each(channel.axes, cover);
            }
        }
        // Exporters give a value to every node, also in a take that has keys for none.
        if (take.start > take.end) {
            take.models.clear();
        }
        for (const auto& [channel, drivers] : take.properties) {
            std::ranges::for_each(drivers, cover, &PropertyDrivers::value_type::second);
        }
        if (take.start > take.end) {
            return;
        }
        const auto* range = std::find_if(ranges.begin(), ranges.end(), [](const auto& one) {
            return one.second > one.first || (one.second == one.first && one.first != 0.0);
        });
        if (range != ranges.end()) {
            take.start = range->first / ticks_per_second_;
            take.end = range->second / ticks_per_second_;
        }
        animation_.takes.push_back(std::move(take));
    }

    const Document& document_;
    double ticks_per_second_;
    /// FBX 7 lists its takes a second time, for older readers.
    std::map<std::string, Record> listed_takes_;
    Animation animation_;
};

} // namespace

Animation read_animation(const Document& document) {
    return AnimationReader(document).read();
}

} // namespace kiln::pipeline::fbx
