//! What the fuzzers have in common.

/// Binds a target and its mutator, both from `planish_fuzz`, to libFuzzer. Inputs are a few kilobytes, so
/// a heap that passes its limit was sized by a number in one of them.
#[macro_export]
macro_rules! fuzzer {
    ($target:ident, $mutator:ident, heap_mib = $heap:literal) => {
        $crate::fuzzer!(run = planish_fuzz::$target, $mutator, heap_mib = $heap);
    };
    (run = $run:path, $mutator:ident, heap_mib = $heap:literal) => {
        #[global_allocator]
        static HEAP: cap::Cap<std::alloc::System> = cap::Cap::new(std::alloc::System, $heap << 20);

        libfuzzer_sys::fuzz_target!(|data: &[u8]| $run(data));
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            planish_fuzz::$mutator(data, size, most, seed)
                .unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, size, most))
        });
    };
}
