// Digests of the sources that decide results, made at build time by digests.cmake.
#pragma once

// The compiler, the device's runtime, the launch layout and the timing model.
extern const char le1_sources_digest[];

typedef struct {
    char text[13];
} Le1ToolDigest;

// Those sources, and the Clang, LLVM and libclc that are installed now.
Le1ToolDigest le1_tool_digest(void);

// The silicon model and its default technology.
extern const char le1_silicon_digest[];
