//! What C passes. Enumerations arrive as integers, since C lets one hold any value.

use std::ffi::{CStr, c_char, c_void};

use planish::{Goal, Options, SpecKey, SpecValue};

use crate::output::Failure;

/// Optimise for size, and not for speed.
pub const PLANISH_FLAG_SIZE: u32 = 1;
/// Drop names, source text, line numbers and other debug information. Constants can still be given by name.
pub const PLANISH_FLAG_STRIP_DEBUG: u32 = 2;
/// Keep unused variables that have a descriptor binding.
pub const PLANISH_FLAG_PRESERVE_BINDINGS: u32 = 4;
/// Keep unused variables that an entry point lists.
pub const PLANISH_FLAG_PRESERVE_INTERFACE: u32 = 8;
/// Keep unused specialisation constants that are not given a value.
pub const PLANISH_FLAG_PRESERVE_SPEC_CONSTANTS: u32 = 16;

/// A kind of value, and the member of `planish_value` that holds it.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Kind {
    /// `boolean`, for a boolean constant.
    Bool = 1,
    /// `i64`, for any integer constant that can hold it.
    Int = 2,
    /// `u64`, likewise.
    Uint = 3,
    /// `f64`, for a float of any width.
    Float = 4,
    /// `text`, for any constant, as on the command line: "true", "-12", "1.5e3".
    Text = 5,
    /// `bytes`, for any constant of that size, as in a `VkSpecializationInfo`.
    Bytes = 6,
}

/// A number in the host's byte order. It need not be aligned.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Bytes {
    pub data: *const c_void,
    /// 1, 2, 4 or 8. A boolean has 4.
    pub size: usize,
}

#[repr(C)]
pub union Value {
    /// True unless it is 0.
    pub boolean: u32,
    pub i64: i64,
    pub u64: u64,
    pub f64: f64,
    pub text: *const c_char,
    pub bytes: Bytes,
}

/// A value for one specialisation constant.
#[repr(C)]
pub struct Spec {
    /// The constant's debug name, or NULL to go by `id`.
    pub name: *const c_char,
    pub id: u32,
    /// A `planish_kind`.
    pub kind: u32,
    pub value: Value,
}

pub fn options(flags: u32) -> Result<Options, Failure> {
    let (mut options, mut rest) = (Options::default(), flags);
    let mut take = |flag: u32| {
        rest &= !flag;
        flags & flag != 0
    };
    options.goal = if take(PLANISH_FLAG_SIZE) { Goal::Size } else { Goal::Speed };
    options.strip_debug = take(PLANISH_FLAG_STRIP_DEBUG);
    options.preserve_bindings = take(PLANISH_FLAG_PRESERVE_BINDINGS);
    options.preserve_interface = take(PLANISH_FLAG_PRESERVE_INTERFACE);
    options.preserve_spec_constants = take(PLANISH_FLAG_PRESERVE_SPEC_CONSTANTS);
    if rest == 0 { Ok(options) } else { Err(Failure::argument(format!("the flags {rest:#x} are unknown"))) }
}

/// # Safety
/// `first` is null, or points to `count` values that outlive `'a`.
pub unsafe fn slice<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [T], Failure> {
    let fault = match count {
        0 => return Ok(&[]),
        _ if first.is_null() => "is NULL",
        _ if !first.is_aligned() => "is not aligned",
        _ if count > isize::MAX as usize / size_of::<T>() => "cannot be so many",
        // SAFETY: the caller's promise, and the checks above.
        _ => return Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    };
    Err(Failure::argument(format!("{name} {fault}")))
}

/// # Safety
/// In each, the member of `value` that `kind` names is set, and each pointer is null or valid.
pub unsafe fn specs(specs: &[Spec]) -> Result<Vec<planish::Spec>, Failure> {
    let mut converted = Vec::with_capacity(specs.len());
    for (index, spec) in specs.iter().enumerate() {
        // SAFETY: the caller's promise.
        converted
            .push(unsafe { spec.convert() }.map_err(|fault| Failure::argument(format!("specs[{index}]: {fault}")))?);
    }
    Ok(converted)
}

impl Spec {
    /// # Safety
    /// As for [`specs`].
    unsafe fn convert(&self) -> Result<planish::Spec, &'static str> {
        let kinds = [Kind::Bool, Kind::Int, Kind::Uint, Kind::Float, Kind::Text, Kind::Bytes];
        let kind = kinds.into_iter().find(|&kind| kind as u32 == self.kind).ok_or("its kind is unknown")?;
        // SAFETY: the caller's promise.
        unsafe {
            let key = if self.name.is_null() { SpecKey::Id(self.id) } else { SpecKey::Name(text(self.name)?) };
            let value = match kind {
                Kind::Bool => (self.value.boolean != 0).into(),
                Kind::Int => self.value.i64.into(),
                Kind::Uint => self.value.u64.into(),
                Kind::Float => self.value.f64.into(),
                Kind::Text => SpecValue::Text(text(self.value.text)?),
                Kind::Bytes => raw(self.value.bytes)?,
            };
            Ok(planish::Spec { key, value })
        }
    }
}

/// # Safety
/// `text` is null, or points to a C string.
unsafe fn text(text: *const c_char) -> Result<String, &'static str> {
    if text.is_null() {
        return Err("its text is NULL");
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_str().map(str::to_owned).or(Err("its name or text is not UTF-8"))
}

/// # Safety
/// `data` is null, or points to `size` bytes.
unsafe fn raw(Bytes { data, size }: Bytes) -> Result<SpecValue, &'static str> {
    // SAFETY: the caller's promise.
    let bits = unsafe {
        match size {
            _ if data.is_null() => return Err("its data is NULL"),
            1 => data.cast::<u8>().read().into(),
            2 => data.cast::<u16>().read_unaligned().into(),
            4 => data.cast::<u32>().read_unaligned().into(),
            8 => data.cast::<u64>().read_unaligned(),
            _ => return Err("its size is not 1, 2, 4 or 8"),
        }
    };
    Ok(SpecValue::Raw { bits, size })
}
