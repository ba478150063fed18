// Calling a function with whatever its parameters ask for.
#ifndef WEFT_CPP_CALL_HPP
#define WEFT_CPP_CALL_HPP

#include <weft/cpp/commands.hpp>
#include <weft/cpp/entity.hpp>
#include <weft/cpp/terms.hpp>

// Clang flattens one level only, so each function between a system's loop and its lambda has to ask.
#if defined(__clang__)
#define WEFT_FLATTEN_FURTHER_ WEFT_FLATTEN_
#else
#define WEFT_FLATTEN_FURTHER_
#endif

namespace weft_detail {

// Who is calling, and what it has to give.
template <class World>
struct loop_site {
    World *world;
    weft_entity entity;
};
template <class World>
struct system_site : loop_site<World> {
    const weft_step *step;
};
struct observer_site : loop_site<weft_world> {
    const weft_notice *notice;
};

template <class P>
constexpr bool is_context =
    std::is_same_v<P, weft_entity> || std::is_same_v<P, weft::entity> || std::is_same_v<P, weft::const_entity> ||
    std::is_same_v<P, weft::world_view> || std::is_same_v<P, weft::const_world_view> ||
    std::is_same_v<P, weft::deferred_entity> || std::is_same_v<P, weft::commands> || std::is_same_v<P, weft_step> ||
    std::is_same_v<P, weft_change>;

template <class Site>
constexpr bool has_step = std::is_same_v<Site, system_site<std::remove_pointer_t<decltype(Site::world)>>>;

// Apart, so that a mistake is reported once and not for each loop.
template <class Site, class P>
void require_offered() {
    constexpr bool changes = std::is_same_v<P, weft::entity> || std::is_same_v<P, weft::world_view>;
    constexpr bool records = std::is_same_v<P, weft::deferred_entity> || std::is_same_v<P, weft::commands>;
    static_assert(!changes || std::is_same_v<decltype(Site::world), weft_world *>,
                  "a declared system cannot change the world at once: take weft::deferred_entity or weft::commands to "
                  "record changes, weft::const_entity or weft::const_world_view to read, or use world_system");
    static_assert(has_step<Site> || !(records || std::is_same_v<P, weft_step>),
                  "only a system has a step and commands: elsewhere take weft::entity, and change it at once");
    static_assert(std::is_same_v<Site, observer_site> || !std::is_same_v<P, weft_change>,
                  "only an observer can take a weft_change");
}

template <class P>
struct parameter {
    using stored = const char;
    static constexpr size_t term_count = 0;
    static constexpr weft_match match = WEFT_MATCH_LOOKUP;
    static constexpr bool writes = false;

    static void describe(term_list &) {
        static_assert(is_context<P>,
                      "take a component as T & or const T &, or as a pointer if it is optional; by "
                      "value, only handles and the wrappers of terms.hpp; filters are template arguments");
    }

    template <class Cell, class Site>
    static decltype(auto) take(const Cell &, [[maybe_unused]] const Site &site) {
        require_offered<Site, P>();
        if constexpr (std::is_same_v<P, weft_entity>) {
            return weft_entity(site.entity);
        } else if constexpr (std::is_same_v<P, weft::entity> || std::is_same_v<P, weft::const_entity>) {
            return P(const_cast<weft_world *>(site.world), site.entity);
        } else if constexpr (std::is_same_v<P, weft::world_view> || std::is_same_v<P, weft::const_world_view>) {
            return P(const_cast<weft_world *>(site.world));
        } else if constexpr (has_step<Site> && std::is_same_v<P, weft::deferred_entity>) {
            return P(site.step->commands, site.entity);
        } else if constexpr (has_step<Site> && std::is_same_v<P, weft::commands>) {
            return P(site.step->commands);
        } else if constexpr (has_step<Site> && std::is_same_v<P, weft_step>) {
            return *site.step;
        } else if constexpr (std::is_same_v<Site, observer_site> && std::is_same_v<P, weft_change>) {
            return weft_change(site.notice->change);
        } else {
            // An assertion has failed. This keeps other errors from following it.
            return std::move(*static_cast<bare<P> *>(nullptr));
        }
    }
};

// Handles and wrappers may be taken by value or by const reference.
template <class P>
using parameter_of = parameter<std::conditional_t<is_context<bare<P>> || is_wrapper<bare<P>>, bare<P>, P>>;

template <class Indices, class... Parameters>
struct indexed_signature;

template <size_t... Index, class... Parameters>
struct indexed_signature<std::index_sequence<Index...>, Parameters...> {
    using types = list<Parameters...>;
    static constexpr size_t term_count = (parameter_of<Parameters>::term_count + ... + 0);
    static constexpr bool writes = (parameter_of<Parameters>::writes || ...);

    // The parameters' terms go last, as in system_loops.h.
    static void describe([[maybe_unused]] term_list &terms) {
        (parameter_of<Parameters>::describe(terms), ...);
    }

    // How many columns there are from this parameter's to the end.
    template <size_t From>
    static constexpr size_t columns_from = ((Index >= From ? parameter_of<Parameters>::term_count : 0) + ... + 0);

    // Calls `loop` with the `values` of each parameter's column.
    template <class Loop, class... Leading>
    static void with_arrays(const weft_batch *batch, Loop loop, Leading &...leading) {
        [[maybe_unused]] const weft_column *end = batch->columns + batch->column_count;
        loop(leading..., batch,
             static_cast<typename parameter_of<Parameters>::stored *>(
                 parameter_of<Parameters>::term_count ? (end - columns_from<Index>)->values : nullptr)...);
    }

    // Whether the last term reads a value that is shared with a prefab, and the others have arrays.
    static bool only_last_is_shared([[maybe_unused]] const weft_column *end) {
        return term_count > 0 && (fits_last_shared<parameter_of<Parameters>, columns_from<Index>>(end) && ...);
    }

    template <layout Layout, class Function, class Site>
    WEFT_FLATTEN_FURTHER_ static decltype(auto)
    call_on_arrays(Function &function, [[maybe_unused]] const Site &site, [[maybe_unused]] const weft_column *end,
                   [[maybe_unused]] size_t row, typename parameter_of<Parameters>::stored *...arrays) {
        return function(parameter_of<Parameters>::take(
            cell<Layout, columns_from<Index> == 1, typename parameter_of<Parameters>::stored>{end - columns_from<Index>,
                                                                                              arrays, row},
            site)...);
    }

    // For columns in any form. It reads the batch anew, so the world may have changed since the last row.
    template <class Function, class Site>
    static decltype(auto) call(Function &function, const Site &site, const weft_batch *batch, size_t row) {
        return call_on_arrays<layout::any>(function, site, batch->columns + batch->column_count, row,
                                           static_cast<typename parameter_of<Parameters>::stored *>(nullptr)...);
    }

    template <class Function, class Site>
    static void call_for_rows(Function &function, Site site, const weft_batch *batch) {
        WEFT_EACH_ROW (batch, row) {
            weft_batch_visit_(batch, row);
            site.entity = batch->entities[row];
            (void)call(function, site, batch, row);
        }
    }

  private:
    template <class P, size_t FromEnd>
    static bool fits_last_shared([[maybe_unused]] const weft_column *end) {
        if constexpr (P::term_count == 0) {
            return true;
        } else if constexpr (P::match == WEFT_MATCH_SINGLETON || P::match == WEFT_MATCH_REDUCE) {
            return FromEnd != 1;
        } else if constexpr (FromEnd == 1) {
            return P::match == WEFT_MATCH_ALL && !P::writes && (end - 1)->form == WEFT_FORM_SHARED;
        } else {
            return P::match != WEFT_MATCH_PARENT && (end - FromEnd)->form != WEFT_FORM_SHARED;
        }
    }
};

template <class... Parameters>
using signature = indexed_signature<std::index_sequence_for<Parameters...>, Parameters...>;

template <bool Valid, bool Mutates, class... Parameters>
struct function_info {
    static constexpr bool valid = Valid, mutates = Mutates;
    using parameters = signature<Parameters...>;
};

template <class Result, class... Parameters>
function_info<true, false, Parameters...> inspect(Result (*)(Parameters...));
template <class Result, class Class, class... Parameters>
function_info<true, false, Parameters...> inspect(Result (Class::*)(Parameters...) const);
template <class Result, class Class, class... Parameters>
function_info<true, true, Parameters...> inspect(Result (Class::*)(Parameters...));

template <class Function, class = void>
struct callable : function_info<false, false> {};
template <class Function>
struct callable<Function, std::void_t<decltype(inspect(&Function::operator()))>>
    : decltype(inspect(&Function::operator())) {};
template <class Function>
struct callable<Function *, std::enable_if_t<std::is_function_v<Function>>>
    : decltype(inspect(static_cast<Function *>(nullptr))) {};

template <class Function>
void require_callable() {
    static_assert(callable<Function>::valid, "terms are taken from the parameters, so give a function or lambda with "
                                             "one signature and no auto parameters");
}

template <class Closure>
void release(void *closure) noexcept {
    delete static_cast<Closure *>(closure);
}

} // namespace weft_detail

#endif
