// Making a system from a function that takes one entity's components.
#ifndef WEFT_SYSTEM_MACROS_H
#define WEFT_SYSTEM_MACROS_H

#include <weft/detail/system_loops.h>

/// WEFT_SYSTEM(function, terms...) makes a declared system, at file scope. The function returns void and takes
///
///     [const weft_step *step,] [weft_entity entity,] one parameter for each term that passes one (see term.h)
///
/// Leave out the step or the entity if it is not used. Any other type of function does not compile.
/// The function is inlined into a loop that the compiler can vectorise, built a second time for AVX2.
#define WEFT_SYSTEM(...) WEFT_DEFINE_DECLARED_(WEFT_PP_FIRST_(__VA_ARGS__), __VA_ARGS__)

/// WEFT_WORLD_SYSTEM(function, terms...) makes a world system. The function takes
///
///     [weft_world *world,] [weft_entity entity,] one parameter for each term that passes one
///
/// and finds the time and its context with weft_current_step.
#define WEFT_WORLD_SYSTEM(...) WEFT_DEFINE_WORLD_(WEFT_PP_FIRST_(__VA_ARGS__), __VA_ARGS__)

/// WEFT_ADD_SYSTEM(world, function, options...) adds such a system and gives its handle or null. The options are
/// members of weft_system_desc, such as `.phase = WEFT_ON_RENDER`. The name defaults to the function's.
/// `.terms` and `.term_count` may add terms that pass no parameter, such as a filter known only at run time.
#define WEFT_ADD_SYSTEM(world, ...)                                                                                    \
    WEFT_PP_CAT_(weft_add_system_of_, WEFT_PP_FIRST_(__VA_ARGS__))                                                     \
    (world, WEFT_PP_OPTIONS_(weft_system_desc, __VA_ARGS__))

#endif
