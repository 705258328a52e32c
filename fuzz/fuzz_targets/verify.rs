#![no_main]

// As for the interpreter.
planish_fuzz_targets::fuzzer!(verify, mutate_spirv, heap_mib = 3072);
