#include "clipboard.h"

#include <map>

namespace {

template <typename Save>
std::string saved_text(weft_save_desc desc, Save save) {
    weft_buffer buffer{};
    desc.to.buffer = &buffer;
    std::string text = save(&desc) == WEFT_OK ? buffer.data : "";
    weft_buffer_free(&buffer);
    return text;
}

weft_load_desc load_from(const char *text) {
    weft_load_desc desc{};
    desc.from.bytes = text;
    desc.from.size = strlen(text);
    desc.from.name = "clipboard";
    return desc;
}

bool leads_out(weft_world *world, weft_component type, const void *value, const EntitySet &copied) {
    bool found = false;
    if (void *copy = value ? weft_value_clone(world, type, value) : nullptr) {
        remap_value(world, type, copy, [&](weft_entity target) {
            found |= target.id && !copied.has(target);
            return target;
        });
        weft_value_destroy(world, type, copy);
    }
    return found;
}

struct Pasted {
    Entities &roots;
    std::map<uint64_t, weft_entity> by_original;

    weft_entity of(weft_entity original, weft_entity otherwise) const {
        const auto found = by_original.find(original.id);
        return original.id && found != by_original.end() ? found->second : otherwise;
    }
};

// On failure the log says why, and the value stays as it was pasted.
void mend(weft_world *world, weft_entity holder, weft_component type, const char *saved, const Pasted &pasted) {
    const weft_load_desc desc = load_from(saved);
    void *value = holder.id ? weft_value_create(world, type) : nullptr;
    if (value && weft_load_value(world, type, value, &desc) == WEFT_OK) {
        remap_value(world, type, value, [&](weft_entity target) {
            return pasted.of(target, weft_alive(world, target) ? target : WEFT_NULL_ENTITY);
        });
        // What an instance inherits must not become an override.
        if (const void *now = weft_get(world, holder, type); !now || !weft_value_equals(world, type, now, value)) {
            weft_set(world, holder, type, value);
        }
    }
    weft_value_destroy(world, type, value);
}

} // namespace

std::string Clipboard::copy(weft_world *world, const Entities &roots) {
    weft_save_desc desc{};
    desc.only = {roots.data(), roots.size(), {}};
    desc.prefabs_by_name = true;
    desc.context = world;
    desc.report = [](const weft_note *note, void *context) {
        if (!strstr(note->message, "that was not selected")) { // Those references are kept below.
            weft_log(static_cast<weft_world *>(context), WEFT_LOG_WARNING, nullptr, 0, "%s", note->message);
        }
    };
    std::string text = roots.empty() ? "" : saved_text(desc, [&](auto *to) { return weft_save(world, to); });
    if (text.empty()) {
        return text;
    }
    Entities nodes;
    for (const weft_entity root : roots) {
        WEFT_EACH_IN_TREE (world, root, node) {
            nodes.push_back(node);
        }
    }
    const EntitySet copied(nodes);
    last_text = text;
    leading_out.clear();
    for (const weft_component type : types_with_references(world)) {
        for (const weft_entity node : nodes) {
            if (const void *value = weft_get(world, node, type); leads_out(world, type, value, copied)) {
                leading_out.push_back(
                    {node, type, saved_text({}, [&](auto *to) { return weft_save_value(world, type, value, to); })});
            }
        }
    }
    return text;
}

bool Clipboard::paste(weft_world *world, const char *text, Entities &roots) const {
    Pasted pasted{roots, {}};
    weft_load_desc desc = load_from(text);
    desc.ids = WEFT_IDS_REMAP;
    desc.no_singletons = desc.no_systems = desc.no_clock = true;
    desc.context = &pasted;
    desc.loaded = [](weft_world *into, weft_entity entity, weft_entity original, void *context) {
        Pasted &so_far = *static_cast<Pasted *>(context);
        so_far.by_original[original.id] = entity;
        if (!weft_get_parent(into, entity).id) {
            so_far.roots.push_back(entity);
        }
    };
    const bool loaded = weft_load(world, &desc, nullptr) == WEFT_OK;
    if (!loaded || last_text != text) {
        return loaded;
    }
    for (const Value &value : leading_out) {
        mend(world, pasted.of(value.holder, WEFT_NULL_ENTITY), value.type, value.saved.c_str(), pasted);
    }
    return redirect_references(world, [&](weft_entity, weft_entity target) {
        return weft_alive(world, target) ? target : pasted.of(target, target);
    });
}
