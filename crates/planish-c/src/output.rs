//! What C receives.

use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{null, slice_from_raw_parts_mut};

use planish::{Error, SpecError};

/// How a call went. With any status but the first, the output has a message and no words.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Success.
    Ok = 0,
    /// A pointer is NULL or misaligned, a flag or kind is unknown, or text is not UTF-8.
    InvalidArgument = 1,
    /// The words are not a well-formed SPIR-V module.
    Malformed = 2,
    /// The module may be valid, but Planish cannot understand it. Leave it to the driver.
    Unsupported = 3,
    /// No specialisation constant has this id or name, or several have this name.
    UnknownConstant = 4,
    /// A value is of another type than its constant, or out of its range.
    WrongValue = 5,
    /// There is no valid result, as when the values give an array no elements.
    InvalidResult = 6,
    /// A bug in Planish, or input that spirv-val would reject. The library can still be used.
    Internal = 7,
}

/// What a call gives back. Each call overwrites it. Pass it to `planish_output_free` afterwards,
/// whatever the status.
#[repr(C)]
pub struct Output {
    /// The module, or NULL.
    pub words: *const u32,
    /// Its length in words. `VkShaderModuleCreateInfo` takes four times this.
    pub word_count: usize,
    /// An error or a notice in UTF-8, or NULL.
    pub message: *const c_char,
}

impl Output {
    const EMPTY: Output = Output { words: null(), word_count: 0, message: null() };

    fn new(words: Vec<u32>, message: &str) -> Output {
        let word_count = words.len();
        Output {
            words: if word_count == 0 { null() } else { Box::into_raw(words.into_boxed_slice()).cast() },
            word_count,
            message: if message.is_empty() { null() } else { c_string(message).into_raw() },
        }
    }

    /// # Safety
    /// It is empty, or as [`Output::new`] made it.
    pub(crate) unsafe fn free(&mut self) {
        let Output { words, word_count, message } = std::mem::replace(self, Output::EMPTY);
        if !words.is_null() {
            // SAFETY: it came from a boxed slice of this length.
            drop(unsafe { Box::from_raw(slice_from_raw_parts_mut(words.cast_mut(), word_count)) });
        }
        if !message.is_null() {
            // SAFETY: it came from `CString::into_raw`.
            drop(unsafe { CString::from_raw(message.cast_mut()) });
        }
    }
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

#[derive(Default)]
pub struct Success {
    pub words: Vec<u32>,
    pub notice: String,
}

pub struct Failure {
    status: Status,
    message: String,
}

impl Failure {
    pub fn argument(message: impl Into<String>) -> Failure {
        Failure { status: Status::InvalidArgument, message: message.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let status = match error {
            Error::Malformed { .. } => Status::Malformed,
            Error::Unsupported { .. } => Status::Unsupported,
            Error::Spec(SpecError::Unknown { .. } | SpecError::Ambiguous(_)) => Status::UnknownConstant,
            Error::Spec(SpecError::WrongValue { .. }) => Status::WrongValue,
            _ => Status::InvalidResult,
        };
        Failure { status, message: error.to_string() }
    }
}

/// Does `work`, and puts its outcome in `output`. No panic gets past this.
///
/// # Safety
/// `output` is null, or points to room for an [`Output`].
pub unsafe fn answer(output: *mut Output, work: impl FnOnce() -> Result<Success, Failure>) -> Status {
    if output.is_null() {
        return Status::InvalidArgument;
    }
    // Unwinding is safe, since the work only reads what it shares with other calls.
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let advice = "check the module with spirv-val, and report this as a bug in Planish";
        let message = format!("internal error: {}; {advice}", cause.unwrap_or("no cause is known"));
        Err(Failure { status: Status::Internal, message })
    });
    let (status, contents) = match outcome {
        Ok(Success { words, notice }) => (Status::Ok, Output::new(words, &notice)),
        Err(Failure { status, message }) => (status, Output::new(Vec::new(), &message)),
    };
    // SAFETY: the caller's promise.
    unsafe { output.write(contents) };
    status
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        let mut output = Output::EMPTY;
        // SAFETY: the output is ours, and its message is read before it is freed.
        unsafe {
            assert_eq!(answer(&mut output, || panic!("index {} is\0out", 3)), Status::Internal);
            assert!(CStr::from_ptr(output.message).to_str().unwrap().starts_with("internal error: index 3 is\\0out;"));
            assert!(output.words.is_null());
            output.free();
        }
    }
}
