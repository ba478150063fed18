// Hooks from a C++ type's constructors and destructor.
#ifndef TESTS_REFLECT_CPP_HOOKS_H
#define TESTS_REFLECT_CPP_HOOKS_H

#include <new>
#include <utility>
#include <weft/weft.h>

template <class T>
weft_hooks hooks_of() {
    weft_hooks hooks = {};
    hooks.construct = [](void *value, void *) { return new (value) T() != nullptr; };
    hooks.copy = [](void *to, const void *from, void *) {
        return new (to) T(*static_cast<const T *>(from)) != nullptr;
    };
    hooks.move = [](void *to, void *from, void *) {
        new (to) T(std::move(*static_cast<T *>(from)));
        static_cast<T *>(from)->~T();
    };
    hooks.destroy = [](void *value, weft_world *, weft_entity, void *) { static_cast<T *>(value)->~T(); };
    return hooks;
}

#endif
