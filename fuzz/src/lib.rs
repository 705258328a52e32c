//! What the three fuzzers have in common.

use std::alloc::System;

/// Inputs are a few kilobytes, so more than this was sized by a number in one of them.
#[global_allocator]
static HEAP: cap::Cap<System> = cap::Cap::new(System, 32 << 20);

/// Binds a target and its mutator, both from `planish_fuzz`, to libFuzzer.
#[macro_export]
macro_rules! fuzzer {
    ($target:ident, $mutator:ident) => {
        libfuzzer_sys::fuzz_target!(|data: &[u8]| planish_fuzz::$target(data));
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            planish_fuzz::$mutator(data, size, most, seed)
                .unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, size, most))
        });
    };
}
