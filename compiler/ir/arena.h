// Memory with one lifetime, and growing lists inside it.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

// Zeroed memory that lasts as long as the arena.
void *arena_allocate(Arena *arena, size_t bytes);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))
const char *arena_string(Arena *arena, const char *text);

// An empty list is all zeros.
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

void *arena_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_bytes);

#define LIST_ADD(arena, list, ...)                                                                 \
    do {                                                                                           \
        __typeof__(*(list).items) added_ = __VA_ARGS__;                                            \
        if ((list).count == (list).capacity)                                                       \
            (list).items = arena_grow(arena, (list).items, &(list).capacity, sizeof added_);       \
        (list).items[(list).count++] = added_;                                                     \
    } while (0)

// Also visits what the body adds. `break` is not for the body: it acts as `continue`.
#define LIST_EACH(Type, item, list)                                                                \
    for (uint32_t item##_index = 0; item##_index < (list).count; item##_index++)                   \
        for (__typeof__(Type) item = (list).items[item##_index], *item##_once = &item;             \
             item##_once; item##_once = NULL)
