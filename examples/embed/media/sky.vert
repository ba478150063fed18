#version 120

attribute vec4 vertex; // A corner of the screen.
uniform mat4 projection, camera;
varying vec3 direction;

void main() {
    gl_Position = vec4(vertex.xy, 0.0, 1.0);
    direction = mat3(camera) * vec3(vertex.x / projection[0][0], vertex.y / projection[1][1], -1.0);
}
