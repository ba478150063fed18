// Queries, and loops over them. query.h says how the world may change inside a loop.
#ifndef WEFT_CPP_QUERY_HPP
#define WEFT_CPP_QUERY_HPP

#include <tuple>
#include <weft/cpp/call.hpp>
#include <weft/cpp/owned.hpp>

namespace weft_detail {

// An open loop, which ends with its scope.
class loop {
  public:
    loop(weft_world *world, weft_query query) : iter_(weft_iter_begin_scoped_(world, query)) {
    }
    loop(const weft_world *world, weft_query query) : iter_(weft_iter_begin_const(world, query)) {
    }
    loop(const loop &) = delete;
    loop &operator=(const loop &) = delete;
    ~loop() {
        weft_iter_end(&iter_);
    }

    const weft_batch *next_batch() {
        return weft_iter_next_batch(&iter_) ? iter_.batch : nullptr;
    }
    weft_status result() const {
        return iter_.status;
    }

  private:
    weft_iter iter_;
};

template <class Signature, class World, class Function>
weft_status visit(World *world, weft_query query, Function &function) {
    loop open(world, query);
    while (const weft_batch *batch = open.next_batch()) {
        Signature::call_for_rows(function, loop_site<World>{world, {0}}, batch);
    }
    return open.result();
}

struct loop_end {};

template <class World, class... Parameters>
class row_iterator {
  public:
    using row_type = std::tuple<weft::basic_entity<World>, Parameters...>;

    row_iterator(World *world, weft_query query) : loop_(world, query), world_(world), batch_(loop_.next_batch()) {
        move_to(0);
    }
    row_type operator*() const {
        const auto gather = [](weft::basic_entity<World> which, Parameters... values) {
            return row_type(which, values...);
        };
        return signature<weft::basic_entity<World>, Parameters...>::call(
            gather, loop_site<World>{world_, batch_->entities[row_]}, batch_, row_);
    }
    row_iterator &operator++() {
        move_to(row_ + 1);
        return *this;
    }
    bool operator!=(loop_end) const {
        return batch_ != nullptr;
    }
    bool operator==(loop_end) const {
        return batch_ == nullptr;
    }

  private:
    void move_to(uint32_t first) {
        for (; batch_; batch_ = loop_.next_batch(), first = 0) {
            row_ = weft_mask_next_(batch_->mask, first);
            if (row_ < WEFT_PAGE_ROWS) {
                weft_batch_visit_(batch_, row_);
                return;
            }
        }
    }

    loop loop_;
    World *world_;
    const weft_batch *batch_;
    uint32_t row_ = 0;
};

struct borrowed_query {
    const weft_world *owner;
    weft_query handle;

    const weft_world *world() const {
        return owner;
    }
    operator weft_query() const {
        return handle;
    }
};

// `Query` is an owned or a borrowed one.
template <class Query, class Parameters>
class query_range;

template <class Query, class... Parameters>
class query_range<Query, list<Parameters...>> {
    using World = std::remove_pointer_t<decltype(std::declval<Query>().world())>;

  public:
    explicit query_range(Query query) : query_(std::move(query)) {
    }

    /// For range-for: gives the entity and then a value for each term that passes one. Leaving the loop in any way
    /// closes it.
    row_iterator<World, Parameters...> begin() const {
        return {query_.world(), query_};
    }
    loop_end end() const {
        return {};
    }

    /// Calls `function` with the same values, with or without the entity. Fails if the loop could not begin.
    template <class Function>
    weft::status each(Function &&function) const {
        if constexpr (std::is_invocable_v<Function &, Parameters...>) {
            return visit<parameters>(query_.world(), query_, function);
        } else if constexpr (std::is_invocable_v<Function &, weft::basic_entity<World>, Parameters...>) {
            return visit<signature<weft::basic_entity<World>, Parameters...>>(query_.world(), query_, function);
        } else {
            static_assert(never<Function>, "the function must take the query's values in order, with or without the "
                                           "entity first; a const term gives a const reference");
            return WEFT_OK;
        }
    }

  protected:
    using parameters = signature<Parameters...>;

    Query query_;
};

// A query names `T &` as T.
template <class Term>
using query_parameter =
    std::conditional_t<std::is_pointer_v<Term> || std::is_reference_v<Term> || is_wrapper<Term>, Term, Term &>;

template <class Filters, class Parameters, class... Terms>
struct sort_terms {
    using filter_list = Filters;
    using parameter_list = Parameters;
};
template <class... Filters, class... Parameters, class Term, class... Rest>
struct sort_terms<filters<Filters...>, list<Parameters...>, Term, Rest...>
    : std::conditional_t<is_filter<Term>, sort_terms<filters<Filters..., Term>, list<Parameters...>, Rest...>,
                         sort_terms<filters<Filters...>, list<Parameters..., query_parameter<Term>>, Rest...>> {};

template <class... Terms>
using sorted_terms = sort_terms<filters<>, list<>, Terms...>;

// For one loop.
struct scoped_query {
    weft_world *world;
    weft_query handle;

    ~scoped_query() {
        if (handle.id) {
            weft_query_destroy(world, handle);
        }
    }
};

template <class Filters, class Signature>
weft_query create_query(weft_world *world, std::initializer_list<weft_term> extra) {
    term_list terms(world);
    for (const weft_term &term : extra) {
        terms.add(term);
    }
    Filters::describe(terms);
    Signature::describe(terms);
    return terms.complete() ? weft_query_create(world, terms.items(), terms.count()) : weft_query{0};
}

} // namespace weft_detail

namespace weft {

/// Owns a query. Its terms, in any order, are `T` (written), `const T`, pointers to those (optional), and the wrappers
/// and filters of terms.hpp. It is null if it could not be created, and once it has gone with its world or its module:
/// range-for then visits nothing, and `each` fails.
///
/// Its loops let the world change, so they are not vectorised. Those of a declared system are.
template <class... Terms>
class query : public weft_detail::query_range<weft_detail::owned<weft_query>,
                                              typename weft_detail::sorted_terms<Terms...>::parameter_list> {
    using sorted = weft_detail::sorted_terms<Terms...>;
    using range = weft_detail::query_range<weft_detail::owned<weft_query>, typename sorted::parameter_list>;

  public:
    query() : range(weft_detail::owned<weft_query>()) {
    }
    /// `extra` are terms that are known only at run time, and pass nothing.
    explicit query(weft_world *owner, std::initializer_list<weft_term> extra = {})
        : range({owner, weft_detail::create_query<typename sorted::filter_list, typename range::parameters>, extra}) {
    }

    operator weft_query() const {
        return this->query_;
    }
    explicit operator bool() const {
        return this->query_.world() != nullptr;
    }

    /// O(pages that may match).
    size_t count() const {
        return weft_query_count(this->query_.world(), this->query_);
    }
    bool matches(weft_entity handle) const {
        return weft_query_matches(this->query_.world(), this->query_, handle);
    }

    /// A view with the same loops as by weft_iter_begin_const, for declared systems and other threads. They give a
    /// const_entity.
    auto read_only() const & {
        static_assert(!range::parameters::writes, "a read-only loop needs every term to be const");
        return weft_detail::query_range<weft_detail::borrowed_query, typename sorted::parameter_list>(
            weft_detail::borrowed_query{this->query_.world(), this->query_});
    }
    void read_only() const && = delete;
};

} // namespace weft

#endif
