// The largest level of a DDS file. This is C++ only because libsquish, which decodes the compressed blocks, is.
#include "image.h"

#include <cstring>
#include <squish.h>

namespace {

// Offsets in the file, and values found there.
enum { HEIGHT = 12, WIDTH = 16, FLAGS = 80, FOUR_CC = 84, BITS = 88, MASKS = 92, HEADER = 128, DX10_HEADER = 148 };
enum { HAS_ALPHA = 0x1, HAS_FOUR_CC = 0x4, HAS_RGB = 0x40 };

struct layout {
    int compression; // One of libsquish's, or 0 for plain pixels.
    uint32_t bits;
    uint32_t masks[4];
};

uint32_t number_at(const uint8_t *bytes, size_t size = 4) {
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number |= uint32_t{bytes[i]} << 8 * i;
    }
    return number;
}

// Each DXGI format comes without a type, plain, and as sRGB.
layout dxgi_layout(uint32_t format) {
    if (format >= 70 && format <= 78) {
        const int compressions[] = {squish::kDxt1, squish::kDxt3, squish::kDxt5};
        return {compressions[(format - 70) / 3], 0, {}};
    }
    if (format >= 27 && format <= 29) {
        return {0, 32, {0xff, 0xff00, 0xff0000, 0xff000000}};
    }
    if (format == 87 || format == 90 || format == 91) {
        return {0, 32, {0xff0000, 0xff00, 0xff, 0xff000000}};
    }
    return {};
}

layout classic_layout(const uint8_t *bytes) {
    uint32_t flags = number_at(bytes + FLAGS);
    if (flags & HAS_FOUR_CC) {
        auto is = [&](const char *name) { return std::memcmp(bytes + FOUR_CC, name, 4) == 0; };
        return {is("DXT1") ? squish::kDxt1 : is("DXT3") ? squish::kDxt3 : is("DXT5") ? squish::kDxt5 : 0, 0, {}};
    }
    const uint8_t *masks = bytes + MASKS;
    return {
        0,
        flags & HAS_RGB ? number_at(bytes + BITS) : 0,
        {number_at(masks), number_at(masks + 4), number_at(masks + 8), flags & HAS_ALPHA ? number_at(masks + 12) : 0}};
}

uint8_t channel(uint32_t pixel, uint32_t mask) {
    return mask ? static_cast<uint8_t>(uint64_t{pixel & mask} * 255 / mask) : 255;
}

} // namespace

const char *image_decode_dds(const uint8_t *bytes, size_t size, render_image *image) {
    const char *cut_short = "the DDS file is cut short";
    bool dx10 = size >= HEADER && std::memcmp(bytes + FOUR_CC, "DX10", 4) == 0;
    size_t start = dx10 ? DX10_HEADER : HEADER;
    if (size < start) {
        return cut_short;
    }
    layout format = dx10 ? dxgi_layout(number_at(bytes + HEADER)) : classic_layout(bytes);
    if (!format.compression && format.bits != 16 && format.bits != 24 && format.bits != 32) {
        return "this kind of DDS is not supported (save it as DXT1, DXT3, DXT5 or plain RGB)";
    }
    render_size extent = {static_cast<int>(number_at(bytes + WIDTH)), static_cast<int>(number_at(bytes + HEIGHT))};
    if (!image_size_is_valid(extent)) {
        return "its width and height are not from 1 to 16384";
    }
    size_t count = static_cast<size_t>(extent.width) * static_cast<size_t>(extent.height);
    size_t stride = format.bits / 8;
    size_t needed = format.compression ? squish::GetStorageRequirements(extent.width, extent.height, format.compression)
                                       : count * stride;
    if (size - start < needed) {
        return cut_short;
    }
    *image = image_create(extent);
    if (!image->pixels) {
        return "out of memory";
    }
    if (format.compression) {
        squish::DecompressImage(&image->pixels->r, extent.width, extent.height, bytes + start, format.compression);
        return nullptr;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t pixel = number_at(bytes + start + i * stride, stride);
        image->pixels[i] = {channel(pixel, format.masks[0]), channel(pixel, format.masks[1]),
                            channel(pixel, format.masks[2]), channel(pixel, format.masks[3])};
    }
    return nullptr;
}
