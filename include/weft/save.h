// Saving and loading scenes and single values, as JSON or in binary, and copying entities between worlds.
//
//     weft_save(world, &(weft_save_desc){.to.path = "level.json"});
//     weft_load(world, &(weft_load_desc){.from.path = "level.json"}, NULL);
//
// Components, fields and enum values are matched by name, so a file outlives the code that wrote it. A load either
// happens whole or leaves the world as it was, and hooks and observers see only the finished result. Unless it is said
// otherwise, the world refuses changes while a callback of these calls runs.
#ifndef WEFT_SAVE_H
#define WEFT_SAVE_H

#include <weft/query.h>
#include <weft/text.h>
#include <weft/type.h>

WEFT_BEGIN_DECLS_

typedef enum weft_note_kind {
    WEFT_NOTE_CONVERTED, ///< Data has another name or type now, or a new field has taken its default.
    WEFT_NOTE_DROPPED,   ///< Data was left out.
    WEFT_NOTE_KEPT,      ///< This build does not know it, and will write it back.
    WEFT_NOTE_DUPLICATE  ///< A prefab was loaded beside another of the same name.
} weft_note_kind;

/// One line of a report. Things that happened again and again are told once. The strings last only for the call.
typedef struct weft_note {
    weft_note_kind kind;
    const char *message; ///< "Health.armour is no longer a field, so it was dropped"
    const char *file;    ///< NULL unless it is about a load.
    size_t line, column; ///< Of the first time, in a JSON file. Otherwise 0.
    size_t count;
    void *reserved[4];
} weft_note;

/// Receives the report when the call has succeeded. Without one, each note goes to the world's log.
typedef void (*weft_note_fn)(const weft_note *note, void *context);

typedef enum weft_format { WEFT_FORMAT_JSON, WEFT_FORMAT_BINARY } weft_format;

/// Some entities, each with its subtree. With neither roots nor a query it is the whole world: every entity, the
/// singletons, the clock's time and which systems are active.
typedef struct weft_selection {
    const weft_entity *roots;
    size_t root_count;
    weft_query query;
} weft_selection;

typedef struct weft_save_desc {
    weft_destination to;
    weft_format format;
    /// References to entities outside it are saved as null. The prefabs that it needs are saved with it.
    weft_selection only;
    /// Refer to the prefabs that have names instead of saving them, for a world that has them already: a clipboard, or
    /// a saved game whose prefabs are made in code. Instances then follow what those prefabs are at the load.
    bool prefabs_by_name;
    bool no_singletons, no_systems, no_clock;
    uint32_t version; ///< The game's own number for the meaning of its data. See weft_load_desc.migrate.
    bool strict;      ///< Fail (WEFT_ERROR_DATA_LOSS) rather than drop anything.
    weft_note_fn report;
    void *context;
    void *reserved[8];
} weft_save_desc;

/// The same logical state always gives the same bytes. Transient types and fields that are not saved are left out; of a
/// component with no fields described, only its presence is saved, and that is reported.
WEFT_API weft_status weft_save(weft_world *world, const weft_save_desc *desc);

/// Saves one value, with no scene around it. `only` and the options about scenes are ignored.
WEFT_API weft_status weft_save_value(weft_world *world, weft_component component, const void *value,
                                     const weft_save_desc *desc);

typedef enum weft_id_mode {
    /// Keep the file's ids if the world has no entities and has never issued any of those ids; otherwise remap.
    WEFT_IDS_AUTO,
    /// Keep them, or fail with WEFT_ERROR_CONFLICT if one is taken or its index has had a later entity. Old handles to
    /// the file's entities come back to life. With `replace`, later entities are forgotten as by a restore: their ids
    /// may be issued again, so discard all handles.
    WEFT_IDS_KEEP,
    /// Issue new ids. References follow them, and those to entities that are not in the file become null.
    WEFT_IDS_REMAP
} weft_id_mode;

/// A value whose meaning or description has changed since it was saved.
typedef struct weft_migration {
    weft_component component;
    void *value;      ///< With all that could be converted by name. The callback finishes it.
    uint32_t version; ///< The one that the file was saved with.
    void *state_;
    void *reserved[4];
} weft_migration;

/// Reads a number, bool or entity from the value as it was saved, by its path at that time. An entity is good only for
/// storing in `value`, where it is remapped with the others. WEFT_ERROR_NOT_FOUND if the file has no such part.
WEFT_API weft_status weft_migration_read(const weft_migration *migration, const char *path, weft_field_type as,
                                         void *out);

/// The same for any part, as weft_value_get_text would have printed it.
WEFT_API weft_status weft_migration_get_text(const weft_migration *migration, const char *path, weft_buffer *text);

#define WEFT_DEFAULT_MAX_BYTES ((size_t)1 << 30)
#define WEFT_DEFAULT_MAX_DEPTH 128
#define WEFT_DEFAULT_MAX_FILES 4096

/// Passing one is WEFT_ERROR_LIMIT. Zero means the default.
typedef struct weft_load_limits {
    size_t max_bytes; ///< In one file.
    /// What the load may allocate. Default: 64 MiB, and 256 bytes for each byte of its files.
    size_t max_memory;
    uint32_t max_depth; ///< Of brackets. The depth of a hierarchy has no limit.
    uint32_t max_files; ///< That one load may open for their prefabs.
} weft_load_limits;

typedef struct weft_load_desc {
    weft_source from; ///< The format is detected.
    weft_id_mode ids;
    weft_entity parent; ///< Null, or the entity whose last children the roots become. Prefabs stay roots.
    /// Singletons replace the world's own. The clock is set only in a world that has no entities, or with `replace`.
    bool no_singletons, no_systems, no_clock;
    /// The file takes the place of the world's entities, of its singletons that are not transient, and of its clock.
    /// Unread events and the undo history go. A prefab that has a name or a file stays, unless the file holds one of
    /// that name; then those that derive from it or share its file go with it. Refused with `parent`, and inside a
    /// loop, system, callback or transaction.
    bool replace;

    /// Components that this build does not know are registered from the file's description, and so can be inspected
    /// and saved again. Registering the real type later takes them over. This drops them instead, and also lets a file
    /// lose what does not fit such a type from an earlier file, which is otherwise WEFT_ERROR_DATA_LOSS.
    bool drop_unknown;
    /// A name that neither this build nor the file's own description has, but that is close to a known one, is an error
    /// that suggests it. This treats it as any other unknown name.
    bool allow_misspelt;
    bool strict; ///< Fail (WEFT_ERROR_DATA_LOSS) rather than drop anything.

    /// Says where to read a file that prefabs come from, unless the world has that file's prefabs already. What
    /// `source` points to must last until the next such call or the end of the load. False fails the load. `file` is
    /// whatever the scene says, so check it before using it as a path.
    bool (*open)(const char *file, weft_source *source, void *context);
    /// Marks the loaded prefabs as coming from this file, as weft_prefab_set_file does. If the world has prefabs of
    /// that file, it is WEFT_ERROR_CONFLICT unless `replace` is set.
    const char *as_file;

    /// Called for each value whose description differs from the file's, and for every value if `version` does.
    /// False fails the load.
    bool (*migrate)(const weft_migration *migration, void *context);
    uint32_t version;

    weft_load_limits limits;
    weft_note_fn report;
    /// Called at the very end for each entity of the file, with the id that it had there or null. It may change the
    /// world.
    void (*loaded)(weft_world *world, weft_entity entity, weft_entity saved_id, void *context);
    void *context;
    void *reserved[8];
} weft_load_desc;

typedef struct weft_load_result {
    weft_entity root;    ///< The file's first root that is not a prefab, or else its first prefab, or null.
    size_t entity_count; ///< All that were made.
    size_t note_count;
    weft_format format;
    uint32_t version;
    bool kept_ids;
    void *reserved[4];
} weft_load_result;

/// Adds a file's entities to the world. `result` may be NULL. Errors in JSON give the file, the line and the column.
WEFT_API weft_status weft_load(weft_world *world, const weft_load_desc *desc, weft_load_result *result);

/// Replaces `value`, which must be a valid value, by the one in a file: a configuration, say. What the file leaves out
/// takes its default, numbers must lie in their fields' ranges, and entities keep their ids. On failure nothing
/// changes.
WEFT_API weft_status weft_load_value(weft_world *world, weft_component component, void *value,
                                     const weft_load_desc *desc);

/// Finds where a JSON file has the part that `path` names, such as "ships[1].weapon", or else the nearest part around
/// it. It is for pointing at faults that only the caller can see. Letter case is ignored where no key matches exactly.
WEFT_API weft_status weft_locate_value(weft_world *world, const weft_source *from, const char *path, size_t *line,
                                       size_t *column);

typedef enum weft_origin {
    WEFT_ORIGIN_NONE,       ///< The world has no such type.
    WEFT_ORIGIN_CODE,       ///< It was registered.
    WEFT_ORIGIN_FILE,       ///< A load made it from a file's description. Registering its name takes it over.
    WEFT_ORIGIN_UNDESCRIBED ///< The same, but the file had no description, so its one field holds each value's JSON.
} weft_origin;

/// Where the world's description of a type came from.
WEFT_API weft_origin weft_component_origin(const weft_world *world, weft_component component);

/// Says that a prefab lives in a file of its own. Scenes then refer to it by that file and its name, and follow later
/// edits of that file; a save holds the prefab itself only if its root is selected. NULL takes the mark away.
WEFT_API weft_status weft_prefab_set_file(weft_world *world, weft_entity prefab, const char *file);

/// The file of the prefab that this node belongs to, or NULL. Valid until the next load or the call above.
WEFT_API const char *weft_prefab_get_file(const weft_world *world, weft_entity node);

typedef struct weft_copy_desc {
    weft_selection only; ///< Of the world that is copied from. Default: all its entities.
    weft_id_mode ids;
    weft_entity parent;
    bool singletons; ///< Copy those too, in the place of the other world's.
    bool move;       ///< Then destroy the selected entities in the world that they came from.
    /// Use the other world's prefabs of the same names, and fail if it lacks one. Without this, a prefab is copied
    /// unless it is marked with a file whose prefabs that world has.
    bool prefabs_by_name;
    weft_note_fn report;
    void (*loaded)(weft_world *world, weft_entity entity, weft_entity original, void *context);
    void *context;
    void *reserved[8];
} weft_copy_desc;

/// Copies entities to another world as a save and a load would, but with their whole values, through their copy hooks.
/// Types that `to` lacks are registered there; one that cannot be copied is WEFT_ERROR_NOT_COPYABLE.
/// No other thread may be using either world. Errors are recorded in `to`.
/// `desc` and `result` may be NULL.
WEFT_API weft_status weft_copy_entities(weft_world *to, weft_world *from, const weft_copy_desc *desc,
                                        weft_load_result *result);

/// Writes a JSON Schema (draft 7) for scenes of the registered types, or for one value if `component` is not null.
/// Text editors use it to complete and check files.
WEFT_API weft_status weft_save_schema(weft_world *world, weft_component component, weft_destination to);

WEFT_END_DECLS_

#endif
