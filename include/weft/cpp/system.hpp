// Systems from lambdas. system.h has the rules of the two kinds.
#ifndef WEFT_CPP_SYSTEM_HPP
#define WEFT_CPP_SYSTEM_HPP

#include <weft/cpp/call.hpp>

namespace weft {

/// A handle. The world owns the system and its lambda.
class system {
  public:
    system() = default;
    system(weft_world *owner, weft_system handle) : world_(handle.id ? owner : nullptr), handle_(handle) {
    }
    operator weft_system() const {
        return handle_;
    }
    explicit operator bool() const {
        return handle_.id != 0;
    }

    /// Runs it now, even if it is disabled, and applies its commands. Refused inside a system or callback.
    status run(float dt = 0) const {
        return weft_run_system(world_, handle_, dt);
    }
    status enable(bool enabled = true) const {
        return weft_system_enable(world_, handle_, enabled);
    }
    /// It can be restored, so its lambda lives on until the name is used again.
    status remove() const {
        return weft_system_remove(world_, handle_);
    }
    status restore() const {
        return weft_system_restore(world_, handle_);
    }

  private:
    weft_world *world_ = nullptr;
    weft_system handle_ = {};
};

} // namespace weft

namespace weft_detail {

struct no_condition {};

template <class Function, class Condition>
struct system_closure {
    Function function;
    Condition condition;
};

// The loops of WEFT_SYSTEM, as templates. system_loops.h gives the reasons for their shapes.
template <class Closure, class Signature, class Parameters = typename Signature::types>
struct system_loops;

template <class Closure, class Signature, class... Parameters>
struct system_loops<Closure, Signature, list<Parameters...>> {
    using Function = decltype(Closure::function);

    template <layout Layout>
    WEFT_FLATTEN_FURTHER_ static void visit(Function &function, const weft_step &step, const weft_entity *entities,
                                            const weft_column *end, size_t row,
                                            typename parameter_of<Parameters>::stored *...arrays) {
        const system_site<const weft_world> site = {{step.world, entities[row]}, &step};
        (void)Signature::template call_on_arrays<Layout>(function, site, end, row, arrays...);
    }

    template <layout Layout>
    WEFT_FLATTEN_FURTHER_ static void walk(Function &function, const weft_step &given, const weft_batch *batch,
                                           typename parameter_of<Parameters>::stored *...arrays) {
        const weft_step step = given;
        const weft_entity *const entities = batch->entities;
        const weft_column *const end = batch->columns + batch->column_count;
        for (size_t first = 0; first < WEFT_PAGE_ROWS; first += 64) {
            uint64_t bits = batch->mask[first / 64];
            if (bits == UINT64_MAX) {
                for (size_t bit = 0; bit < 64; bit++) {
                    visit<Layout>(function, step, entities, end, first + bit, arrays...);
                }
            } else if (Layout != layout::regular && weft_has_long_runs_(bits)) {
                while (bits) {
                    const size_t start = weft_lowest_bit_(bits);
                    if (static_cast<uint8_t>(bits >> start) == UINT8_MAX) {
                        bits ^= uint64_t{UINT8_MAX} << start;
                        WEFT_SHORT_LOOP_
                        for (size_t bit = 0; bit < 8; bit++) {
                            visit<Layout>(function, step, entities, end, first + start + bit, arrays...);
                        }
                    } else {
                        bits &= bits - 1;
                        visit<Layout>(function, step, entities, end, first + start, arrays...);
                    }
                }
            } else {
                WEFT_UNROLL_
                for (uint32_t left = weft_count_bits_(bits); left; left--, bits &= bits - 1) {
                    visit<Layout>(function, step, entities, end, first + weft_lowest_bit_(bits), arrays...);
                }
            }
        }
    }

    struct baseline {
        template <layout Layout>
        WEFT_FLATTEN_ static void run(Function &function, const weft_step &step, const weft_batch *batch,
                                      typename parameter_of<Parameters>::stored *WEFT_RESTRICT_... arrays) {
            walk<Layout>(function, step, batch, arrays...);
        }
    };

#ifdef WEFT_TARGET_AVX2_
    struct avx2 {
        template <layout Layout>
        WEFT_FLATTEN_ WEFT_TARGET_AVX2_ static void
        run(Function &function, const weft_step &step, const weft_batch *batch,
            typename parameter_of<Parameters>::stored *WEFT_RESTRICT_... arrays) {
            walk<Layout>(function, step, batch, arrays...);
        }
    };
#endif

    // Not restrict: one row may read what the last wrote.
    WEFT_FLATTEN_ static void run_regular(Function &function, const weft_step &step, const weft_batch *batch,
                                          typename parameter_of<Parameters>::stored *...arrays) {
        walk<layout::regular>(function, step, batch, arrays...);
    }

    template <class Target>
    static void declared(const weft_step *step, const weft_batch *batch) noexcept {
        Function &function = static_cast<Closure *>(step->context)->function;
        if (batch->arrays) {
            Signature::with_arrays(batch, Target::template run<layout::arrays>, function, *step);
        } else if (batch->regular_ && Signature::only_last_is_shared(batch->columns + batch->column_count)) {
            Signature::with_arrays(batch, Target::template run<layout::last_shared>, function, *step);
        } else if (batch->regular_) {
            Signature::with_arrays(batch, run_regular, function, *step);
        } else {
            Signature::call_for_rows(function, system_site<const weft_world>{{step->world, {0}}, step}, batch);
        }
    }

    static void with_world(weft_world *world, const weft_batch *batch, void *context) noexcept {
        Signature::call_for_rows(static_cast<Closure *>(context)->function,
                                 system_site<weft_world>{{world, {0}}, weft_current_step(world)}, batch);
    }
};

} // namespace weft_detail

namespace weft {

/// What world_view::system and world_system return. The options are members of weft_system_desc; `each` adds it.
template <bool Declared, class Filters, class Condition = weft_detail::no_condition>
class [[nodiscard]] system_builder {
  public:
    system_builder phase(weft_phase which) && {
        return std::move(*this).option(&weft_system_desc::phase, which);
    }
    /// Names of systems, separated by commas. Like the system's own name, they must last until `each`.
    system_builder after(const char *names) && {
        return std::move(*this).option(&weft_system_desc::after, names);
    }
    system_builder before(const char *names) && {
        return std::move(*this).option(&weft_system_desc::before, names);
    }
    system_builder interval(float seconds) && {
        return std::move(*this).option(&weft_system_desc::interval, seconds);
    }
    system_builder every(uint32_t runs) && {
        return std::move(*this).option(&weft_system_desc::every, runs);
    }
    /// Needed by a declared system that writes to what it captured by reference. A mutable lambda implies it.
    system_builder pinned() && {
        return std::move(*this).option(&weft_system_desc::pinned, true);
    }
    system_builder sees_commands() && {
        return std::move(*this).option(&weft_system_desc::sees_commands, true);
    }
    system_builder disabled() && {
        return std::move(*this).option(&weft_system_desc::disabled, true);
    }
    /// A term that is known only at run time, and passes nothing.
    system_builder where(const weft_term &term) && {
        terms_.add(term);
        return std::move(*this);
    }
    /// Skips the system while `condition` returns false. It takes a const_world_view, or nothing.
    template <class Test>
    system_builder<Declared, Filters, Test> when(Test condition) && {
        static_assert(std::is_same_v<Condition, weft_detail::no_condition>, "a system has one condition");
        return {world_, desc_, terms_, std::move(condition)};
    }

    /// Adds the system, and returns it or null. The world keeps `function`, on the C++ heap, until the system is
    /// replaced, its module is removed or the world ends. An exception that leaves it ends the program.
    template <class Function>
    system each(Function function) && {
        using Callable = weft_detail::callable<Function>;
        weft_detail::require_callable<Function>();
        if constexpr (Callable::valid) {
            using Closure = weft_detail::system_closure<Function, Condition>;
            Filters::describe(terms_);
            Callable::parameters::describe(terms_);
            desc_.terms = terms_.items();
            desc_.term_count = terms_.count();
            desc_.pinned = desc_.pinned || (Declared && Callable::mutates);
            choose_functions<Closure, weft_detail::system_loops<Closure, typename Callable::parameters>>();
            if (terms_.complete()) {
                desc_.context = new Closure{std::move(function), std::move(condition_)};
                const system made(world_, weft_system_add(world_, &desc_));
                if (!made) {
                    desc_.release(desc_.context);
                }
                return made;
            }
        }
        return {};
    }

  private:
    template <bool, class, class>
    friend class system_builder;
    template <class>
    friend class basic_world;

    system_builder(weft_world *owner, const weft_system_desc &desc) : world_(owner), desc_(desc), terms_(owner) {
        for (size_t i = 0; desc.terms && i < desc.term_count; i++) {
            terms_.add(desc.terms[i]);
        }
    }
    system_builder(weft_world *owner, const weft_system_desc &desc, const weft_detail::term_list &terms,
                   Condition condition)
        : world_(owner), desc_(desc), terms_(terms), condition_(std::move(condition)) {
    }

    template <class T>
    system_builder option(T weft_system_desc::*member, T value) && {
        desc_.*member = value;
        return std::move(*this);
    }

    template <class Closure, class Loops>
    void choose_functions() {
        desc_.release = weft_detail::release<Closure>;
        if constexpr (Declared) {
            desc_.batch = Loops::template declared<typename Loops::baseline>;
#ifdef WEFT_TARGET_AVX2_
            desc_.batch_avx2 = Loops::template declared<typename Loops::avx2>;
#endif
        } else {
            desc_.world_batch = Loops::with_world;
        }
        if constexpr (!std::is_same_v<Condition, weft_detail::no_condition>) {
            desc_.condition = []([[maybe_unused]] const weft_world *seen, void *context) noexcept {
                Condition &condition = static_cast<Closure *>(context)->condition;
                if constexpr (std::is_invocable_v<Condition &>) {
                    return static_cast<bool>(condition());
                } else {
                    return static_cast<bool>(condition(seen));
                }
            };
        }
    }

    weft_world *world_;
    weft_system_desc desc_;
    weft_detail::term_list terms_;
    Condition condition_ = {};
};

} // namespace weft

#endif
