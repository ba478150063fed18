// Owning something that may be destroyed in other ways too: with its world or its module, or by a C call.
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

inline void attach(weft_world *world, weft_tie_ *tie, weft_query query) {
    weft_tie_to_query_(world, tie, query);
}
inline void attach(weft_world *world, weft_tie_ *tie, weft_commands *) {
    weft_tie_attach_(world, tie, false);
}
inline void attach(weft_world *world, weft_tie_ *tie, weft_snapshot *) {
    weft_tie_attach_(world, tie, true);
}
inline void attach(weft_world *world, weft_tie_ *tie, transaction_depth) {
    weft_tie_to_transaction_(world, tie);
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
            attach(owner, tie_, handle_);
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
            weft_tie_detach_(tie_);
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

  private:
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
