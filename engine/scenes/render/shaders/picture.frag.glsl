#version 330 core
// The finished pixel. Colours are squared to light them and rooted to show them: gamma 2 is cheap, and close enough.
in vec3 position;
centroid in vec3 normal;
in vec2 uv;
centroid in vec3 tint;
uniform sampler2D image, shadows;
uniform vec4 colour;
uniform vec3 surface;  // gloss, glow, 1 if textured
uniform float fill, exposure;
uniform vec3 eye, room_low, room_high, sun, frame_size;
uniform vec3 window_centre[2], window_normal[2], window_size[2], lamps[3];
out vec4 pixel;

const vec3 DAYLIGHT = vec3(0.94, 0.98, 1.05), SUNLIGHT = vec3(1.0, 0.9, 0.72), LAMPLIGHT = vec3(1.0, 0.74, 0.42);
const vec3 FROM_ABOVE = vec3(0.53, 0.52, 0.51), FROM_BELOW = vec3(0.56, 0.525, 0.475);
const float FAR_FROM_WINDOWS = 0.78;  // of the ambient light at a window
const float SIDE_LIGHT = 0.17;  // walls that meet differ by about this much, so that a white corner shows
const float SHADE = 1.25;  // the power of ambient light's reach: above 1, it deepens corners and what lies under things
const float TOE = 0.45, TOE_GAIN = 0.7, SHOULDER = 0.62;

// A film's curve: a toe that darkens shade, and a shoulder so long that a white wall keeps its gradients.
vec3 developed(vec3 radiance) {
    radiance *= mix(TOE_GAIN, 1, smoothstep(0, TOE, dot(radiance, vec3(0.3, 0.55, 0.15))));
    vec3 over = max(radiance - SHOULDER, 0) / (1 - SHOULDER);
    return sqrt(min(radiance, SHOULDER) + (1 - SHOULDER) * over / (1 + over * 0.9));
}

// The shadows are drawn smaller than the picture: take the nearest four, as far as they lie in this surface's plane.
// `closeness` is one over the depth, which changes evenly across the frame.
vec3 reaching(float closeness) {
    ivec2 size = textureSize(shadows, 0);
    vec2 at = gl_FragCoord.xy / frame_size.xy * size - 0.5;
    vec2 slope = vec2(dFdx(closeness), dFdy(closeness)) * frame_size.xy / size;
    vec4 total = vec4(0);
    for (int tap = 0; tap < 4; tap++) {
        vec2 corner = floor(at) + vec2(tap & 1, tap >> 1), near = 1.02 - abs(corner - at);
        vec4 there = texelFetch(shadows, clamp(ivec2(corner), ivec2(0), size - 1), 0);
        float apart = there.w * (closeness + dot(slope, corner - at)) - 1;
        total += vec4(there.rgb, 1) * near.x * near.y / (1e-6 + apart * apart);
    }
    return total.rgb / total.a;
}

void main() {
    vec3 view = normalize(eye - position), facet = cross(dFdx(position), dFdy(position));
    vec3 facing = normalize(normal + 1e-6) * (dot(normal, facet) < 0 ? -1 : 1);
    vec4 paint = colour * vec4(tint, 1) * mix(vec4(1), texture(image, uv, -0.5), surface.z);
    vec3 albedo = 0.012 + paint.rgb * paint.rgb * 0.97;  // nothing real is quite black
    vec3 reach = reaching(gl_FragCoord.w), mirrored = reflect(-view, facing);
    reach.x = pow(reach.x, SHADE);

    float daylight = 0, glint = 0, nearness = 0;
    for (int i = 0; i < 2; i++) {
        vec3 towards = window_centre[i] - position;
        float squared = dot(towards, towards), area = window_size[i].z, ahead = -dot(towards, window_normal[i]);
        float inverse = inversesqrt(squared + 0.1 * area + 1e-4), open = i == 0 ? reach.y : reach.x;
        float falls = max(dot(towards, facing) * inverse + 0.15, 0) * clamp(ahead * inverse + 0.2, 0, 1);
        daylight += falls * open * area / (area + 1.1 * squared + 1e-4);
        nearness += area / (area + 0.5 * squared + 1e-4);

        float travel = ahead / max(-dot(mirrored, window_normal[i]), 1e-3);
        vec3 miss = mirrored * travel - towards;
        vec2 edge = (window_size[i].xy / 2 - vec2(length(miss.xz), abs(miss.y))) / (0.1 + abs(travel) * vec2(0.12, 0.35));
        vec2 within = smoothstep(-1, 1, edge);
        glint += within.x * within.y * open * step(0.01, area) * step(0, ahead);
    }

    vec3 size = room_high - room_low, towards_ceiling = vec3(room_low + size * vec3(0.5, 0.8, 0.5)) - position;
    float overhead = dot(towards_ceiling, towards_ceiling), spread = 0.3 * dot(size.xz, size.xz);
    float ceiling = max(dot(towards_ceiling, facing) * inversesqrt(overhead + 0.3), 0) * spread / (spread + overhead);
    vec3 ambient = mix(FROM_BELOW, FROM_ABOVE, facing.y * 0.5 + 0.5);
    ambient *= mix(FAR_FROM_WINDOWS, 1, min(nearness, 1));
    vec3 light = (ambient + 0.6 * ceiling * reach.x) * fill * reach.x * (1 + SIDE_LIGHT * facing.x);
    light += DAYLIGHT * 2.3 * daylight * mix(reach.x, 1, 0.3) + SUNLIGHT * 2.2 * reach.z * max(dot(sun, facing), 0);
    for (int i = 0; i < 3; i++) {
        vec3 towards = lamps[i] - position;
        float squared = dot(towards, towards) + 1e-4;
        light += LAMPLIGHT * 0.075 * max(dot(towards, facing) * inversesqrt(squared) + 0.3, 0) / (0.1 + squared);
    }
    light = mix(light * exposure, vec3(2.6, 2.0, 1.3) * (0.75 + 0.35 * abs(dot(view, facing))), surface.y);

    float grazing = 1 - clamp(dot(view, facing), 0, 1), fresnel = 0.05 + 0.5 * grazing * grazing * grazing * grazing;
    vec3 radiance = albedo * light + surface.x * fresnel * (0.25 * reach.x + 3.2 * glint * DAYLIGHT);
    pixel = vec4(developed(radiance), paint.a);
}
