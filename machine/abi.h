// The addresses on which compiled code and a launch's memory agree. Only macros, since the
// device's runtime, in OpenCL C, includes this too.
#pragma once

// Nothing lies below the launch block, so that a null pointer faults. The block is read-only.
#define LE1_LAUNCH_BLOCK 256
#define LE1_LAUNCH_CONTEXTS 256     // only the launcher and the atomics' lock read this
#define LE1_LAUNCH_GROUPS 260       // over all dimensions
#define LE1_LAUNCH_GROUP_COUNTS 264 // three words
#define LE1_LAUNCH_RECIPROCALS 276  // two words: 0xffffffff / the group counts of x and y
#define LE1_LAUNCH_OFFSETS 284      // three words: the global offset
#define LE1_LAUNCH_PRINTF 296       // the address of the printf buffer, if the image prints

// Each argument lies at its Le1Parameter.offset from here. A global or constant pointer is an
// address, a multiple of LE1_BUFFER_ALIGNMENT. A local one is its distance from r1: negative,
// and a multiple of LE1_LOCAL_ALIGNMENT.
#define LE1_ARGUMENTS_ADDRESS 384
#define LE1_ARGUMENTS_BYTES 4096

// Zero at launch and writable, for the lock of global atomics.
#define LE1_LOCK_ADDRESS 4608
#define LE1_LOCK_BYTES 512

// The program's constants. Buffers follow them.
#define LE1_CONSTANTS_ADDRESS 5376
#define LE1_BUFFER_ALIGNMENT 256
#define LE1_LOCAL_ALIGNMENT 128
#define LE1_STACK_ALIGNMENT 256 // of r1
#define LE1_PRINTF_BYTES (1024 * 1024)

// Code reports a barrier that only some work-items reach by storing a word here, which faults.
#define LE1_TRAP_BARRIER 0xfffffff1u
// Likewise code that the language says can never run.
#define LE1_TRAP_UNREACHABLE 0xfffffff2u
// Likewise an access that fails the bounds check of a checked kernel. It may leave a record first.
#define LE1_TRAP_OVERRUN 0xfffffff3u

// A checked kernel finds the size of each pointer argument at the start of the constants, in a word
// for each parameter. Its records lie in the part of the lock's memory that no context uses: one
// for each context, modulo their count.
#define LE1_SIZES_ADDRESS LE1_CONSTANTS_ADDRESS
#define LE1_OVERRUNS_ADDRESS (LE1_LOCK_ADDRESS + 256)
#define LE1_OVERRUN_RECORDS 16
#define LE1_OVERRUN_NAME 0   // the address of a constant string
#define LE1_OVERRUN_SIZE 1   // of the variable or argument
#define LE1_OVERRUN_OFFSET 2 // of the access in it
#define LE1_OVERRUN_ACCESS 3 // twice its bytes, plus 1 for a store
#define LE1_OVERRUN_WORDS 4

// A launch has at most this many work-items, so that the compiler knows that ids do not wrap.
#define LE1_MAX_LAUNCH_ITEMS (1u << 29)
