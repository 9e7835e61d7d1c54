#version 330 core
// The scenery, by direction alone. Its picture spans half a turn, and is mirrored for the other half.
in vec2 frame;
uniform sampler2D image;
uniform mat3 lens;
uniform float turn;
out vec4 pixel;

void main() {
    vec3 ray = lens * vec3(frame, 1);
    float around = abs(fract(atan(ray.z, ray.x) / 6.283185 + turn) * 2 - 1);
    vec2 at = clamp(vec2(around, 0.5 + 0.5 * ray.y / length(ray.xz)), 0.002, 0.998);
    pixel = vec4(textureLod(image, at, 0).rgb, 1);
}
