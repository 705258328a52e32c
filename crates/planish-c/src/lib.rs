//! The C interface. `include/planish.h` is generated from this crate, comments included, and
//! `docs/c.md` describes it.
//!
//! `arguments` turns what C passes into Rust values, and `output` turns results, errors and panics into
//! what C receives.

// Every function here takes pointers from C.
#![allow(unsafe_code)]

#[cfg(panic = "abort")]
compile_error!("the C interface turns a panic into an error, which needs `panic = \"unwind\"`");

mod arguments;
mod constants;
mod output;

use std::ffi::c_char;

use arguments::{Spec, options, slice};
use constants::{Constant, Constants};
use output::{Failure, Output, Status, Success, answer};

/// A module that has been read and optimised once, to make specialised variants from.
pub struct Prepared {
    module: planish::Prepared,
    constants: Constants,
}

/// The library's version, such as "0.1.0". It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn planish_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Optimises a module. `flags` is 0, or `PLANISH_FLAG_` values joined by `|`.
///
/// A module that Planish cannot understand is not an error: `output` then has the same words, and a
/// message that says why.
///
/// # Safety
/// `words` points to `word_count` words, and `output` to room for an output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planish_optimize(
    words: *const u32,
    word_count: usize,
    flags: u32,
    output: *mut Output,
) -> Status {
    let work = || {
        // SAFETY: the caller's promise.
        let optimized = planish::optimize(unsafe { slice("words", words, word_count) }?, &options(flags)?)?;
        let notices: Vec<String> = optimized.notices.iter().map(ToString::to_string).collect();
        Ok(Success { words: optimized.words, notice: notices.join("\n") })
    };
    // SAFETY: the caller's promise.
    unsafe { answer(output, work) }
}

/// Does the work that all variants of a module share. `flags` are as for `planish_optimize`.
///
/// It sets `*prepared`, to NULL on failure. `output` gets a message on failure, and never words.
///
/// # Safety
/// `words` points to `word_count` words, `prepared` to room for a pointer, and `output` to room for an output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planish_prepare(
    words: *const u32,
    word_count: usize,
    flags: u32,
    prepared: *mut *mut Prepared,
    output: *mut Output,
) -> Status {
    let mut made = None;
    let work = || {
        if prepared.is_null() {
            return Err(Failure::argument("prepared is NULL"));
        }
        // SAFETY: the caller's promise.
        let module = planish::Prepared::with_options(unsafe { slice("words", words, word_count) }?, &options(flags)?)?;
        made = Some(Box::new(Prepared { constants: Constants::of(module.constants()), module }));
        Ok(Success::default())
    };
    // SAFETY: the caller's promise.
    let status = unsafe { answer(output, work) };
    if !prepared.is_null() {
        // SAFETY: the caller's promise.
        unsafe { prepared.write(made.map_or(std::ptr::null_mut(), Box::into_raw)) };
    }
    status
}

/// Makes the optimised variant in which these constants have these values. The others stay
/// specialisable. Any number of threads may use one `prepared` at once.
///
/// # Safety
/// `prepared` is from `planish_prepare` and not yet freed, `specs` points to `spec_count` values whose
/// own pointers are valid, and `output` points to room for an output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planish_specialize(
    prepared: *const Prepared,
    specs: *const Spec,
    spec_count: usize,
    output: *mut Output,
) -> Status {
    // SAFETY: the caller's promises.
    let work = || unsafe {
        let prepared = prepared.as_ref().ok_or_else(|| Failure::argument("prepared is NULL"))?;
        let specs = arguments::specs(slice("specs", specs, spec_count)?)?;
        Ok(Success { words: prepared.module.specialize(&specs)?, ..Success::default() })
    };
    // SAFETY: the caller's promise.
    unsafe { answer(output, work) }
}

/// The module's specialisation constants, in the order of their ids, and in `*count` how many there are.
/// They last as long as `prepared`. If that is NULL, there are none.
///
/// # Safety
/// `prepared` is NULL, or from `planish_prepare` and not yet freed. `count` is NULL, or points to room for one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planish_constants(prepared: *const Prepared, count: *mut usize) -> *const Constant {
    // SAFETY: the caller's promises.
    unsafe {
        let list = prepared.as_ref().map_or(&[][..], |prepared| prepared.constants.list());
        if !count.is_null() {
            count.write(list.len());
        }
        list.first().map_or(std::ptr::null(), |_| list.as_ptr())
    }
}

/// Frees a prepared module. Its variants stay valid.
///
/// # Safety
/// `prepared` is NULL, or from `planish_prepare`, not yet freed, and in use on no other thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planish_prepared_free(prepared: *mut Prepared) {
    if !prepared.is_null() {
        // SAFETY: it came from `Box::into_raw`.
        drop(unsafe { Box::from_raw(prepared) });
    }
}

/// Frees the words and the message of an output, and zeroes it.
///
/// # Safety
/// `output` is NULL, is all zeros, or is as a function of this library left it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planish_output_free(output: *mut Output) {
    // SAFETY: the caller's promise.
    unsafe {
        if let Some(output) = output.as_mut() {
            output.free();
        }
    }
}
