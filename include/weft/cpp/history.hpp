// Going back in time. snapshot.h and undo.h have the rules.
#ifndef WEFT_CPP_HISTORY_HPP
#define WEFT_CPP_HISTORY_HPP

#include <weft/cpp/owned.hpp>
#include <weft/cpp/values.hpp>

namespace weft {

/// Owns a copy of a world's state. Null if it could not be taken, and once its world has begun to end.
class snapshot {
  public:
    snapshot() = default;
    explicit snapshot(weft_world *owner) : snapshot_(owner, weft_snapshot_create) {
    }
    operator weft_snapshot *() const {
        return snapshot_;
    }

    /// Replaces the contents by the world as it is now, reusing their memory.
    status update() const {
        return weft_snapshot_update(snapshot_);
    }
    /// Puts the world back, all or nothing, and can be called again. Every component pointer is invalid afterwards.
    status restore() const {
        return weft_snapshot_restore(snapshot_);
    }

  private:
    weft_detail::owned<weft_snapshot *> snapshot_;
};

/// Begins a transaction, and cancels it at the end of the scope unless it has been committed. Ending it also ends
/// those that were begun inside it. It cannot be moved: to keep one over several frames, emplace it in a std::optional.
class transaction {
  public:
    /// `name` is copied. Refused inside a loop, system or callback, and so is ending it.
    explicit transaction(weft_world *owner, const char *name = nullptr) : depth_(owner, begin, name) {
    }
    transaction(const transaction &) = delete;
    transaction &operator=(const transaction &) = delete;

    /// Whether it has begun and not ended. If it could not begin, changes are made all the same and not recorded.
    explicit operator bool() const {
        return depth_.world() != nullptr;
    }

    /// Makes it what world_view::undo takes back, or part of the transaction around it.
    status commit() {
        return end(weft_transaction_commit);
    }
    status cancel() {
        return end(weft_transaction_cancel);
    }

  private:
    static weft_detail::transaction_depth begin(weft_world *owner, const char *name) {
        return {weft_transaction_begin(owner, name) == WEFT_OK ? weft_detail::open_transactions(owner) : 0};
    }
    status end(weft_status (*call)(weft_world *)) const {
        weft_world *owner = depth_.world();
        return owner ? weft_detail::end_transactions(owner, depth_, call) : WEFT_ERROR_INVALID_ARGUMENT;
    }

    weft_detail::owned<weft_detail::transaction_depth> depth_;
};

} // namespace weft

#endif
