// Refuses, within one source file, two types that a world could not tell apart.
#ifndef WEFT_CPP_NAME_CLAIM_HPP
#define WEFT_CPP_NAME_CLAIM_HPP

#include <weft/cpp/standard.hpp>

namespace weft_detail {

constexpr uint64_t hash_of_name(const char *name) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *name; name++) {
        hash = (hash ^ static_cast<unsigned char>(*name)) * 0x100000001b3U;
    }
    return hash;
}

template <class T>
constexpr size_t size_of_value() {
    if constexpr (reflected<T>::is_tag) {
        return 0;
    } else {
        return sizeof(T);
    }
}

// Vectors of long and of long long are meant to share a name.
template <class T>
inline constexpr bool is_vector = false;
template <class T>
inline constexpr bool is_vector<std::vector<T>> = true;

template <uint64_t Name, size_t Size>
struct name_and_size {};

// A world would take two types that were given one name for one type if their fields agreed, and run the destructor of
// one on the other. The second of them to be used here defines this function again.
template <class T, class = void>
struct name_claim {};
template <class T>
struct name_claim<T, std::enable_if_t<reflected<T>::name[0] != 0 && !is_vector<T>>> {
    friend void two_types_have_one_name_so_give_one_of_them_another(
        name_and_size<hash_of_name(reflected<T>::name), size_of_value<T>()>) {
    }
};

} // namespace weft_detail

#endif
