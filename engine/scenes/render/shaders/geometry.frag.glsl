#version 330 core
// The normal that faces the camera, whose length is the part's number plus one, and the depth in metres.
in vec3 position;
centroid in vec3 normal;
in vec2 uv;
uniform sampler2D image;
uniform bool cut_out;
uniform float part;
out vec4 geometry;

void main() {
    vec3 facet = cross(dFdx(position), dFdy(position));
    vec3 facing = normalize(normal + 1e-6) * (dot(normal, facet) < 0 ? -1 : 1);
    geometry = vec4(facing * (part + 1), 1 / gl_FragCoord.w);
    if (cut_out && texture(image, uv).a < 0.5) discard;
}
