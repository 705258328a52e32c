//! Calls the C interface as C does, through the declarations of `planish.h`.

#![no_main]

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use fastrand::Rng;
use planish_c as _;

planish_fuzz_targets::fuzzer!(run = target, mutate_spirv, heap_mib = 32);

const OK: u32 = 0;
const INTERNAL: u32 = 7;

#[repr(C)]
struct Output {
    words: *const u32,
    word_count: usize,
    message: *const c_char,
}

/// Its union is two words: a number or a pointer, and a size.
#[repr(C)]
struct Spec {
    name: *const c_char,
    id: u32,
    kind: u32,
    value: [u64; 2],
}

unsafe extern "C" {
    fn planish_optimize(words: *const u32, count: usize, flags: u32, output: *mut Output) -> u32;
    fn planish_prepare(
        words: *const u32,
        count: usize,
        flags: u32,
        prepared: *mut *mut c_void,
        output: *mut Output,
    ) -> u32;
    fn planish_specialize(prepared: *const c_void, specs: *const Spec, count: usize, output: *mut Output) -> u32;
    fn planish_constants(prepared: *const c_void, count: *mut usize) -> *const c_void;
    fn planish_prepared_free(prepared: *mut c_void);
    fn planish_output_free(output: *mut Output);
}

/// No call has an internal error or leaks, each failure has a message and no words, and each success has a module.
fn target(bytes: &[u8]) {
    let words = planish_fuzz::words(bytes);
    // The first run may fill tables that last.
    calls(&words);
    let allocated = HEAP.allocated();
    calls(&words);
    assert_eq!(HEAP.allocated(), allocated, "memory has leaked");
}

fn calls(words: &[u32]) {
    let rng = &mut Rng::with_seed(words.iter().fold(0, |sum, &word| sum ^ u64::from(word)));
    let flags = rng.u32(..34);
    let specs: Vec<Spec> = (0..rng.u8(..4)).map(|_| spec(rng)).collect();
    let (mut prepared, mut count) = (null_mut(), 0);
    // SAFETY: each pointer is NULL or is valid for its count, and `prepared` is freed once, after its last use.
    unsafe {
        check(true, |output| planish_optimize(words.as_ptr(), words.len(), flags, output));
        check(false, |output| planish_prepare(words.as_ptr(), words.len(), flags, &mut prepared, output));
        assert_eq!(planish_constants(prepared, &mut count).is_null(), count == 0);
        check(true, |output| planish_specialize(prepared, specs.as_ptr(), specs.len(), output));
        planish_prepared_free(prepared);
    }
}

fn check(gives_words: bool, call: impl FnOnce(*mut Output) -> u32) {
    let mut output = Output { words: null(), word_count: 0, message: null() };
    let status = call(&mut output);
    // SAFETY: the library has filled `output`.
    unsafe {
        let message = if output.message.is_null() { c"" } else { CStr::from_ptr(output.message) };
        assert!(status != INTERNAL && message.to_str().is_ok(), "{message:?}");
        assert!(status == OK || !message.is_empty());
        assert_eq!(output.word_count >= 5, status == OK && gives_words);
        planish_output_free(&mut output);
    }
    assert!(output.words.is_null() && output.message.is_null());
}

/// A value of any kind, also of one that does not exist, and pointers that are NULL or lead to bad text.
fn spec(rng: &mut Rng) -> Spec {
    const TEXTS: [&CStr; 8] = [c"", c"1", c"true", c"-0x80000000", c"1e40", c"nan", c"\xff", c"N"];
    static BYTES: [u8; 9] = [1, 0, 0, 0, 0, 0, 0, 0x80, 0xff];
    let text = |rng: &mut Rng| TEXTS.get(rng.usize(..=TEXTS.len())).map_or(null(), |text| text.as_ptr());
    let kind = rng.u32(..8);
    let first = match kind {
        5 => text(rng) as u64,
        6 if rng.u8(..8) == 0 => 0,
        6 => BYTES[rng.usize(..2)..].as_ptr() as u64,
        _ => rng.u64(..) >> rng.u32(..64),
    };
    Spec {
        name: if rng.u8(..4) == 0 { text(rng) } else { null() },
        id: rng.u32(..4),
        kind,
        value: [first, rng.u64(..10)],
    }
}
