#version 120

uniform sampler2D color_map, glow_map;
uniform vec4 color, to_sun, sun, ambient;
uniform vec3 glow;
uniform float shine, lit, solid, soft;

varying vec2 uv;
varying vec4 tint;
varying vec3 world_normal, world_to_eye, own_normal, own_to_eye;

void main() {
    vec4 surface = color * texture2D(color_map, uv);
    vec3 light = surface.rgb * tint.rgb;
    if (lit > 0.0) {
        vec3 n = normalize(gl_FrontFacing ? world_normal : -world_normal);
        vec3 halfway = normalize(to_sun.xyz + normalize(world_to_eye));
        // Squares add up, which is near enough to undoing sRGB.
        light *= sqrt(ambient.rgb * ambient.rgb * (1.0 + 0.6 * n.y) + sun.rgb * sun.rgb * max(dot(n, to_sun.xyz), 0.0));
        light += sun.rgb * shine * pow(max(dot(n, halfway), 0.0), 32.0);
    }
    light += tint.rgb * glow * texture2D(glow_map, uv).rgb;

    // A bolt or beam dims towards its outline. In its own space it is round, however it has been stretched.
    float facing = abs(dot(normalize(own_normal), normalize(own_to_eye)));
    float opacity = max(surface.a, solid) * clamp(tint.a, 0.0, 1.0) * (soft > 0.0 ? facing * facing * facing : 1.0);
    gl_FragColor = vec4(light * opacity, opacity);
}
