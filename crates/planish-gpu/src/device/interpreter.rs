//! The reference interpreter as a device. A launch runs at once, on the caller's thread.

use std::mem::take;
use std::ops::Range;
use std::sync::{Arc, Weak};

use parking_lot::{Mutex, MutexGuard};
use planish_interp::{Binding, Checks, MAX_INVOCATIONS, Resources, Setup};
use rustc_hash::FxHashMap;

use super::buffer::Contents;
use super::{DeviceKind, Info, Language, Launch};
use crate::program::{Arguments, Program};
use crate::{Capabilities, Error, Features};

const NAME: &str = "reference interpreter";

/// What a download shows of bytes that were never written: NaN as a float, and all ones as an integer.
const POISON: u8 = 0xff;

/// How [`Device::interpreter`](super::Device::interpreter) runs kernels.
///
/// A use of an undefined value, and a barrier that only some invocations come to, are always errors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interpreter {
    /// A power of two up to 128. The default is 32.
    pub subgroup_size: u32,
    /// Whether an index out of bounds is an error, which is the default. If not, the interpreter runs
    /// the optimised code that a GPU is given, and its errors name no line.
    pub report_bounds: bool,
    /// Whether a data race is an error, which is the default. It takes 4 to 8 times the memory of the written buffers.
    pub report_races: bool,
    /// The default is all.
    pub features: Features,
    /// How many operations one workgroup may issue before it is taken never to end. The default is 2³².
    pub step_limit: u64,
}

impl Default for Interpreter {
    fn default() -> Interpreter {
        Interpreter {
            subgroup_size: Setup::default().subgroup_size,
            report_bounds: true,
            report_races: true,
            features: Features::all(),
            step_limit: 1 << 32,
        }
    }
}

impl Interpreter {
    pub(super) fn info(&self) -> Info {
        Info {
            name: NAME.into(),
            kind: DeviceKind::Interpreter,
            driver: concat!("Planish ", env!("CARGO_PKG_VERSION")).into(),
            api: None,
            language: Language::SpirV,
            capabilities: Capabilities {
                features: self.features,
                workgroup_size: MAX_INVOCATIONS as u32,
                workgroup_bytes: 1 << 20,
                buffers: 1 << 10,
            },
            subgroup_sizes: self.subgroup_size..=self.subgroup_size,
            buffer_bytes: (1 << 31) - 4,
            has_timestamps: false,
        }
    }
}

pub(super) struct Machine {
    options: Interpreter,
    /// By the id of each kernel.
    loaded: Mutex<FxHashMap<u64, Loaded>>,
}

/// A kernel, unless it has been dropped, and its code.
type Loaded = (Weak<Program>, Arc<planish_interp::Program>);

impl Machine {
    pub fn new(options: Interpreter) -> Machine {
        Machine { options, loaded: Mutex::default() }
    }

    fn load(&self, &Launch { program, info, .. }: &Launch<'_>) -> Result<Arc<planish_interp::Program>, Error> {
        if let Some((_, code)) = self.loaded.lock().get(&program.id) {
            return Ok(code.clone());
        }
        program.check(NAME, &info.capabilities)?;
        let words = if self.options.report_bounds {
            program.for_reports()?
        } else {
            program.spirv(Arguments::PushConstants, None)?
        };
        let setup = Setup { subgroup_size: self.options.subgroup_size, ..Setup::default() };
        let refused =
            |error| Error::Refused { device: NAME.into(), cause: format!("kernel `{}`: {error}", program.name) };
        let code = Arc::new(planish_interp::Program::new(&words, &setup).map_err(refused)?);
        let mut loaded = self.loaded.lock();
        loaded.retain(|_, (kernel, _)| kernel.strong_count() > 0);
        loaded.insert(program.id, (Arc::downgrade(program), code.clone()));
        Ok(code)
    }

    pub fn launch(&self, launch: &Launch<'_>, buffers: Vec<&Memory>) -> Result<(), Error> {
        let code = self.load(launch)?;
        let &Launch { program, words, groups: [x, y], .. } = launch;
        if x == 0 || y == 0 {
            return Ok(());
        }
        let mut resources = Resources::default();
        resources.push_constants = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let mut lent = Vec::new();
        for (memory, mut held) in lock_all(&buffers) {
            let bindings = || (0..).zip(&buffers).filter(|(_, bound)| std::ptr::eq(**bound, memory)).map(|pair| pair.0);
            let Bytes { mut values, undefined } = take(&mut *held);
            let len = values.len();
            if !self.options.report_bounds {
                // Code with bounds checks may touch the first element of an empty buffer.
                let stride = bindings().map(|binding: u32| program.buffers[binding as usize].stride).max();
                values.resize(len.max(stride.unwrap_or(0)), 0);
            }
            let handle = resources.add_buffer(planish_interp::Buffer::from_parts(values, undefined));
            for binding in bindings() {
                resources.bind(Binding { set: 0, binding }, handle);
            }
            lent.push((held, handle, len));
        }

        let checks =
            Checks { races: self.options.report_races, step_limit: self.options.step_limit, ..Checks::default() };
        let outcome = code.dispatch([x, y, 1], &mut resources, &checks);
        for (mut held, handle, len) in lent {
            (held.values, held.undefined) = take(resources.buffer_mut(handle)).into_parts();
            held.truncate(len);
        }
        outcome.map_err(|fault| Error::Fault { kernel: program.name.clone(), fault: Box::new(fault) })?;
        Ok(())
    }
}

/// Locks each buffer once, in the order of their addresses, so that two threads cannot wait for each other.
fn lock_all<'a>(buffers: &[&'a Memory]) -> Vec<(&'a Memory, MutexGuard<'a, Bytes>)> {
    let mut distinct = buffers.to_vec();
    distinct.sort_unstable_by_key(|&memory| std::ptr::from_ref(memory));
    distinct.dedup_by_key(|&mut memory| std::ptr::from_ref(memory));
    distinct.into_iter().map(|memory| (memory, memory.0.lock())).collect()
}

/// Exactly the bytes of a buffer's items, so that the interpreter sees any access past them.
pub(super) struct Memory(Mutex<Bytes>);

#[derive(Default)]
struct Bytes {
    values: Vec<u8>,
    /// For each byte; or empty, if all are defined.
    undefined: Vec<bool>,
}

impl Bytes {
    fn truncate(&mut self, len: usize) {
        self.values.truncate(len);
        self.undefined.truncate(len);
    }
}

fn filled<T: Copy>(len: u64, value: T) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    items.try_reserve_exact(len as usize).map_err(|_| Error::OutOfMemory { bytes: len })?;
    items.resize(len as usize, value);
    Ok(items)
}

impl Memory {
    pub fn new(len: u64, contents: Contents) -> Result<Memory, Error> {
        Ok(Memory(Mutex::new(match contents {
            Contents::Unspecified => Bytes { values: filled(len, POISON)?, undefined: filled(len, true)? },
            Contents::Zeros | Contents::Overwritten => Bytes { values: filled(len, 0)?, undefined: Vec::new() },
        })))
    }

    pub fn truncate(&self, len: u64) {
        self.0.lock().truncate(len as usize);
    }

    pub fn read(&self, range: Range<u64>, take: &mut dyn FnMut(&[u8])) {
        take(&self.0.lock().values[range.start as usize..range.end as usize]);
    }

    pub fn write(&self, offset: u64, bytes: &[u8]) {
        let mut held = self.0.lock();
        let range = offset as usize..offset as usize + bytes.len();
        held.values[range.clone()].copy_from_slice(bytes);
        if let Some(undefined) = held.undefined.get_mut(range) {
            undefined.fill(false);
        }
    }

    /// Nobody else can hold this buffer's lock, since its owner is borrowed mutably.
    pub fn copy_from(&self, source: &Memory) -> Result<(), Error> {
        let (source, mut target) = (source.0.lock(), self.0.lock());
        target.undefined = filled(source.undefined.len() as u64, false)?;
        target.undefined.copy_from_slice(&source.undefined);
        target.values.copy_from_slice(&source.values);
        Ok(())
    }

    pub fn fill_zero(&self) {
        let mut held = self.0.lock();
        held.values.fill(0);
        held.undefined = Vec::new();
    }
}
