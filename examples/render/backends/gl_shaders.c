#include "gl_shaders.h"

#include <stdio.h>

static const char vertex_source[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 vertex_normal;\n"
    "layout(location = 2) in vec2 vertex_uv;\n"
    "layout(location = 3) in vec4 vertex_color;\n"
    "layout(location = 4) in mat4 matrix;\n"
    "layout(location = 8) in vec4 instance_color;\n"
    "layout(location = 9) in vec4 region;\n"
    "uniform mat4 clip;\n"
    "uniform vec4 eye;\n" // A point, or with w = 0 a direction.
    "out vec2 uv;\n"
    "out vec4 tint;\n"
    "out vec3 normal, to_eye;\n"
    "void main() {\n"
    "    vec4 world = matrix * vec4(position, 1);\n"
    "    gl_Position = clip * world;\n"
    "    uv = mix(region.xy, region.zw, vertex_uv);\n"
    "    tint = vertex_color * instance_color;\n"
    "    vec3 x = matrix[0].xyz, y = matrix[1].xyz, z = matrix[2].xyz;\n"
    // The cofactors keep normals upright under an uneven scale. Its sign is settled by the side that is seen.
    "    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));\n"
    "    to_eye = eye.xyz - world.xyz * eye.w;\n"
    "    if (SOFT) {\n"
    // In the mesh's own space a stretched beam or bolt is as round as ever, from whatever side it is seen.
    "        normal = vertex_normal;\n"
    "        to_eye = to_eye * cofactors;\n"
    "    } else {\n"
    "        normal = normalize(cofactors * vertex_normal);\n"
    "    }\n"
    "}\n";

static const char fragment_source[] =
    "uniform sampler2D color_texture, glow_texture;\n"
    "uniform vec4 color;\n"
    "uniform vec3 glow, to_light, light, ambient;\n"
    "uniform float shine, solid;\n"
    "in vec2 uv;\n"
    "in vec4 tint;\n"
    "in vec3 normal, to_eye;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    vec4 surface = TEXTURE ? color * texture(color_texture, uv) : color;\n"
    "    vec3 rgb = surface.rgb * tint.rgb;\n"
    "    float alpha = max(surface.a, solid) * tint.a;\n"
    "    if (LIT) {\n"
    "        vec3 n = normalize(gl_FrontFacing ? normal : -normal), v = normalize(to_eye);\n"
    // Light adds up as squares, which is near enough to undoing sRGB. More of the ambient light comes from above.
    "        rgb *= sqrt(ambient * ambient * (1 + 0.6 * n.y) + light * light * max(dot(n, to_light), 0));\n"
    "        rgb += light * shine * pow(max(dot(n, normalize(to_light + v)), 0), 32);\n"
    "    }\n"
    "    rgb += tint.rgb * (GLOW_TEXTURE ? glow * texture(glow_texture, uv).rgb : glow);\n"
    "    if (SOFT) {\n"
    "        float facing = abs(dot(normalize(normal), normalize(to_eye)));\n"
    "        alpha *= facing * facing * facing;\n"
    "    }\n"
    "    result = vec4(rgb * alpha, alpha);\n"
    "}\n";

static void attach(render_device *device, GLuint program, GLenum stage, const char *header, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){header, source}, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[400];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        render_fail(device, "cannot compile a shader", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint gl_compile_program(render_device *device, unsigned features) {
    char header[200];
    snprintf(header, sizeof header,
             "#version 330 core\nconst bool LIT = bool(%u), SOFT = bool(%u), TEXTURE = bool(%u), "
             "GLOW_TEXTURE = bool(%u);\n",
             features & SHADER_LIT, features & SHADER_SOFT, features & SHADER_TEXTURE, features & SHADER_GLOW_TEXTURE);
    GLuint program = glCreateProgram();
    attach(device, program, GL_VERTEX_SHADER, header, vertex_source);
    attach(device, program, GL_FRAGMENT_SHADER, header, fragment_source);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[400];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        render_fail(device, "cannot link a shader", log);
        glDeleteProgram(program);
        return 0;
    }
    return program;
}
