#version 120

// OGRE binds attributes by these names, and finds only one in each declaration.
attribute vec4 vertex;
attribute vec3 normal;
attribute vec4 uv0;
attribute vec4 uv1; // The rows of the instance's matrix.
attribute vec4 uv2;
attribute vec4 uv3;
attribute vec4 uv4; // Its parameters: tint, colour and region.
attribute vec4 uv5;
attribute vec4 uv6;

uniform mat4 view_projection, camera;
uniform float billboard;

varying vec2 uv;
varying vec4 tint;
varying vec3 world_normal, world_to_eye, own_normal, own_to_eye;

void main() {
    mat3 axes = transpose(mat3(uv1.xyz, uv2.xyz, uv3.xyz));
    if (billboard > 0.0) {
        axes = mat3(camera[0].xyz * length(axes[0]), camera[1].xyz * length(axes[1]), camera[2].xyz);
    }
    vec3 position = axes * vertex.xyz + vec3(uv1.w, uv2.w, uv3.w);
    gl_Position = view_projection * vec4(position, 1.0);
    uv = mix(uv6.xy, uv6.zw, uv0.xy);
    tint = uv4 * uv5;

    // OGRE's nodes have no shear, so the inverse of the axes is their transpose over the squares of their lengths.
    vec3 squares = max(vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2])), 1e-12);
    world_normal = normalize(axes * (normal / squares));
    world_to_eye = camera[3].xyz - position;
    own_normal = normal;
    own_to_eye = world_to_eye * axes / squares;
}
