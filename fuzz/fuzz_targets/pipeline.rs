#![no_main]

planish_fuzz_targets::fuzzer!(pipeline, mutate_spirv, heap_mib = 32);
