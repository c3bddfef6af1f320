#include "compiler/ir/arena.h"

#include <string.h>

enum { CHUNK_BYTES = 32 * 1024, ALIGNMENT = 16 };

struct Arena {
    GPtrArray *chunks;
    char *free;
    size_t left;
};

Arena *arena_new(void) {
    Arena *arena = g_new0(Arena, 1);
    arena->chunks = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void arena_free(Arena *arena) {
    g_ptr_array_unref(arena->chunks);
    g_free(arena);
}

void *arena_allocate(Arena *arena, size_t bytes) {
    bytes = (MAX(bytes, 1) + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
    if (bytes > arena->left) {
        arena->left = MAX(bytes, CHUNK_BYTES);
        arena->free = g_malloc0(arena->left);
        g_ptr_array_add(arena->chunks, arena->free);
    }
    void *memory = arena->free;
    arena->free += bytes;
    arena->left -= bytes;
    return memory;
}

const char *arena_string(Arena *arena, const char *text) {
    size_t bytes = strlen(text) + 1;
    return memcpy(arena_allocate(arena, bytes), text, bytes);
}

void *arena_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_bytes) {
    uint32_t old = *capacity;
    *capacity = MAX(4, 2 * old);
    void *grown = arena_allocate(arena, *capacity * item_bytes);
    return old ? memcpy(grown, items, old * item_bytes) : grown;
}
