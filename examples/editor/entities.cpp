#include "entities.h"

#include "render/linear.h"

#include <algorithm>

namespace {

bool by_id(weft_entity a, weft_entity b) {
    return a.id < b.id;
}

bool holds_entities(const weft_world *world, weft_field_type type, weft_component nested) {
    const weft_component_desc *desc = weft_component_describe(world, nested);
    if (!desc) {
        return type == WEFT_TYPE_ENTITY;
    }
    bool holds = holds_entities(world, desc->element_type, desc->element);
    for (size_t i = 0; i < desc->field_count; i++) {
        holds = holds || holds_entities(world, desc->fields[i].type, desc->fields[i].nested);
    }
    return holds;
}

// Points the references to the nodes of a prefab at its only instance.
bool refer_to_instance(weft_world *world, weft_entity prefab) {
    const auto covers = [&](weft_entity entity) {
        return entity == prefab || weft_has_ancestor(world, entity, prefab);
    };
    return redirect_references(world, [&](weft_entity holder, weft_entity target) {
        if (covers(target) && !covers(holder)) {
            weft_list_instances(world, target, &target, 1);
        }
        return target;
    });
}

} // namespace

EntitySet::EntitySet(Entities entities) : sorted(std::move(entities)) {
    std::sort(sorted.begin(), sorted.end(), by_id);
}

bool EntitySet::has(weft_entity entity) const {
    return std::binary_search(sorted.begin(), sorted.end(), entity, by_id);
}

void EntitySet::set(weft_entity entity, bool present) {
    if (has(entity) != present) {
        const auto place = std::lower_bound(sorted.begin(), sorted.end(), entity, by_id);
        present ? sorted.insert(place, entity) : sorted.erase(place);
    }
}

void EntitySet::drop_dead(const weft_world *world) {
    const auto is_dead = [&](weft_entity entity) { return !weft_alive(world, entity); };
    sorted.erase(std::remove_if(sorted.begin(), sorted.end(), is_dead), sorted.end());
}

// The tree

void Tree::reset(weft_world *new_world) {
    world = new_world;
    sorted_roots = WEFT_SORTED(world, "editor.Order.rank", WEFT_READ_OPTIONAL(RootOrder), WEFT_WITHOUT(weft_parent),
                               WEFT_MAYBE(weft_disabled), WEFT_MAYBE(weft_prefab));
}

Entities Tree::roots() const {
    weft_sorted_update(world, sorted_roots);
    Entities roots(weft_sorted_count(world, sorted_roots));
    weft_sorted_list(world, sorted_roots, 0, roots.data(), roots.size());
    return roots;
}

Entities Tree::topmost(const EntitySet &set) const {
    if (set.all().size() < 2) {
        return set.all();
    }
    Entities found;
    for (const weft_entity root : roots()) {
        WEFT_EACH_IN_TREE (world, root, node) {
            if (set.has(node) && (found.empty() || !weft_has_ancestor(world, node, found.back()))) {
                found.push_back(node);
            }
        }
    }
    return found;
}

weft_entity Tree::next_sibling(weft_entity entity) const {
    if (weft_get_parent(world, entity).id) {
        return weft_next_sibling(world, entity);
    }
    Entities all = roots();
    all.resize(all.size() + 2);
    return *(std::find(all.begin(), all.end() - 2, entity) + 1);
}

// Ranks only rise, and no further than they must, so that adding a root seldom touches the others.
bool Tree::rank(const Entities &entities, weft_entity before) const {
    const EntitySet moved(entities);
    Entities order;
    bool placed = false;
    for (const weft_entity root : roots()) {
        if (root == before) {
            order.insert(order.end(), entities.begin(), entities.end());
            placed = true;
        }
        if (placed && !WEFT_HAS(world, root, RootOrder) && !moved.has(root)) {
            break;
        }
        if (!moved.has(root)) {
            order.push_back(root);
        }
    }
    if (!placed) {
        order.insert(order.end(), entities.begin(), entities.end());
    }
    uint32_t last = 0;
    for (const weft_entity root : order) {
        const RootOrder *old = WEFT_GET(world, root, RootOrder);
        if (old && old->rank > last && !moved.has(root)) {
            last = old->rank;
        } else if (!is_prefab(world, root) && WEFT_SET(world, root, RootOrder, ++last) != WEFT_OK) {
            return false; // A prefab gets no rank, because its instances would inherit it.
        }
    }
    return true;
}

bool Tree::insert(const Entities &entities, weft_entity parent, weft_entity before) const {
    const EntitySet moved(entities);
    while (parent.id && moved.has(before)) {
        before = weft_next_sibling(world, before);
    }
    for (const weft_entity entity : entities) {
        if (weft_insert_child(world, entity, parent, parent.id ? before : WEFT_NULL_ENTITY) != WEFT_OK ||
            (parent.id && WEFT_REMOVE(world, entity, RootOrder) != WEFT_OK)) {
            return false;
        }
    }
    return parent.id || rank(entities, before);
}

bool Tree::move(const Entities &entities, weft_entity parent, weft_entity before) const {
    mat4 to_parent;
    world_matrix(world, parent, to_parent[0]);
    const bool invertible = glm_mat4_det(to_parent) != 0;
    glm_mat4_inv(to_parent, to_parent);
    for (const weft_entity entity : entities) {
        if (invertible && WEFT_HAS(world, entity, Transform) && weft_get_parent(world, entity).id != parent.id) {
            mat4 matrix;
            world_matrix(world, entity, matrix[0]);
            glm_mat4_mul(to_parent, matrix, matrix);
            const Transform local = transform_from_matrix(matrix[0]);
            if (WEFT_SET_FROM(world, entity, Transform, &local) != WEFT_OK) {
                return false;
            }
        }
    }
    return insert(entities, parent, before);
}

bool Tree::duplicate(const Entities &originals, Entities &copies) const {
    Entities new_roots;
    weft_entity last_root{};
    for (const weft_entity original : originals) {
        const weft_entity copy = weft_clone(world, original);
        const char *name = weft_get_name(world, original);
        if (!copy.id ||
            (name && weft_set_name(world, copy, unused_name(world, name, is_prefab(world, copy)).c_str()) != WEFT_OK)) {
            return false;
        }
        copies.push_back(copy);
        if (!weft_get_parent(world, copy).id) {
            new_roots.push_back(copy);
            last_root = original;
        }
    }
    return new_roots.empty() || rank(new_roots, next_sibling(last_root));
}

weft_entity Tree::make_prefab(weft_entity entity) const {
    const weft_entity parent = weft_get_parent(world, entity);
    const weft_entity before = next_sibling(entity);
    const std::string name = weft_get_name(world, entity) ? weft_get_name(world, entity) : "Prefab";
    const std::string prefab_name = unused_name(world, name, true);
    const Transform *old = WEFT_GET(world, entity, Transform);
    const Transform place = old ? *old : transform_at(0, 0, 0);
    Transform centred = place;
    glm_vec3_zero(centred.position);

    const bool made = weft_set_parent(world, entity, WEFT_NULL_ENTITY) == WEFT_OK &&
                      WEFT_REMOVE(world, entity, RootOrder) == WEFT_OK &&
                      (!old || WEFT_SET_FROM(world, entity, Transform, &centred) == WEFT_OK) &&
                      weft_set_name(world, entity, prefab_name.c_str()) == WEFT_OK &&
                      WEFT_ADD(world, entity, weft_prefab) == WEFT_OK;
    const weft_entity instance = made ? WEFT_INSTANTIATE(world, entity) : WEFT_NULL_ENTITY;
    const bool placed = instance.id && (!old || WEFT_SET_FROM(world, instance, Transform, &place) == WEFT_OK) &&
                        (name == prefab_name || weft_set_name(world, instance, name.c_str()) == WEFT_OK) &&
                        insert({instance}, parent, before) && refer_to_instance(world, entity);
    return placed ? instance : WEFT_NULL_ENTITY;
}

// Single entities

bool is_prefab(const weft_world *world, weft_entity entity) {
    return WEFT_HAS(world, entity, weft_prefab);
}

std::string label_of(const weft_world *world, weft_entity entity) {
    const char *name = weft_get_name(world, entity);
    return name ? name : "#" + std::to_string(static_cast<uint32_t>(entity.id));
}

std::string unused_name(const weft_world *world, std::string name, bool for_prefab) {
    const auto is_taken = [&] { return (for_prefab ? weft_find_prefab : weft_find)(world, name.c_str()).id != 0; };
    if (!is_taken()) {
        return name;
    }
    const size_t space = name.find_last_not_of("0123456789");
    const bool numbered = space != std::string::npos && name[space] == ' ' && name.size() - space < 10;
    const std::string stem = name.substr(0, numbered ? space : name.size()) + ' ';
    for (long number = numbered ? strtol(&name[space], nullptr, 10) + 1 : 2; is_taken(); number++) {
        name = stem + std::to_string(number);
    }
    return name;
}

void world_matrix(const weft_world *world, weft_entity entity, float matrix[16]) {
    glm_mat4_identity(MAT(matrix));
    while (const Transform *local = WEFT_GET(world, entity, Transform)) {
        mat4 step;
        transform_to_matrix(local, step[0]);
        glm_mat4_mul(step, MAT(matrix), MAT(matrix));
        entity = weft_get_parent(world, entity);
    }
}

void rotation_to_angles(const float rotation[4], float angles[3]) {
    Transform turn = transform_at(0, 0, 0);
    glm_vec4_copy(VEC(rotation), turn.rotation);
    mat4 m;
    transform_to_matrix(&turn, m[0]);
    const float level = hypotf(m[2][0], m[2][2]);
    const bool locked = level < 1e-4F; // Straight up or down, where Y and Z are one axis.
    const float radians[] = {atan2f(-m[2][1], level), locked ? atan2f(-m[0][2], m[0][0]) : atan2f(m[2][0], m[2][2]),
                             locked ? 0 : atan2f(m[0][1], m[1][1])};
    for (int axis = 0; axis < 3; axis++) {
        angles[axis] = roundf(glm_deg(radians[axis]) * 100) / 100 + 0.0F; // The sum turns -0 into 0.
    }
}

void angles_to_rotation(const float angles[3], float rotation[4]) {
    glm_quat_identity(rotation);
    for (const int axis : {1, 0, 2}) {
        versor turn = {0, 0, 0, cosf(glm_rad(angles[axis]) / 2)};
        turn[axis] = sinf(glm_rad(angles[axis]) / 2);
        versor product;
        glm_quat_mul(rotation, turn, product);
        glm_vec4_copy(product, rotation);
    }
}

bool destroy_all(weft_world *world, Entities doomed) {
    const auto can_go = [&](weft_entity root) {
        size_t instances = 0;
        WEFT_EACH_IN_TREE (world, root, node) {
            instances += is_prefab(world, node) ? weft_list_instances(world, node, nullptr, 0) : 0;
        }
        return instances == 0;
    };
    while (!doomed.empty()) {
        // If none can go, the world says why.
        const auto waiting = std::stable_partition(doomed.begin(), doomed.end(), can_go);
        const auto end = waiting == doomed.begin() ? doomed.end() : waiting;
        for (auto each = doomed.begin(); each != end; ++each) {
            if (weft_alive(world, *each) && weft_destroy(world, *each) != WEFT_OK) {
                return false;
            }
        }
        doomed.erase(doomed.begin(), end);
    }
    return true;
}

// References

std::vector<weft_component> types_with_references(const weft_world *world) {
    std::vector<weft_component> types;
    for (size_t i = 0; i < weft_component_count(world); i++) {
        const weft_component type = weft_component_at(world, i);
        const weft_component_desc &desc = *weft_component_describe(world, type);
        if (strncmp(desc.name, "weft.", 5) != 0 && !desc.transient && holds_entities(world, WEFT_TYPE_STRUCT, type)) {
            types.push_back(type);
        }
    }
    return types;
}
