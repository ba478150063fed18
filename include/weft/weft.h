// Weft, an embeddable entity component system. This header includes all the others.
//
// Conventions:
// - A call that takes a mutable world reports failure by its return value (a status, a null handle or NULL), records it
//   for weft_last_error and leaves the world as it was.
// - A call that takes a const world reports by its return value alone. Any number of threads may make such calls while
//   none changes the world.
// - Zero-initialise every `_desc` struct: zero means default.
// - Names that end in an underscore serve the macros and are not for direct use.
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <weft/attributes.h>
#include <weft/base.h>
#include <weft/batch.h>
#include <weft/clock.h>
#include <weft/commands.h>
#include <weft/component.h>
#include <weft/containers.h>
#include <weft/convert.h>
#include <weft/delta.h>
#include <weft/diff.h>
#include <weft/entity.h>
#include <weft/events.h>
#include <weft/field.h>
#include <weft/hierarchy.h>
#include <weft/memory.h>
#include <weft/module.h>
#include <weft/name.h>
#include <weft/observer.h>
#include <weft/path.h>
#include <weft/phase.h>
#include <weft/plugin.h>
#include <weft/prefab.h>
#include <weft/profile.h>
#include <weft/query.h>
#include <weft/query_text.h>
#include <weft/reflect.h>
#include <weft/relation.h>
#include <weft/save.h>
#include <weft/scene.h>
#include <weft/snapshot.h>
#include <weft/sorted.h>
#include <weft/stream.h>
#include <weft/system.h>
#include <weft/system_macros.h>
#include <weft/term.h>
#include <weft/text.h>
#include <weft/threads.h>
#include <weft/type.h>
#include <weft/undo.h>
#include <weft/value.h>
#include <weft/world.h>

#endif
