// OGRE's allocator, log and worker threads, in the forms that Weft borrows them in.
#ifndef EMBED_SERVICES_HPP
#define EMBED_SERVICES_HPP

#include <OgreLogManager.h>
#include <OgreWorkQueue.h>
#include <weft/weft.h>

#include <atomic>
#include <deque>

// Weft never calls it from two threads at once, so the counts need no lock.
struct EngineMemory {
    size_t allocations = 0, bytes = 0;

    weft_allocator allocator() {
        return {allocate, deallocate, this};
    }

  private:
    static void *allocate(size_t size, size_t alignment, void *context) noexcept {
        constexpr size_t strictest = 128; // OGRE's limit. Weft asks for more only if a component's type does.
        auto *self = static_cast<EngineMemory *>(context);
        try {
            void *block = alignment <= strictest ? Ogre::AlignedMemory::allocate(size, alignment) : nullptr;
            self->allocations += block != nullptr;
            self->bytes += block ? size : 0;
            return block;
        } catch (const std::bad_alloc &) {
            return nullptr;
        }
    }

    static void deallocate(void *block, size_t size, size_t /*alignment*/, void *context) noexcept {
        static_cast<EngineMemory *>(context)->bytes -= size;
        Ogre::AlignedMemory::deallocate(block);
    }
};

inline void write_to_engine_log(weft_log_level level, const char * /*file*/, int /*line*/, const char *message,
                                void *log) noexcept {
    const Ogre::LogMessageLevel levels[] = {Ogre::LML_NORMAL, Ogre::LML_WARNING, Ogre::LML_CRITICAL};
    static_cast<Ogre::Log *>(log)->logMessage(Ogre::String("Weft: ") + message, levels[level]);
}

// Runs Weft's jobs on the threads of OGRE's WorkQueue.
class EngineJobs {
  public:
    std::atomic<uint64_t> run_by_workers{0};
    uint64_t submitted = 0;

    EngineJobs(Ogre::WorkQueue &queue, uint32_t workers) : queue(queue) {
        for (uint32_t i = 0; i < workers; i++) {
            Lane &lane = lanes.emplace_back(*this, i, queue.getChannel("Weft " + std::to_string(i)));
            queue.addRequestHandler(lane.channel, &lane);
        }
    }

    ~EngineJobs() {
        for (Lane &lane : lanes) {
            queue.abortRequestsByChannel(lane.channel);
            queue.removeRequestHandler(lane.channel, &lane);
        }
    }

    weft_threads_desc threads() {
        weft_threads_desc desc{};
        desc.count = static_cast<uint32_t>(lanes.size()) + 1;
        desc.submit = submit;
        desc.wait = wait;
        desc.context = this;
        return desc;
    }

  private:
    // OGRE locks a handler while it runs, so jobs that are to overlap need one each. Weft submits at most one job for
    // each worker.
    struct Lane : Ogre::WorkQueue::RequestHandler {
        EngineJobs &jobs;
        const uint32_t index;
        const uint16_t channel;
        std::atomic<bool> waiting{false};

        Lane(EngineJobs &jobs, uint32_t index, uint16_t channel) : jobs(jobs), index(index), channel(channel) {
        }

        bool run_if_waiting() {
            if (!waiting.exchange(false)) {
                return false;
            }
            jobs.job(jobs.data, index);
            const std::lock_guard<std::mutex> lock(jobs.mutex);
            jobs.unfinished--;
            jobs.finished.notify_one();
            return true;
        }

        Ogre::WorkQueue::Response *handleRequest(const Ogre::WorkQueue::Request *request,
                                                 const Ogre::WorkQueue * /*queue*/) override {
            jobs.run_by_workers += run_if_waiting();
            return new Ogre::WorkQueue::Response(request, true, Ogre::Any());
        }
    };

    static void *submit(weft_job_fn job, void *data, uint32_t count, void *context) noexcept {
        auto *self = static_cast<EngineJobs *>(context);
        self->job = job;
        self->data = data;
        self->unfinished = count;
        self->submitted += count;
        for (uint32_t i = 0; i < count; i++) {
            self->lanes[i].waiting = true;
            self->queue.addRequest(self->lanes[i].channel, 0, Ogre::Any());
        }
        return nullptr;
    }

    // The queue may be busy with the engine's own long tasks, so the frame takes back the jobs that have not begun.
    static void wait(void * /*ticket*/, void *context) noexcept {
        auto *self = static_cast<EngineJobs *>(context);
        for (Lane &lane : self->lanes) {
            lane.run_if_waiting();
        }
        std::unique_lock<std::mutex> lock(self->mutex);
        self->finished.wait(lock, [self] { return self->unfinished == 0; });
    }

    Ogre::WorkQueue &queue;
    std::deque<Lane> lanes;
    weft_job_fn job = nullptr;
    void *data = nullptr;
    std::mutex mutex;
    std::condition_variable finished;
    uint32_t unfinished = 0;
};

#endif
