// Weft for C++17: a thin layer over the C API, which needs neither exceptions nor RTTI. See docs/cpp.md.
//
// Conventions:
// - Types are described by the macros of reflect.h, as in C. A call that gives the world a value or a term registers
//   its type if need be.
// - Every result is true on success: a status, a handle or a pointer. The world records a failure as it does in C.
// - Each class converts to the C handle that it wraps, so any C call or macro takes it.
// - A class that owns something of a world's may outlive that world. It is then null, and its calls fail.
//   The others are views, which like pointers must not be used after the world has ended.
// - Everything in weft_detail serves these headers and is not for direct use.
#ifndef WEFT_WEFT_HPP
#define WEFT_WEFT_HPP

#include <weft/cpp/commands.hpp>
#include <weft/cpp/entity.hpp>
#include <weft/cpp/history.hpp>
#include <weft/cpp/observer.hpp>
#include <weft/cpp/query.hpp>
#include <weft/cpp/standard.hpp>
#include <weft/cpp/system.hpp>
#include <weft/cpp/terms.hpp>
#include <weft/cpp/values.hpp>
#include <weft/cpp/world.hpp>

#endif
