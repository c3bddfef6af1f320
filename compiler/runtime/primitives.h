// What the runtime asks the front end for by name. Only macros, since both sides include this.
#pragma once

// Before a built-in's mangled name, this means libclc's definition even if the runtime has one.
#define LE1_LIBCLC_PREFIX "libclc."

// The binary operations of machine/operations.h that the runtime uses.
// clang-format off
#define LE1_PRIMITIVES(X)                                                                         \
    X(ADD, add) X(AND, and) X(ANDC, andc) X(MAX, max)                                             \
    X(MAXU, maxu) X(MIN, min) X(MINU, minu) X(SH1ADD, sh1add)                                     \
    X(SH3ADD, sh3add) X(SH4ADD, sh4add) X(SHL, shl) X(SHR, shr)                                   \
    X(SHRU, shru) X(MPYLLU, mpyllu) X(MPYLHU, mpylhu) X(MPYHHU, mpyhhu)                           \
    X(MPYL, mpyl) X(MPYLU, mpylu) X(MPYHU, mpyhu) X(ANDL, andl)                                   \
    X(ORL, orl) X(NORL, norl) X(SUB, sub)
// clang-format on
