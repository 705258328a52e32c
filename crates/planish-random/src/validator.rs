//! `spirv-val` as a library, because starting the program takes far longer than validating a small module.

// SPIRV-Tools has a C interface, so every call is unsafe.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;

use anyhow::{Result, bail};

const SPV_ENV_VULKAN_1_3: c_int = 25;

#[repr(C)]
struct Binary {
    words: *const u32,
    count: usize,
}

#[repr(C)]
struct Diagnostic {
    position: [usize; 3],
    message: *const c_char,
}

// Debian's and Ubuntu's `spirv-tools` has the library, and scripts/test installs it.
#[link(name = "SPIRV-Tools")]
#[link(name = "stdc++")]
unsafe extern "C" {
    fn spvContextCreate(environment: c_int) -> *mut c_void;
    fn spvContextDestroy(context: *mut c_void);
    fn spvValidatorOptionsCreate() -> *mut c_void;
    fn spvValidatorOptionsSetFriendlyNames(options: *mut c_void, value: bool);
    fn spvValidatorOptionsSetBeforeHlslLegalization(options: *mut c_void, value: bool);
    fn spvValidatorOptionsDestroy(options: *mut c_void);
    fn spvValidateWithOptions(
        context: *mut c_void,
        options: *mut c_void,
        binary: *const Binary,
        diagnostic: *mut *mut Diagnostic,
    ) -> c_int;
    fn spvDiagnosticDestroy(diagnostic: *mut Diagnostic);
}

/// Fails with the validator's complaint unless the module is valid for Vulkan 1.3.
pub fn validate(module: &[u32]) -> Result<()> {
    validate_with(module, false)
}

pub(crate) fn validate_with(module: &[u32], allows_loose_handles: bool) -> Result<()> {
    let binary = Binary { words: module.as_ptr(), count: module.len() };
    let mut diagnostic = null_mut();
    // SAFETY: the declarations are those of libspirv.h, and each object is destroyed once, after its last use.
    let (status, complaint) = unsafe {
        let (context, options) = (spvContextCreate(SPV_ENV_VULKAN_1_3), spvValidatorOptionsCreate());
        // Finding names for the ids is a large part of the time.
        spvValidatorOptionsSetFriendlyNames(options, false);
        spvValidatorOptionsSetBeforeHlslLegalization(options, allows_loose_handles);
        let status = spvValidateWithOptions(context, options, &binary, &mut diagnostic);
        let complaint = diagnostic.as_ref().map(|found| CStr::from_ptr(found.message).to_string_lossy().into_owned());
        spvDiagnosticDestroy(diagnostic);
        spvValidatorOptionsDestroy(options);
        spvContextDestroy(context);
        (status, complaint)
    };
    if status != 0 {
        bail!("{}", complaint.unwrap_or_default().trim_end());
    }
    Ok(())
}
