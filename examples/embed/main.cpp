// The battle inside OGRE, which owns the loop, the window and the scene graph. OGRE's headers are slow to compile, so
// the .hpp files beside this one are all part of it.
#include "check.hpp"
#include "mirror.hpp"
#include "services.hpp"

#include "battle/game/battle.h"
#include "render/image.h"
extern "C" {
#include "battle/history.h"
#include "options.h"
}

#include <OgreApplicationContext.h>
#include <OgreCameraMan.h>
#include <OgreRenderWindow.h>
#include <OgreRoot.h>
#include <OgreTimer.h>
#include <OgreViewport.h>

#include <cinttypes>

namespace {

constexpr float FIXED_STEP = 1.0F / 60;
constexpr float LONGEST_STEP = 1.0F / 15; // A slower machine gets slow motion.
constexpr uint64_t UNSEEN_FRAMES = 120;   // From one that is drawn to the next, on the way to a screenshot.

// An OGRE application with no configuration files. It has no name, for which OGRE would make a folder in the user's
// cache.
class Engine : public OgreBites::ApplicationContext {
  public:
    explicit Engine(const embed_options &options) : OgreBites::ApplicationContext(""), options(options) {
    }

    ~Engine() override {
        if (mRoot) {
            closeApp();
        }
    }

    void createRoot() override {
        mRoot = new Ogre::Root("", "", "");
        mRoot->loadPlugin(OGRE_PLUGINS "/RenderSystem_GL");
        static_cast<Ogre::DefaultWorkQueueBase *>(mRoot->getWorkQueue())->setWorkerThreadCount(options.threads - 1);
    }

    bool oneTimeConfig() override {
        mRoot->setRenderSystem(mRoot->getAvailableRenderers().at(0));
        return true;
    }

    void setup() override {
        mRoot->initialise(false);
        createWindow("Weft in OGRE", 1280, 720,
                     {{"FSAA", options.screenshot ? "4" : "0"}, {"vsync", options.frames ? "false" : "true"}});
        Ogre::ResourceGroupManager::getSingleton().addResourceLocation(EMBED_MEDIA, "FileSystem");
        loadResources();
        mRoot->addFrameListener(this);
    }

  private:
    const embed_options &options;
};

// The engine calls it in each frame, and for each key.
class Game : public Ogre::FrameListener, public OgreBites::InputListener {
  public:
    Game(Engine &engine, const embed_options &options, EngineMemory &memory)
        : engine(engine), options(options), window(*engine.getRenderWindow()),
          scene(*engine.getRoot()->createSceneManager()), jobs(*engine.getRoot()->getWorkQueue(), options.threads - 1),
          mirror(scene, BATTLE_ASSETS), camera_man(scene.getRootSceneNode()->createChildSceneNode()) {
        weft_world_desc desc{};
        desc.allocator = memory.allocator();
        desc.log = write_to_engine_log;
        desc.log_context = Ogre::LogManager::getSingleton().getDefaultLog();
        owner.reset(world = weft_world_create(&desc));
        if (!world) {
            throw std::bad_alloc();
        }
        const weft_threads_desc threads = jobs.threads();
        require(weft_threads_set(world, &threads) == WEFT_OK && mirror.attach(world));
        placed = WEFT_QUERY(world, WEFT_WITH(Transform));
        require(placed.id);
        start_battle();
        add_camera();
    }

    void run() {
        engine.addInputListener(this);
        engine.addInputListener(&camera_man);
        engine.getRoot()->addFrameListener(this);
        Ogre::Timer timer;
        engine.getRoot()->startRendering();
        if (clock().frames < options.frames) {
            throw std::runtime_error("stopped before the last of --frames");
        }
        std::printf("nodes=%zu nodes_made=%" PRIu64 " jobs=%" PRIu64 " jobs_on_workers=%" PRIu64 "\n",
                    count_descendants(mirror.top) / 2, mirror.nodes_made, jobs.submitted, jobs.run_by_workers.load());
        std::printf("ships=%" PRIu32 " frames=%" PRIu64 " ms_per_frame=%.3f hash=%016" PRIx64 "\n", battle.ships,
                    clock().frames, 1e-3 * timer.getMicroseconds() / frames_run, weft_world_hash(world));
    }

  private:
    bool frameStarted(const Ogre::FrameEvent &event) override {
        const float dt = options.frames ? FIXED_STEP : std::min(event.timeSinceLastFrame, LONGEST_STEP);
        require(history_record(&past, world) == WEFT_OK && weft_progress(world, dt) == WEFT_OK);
        if (options.check) {
            check_scene(world, placed, mirror.top);
        }
        window.setAutoUpdated(!options.screenshot || (options.frames - clock().frames) % UNSEEN_FRAMES == 0);
        frames_run++;
        return true;
    }

    // The frame has been drawn and not yet shown. The world counts the frames, so a pause or a rewind on the way does
    // not change where they end.
    bool frameRenderingQueued(const Ogre::FrameEvent & /*event*/) override {
        const bool last = options.frames && clock().frames == options.frames;
        if (last && options.screenshot) {
            write_screenshot();
        }
        return !last;
    }

    bool keyPressed(const OgreBites::KeyboardEvent &event) override {
        const int key = event.keysym.sym;
        if (key == 'q' || key == OgreBites::SDLK_ESCAPE) {
            engine.getRoot()->queueEndRendering();
        }
        require(key != ' ' || weft_clock_pause(world, !clock().paused) == WEFT_OK);
        require(key != '.' || weft_clock_step(world) == WEFT_OK);
        require(key != 'r' || history_rewind(&past, world) == WEFT_OK);
        return true;
    }

    void require(bool succeeded) const {
        mirror.rethrow();
        if (!succeeded) {
            throw std::runtime_error(weft_last_error_message(world));
        }
    }

    weft_clock clock() const {
        weft_clock now;
        weft_clock_get(world, &now);
        return now;
    }

    void start_battle() {
        battle_desc desc{};
        desc.config = options.config;
        desc.assets = BATTLE_ASSETS;
        desc.ships = options.ships;
        desc.seed = options.has_seed ? &options.seed : nullptr;
        if (!battle_start(world, &desc, &battle)) {
            throw std::runtime_error(battle.error);
        }
        WEFT_LOG(world, WEFT_LOG_INFO, "%" PRIu32 " ships, on %" PRIu32 " threads", battle.ships,
                 weft_threads_count(world));
    }

    void add_camera() {
        // The game's components are declared for C alone, so the radius is read by name.
        const weft_component arena = weft_component_find(world, "Arena");
        float radius = 0;
        require(WEFT_VALUE_READ(world, arena, weft_singleton_get(world, arena), "radius", &radius) == WEFT_OK);

        Ogre::Camera *camera = scene.createCamera("Camera");
        camera->setFOVy(Ogre::Radian(VIEW_FOV));
        camera->setNearClipDistance(2);
        camera->setFarClipDistance(20 * radius);
        camera->setAutoAspectRatio(true);
        window.addViewport(camera);
        camera_man.getCamera()->attachObject(camera);
        camera_man.setStyle(OgreBites::CS_ORBIT);
        camera_man.setYawPitchDist(Ogre::Radian(VIEW_YAW), Ogre::Radian(VIEW_PITCH), view_distance(radius));
    }

    void write_screenshot() const {
        const uint32_t width = window.getWidth(), height = window.getHeight();
        std::vector<render_color> pixels(static_cast<size_t>(width) * height);
        const Ogre::PixelBox box(width, height, 1, Ogre::PF_BYTE_RGBA, pixels.data());
        window.copyContentsToMemory(box, box, Ogre::RenderTarget::FB_BACK);
        for (render_color &pixel : pixels) {
            pixel.a = 255;
        }
        const render_image image{{static_cast<int>(width), static_cast<int>(height)}, pixels.data()};
        if (!image_write_png(&image, options.screenshot)) {
            throw std::runtime_error(std::string("cannot write ") + options.screenshot + ": " + std::strerror(errno));
        }
        std::printf("Wrote %s\n", options.screenshot);
    }

    Engine &engine;
    const embed_options &options;
    Ogre::RenderWindow &window;
    Ogre::SceneManager &scene;
    EngineJobs jobs;
    Mirror mirror;
    OgreBites::CameraMan camera_man;
    // After the mirror and the jobs, so that it ends before them.
    std::unique_ptr<weft_world, weft_status (*)(weft_world *)> owner{nullptr, weft_world_destroy};
    weft_world *world = nullptr;
    weft_query placed{};
    battle_result battle{};
    history past{};
    uint64_t frames_run = 0;
};

void play(const embed_options &options) {
    const char *display = std::getenv("DISPLAY");
    if (!display || !*display) {
        throw std::runtime_error("OGRE needs an X display (./dev embed makes one, and so does xvfb-run)");
    }
    setenv("SDL_VIDEODRIVER", "x11", 1); // OGRE takes SDL's window for one of X11, also under Wayland.
    if (*options.log && !std::ofstream(options.log)) {
        throw std::runtime_error(std::string("cannot write ") + options.log + ": " + std::strerror(errno));
    }
    Ogre::LogManager logs;
    logs.createLog(options.log, true, false, !*options.log);

    Engine engine(options);
    engine.initApp();
    EngineMemory memory;
    Game(engine, options, memory).run();
    std::printf("allocations=%zu bytes_not_returned=%zu\n", memory.allocations, memory.bytes);
}

} // namespace

int main(int argc, char **argv) {
    try {
        play(embed_options_parse(argc, argv));
        return EXIT_SUCCESS;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "weft-embed: %s\n", error.what());
        return EXIT_FAILURE;
    }
}
