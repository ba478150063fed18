// The gl backend's one pair of shaders, compiled once for each combination of features that is used. A software driver
// runs both sides of a branch, so leaving a feature out is the only way to save its cost.
#ifndef RENDER_GL_SHADERS_H
#define RENDER_GL_SHADERS_H

#include "../backend.h"

#include <epoxy/gl.h>

enum { SHADER_LIT = 1, SHADER_SOFT = 2, SHADER_TEXTURE = 4, SHADER_GLOW_TEXTURE = 8, SHADER_VARIANTS = 16 };

/// The attributes' locations. An instance is six vectors: a matrix, a colour and a region.
enum { AT_POSITION, AT_NORMAL, AT_UV, AT_COLOR, AT_INSTANCE };

/// Returns 0 after a failure.
GLuint gl_compile_program(render_device *device, unsigned features);

#endif
