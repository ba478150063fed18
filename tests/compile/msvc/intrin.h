// Stands in for Microsoft's header, with what Weft's headers use of it.
#ifdef __cplusplus
extern "C" {
#endif
unsigned char _BitScanForward64(unsigned long *index, unsigned long long word);
#ifdef __cplusplus
}
#endif
