#![no_main]

use std::sync::Once;

planish_fuzz_targets::fuzzer!(run = target, mutate_text, heap_mib = 256);

/// The library catches naga's panics and reports an error, but libFuzzer's hook would end the process first.
fn target(bytes: &[u8]) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic.location().is_some_and(|place| place.file().contains("/naga-")) {
                report(panic);
            }
        }));
    });
    planish_fuzz::wgsl(bytes);
}
