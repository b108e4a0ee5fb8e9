// Which room a point is in, and the fog between it and the eye.

struct Room {
    vec3 low;
    float fog_start;
    vec3 high;
    float fog_rate;
    vec3 ambient;
    vec3 fog_color;
};

layout(std430, binding = 2) readonly buffer Rooms {
    Room rooms[32 * light_words];
    uint room_tiles[];
};

struct Surroundings {
    // From 0 under the sky to 1 in a room.
    float indoors;
    vec3 ambient;
    vec3 fog_color;
    // Its start and its growth a metre.
    vec2 fog;
    // Metres from the eye at which that fog takes over from the eye's own.
    float fog_from;
};

int first_word_of_tile() {
    ivec2 tile = min(ivec2(gl_FragCoord.xy * vec2(lighting.tiles_per_pixel_x, lighting.tiles_per_pixel_y)),
                     light_tiles - 1);
    return (tile.y * light_tiles + tile.x) * light_words;
}

// A face on a room's border, or a little outside, belongs to the side that it faces. So each side of a wall has its own
// room's light, and a floor passes smoothly from one to the next.
float share_in(vec3 low, vec3 high, vec3 position, vec3 normal) {
    vec3 before = position + normal * room_fade;
    float depth = -max(max(max(low.x - position.x, position.x - high.x), max(low.y - position.y, position.y - high.y)),
                       max(low.z - position.z, position.z - high.z));
    return max(1.0 - smoothstep(0.0, room_fade, distance(before, clamp(before, low, high))),
               smoothstep(0.005, 0.05, depth));
}

// Metres along a way from the eye at which it enters a box, and leaves it.
vec2 passage(vec3 low, vec3 high, vec3 way) {
    vec3 inverse = 1.0 / mix(way, vec3(1e-9), lessThan(abs(way), vec3(1e-9)));
    vec3 first = (low - lighting.eye) * inverse, second = (high - lighting.eye) * inverse;
    vec3 near = min(first, second), far = max(first, second);
    return vec2(max(max(near.x, near.y), near.z), min(min(far.x, far.y), far.z));
}

Surroundings surroundings_of(vec3 position, vec3 normal) {
    Surroundings around = Surroundings(0.0, vec3(0.0), lighting.fog_color, vec2(lighting.fog_start, lighting.fog_rate), 0.0);
#if ROOMS
    vec3 way = unit_or(position - lighting.eye, lighting.forward);
    Surroundings sum = Surroundings(0.0, vec3(0.0), vec3(0.0), vec2(0.0), 0.0);
    for (int word = 0; word < light_words; ++word) {
        for (uint bits = room_tiles[first_word_of_tile() + word]; bits != 0u; bits &= bits - 1u) {
            Room room = rooms[32 * word + findLSB(bits)];
            float share = share_in(room.low, room.high, position, normal);
            sum.indoors += share;
            sum.ambient += share * room.ambient;
            sum.fog_color += share * room.fog_color;
            sum.fog += share * vec2(room.fog_start, room.fog_rate);
            sum.fog_from += share * max(passage(room.low, room.high, way).x, 0.0);
        }
    }
    float whole = 1.0 / max(sum.indoors, 1e-6);
    around.indoors = min(sum.indoors, 1.0);
    around.ambient = sum.ambient * whole;
    around.fog_color = mix(around.fog_color, sum.fog_color * whole, around.indoors);
    around.fog = mix(around.fog, sum.fog * whole, around.indoors);
    around.fog_from = lighting.eye_is_indoors > 0.5 ? passage(lighting.eye_room_low, lighting.eye_room_high, way).y
                                                    : sum.fog_from * whole;
#endif
    return around;
}

float fog_at(float metres, vec2 fog) {
    return clamp((metres - fog.x) * fog.y, 0.0, 1.0);
}

// What the fog adds to a colour that far away, and as alpha the share of that which it lets through.
vec4 fog_before(float metres, Surroundings around) {
    float from = min(around.fog_from, metres);
    float own = fog_at(from, vec2(lighting.eye_fog_start, lighting.eye_fog_rate));
    float skipped = fog_at(from, around.fog);
    float other = max((fog_at(metres, around.fog) - skipped) / max(1.0 - skipped, 1e-4), fog_at(metres - from, around.fog));
    return vec4(lighting.eye_fog_color * own + around.fog_color * other * (1.0 - own), (1.0 - own) * (1.0 - other));
}

