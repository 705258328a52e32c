#![no_main]

planish_fuzz_targets::fuzzer!(text, mutate_text, heap_mib = 32);
