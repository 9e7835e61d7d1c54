#version 330 core
// A shadow map keeps only the depth.
void main() {}
