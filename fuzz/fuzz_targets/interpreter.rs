#![no_main]

// A workgroup may hold 2 GiB of scalars.
planish_fuzz_targets::fuzzer!(interpreter, mutate_spirv, heap_mib = 3072);
