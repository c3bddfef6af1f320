// Defining a built-in for vectors, given its scalar form. libclc has its scalar forms inlined into
// its vector ones, so a function that is overridden must be overridden at every width.
#pragma once

#include "compiler/runtime/device.h"

#define EACH_WIDTH(X, ...)                                                                         \
    X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(8, __VA_ARGS__) X(16, __VA_ARGS__)

#define EACH_INTEGER(X, ...)                                                                       \
    X(char, __VA_ARGS__)                                                                           \
    X(uchar, __VA_ARGS__)                                                                          \
    X(short, __VA_ARGS__)                                                                          \
    X(ushort, __VA_ARGS__)                                                                         \
    X(int, __VA_ARGS__) X(uint, __VA_ARGS__) X(long, __VA_ARGS__) X(ulong, __VA_ARGS__)

// The body of a function that returns `lane`, an expression over i, in each of N lanes of R.
#define LANES(N, R, lane)                                                                          \
    {                                                                                              \
        R##N result;                                                                               \
        _Pragma("unroll") for (uint i = 0; i < N; i++) result[i] = lane;                           \
        return result;                                                                             \
    }

#define UNARY_AT(N, name, R, A) BUILTIN R##N name(A##N a) LANES(N, R, name(a[i]))
#define BINARY_AT(N, name, R, A, B) BUILTIN R##N name(A##N a, B##N b) LANES(N, R, name(a[i], b[i]))
#define UNARY_VECTORS(name, T) EACH_WIDTH(UNARY_AT, name, T, T)
#define BINARY_VECTORS(name, T, B) EACH_WIDTH(BINARY_AT, name, T, T, B)

// `name` stores a second result, of type P, through its last parameter, in any address space.
// `private_name` is its scalar form for a private pointer.
#define WITH_POINTER_AT(N, name, T, P, space)                                                      \
    BUILTIN T##N name(T##N a, space P##N *out) {                                                   \
        T##N result;                                                                               \
        P##N second;                                                                               \
        _Pragma("unroll") for (uint i = 0; i < N; i++) {                                           \
            P lane;                                                                                \
            result[i] = private_##name(a[i], &lane);                                               \
            second[i] = lane;                                                                      \
        }                                                                                          \
        *out = second;                                                                             \
        return result;                                                                             \
    }
#define WITH_POINTER_IN(space, name, T, P)                                                         \
    BUILTIN T name(T a, space P *out) {                                                            \
        P second;                                                                                  \
        T result = private_##name(a, &second);                                                     \
        *out = second;                                                                             \
        return result;                                                                             \
    }                                                                                              \
    EACH_WIDTH(WITH_POINTER_AT, name, T, P, space)
#define EACH_SPACE(X, ...)                                                                         \
    X(__private, __VA_ARGS__) X(__global, __VA_ARGS__) X(__local, __VA_ARGS__)
#define WITH_POINTER(name, T, P) EACH_SPACE(WITH_POINTER_IN, name, T, P)
