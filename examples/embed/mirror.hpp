// Keeps OGRE's scene graph in step with a world. Observers make and destroy the nodes and keep their hierarchy; change
// tracking brings over what has been written since the last frame.
#ifndef EMBED_MIRROR_HPP
#define EMBED_MIRROR_HPP

#include "looks.hpp"
#include "render/components.h"

#include <OgreRectangle2D.h>
#include <OgreSceneNode.h>

// On every entity that has a Transform and is neither disabled nor a prefab.
struct Node {
    Ogre::SceneNode *body;   // It has the Transform, the Mesh and the nodes of the entity's children.
    Ogre::SceneNode *sprite; // A child of `body`, because a Sprite has a size and an offset of its own.
};

inline void destroy_node(void *value, weft_world * /*world*/, weft_entity /*entity*/, void * /*context*/) noexcept {
    const Node *node = static_cast<Node *>(value);
    for (Ogre::SceneNode *part : {node->sprite, node->body}) {
        if (part) {
            take_instance_off(part);
            part->getCreator()->destroySceneNode(part);
        }
    }
}

// Transient, so it is neither hashed nor saved. With no copy hook, no snapshot or clone ever holds these pointers.
WEFT_REFLECT_AS("ogre.Node", Node, WEFT_OPTIONS(.transient = true, .hooks.destroy = destroy_node));

inline std::string text_of(weft_string string) {
    return {string.text ? string.text : "", string.length};
}

inline Ogre::Quaternion orientation_of(const Transform &transform) {
    const float *q = transform.rotation;
    return q[0] || q[1] || q[2] || q[3] ? Ogre::Quaternion(q[3], q[0], q[1], q[2]) : Ogre::Quaternion::IDENTITY;
}

inline Ogre::Vector4 color_of(const Tint *tint) {
    return tint ? Ogre::Vector4(tint->color[0], tint->color[1], tint->color[2], 1 - tint->fade)
                : Ogre::Vector4(1, 1, 1, 1);
}

inline void place(const Node *node, const Transform *transform) {
    node->body->setPosition(Ogre::Vector3(transform->position));
    node->body->setOrientation(orientation_of(*transform));
    node->body->setScale(Ogre::Vector3(transform->scale));
}
WEFT_SYSTEM(place, WEFT_READ(Node), WEFT_READ(Transform), WEFT_CHANGED(Transform), WEFT_CHANGED(Node));

inline void paint(const Node *node, const Tint *tint) {
    for (const Ogre::SceneNode *part : {node->body, node->sprite}) {
        if (Ogre::InstancedEntity *instance = instance_on(part)) {
            instance->setCustomParam(INSTANCE_TINT, color_of(tint));
        }
    }
}
WEFT_SYSTEM(paint, WEFT_READ(Node), WEFT_READ(Tint), WEFT_CHANGED(Tint));

// It must outlive the world, whose end destroys the nodes.
class Mirror {
  public:
    Ogre::SceneNode *const top;
    uint64_t nodes_made = 0;

    Mirror(Ogre::SceneManager &scene, const char *asset_folder)
        : top(scene.getRootSceneNode()->createChildSceneNode()), scene(scene), looks(scene, asset_folder),
          sun(scene.createLight()), sun_node(scene.getRootSceneNode()->createChildSceneNode()) {
        sun->setType(Ogre::Light::LT_DIRECTIONAL);
        sun_node->attachObject(sun);
        backdrop.setCorners(-1, 1, 1, -1);
        backdrop.setBoundingBox(Ogre::AxisAlignedBox::BOX_INFINITE);
        backdrop.setUseIdentityProjection(false);
        backdrop.setUseIdentityView(false);
        backdrop.setRenderQueueGroup(Ogre::RENDER_QUEUE_SKIES_EARLY);
        backdrop.setVisible(false);
        scene.getRootSceneNode()->attachObject(&backdrop);
    }

    // The world may have entities already. False if Weft has reported an error.
    bool attach(weft_world *to) {
        world = to;
        if (render_register_components(world) != WEFT_OK || WEFT_REGISTER(world, Node, weft_parent) != WEFT_OK) {
            return false;
        }
        without_nodes = WEFT_QUERY(world, WEFT_WITH(Transform), WEFT_WITHOUT(Node));
        if (!without_nodes.id || !add_observers() || !add_systems()) {
            return false;
        }
        add_missing_nodes(WEFT_NULL_ENTITY);
        return true;
    }

    // An exception must not unwind through Weft, so the first one in a callback waits for this.
    void rethrow() const {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }

  private:
    using Reaction = void (Mirror::*)(weft_entity);

    template <Reaction react>
    static void on_entity(weft_world * /*world*/, weft_entity entity, void *context) noexcept {
        auto *self = static_cast<Mirror *>(context);
        try {
            (self->*react)(entity);
        } catch (...) {
            self->failure = self->failure ? self->failure : std::current_exception();
        }
    }

    template <Reaction react>
    static void on_notice(weft_world *world, const weft_notice *notice) noexcept {
        on_entity<react>(world, notice->entity, notice->context);
    }

    // Observers

    bool add_observers() {
        weft_observer_desc restore{};
        restore.on = WEFT_ON_RESTORE;
        restore.callback = on_notice<&Mirror::add_missing_nodes>;
        restore.context = this;
        constexpr uint32_t any_change = WEFT_ON_ADD | WEFT_ON_SET | WEFT_ON_REMOVE;
        return WEFT_OBSERVE_QUERY(world, WEFT_ON_ENTER, on_notice<&Mirror::add_node>, this, WEFT_WITH(Transform)).id &&
               WEFT_OBSERVE_QUERY(world, WEFT_ON_LEAVE, on_notice<&Mirror::drop_node>, this, WEFT_WITH(Transform)).id &&
               WEFT_OBSERVE(world, WEFT_ON_ADD, on_notice<&Mirror::build_node>, this, Node).id &&
               WEFT_OBSERVE(world, any_change, on_notice<&Mirror::hang>, this, weft_parent).id &&
               WEFT_OBSERVE(world, WEFT_ON_REMOVE, on_notice<&Mirror::mark_changed>, this, Mesh).id &&
               WEFT_OBSERVE(world, WEFT_ON_REMOVE, on_notice<&Mirror::mark_changed>, this, Material).id &&
               WEFT_OBSERVE(world, WEFT_ON_REMOVE, on_notice<&Mirror::mark_changed>, this, Sprite).id &&
               WEFT_OBSERVE(world, WEFT_ON_REMOVE, on_notice<&Mirror::mark_changed>, this, Tint).id &&
               weft_observer_add(world, &restore).id;
    }

    void add_node(weft_entity entity) {
        WEFT_ADD(world, entity, Node);
    }

    void drop_node(weft_entity entity) {
        WEFT_REMOVE(world, entity, Node);
        hang_children(entity);
    }

    // A restore destroys every Node, and tells no other observer.
    void add_missing_nodes(weft_entity /*none*/) {
        WEFT_EACH (world, without_nodes, it) {
            add_node(it.entity);
        }
    }

    // Not part of add_node, because a clone and an undo bring an empty Node of their own.
    void build_node(weft_entity entity) {
        Node *node = WEFT_MODIFY(world, entity, Node);
        node->body = top->createChildSceneNode();
        node->sprite = node->body->createChildSceneNode();
        nodes_made++;
        hang(entity);
        hang_children(entity);
    }

    void hang(weft_entity entity) {
        const Node *node = WEFT_GET(world, entity, Node);
        const Node *above = WEFT_GET(world, weft_get_parent(world, entity), Node);
        Ogre::SceneNode *parent = above && above->body ? above->body : top;
        if (node && node->body && node->body->getParent() != parent) {
            if (node->body->getParent()) {
                node->body->getParent()->removeChild(node->body);
            }
            parent->addChild(node->body);
        }
    }

    void hang_children(weft_entity entity) {
        for (weft_entity child = weft_first_child(world, entity); child.id; child = weft_next_sibling(world, child)) {
            hang(child);
        }
    }

    // An entity that has lost a component no longer matches the system that tracks it, so Node's takes over.
    void mark_changed(weft_entity entity) {
        if (WEFT_HAS(world, entity, Node)) {
            WEFT_MODIFY(world, entity, Node);
        }
    }

    // Change tracking

    template <Reaction react>
    bool track(const char *name, const weft_term *terms, size_t term_count) {
        weft_system_desc desc{};
        desc.name = name;
        desc.phase = WEFT_ON_RENDER;
        desc.terms = terms;
        desc.term_count = term_count;
        desc.each = on_entity<react>;
        desc.context = this;
        return weft_system_add(world, &desc).id;
    }

    // OGRE's scene graph is for one thread, so the declared systems are pinned.
    bool add_systems() {
        return track<&Mirror::dress>("dress", WEFT_TERMS(WEFT_CHANGED(Node))) &&
               track<&Mirror::dress>("follow_meshes", WEFT_TERMS(WEFT_CHANGED(Mesh), WEFT_WITH(Node))) &&
               track<&Mirror::dress>("follow_materials", WEFT_TERMS(WEFT_CHANGED(Material), WEFT_WITH(Node))) &&
               track<&Mirror::dress>("follow_sprites", WEFT_TERMS(WEFT_CHANGED(Sprite), WEFT_WITH(Node))) &&
               track<&Mirror::set_light>("follow_light", WEFT_TERMS(WEFT_CHANGED(Light))) &&
               track<&Mirror::set_sky>("follow_sky", WEFT_TERMS(WEFT_CHANGED(Sky))) &&
               WEFT_ADD_SYSTEM(world, place, .phase = WEFT_ON_RENDER, .pinned = true).id &&
               WEFT_ADD_SYSTEM(world, paint, .phase = WEFT_ON_RENDER, .pinned = true).id;
    }

    void dress(weft_entity entity) {
        const Node *node = WEFT_GET(world, entity, Node);
        const Mesh *mesh = WEFT_GET(world, entity, Mesh);
        const Material *material = WEFT_GET(world, entity, Material);
        if (mesh && mesh->path.length) {
            looks.put_on(node->body, text_of(mesh->path), looks.surface(material ? text_of(material->path) : ""));
        } else {
            take_instance_off(node->body);
        }
        if (const Sprite *sprite = WEFT_GET(world, entity, Sprite)) {
            Ogre::InstancedEntity *instance = looks.put_on(
                node->sprite, "builtin:quad", looks.sprite(text_of(sprite->texture), sprite->blend, sprite->billboard));
            instance->setCustomParam(INSTANCE_COLOR, Ogre::Vector4(sprite->color));
            instance->setCustomParam(INSTANCE_REGION, Ogre::Vector4(sprite->region));
            node->sprite->setPosition(Ogre::Vector3(sprite->offset));
            node->sprite->setScale(sprite->size[0], sprite->size[1], 1);
        } else {
            take_instance_off(node->sprite);
        }
        paint(node, WEFT_GET(world, entity, Tint));
    }

    void set_light(weft_entity entity) {
        const Light *light = WEFT_GET(world, entity, Light);
        sun_node->setDirection(Ogre::Vector3(light->direction), Ogre::Node::TS_WORLD);
        sun->setDiffuseColour(light->color[0], light->color[1], light->color[2]);
        scene.setAmbientLight(Ogre::ColourValue(light->ambient[0], light->ambient[1], light->ambient[2]));
    }

    void set_sky(weft_entity entity) {
        const Sky *sky = WEFT_GET(world, entity, Sky);
        backdrop.setMaterial(looks.sky(text_of(sky->texture), sky->color));
        backdrop.setVisible(true);
    }

    Ogre::SceneManager &scene;
    Looks looks;
    Ogre::Light *const sun;
    Ogre::SceneNode *const sun_node;
    Ogre::Rectangle2D backdrop;
    weft_world *world = nullptr;
    weft_query without_nodes{};
    std::exception_ptr failure;
};

#endif
