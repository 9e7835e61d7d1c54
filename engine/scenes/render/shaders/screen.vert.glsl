#version 330 core
// One triangle that covers the frame, at the far plane.
out vec2 frame;

void main() {
    frame = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1;
    gl_Position = vec4(frame, 1, 1);
}
