#version 330 core
// How much ambient light, window light and sun reach each pixel. The pixels of a 4x4 block take different
// samples, and the blur that follows pools them.
in vec2 frame;
uniform sampler2D geometry, above_map, window_map, sun_map;
uniform mat4 above_beam, window_beam, sun_beam;
uniform mat3 lens;
uniform vec3 eye, room_low, room_high;
out vec4 light;

const float GOLDEN_ANGLE = 2.39996;
const mat2 NEXT = mat2(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE));
const float CORNER_REACH = 0.7;  // metres
const int CORNER_TAPS = 10, SEARCH_TAPS = 5, SHADOW_TAPS = 6;
vec2 spoke;
float jitter;

float openness(vec3 position, vec3 normal, float depth) {
    vec2 size = textureSize(geometry, 0);
    float reach = min(CORNER_REACH / (depth * length(lens[1])), 0.6) * size.y / 2;
    float hidden = 0;
    for (int tap = 0; tap < CORNER_TAPS; tap++) {
        spoke = NEXT * spoke;
        float along = (tap + jitter) / CORNER_TAPS;
        vec2 pixel = floor(clamp(gl_FragCoord.xy + spoke * (1 + reach * along * along), vec2(0), size - 1)) + 0.5;
        float other = texelFetch(geometry, ivec2(pixel), 0).w;
        vec3 offset = lens * vec3(pixel / size * 2 - 1, 1) * other - position;
        float squared = dot(offset, offset) + 0.001;  // softened, or every ledge of a moulding would speckle
        float rise = (dot(offset, normal) - 0.002) * inversesqrt(squared);
        hidden += max(rise - 0.08, 0) * max(1 - squared / (CORNER_REACH * CORNER_REACH), 0);
    }
    return 1 / (1 + 4.6 * hidden / CORNER_TAPS);
}

// How far above `point` the map holds something at this offset; 0 for nothing, or for the point's own surface.
float blocker(sampler2D map, vec3 point, vec3 normal, vec2 offset, float bias) {
    vec2 size = textureSize(map, 0);
    vec2 texel = floor(clamp((point.xy + offset) * size, vec2(0), size - 1)) + 0.5;
    vec3 towards = vec3(texel / size, texelFetch(map, ivec2(texel), 0).r) - point;
    return dot(towards, normal) > bias ? max(-towards.z, 0) : 0;
}

// Percentage-closer soft shadows: the farther the blocker, the wider the penumbra.
float unshadowed(sampler2D map, mat4 beam, vec3 position, vec3 normal, float spread) {
    vec3 point = (beam * vec4(position, 1)).xyz;
    normal = mat3(beam) * normal;
    float metre = length(normal), bias = 0.025 * metre * metre;
    float height = 0.2 * metre, found = 0.2;
    for (int tap = 0; tap < SEARCH_TAPS; tap++) {
        spoke = NEXT * spoke;
        float above = blocker(map, point, normal, spoke * (tap + jitter) / SEARCH_TAPS * spread * metre, bias);
        height += above;
        found += sign(above);
    }
    float radius = spread * min(height / found, 1.6 * metre), blocked = 0;
    for (int tap = 0; tap < SHADOW_TAPS; tap++) {
        spoke = NEXT * spoke;
        blocked += sign(blocker(map, point, normal, spoke * sqrt((tap + jitter) / SHADOW_TAPS) * radius, bias));
    }
    return 1 - blocked / SHADOW_TAPS;
}

float sunlit(vec3 position, vec3 normal) {
    vec3 point = (sun_beam * vec4(position + 0.03 * normal, 1)).xyz;
    vec2 size = textureSize(sun_map, 0);
    float lit = 0;
    for (int tap = 0; tap < 2; tap++) {
        spoke = -spoke;
        vec2 texel = clamp(point.xy * size + spoke * sqrt(jitter) * 1.2, vec2(0), size - 1);
        lit += step(point.z, texelFetch(sun_map, ivec2(texel), 0).r) / 2;
    }
    return lit;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 here = texelFetch(geometry, pixel, 0);
    int cell = (pixel.x & 3) + 4 * (pixel.y & 3);
    float turn = (cell * 7 & 15) * 0.392699;
    spoke = vec2(cos(turn), sin(turn));
    jitter = fract(cell * 0.618034 + 0.3);

    vec3 ray = lens * vec3(frame, 1) * here.w, position = eye + ray, normal = normalize(here.xyz + 1e-9);
    vec3 beyond = max(room_low - position, position - room_high);
    float away = max(beyond.x, beyond.z);  // the maps cover the camera's room only
    float in_room = 1 - smoothstep(0.1, 0.5, away);
    float above = mix(1, unshadowed(above_map, above_beam, position, normal, 0.42), in_room);
    float window = mix(1, unshadowed(window_map, window_beam, position, normal, 0.3), in_room);
    float ambient = openness(ray, normal, here.w) * mix(0.4, 1, above);
    // Walls and ceilings have no thickness, so the sun would leak in along their joints.
    float off_joints = step(position.y, room_high.y - 0.2) * step(min(beyond.x, beyond.z), -0.08);
    light = vec4(ambient, window, sunlit(position, normal) * step(away, 0.01) * off_joints, here.w);
}
