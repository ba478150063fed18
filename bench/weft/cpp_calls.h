// The timed parts of `cpp-dense` and `cpp-get`, written with weft.hpp.
#ifndef BENCH_WEFT_CPP_CALLS_H
#define BENCH_WEFT_CPP_CALLS_H

#include <weft/weft.h>

WEFT_BEGIN_DECLS_

weft_system bench_cpp_add_move(weft_world *world);
uint64_t bench_cpp_get(weft_world *world, const weft_entity *entities, size_t count);

WEFT_END_DECLS_

#endif
