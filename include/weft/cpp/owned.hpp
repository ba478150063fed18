// Owning something that its world destroys too, whichever of the two ends first.
#ifndef WEFT_CPP_OWNED_HPP
#define WEFT_CPP_OWNED_HPP

#include <utility>
#include <weft/weft.h>

namespace weft_detail {

inline void dispose(weft_world *world, weft_query query) {
    weft_query_destroy(world, query);
}
inline void dispose(weft_world *, weft_commands *buffer) {
    weft_commands_destroy(buffer);
}
inline void dispose(weft_world *, weft_snapshot *snapshot) {
    weft_snapshot_destroy(snapshot);
}

// A transaction has no handle, and is known by how many were open when it had begun.
struct transaction_depth {
    uint32_t id;
};

inline uint32_t open_transactions(const weft_world *world) {
    weft_history_info info = {};
    return weft_history_get_info(world, &info) == WEFT_OK ? info.open : 0;
}

// Ends that transaction and those inside it, until one is refused. Gives the first failure.
inline weft_status end_transactions(weft_world *world, transaction_depth last, weft_status (*end)(weft_world *)) {
    weft_status first = WEFT_OK;
    for (uint32_t open = open_transactions(world); open >= last.id && open_transactions(world) == open; open--) {
        const weft_status result = end(world);
        first = first == WEFT_OK ? result : first;
    }
    return first;
}
inline void dispose(weft_world *world, transaction_depth depth) {
    end_transactions(world, depth, weft_transaction_cancel);
}

// Reads as a null handle of no world if it could not be created, which leaves the cause as the world's last error.
template <class Handle>
class owned {
  public:
    owned() = default;
    template <class Create, class... Arguments>
    owned(weft_world *owner, Create create, Arguments... arguments) : owned() {
        tie_ = new weft_tie_();
        handle_ = create(owner, arguments...);
        if (exists(handle_)) {
            weft_tie_attach_(owner, tie_, ends_early);
        }
    }
    owned(owned &&other) noexcept : tie_(std::exchange(other.tie_, nullptr)), handle_(other.handle_) {
    }
    owned &operator=(owned &&other) noexcept {
        owned taken(std::move(other));
        std::swap(tie_, taken.tie_);
        std::swap(handle_, taken.handle_);
        return *this;
    }
    ~owned() {
        if (weft_world *owner = world()) {
            release();
            dispose(owner, handle_);
        }
        delete tie_;
    }

    weft_world *world() const {
        return tie_ ? tie_->world : nullptr;
    }
    operator Handle() const {
        return world() ? handle_ : Handle();
    }
    // Becomes null, and destroys nothing.
    void release() {
        if (tie_) {
            weft_tie_detach_(tie_);
        }
    }

  private:
    static constexpr bool ends_early =
        std::is_same_v<Handle, weft_snapshot *> || std::is_same_v<Handle, transaction_depth>;

    static bool exists(Handle handle) {
        if constexpr (std::is_pointer_v<Handle>) {
            return handle != nullptr;
        } else {
            return handle.id != 0;
        }
    }

    // Apart, so that the world points at nothing that a container may move as bytes or free without destroying.
    weft_tie_ *tie_ = nullptr;
    Handle handle_ = {};
};

} // namespace weft_detail

#endif
