// The battle's models, materials and images as OGRE's resources, each named by its path. OGRE 1.12 cannot read OBJ, so
// the example renderer's reader does that. Nothing here knows of a world.
#ifndef EMBED_LOOKS_HPP
#define EMBED_LOOKS_HPP

#include "render/assets.h"

#include <OgreInstanceBatch.h>
#include <OgreInstancedEntity.h>
#include <OgreMaterialManager.h>
#include <OgreMesh.h>
#include <OgreSceneManager.h>
#include <OgreTechnique.h>
#include <OgreTextureManager.h>

#include <stdexcept>

// What each instance passes to media/instance.vert.
enum InstanceParameter : unsigned char { INSTANCE_TINT, INSTANCE_COLOR, INSTANCE_REGION, INSTANCE_PARAMETERS };

inline Ogre::InstancedEntity *instance_on(const Ogre::SceneNode *node) {
    return node->numAttachedObjects() ? static_cast<Ogre::InstancedEntity *>(node->getAttachedObjects()[0]) : nullptr;
}

inline void take_instance_off(Ogre::SceneNode *node) {
    if (Ogre::InstancedEntity *instance = instance_on(node)) {
        node->getCreator()->destroyInstancedEntity(instance);
    }
}

// A file that cannot be read is a std::runtime_error.
class Looks {
  public:
    Looks(Ogre::SceneManager &scene, std::string folder) : scene(scene), folder(std::move(folder)) {
        files.project = this->folder.data();
        files.context = this;
        files.report = [](void *self, bool fatal, const char *message) {
            if (fatal) {
                static_cast<Looks *>(self)->problem = message;
            }
        };
    }
    Looks(const Looks &) = delete;

    ~Looks() {
        assets_clear(&files);
    }

    // Makes this the node's one instance, unless it is that already.
    Ogre::InstancedEntity *put_on(Ogre::SceneNode *node, const std::string &mesh, const Ogre::MaterialPtr &material) {
        Ogre::InstancedEntity *instance = instance_on(node);
        if (instance && instance->_getOwner()->_getMeshRef()->getName() == mesh &&
            instance->_getOwner()->getMaterial() == material) {
            return instance;
        }
        take_instance_off(node);
        instance = instances_of(mesh)->createInstancedEntity(material->getName());
        instance->setCustomParam(INSTANCE_COLOR, Ogre::Vector4(1, 1, 1, 1));
        instance->setCustomParam(INSTANCE_REGION, Ogre::Vector4(0, 0, 1, 1));
        node->attachObject(instance);
        return instance;
    }

    // An empty path is plain white.
    Ogre::MaterialPtr surface(const std::string &path) {
        const std::string name = "surface:" + path;
        if (Ogre::MaterialPtr made = find(name)) {
            return made;
        }
        const render_material white{{1, 1, 1, 1}, {}, 0, nullptr, nullptr, RENDER_SOLID, false, false};
        return make_material(name, path.empty() ? white : *checked(assets_material(&files, path.c_str())));
    }

    Ogre::MaterialPtr sprite(const std::string &path, render_blend blend, bool billboard) {
        const std::string name = (billboard ? "billboard " : "sprite ") + std::to_string(blend) + ":" + path;
        if (Ogre::MaterialPtr made = find(name)) {
            return made;
        }
        Ogre::MaterialPtr made = make_material(name, {{1, 1, 1, 1}, {}, 0, image(path), nullptr, blend, true, true});
        pass_of(made)->getVertexProgramParameters()->setNamedConstant("billboard", billboard ? 1.0F : 0.0F);
        pass_of(made)->getFragmentProgramParameters()->setNamedConstant("soft", 0.0F);
        return made;
    }

    Ogre::MaterialPtr sky(const std::string &path, const float color[3]) {
        Ogre::MaterialPtr material = find("Sky");
        pass_of(material)->getTextureUnitState(0)->setTexture(texture(image(path), 0));
        pass_of(material)->getFragmentProgramParameters()->setNamedConstant(
            "color", path.empty() ? Ogre::Vector3(color) : Ogre::Vector3::UNIT_SCALE);
        return material;
    }

  private:
    static Ogre::MaterialPtr find(const std::string &name) {
        return Ogre::MaterialManager::getSingleton().getByName(name, Ogre::RGN_DEFAULT);
    }

    static Ogre::Pass *pass_of(const Ogre::MaterialPtr &material) {
        return material->getTechnique(0)->getPass(0);
    }

    template <class T>
    const T *checked(const T *asset) const {
        if (!asset) {
            throw std::runtime_error(problem);
        }
        return asset;
    }

    const render_image *image(const std::string &path) {
        return path.empty() ? nullptr : checked(assets_texture(&files, path.c_str()));
    }

    // Null is white.
    Ogre::TexturePtr texture(const render_image *image, int mipmaps = Ogre::MIP_UNLIMITED) {
        Ogre::TexturePtr &made = textures[image];
        if (!made) {
            render_color white{255, 255, 255, 255};
            const render_image pixels = image ? *image : render_image{{1, 1}, &white};
            Ogre::Image source;
            source.loadDynamicImage(&pixels.pixels->r, pixels.size.width, pixels.size.height, 1, Ogre::PF_BYTE_RGBA);
            made = Ogre::TextureManager::getSingleton().loadImage(
                "image " + std::to_string(textures.size()), Ogre::RGN_DEFAULT, source, Ogre::TEX_TYPE_2D, mipmaps);
        }
        return made;
    }

    Ogre::MaterialPtr make_material(const std::string &name, const render_material &look) {
        Ogre::MaterialPtr material = find("Instance")->clone(name);
        Ogre::Pass *pass = pass_of(material);
        pass->getTextureUnitState(0)->setTexture(texture(look.texture));
        pass->getTextureUnitState(1)->setTexture(texture(look.glow_texture));
        pass->setCullingMode(look.two_sided ? Ogre::CULL_NONE : Ogre::CULL_CLOCKWISE);
        if (look.blend != RENDER_SOLID) {
            pass->setSceneBlending(Ogre::SBF_ONE,
                                   look.blend == RENDER_ADD ? Ogre::SBF_ONE : Ogre::SBF_ONE_MINUS_SOURCE_ALPHA);
            pass->setDepthWriteEnabled(false);
        }
        Ogre::GpuProgramParameters &shader = *pass->getFragmentProgramParameters();
        shader.setNamedConstant("color", Ogre::Vector4(look.color));
        shader.setNamedConstant("glow", Ogre::Vector3(look.glow));
        shader.setNamedConstant("shine", look.shine);
        shader.setNamedConstant("lit", look.unlit || look.blend == RENDER_ADD ? 0.0F : 1.0F);
        shader.setNamedConstant("solid", look.blend == RENDER_SOLID ? 1.0F : 0.0F);
        shader.setNamedConstant("soft", look.blend == RENDER_ADD ? 1.0F : 0.0F);
        material->load();
        return material;
    }

    Ogre::InstanceManager *instances_of(const std::string &path) {
        if (scene.hasInstanceManager(path)) {
            return scene.getInstanceManager(path);
        }
        const render_mesh &mesh = *checked(assets_mesh(&files, path.c_str()));
        Ogre::ManualObject shape(path);
        shape.begin("Instance");
        for (const render_vertex *vertex = mesh.vertices; vertex < mesh.vertices + mesh.vertex_count; vertex++) {
            shape.position(Ogre::Vector3(vertex->position));
            shape.normal(Ogre::Vector3(vertex->normal));
            shape.textureCoord(vertex->uv[0], vertex->uv[1]);
        }
        for (uint32_t i = 0; i < mesh.index_count; i++) {
            shape.index(mesh.indices[i]);
        }
        shape.end();
        // OGRE culls an instance without regard to its node's scale, which would lose large ships at the frame's edge.
        shape.convertToMesh(path)->_setBoundingSphereRadius(1e6F);

        constexpr size_t instances_in_a_batch = 512;
        Ogre::InstanceManager *instances = scene.createInstanceManager(
            path, path, Ogre::RGN_DEFAULT, Ogre::InstanceManager::HWInstancingBasic, instances_in_a_batch);
        instances->setNumCustomParams(INSTANCE_PARAMETERS);
        return instances;
    }

    Ogre::SceneManager &scene;
    std::string folder, problem;
    assets files{};
    std::map<const render_image *, Ogre::TexturePtr> textures;
};

#endif
