#![no_main]

planish_fuzz_targets::fuzzer!(reader, mutate_spirv, heap_mib = 32);
