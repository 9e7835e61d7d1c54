#version 330 core
// A shadow map keeps only the depth.
in vec2 uv;
uniform sampler2D image;
uniform bool cut_out;

void main() {
    if (cut_out && texture(image, uv).a < 0.5) discard;
}
