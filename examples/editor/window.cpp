#include "window.h"

#include "widgets.h"

#include <SDL.h>
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#include <epoxy/gl.h>
#include <imgui_internal.h>

#ifdef RENDER_KEEP_DRIVER
#include <dlfcn.h>
#endif

namespace {

constexpr int SETTLING_FRAMES = 3;

bool start_video() {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    const std::string driver = SDL_GetCurrentVideoDriver();
    return (driver != "offscreen" && driver != "dummy") || SDL_SetError("there is no display") == 0;
}

int modifiers_of(const SDL_Keysym &key) {
    return (key.mod & (KMOD_CTRL | KMOD_GUI) ? CTRL : 0) | (key.mod & KMOD_SHIFT ? SHIFT : 0) |
           (key.mod & KMOD_LALT ? ALT : 0);
}

// Where the keys have the letters of another alphabet, shortcuts go by their places.
SDL_Keycode shortcut_key(const SDL_Keysym &key) {
    const bool is_letter = key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z;
    const bool is_foreign = !key.sym || (key.sym > 0x7F && !(key.sym & SDLK_SCANCODE_MASK));
    return is_letter && is_foreign ? SDLK_a + (key.scancode - SDL_SCANCODE_A) : key.sym;
}

} // namespace

std::string Window::open(int width, int height) {
    if (!start_video()) {
        return std::string("cannot open a window: ") + SDL_GetError();
    }
    SDL_Rect screen;
    if (SDL_GetDisplayUsableBounds(0, &screen) == 0) {
        width = ImMin(width, screen.w);
        height = ImMin(height, screen.h);
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    window = SDL_CreateWindow("Weft", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                              SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    context = window ? SDL_GL_CreateContext(window) : nullptr;
    if (!context) {
        return std::string("cannot start OpenGL 3.3: ") + SDL_GetError();
    }
#ifdef RENDER_KEEP_DRIVER
    // Once Mesa's driver is unloaded, a leak checker takes what its globals held for leaks.
    dlopen("libgallium_dri.so", RTLD_LAZY | RTLD_NOLOAD);
#endif
    SDL_SetWindowMinimumSize(window, 640, 400);
    SDL_EnableScreenSaver();
    SDL_GL_SetSwapInterval(1);

    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false; // It would need frames while nothing happens.
    io.ConfigWindowsMoveFromTitleBarOnly = true;
    ui::apply_theme();
    ImGui_ImplSDL2_InitForOpenGL(window, context);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    ImGui_ImplOpenGL3_CreateDeviceObjects();
    settling = SETTLING_FRAMES;
    return {};
}

void Window::close() {
    if (context) {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext();
        SDL_GL_DeleteContext(context);
    }
    if (window) {
        SDL_DestroyWindow(window);
    }
    SDL_Quit();
}

void Window::set_title(const std::string &text) {
    if (text != title) {
        title = text;
        SDL_SetWindowTitle(window, text.c_str());
    }
}

// Input

void Window::wait(int milliseconds) {
    if (next_event == queue.size()) {
        queue.clear();
        next_event = 0;
    }
    if (milliseconds > 0 && !has_input()) {
        SDL_WaitEventTimeout(nullptr, milliseconds);
    }
    for (SDL_Event event; SDL_PollEvent(&event);) {
        queue.push_back(event);
    }
}

bool Window::has_input() const {
    return settling > 0 || next_event < queue.size();
}

// Returns whether the event needs a frame to itself.
bool Window::apply(const SDL_Event &event) {
    switch (event.type) {
    case SDL_QUIT:
        close_wanted = true;
        return true;
    case SDL_MOUSEMOTION:
        pointer = ImVec2(event.motion.x, event.motion.y);
        return false;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (const int button = event.button.button; button <= SDL_BUTTON_RIGHT) {
            buttons[button == SDL_BUTTON_LEFT    ? ImGuiMouseButton_Left
                    : button == SDL_BUTTON_RIGHT ? ImGuiMouseButton_Right
                                                 : ImGuiMouseButton_Middle] = event.button.state == SDL_PRESSED;
            pointer = ImVec2(event.button.x, event.button.y);
            presses += event.button.state == SDL_PRESSED;
        }
        return true;
    case SDL_KEYDOWN:
        pressed = {shortcut_key(event.key.keysym), modifiers_of(event.key.keysym)};
        presses++;
        [[fallthrough]];
    case SDL_KEYUP:
        modifiers = modifiers_of(event.key.keysym);
        break;
    case SDL_WINDOWEVENT:
        if (event.window.event == SDL_WINDOWEVENT_EXPOSED) {
            shown = 0;
        } else if (event.window.event == SDL_WINDOWEVENT_LEAVE && !ImGui::IsAnyMouseDown()) {
            pointer = ImVec2(-FLT_MAX, -FLT_MAX);
        }
        break;
    default:
        break;
    }
    return ImGui_ImplSDL2_ProcessEvent(&event) && event.type != SDL_MOUSEWHEEL;
}

void Window::feed_input() {
    if (settling > 0) {
        settling--;
        return;
    }
    // What the pointer has moved over must know of it before a button or the wheel acts there.
    for (bool moved = false; next_event < queue.size();) {
        const SDL_Event &event = queue[next_event];
        if (moved && event.type != SDL_MOUSEMOTION) {
            return;
        }
        next_event++;
        moved = event.type == SDL_MOUSEMOTION;
        settling = 1;
        if (apply(event)) {
            settling = SETTLING_FRAMES;
            return;
        }
    }
}

// Frames

void Window::begin_frame() {
    pressed = {};
    close_wanted = false;
    feed_input();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();

    // The backend has filled these in from the present state of the devices, which is ahead of the queue.
    ImGuiIO &io = ImGui::GetIO();
    io.MousePos = pointer;
    memcpy(io.MouseDown, buttons, sizeof buttons);
    io.KeyCtrl = modifiers & CTRL;
    io.KeyShift = modifiers & SHIFT;
    io.KeyAlt = modifiers & ALT;
    ImGui::NewFrame();
}

void Window::end_frame() {
    ImGui::Render();
}

bool Window::needs_showing() {
    const ImDrawData *data = ImGui::GetDrawData();
    ImGuiID hash = 1;
    for (int i = 0; i < data->CmdListsCount; i++) {
        const ImVector<ImDrawVert> &vertices = data->CmdLists[i]->VtxBuffer;
        hash = ImHashData(vertices.Data, vertices.size_in_bytes(), hash);
    }
    const bool differs = hash != shown;
    shown = hash;
    return differs;
}

void Window::clear() {
    const ImVec4 gap = ImGui::ColorConvertU32ToFloat4(ui::GAP);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(gap.x, gap.y, gap.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void Window::show() {
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    SDL_GL_SwapWindow(window);
}
