#version 330 core
// Averages the light over four pixels along `axis`, leaving out those on another surface.
in vec2 frame;
uniform sampler2D geometry, noisy;
uniform mat3 lens;
uniform vec3 axis;
out vec4 light;

void main() {
    ivec2 size = textureSize(geometry, 0), pixel = ivec2(gl_FragCoord.xy);
    vec4 here = texelFetch(geometry, pixel, 0);
    vec3 normal = normalize(here.xyz + 1e-9);
    float plane = dot(lens * vec3(frame, 1), normal) * here.w;
    vec4 total = vec4(texelFetch(noisy, pixel, 0).rgb, 1);
    for (int tap = 0; tap < 4; tap++) {
        int offset = tap < 2 ? tap - 2 : tap - 1;
        ivec2 other = clamp(pixel + ivec2(axis.xy) * offset, ivec2(0), size - 1);
        vec4 there = texelFetch(geometry, other, 0);
        float off_plane = abs(dot(lens * vec3((other + 0.5) / size * 2 - 1, 1), normal) * there.w - plane);
        float alike = smoothstep(-0.6, 0.9, dot(normalize(there.xyz + 1e-9), normal));
        float weight = alike * max(1 - off_plane / (0.025 * here.w), 0) / abs(offset);
        total += vec4(texelFetch(noisy, other, 0).rgb, 1) * weight;
    }
    light = vec4(total.rgb / total.a, here.w);
}
