#version 120

uniform sampler2D panorama; // With -Z in the middle.
uniform vec3 color;
varying vec3 direction;

void main() {
    const float pi = 3.14159265;
    vec2 uv = vec2(0.5 + atan(direction.x, -direction.z) / (2.0 * pi), acos(normalize(direction).y) / pi);
    gl_FragColor = vec4(color * texture2D(panorama, uv).rgb, 1.0);
}
