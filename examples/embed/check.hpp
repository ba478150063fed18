// For --check: compares OGRE's scene graph with the world, entity by entity, without the help of any tracking.
#ifndef EMBED_CHECK_HPP
#define EMBED_CHECK_HPP

#include "mirror.hpp"

inline size_t count_descendants(const Ogre::Node *node) {
    size_t count = node->numChildren();
    for (const Ogre::Node *child : node->getChildren()) {
        count += count_descendants(child);
    }
    return count;
}

// OGRE draws an instance that is in use even if no node holds it. Each batch has a node under the root.
inline size_t count_instances(Ogre::SceneManager &scene) {
    Ogre::InstanceBatch::InstancedEntityVec instances;
    Ogre::InstanceBatch::CustomParamsVec parameters;
    for (Ogre::Node *child : scene.getRootSceneNode()->getChildren()) {
        for (Ogre::MovableObject *object : static_cast<Ogre::SceneNode *>(child)->getAttachedObjects()) {
            if (auto *batch = dynamic_cast<Ogre::InstanceBatch *>(object)) {
                batch->getInstancedEntitiesInUse(instances, parameters);
            }
        }
    }
    return instances.size();
}

// A material's name ends in a colon and its path.
inline bool shows(const Ogre::SceneNode *node, const std::string &mesh, const std::string &look, const Tint *tint) {
    Ogre::InstancedEntity *instance = instance_on(node);
    if (!instance) {
        return mesh.empty();
    }
    const std::string &material = instance->_getOwner()->getMaterial()->getName();
    return instance->_getOwner()->_getMeshRef()->getName() == mesh && material.substr(material.find(':') + 1) == look &&
           instance->getCustomParam(INSTANCE_TINT) == color_of(tint);
}

// Returns what differs, or null.
inline const char *compare_node(const weft_world *world, weft_entity entity, const Ogre::SceneNode *top) {
    const Node *node = WEFT_GET(world, entity, Node);
    if (!node || !node->body) {
        return "is missing";
    }
    const Node *parent = WEFT_GET(world, weft_get_parent(world, entity), Node);
    if (node->body->getParent() != (parent ? parent->body : top)) {
        return "has the wrong parent";
    }
    const Transform *transform = WEFT_GET(world, entity, Transform);
    Ogre::Quaternion orientation = orientation_of(*transform);
    orientation.normalise();
    if (node->body->getPosition() != Ogre::Vector3(transform->position) ||
        node->body->getScale() != Ogre::Vector3(transform->scale) ||
        node->body->getOrientation().Dot(orientation) < 0.99999F) {
        return "is out of place";
    }
    const Mesh *mesh = WEFT_GET(world, entity, Mesh);
    const Material *material = WEFT_GET(world, entity, Material);
    const Sprite *sprite = WEFT_GET(world, entity, Sprite);
    const Tint *tint = WEFT_GET(world, entity, Tint);
    if (!shows(node->body, mesh ? text_of(mesh->path) : "", material ? text_of(material->path) : "", tint) ||
        !shows(node->sprite, sprite ? "builtin:quad" : "", sprite ? text_of(sprite->texture) : "", tint)) {
        return "has the wrong look";
    }
    return nullptr;
}

// Throws the first difference. `placed` matches the entities with a Transform.
inline void check_scene(const weft_world *world, weft_query placed, const Ogre::SceneNode *top) {
    size_t nodes = 0, instances = 0;
    WEFT_EACH_CONST (world, placed, it) {
        if (const char *difference = compare_node(world, it.entity, top)) {
            throw std::runtime_error("the node of entity " + std::to_string(it.entity.id & UINT32_MAX) + " " +
                                     difference);
        }
        const Node *node = WEFT_GET(world, it.entity, Node);
        nodes += 2;
        instances += node->body->numAttachedObjects() + node->sprite->numAttachedObjects();
    }
    if (count_descendants(top) != nodes || count_instances(*top->getCreator()) != instances) {
        throw std::runtime_error("the scene has nodes or instances that belong to no entity");
    }
}

#endif
