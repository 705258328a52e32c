//! Records a kernel as IR while its closure runs. Nothing here knows Rust's types: `language` is the typed face.
//!
//! An operator has no way to take a builder or to return an error. So the [`Recorder`] belongs to the thread, and keeps
//! the first mistake for `kernel` to return. After one, nothing more is recorded.

mod arithmetic;
mod barriers;
mod casts;
mod control;
mod finish;
mod functions;
mod grid;
mod interface;
mod memory;
mod params;
mod stored;
mod types;

use std::cell::RefCell;
use std::panic::Location;
use std::sync::atomic::{AtomicU32, Ordering};

use planish_ir::{Builder, Code, FunctionId, Globals, Inst, Notes, Op, PrimaryMap, Type, Value};
use planish_spec::binary::Version;
use rustc_hash::FxHashMap;

use crate::data::Layout;
use crate::error::{Error, Result};
use control::{Loop, Open};
pub use finish::Recording;
pub use interface::{Grid, Interface, Slot};
pub use memory::{Bounds, Length, Space};
pub use params::{argument_kind, declare_block};

/// The kernel's own function, which is the first.
pub const MAIN: FunctionId = FunctionId::FIRST;

/// A place in the Rust source.
pub type Site = &'static Location<'static>;

/// The first version with subgroups and storage buffers, and the last that Vulkan 1.1 takes.
const VERSION: Version = Version::new(1, 3);

/// A value of some kernel, with what is needed to tell whether it may be used.
#[derive(Clone, Copy, Debug)]
pub struct Handle {
    value: Value,
    kernel: u32,
    scope: u32,
}

impl Handle {
    /// What is made outside every kernel, or after a mistake.
    pub(crate) const NONE: Handle = Handle { value: Value::NONE, kernel: 0, scope: 0 };
}

/// A region of a function. The first is that of globals, which never closes.
struct Scope {
    function: FunctionId,
    is_open: bool,
}

/// A function as it is recorded. The first is the entry point.
#[derive(Default)]
struct Frame {
    builder: Builder,
    /// The source of each instruction.
    sites: Vec<Site>,
    constructs: Vec<Open>,
    loops: Vec<Loop>,
    scope: u32,
    /// The length of each buffer. They are read once, so that the optimiser sees which bounds checks are the same.
    lengths: Vec<Value>,
    /// The types that it returns.
    results: Vec<Layout>,
    /// Where it first writes a buffer. For the entry point, only what is outside its grid counts.
    write: Option<Site>,
    /// The global that names it, once it is complete.
    id: Option<Value>,
}

pub struct Recorder {
    id: u32,
    name: String,
    mistake: Option<Error>,
    /// The source of what is being recorded.
    site: Site,
    pub globals: Globals,
    frames: PrimaryMap<FunctionId, Frame>,
    current: FunctionId,
    scopes: Vec<Scope>,
    interface: Interface,
    is_in_grid: bool,
    types: FxHashMap<Layout, Type>,
    stored_types: FxHashMap<Layout, Type>,
    built_ins: FxHashMap<u32, Value>,
}

thread_local! {
    static RECORDER: RefCell<Option<Box<Recorder>>> = const { RefCell::new(None) };
}

/// Puts back the recorder of an enclosing kernel, also if a closure panics.
struct Restore(Option<Box<Recorder>>);

impl Drop for Restore {
    fn drop(&mut self) {
        RECORDER.set(self.0.take());
    }
}

/// Runs `body`, and gives what it recorded.
#[track_caller]
pub fn record_kernel(name: &str, body: impl FnOnce()) -> Result<Recording> {
    let site = Location::caller();
    let _outer = Restore(RECORDER.replace(Some(Box::new(Recorder::new(name, site)))));
    body();
    RECORDER.take().expect("only this function takes the recorder").finish(site)
}

/// Adds to the kernel that this thread is building, if there is one and it has no mistake yet.
#[track_caller]
pub fn record<R>(action: impl FnOnce(&mut Recorder) -> Result<R>) -> Option<R> {
    let site = Location::caller();
    RECORDER.with_borrow_mut(|recorder| {
        let recorder = recorder.as_mut().filter(|recorder| recorder.mistake.is_none())?;
        recorder.site = site;
        match action(recorder) {
            Ok(result) => Some(result),
            Err(mistake) => {
                recorder.mistake = Some(mistake);
                None
            }
        }
    })
}

/// As [`record`], for an action on values that gives a value.
#[track_caller]
pub fn record_value<const N: usize>(
    operands: [Handle; N],
    action: impl FnOnce(&mut Recorder, [Value; N]) -> Result<Value>,
) -> Handle {
    let recorded = record(|r| {
        let operands = r.values(operands)?;
        action(r, operands).map(|value| r.handle(value))
    });
    recorded.unwrap_or(Handle::NONE)
}

impl Recorder {
    fn new(name: &str, site: Site) -> Recorder {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        let mut globals = Globals::new(VERSION, &Code::default(), Code::default(), Notes::default()).0;
        let glsl = planish_spec::binary::encode_string(planish_spec::ExtSet::Glsl.name());
        globals.declare(Inst::untyped(Op::ExtInstImport), &[], &glsl);
        Recorder {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            name: name.into(),
            mistake: None,
            site,
            globals,
            frames: vec![Frame { scope: 1, ..Frame::default() }].into(),
            current: MAIN,
            scopes: vec![Scope { function: MAIN, is_open: true }, Scope { function: MAIN, is_open: true }],
            interface: Interface::default(),
            is_in_grid: false,
            types: FxHashMap::default(),
            stored_types: FxHashMap::default(),
            built_ins: FxHashMap::default(),
        }
    }

    /// A mistake in what is being recorded.
    pub fn fail<T>(&self, cause: impl Into<String>, hint: &'static str) -> Result<T> {
        self.fail_at(self.site, cause, hint)
    }

    pub fn fail_at<T>(&self, site: Site, cause: impl Into<String>, hint: &'static str) -> Result<T> {
        Err(Error::mistake(&self.name, site, cause, hint))
    }

    fn frame(&self) -> &Frame {
        &self.frames[self.current]
    }

    fn frame_mut(&mut self) -> &mut Frame {
        &mut self.frames[self.current]
    }

    /// Gives a value of the current region to the user.
    pub fn handle(&self, value: Value) -> Handle {
        Handle { value, kernel: self.id, scope: if value.is_local() { self.frame().scope } else { 0 } }
    }

    /// Takes a value back from the user, if it can be used here.
    pub fn value(&self, handle: Handle) -> Result<Value> {
        if handle.kernel != self.id {
            return self.fail(
                "a value is used that was made in another kernel, or outside any",
                "make it inside this kernel's closure, or pass it as an argument",
            );
        }
        let scope = &self.scopes[handle.scope as usize];
        let made = || self.frames[scope.function].sites[handle.value.index()];
        if !scope.is_open {
            self.fail(
                format!("the value made at {} is used outside the branch, loop or function that made it", made()),
                "return it from `if_else`, or declare a `var` further out and `set` that",
            )
        } else if handle.scope != 0 && scope.function != self.current {
            self.fail(
                format!("a function uses the value made at {}, which is outside it", made()),
                "pass the value as a parameter",
            )
        } else {
            Ok(handle.value)
        }
    }

    pub fn values<const N: usize>(&self, handles: [Handle; N]) -> Result<[Value; N]> {
        for handle in handles {
            self.value(handle)?;
        }
        Ok(handles.map(|handle| handle.value))
    }

    pub fn value_list(&self, handles: &[Handle]) -> Result<planish_ir::Values> {
        handles.iter().map(|&handle| self.value(handle)).collect()
    }

    /// Lends the builder of the current function. What `add` adds comes from the current site.
    fn build<R>(&mut self, add: impl FnOnce(&mut Builder, &mut Globals) -> R) -> R {
        let frame = &mut self.frames[self.current];
        let result = add(&mut frame.builder, &mut self.globals);
        frame.sites.resize(frame.builder.body.len(), self.site);
        result
    }

    pub fn emit(&mut self, op: Op, ty: Type, values: &[Value], literals: &[u32]) -> Value {
        self.build(|b, _| b.compute(op, ty, values, literals))
    }
}
