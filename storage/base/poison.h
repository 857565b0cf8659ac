/* Tells AddressSanitizer which bytes of a block that we divide ourselves must not be touched. Without it,
 * these do nothing. */
#pragma once

#include <stddef.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HAS_POISON
#endif
#endif

#if defined(HAS_POISON) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 16 }; /* the poisoned bytes to leave after each part */
static inline void poison(void *start, size_t size) { __asan_poison_memory_region(start, size); }
static inline void unpoison(void *start, size_t size) { __asan_unpoison_memory_region(start, size); }
#else
enum { RED_ZONE = 0 };
static inline void poison(void *start, size_t size) { (void)start, (void)size; }
static inline void unpoison(void *start, size_t size) { (void)start, (void)size; }
#endif
