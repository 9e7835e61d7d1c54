#version 330 core
// Surfaces arrive in world coordinates, laid out as pyrender's Primitive uploads them.
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_colour;
uniform mat4 projection;
out vec3 position;
centroid out vec3 normal;
out vec2 uv;
centroid out vec3 tint;

void main() {
    position = vertex;
    normal = vertex_normal;
    uv = vertex_uv;
    tint = vertex_colour.rgb;
    gl_Position = projection * vec4(vertex, 1);
}
