// Stands in for Microsoft's header, with what Weft's headers use of it.
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
size_t strlen(const char *text);
#ifdef __cplusplus
}
#endif
