/* Planish, an optimising compiler for GPU programs. SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Any function may be called from any thread. There is no global state, and nothing that is passed in
 * is used after the call. */

#ifndef PLANISH_H
#define PLANISH_H

/* Generated from the crate's source: BLESS=1 cargo test -p planish-c header */

#include <stddef.h>
#include <stdint.h>

// Optimise for size, and not for speed.
#define PLANISH_FLAG_SIZE 1

// Drop names, source text, line numbers and other debug information. Constants can still be given by name.
#define PLANISH_FLAG_STRIP_DEBUG 2

// Keep unused variables that have a descriptor binding.
#define PLANISH_FLAG_PRESERVE_BINDINGS 4

// Keep unused variables that an entry point lists.
#define PLANISH_FLAG_PRESERVE_INTERFACE 8

// Keep unused specialisation constants that are not given a value.
#define PLANISH_FLAG_PRESERVE_SPEC_CONSTANTS 16

// How a call went. With any status but the first, the output has a message and no words.
typedef enum planish_status {
    // Success.
    PLANISH_STATUS_OK = 0,
    // A pointer is NULL or misaligned, a flag or kind is unknown, or text is not UTF-8.
    PLANISH_STATUS_INVALID_ARGUMENT = 1,
    // The words are not a well-formed SPIR-V module.
    PLANISH_STATUS_MALFORMED = 2,
    // The module may be valid, but Planish cannot understand it. Leave it to the driver.
    PLANISH_STATUS_UNSUPPORTED = 3,
    // No specialisation constant has this id or name, or several have this name.
    PLANISH_STATUS_UNKNOWN_CONSTANT = 4,
    // A value is of another type than its constant, or out of its range.
    PLANISH_STATUS_WRONG_VALUE = 5,
    // There is no valid result, as when the values give an array no elements.
    PLANISH_STATUS_INVALID_RESULT = 6,
    // A bug in Planish, or input that spirv-val would reject. The library can still be used.
    PLANISH_STATUS_INTERNAL = 7,
} planish_status;

// A kind of value, and the member of `planish_value` that holds it.
typedef enum planish_kind {
    // `boolean`, for a boolean constant.
    PLANISH_KIND_BOOL = 1,
    // `i64`, for any integer constant that can hold it.
    PLANISH_KIND_INT = 2,
    // `u64`, likewise.
    PLANISH_KIND_UINT = 3,
    // `f64`, for a float of any width.
    PLANISH_KIND_FLOAT = 4,
    // `text`, for any constant, as on the command line: "true", "-12", "1.5e3".
    PLANISH_KIND_TEXT = 5,
    // `bytes`, for any constant of that size, as in a `VkSpecializationInfo`.
    PLANISH_KIND_BYTES = 6,
} planish_kind;

// A module that has been read and optimised once, to make specialised variants from.
typedef struct planish_prepared planish_prepared;

// What a call gives back. Each call overwrites it. Pass it to `planish_output_free` afterwards,
// whatever the status.
typedef struct planish_output {
    // The module, or NULL.
    const uint32_t *words;
    // Its length in words. `VkShaderModuleCreateInfo` takes four times this.
    size_t word_count;
    // An error or a notice in UTF-8, or NULL.
    const char *message;
} planish_output;

// A number in the host's byte order. It need not be aligned.
typedef struct planish_bytes {
    const void *data;
    // 1, 2, 4 or 8. A boolean has 4.
    size_t size;
} planish_bytes;

typedef union planish_value {
    // True unless it is 0.
    uint32_t boolean;
    int64_t i64;
    uint64_t u64;
    double f64;
    const char *text;
    struct planish_bytes bytes;
} planish_value;

// A value for one specialisation constant.
typedef struct planish_spec {
    // The constant's debug name, or NULL to go by `id`.
    const char *name;
    uint32_t id;
    // A `planish_kind`.
    uint32_t kind;
    union planish_value value;
} planish_spec;

// A specialisation constant. Several may share an id, and then share their value.
typedef struct planish_constant {
    // Its debug name, or NULL.
    const char *name;
    uint32_t id;
    // The kind of value that suits it. It is `PLANISH_KIND_BYTES` for a number such as a bfloat16.
    enum planish_kind kind;
    // Its size in bytes. A boolean has 4.
    size_t size;
    // The bits of its default, zero-extended.
    uint64_t default_bits;
} planish_constant;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0". It is never freed.
const char *planish_version(void);

// Optimises a module. `flags` is 0, or `PLANISH_FLAG_` values joined by `|`.
//
// A module that Planish cannot understand is not an error: `output` then has the same words, and a
// message that says why.
//
// # Safety
// `words` points to `word_count` words, and `output` to room for an output.
enum planish_status planish_optimize(const uint32_t *words,
                                     size_t word_count,
                                     uint32_t flags,
                                     struct planish_output *output);

// Does the work that all variants of a module share. `flags` are as for `planish_optimize`.
//
// It sets `*prepared`, to NULL on failure. `output` gets a message on failure, and never words.
//
// # Safety
// `words` points to `word_count` words, `prepared` to room for a pointer, and `output` to room for an output.
enum planish_status planish_prepare(const uint32_t *words,
                                    size_t word_count,
                                    uint32_t flags,
                                    struct planish_prepared **prepared,
                                    struct planish_output *output);

// Makes the optimised variant in which these constants have these values. The others stay
// specialisable. Any number of threads may use one `prepared` at once.
//
// # Safety
// `prepared` is from `planish_prepare` and not yet freed, `specs` points to `spec_count` values whose
// own pointers are valid, and `output` points to room for an output.
enum planish_status planish_specialize(const struct planish_prepared *prepared,
                                       const struct planish_spec *specs,
                                       size_t spec_count,
                                       struct planish_output *output);

// The module's specialisation constants, in the order of their ids, and in `*count` how many there are.
// They last as long as `prepared`. If that is NULL, there are none.
//
// # Safety
// `prepared` is NULL, or from `planish_prepare` and not yet freed. `count` is NULL, or points to room for one.
const struct planish_constant *planish_constants(const struct planish_prepared *prepared, size_t *count);

// Frees a prepared module. Its variants stay valid.
//
// # Safety
// `prepared` is NULL, or from `planish_prepare`, not yet freed, and in use on no other thread.
void planish_prepared_free(struct planish_prepared *prepared);

// Frees the words and the message of an output, and zeroes it.
//
// # Safety
// `output` is NULL, is all zeros, or is as a function of this library left it.
void planish_output_free(struct planish_output *output);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PLANISH_H */
