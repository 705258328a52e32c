//! Variables and arrays: their declarations, their bounds checks, atomics and barriers.

use planish_ir::analysis::Position;
use planish_ir::{Inst, Op, Type, Value, Values};
use planish_spec::{MemorySemantics, Scope, StorageClass};

use super::Recorder;
use crate::data::Layout;
use crate::error::Result;

/// The most that any device gives a workgroup, and more than an invocation should keep to itself.
const MAX_ARRAY_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Buffer,
    Workgroup,
    Invocation,
    Table,
}

impl Space {
    fn class(self) -> u32 {
        match self {
            Space::Buffer => StorageClass::StorageBuffer,
            Space::Workgroup => StorageClass::Workgroup,
            Space::Invocation => StorageClass::Function,
            Space::Table => StorageClass::Private,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Length {
    Fixed(u32),
    /// That of the buffer at this binding.
    Bound(u32),
}

/// What an index that is out of bounds means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bounds {
    /// A mistake, which does no harm on a device and which the interpreter reports.
    Reported,
    /// The user has said what is to happen.
    Expected,
}

impl Recorder {
    pub fn variable(&mut self, ty: Type, initial: Value) -> Value {
        let variable = self.build(|b, globals| b.variable(globals, ty));
        self.store(variable, initial);
        variable
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.build(|b, globals| b.load(globals, pointer))
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.build(|b, _| b.store(pointer, value));
    }

    pub(super) fn access_chain(&mut self, base: Value, indices: &[Value]) -> Value {
        self.build(|b, globals| b.access_chain(globals, base, indices))
    }

    /// An array outside buffers. It starts as `contents`, or else as zeros, unless it is a workgroup's.
    pub fn array(&mut self, space: Space, element: Layout, len: u32, contents: Option<&[Value]>) -> Result<Value> {
        let bytes = u64::from(len) * element.stride() as u64;
        if len == 0 {
            return self.fail("an array has no elements", "give it one at least");
        } else if space == Space::Workgroup {
            let total =
                self.interface.workgroup_bytes.last().map_or(0, |&(bytes, _)| bytes) + bytes.next_multiple_of(16);
            self.workgroup_size("workgroup memory")?;
            self.interface.workgroup_bytes.push((total, self.site));
            self.interface.check_workgroup_bytes(&self.name, "any device", MAX_ARRAY_BYTES)?;
        } else if bytes > MAX_ARRAY_BYTES {
            let cause = format!("an array takes {bytes} bytes, and the limit is {MAX_ARRAY_BYTES}");
            return self.fail(cause, "keep it in a buffer");
        }
        let ty = self.array_type(element, len);
        let initial = match (space, contents) {
            (Space::Workgroup, _) => None,
            (_, Some(contents)) => Some(self.construct(ty, contents)),
            (_, None) => Some(self.globals.null(ty)),
        };
        if let (Space::Invocation, Some(initial)) = (space, initial) {
            return Ok(self.variable(ty, initial));
        }
        let pointer = self.globals.pointer_type(space.class(), ty);
        Ok(self.globals.declare(Inst::new(Op::Variable, pointer), initial.as_slice(), &[space.class()]))
    }

    pub fn length(&mut self, length: Length) -> Result<Value> {
        match length {
            Length::Fixed(len) => Ok(self.globals.u32_constant(len)),
            Length::Bound(binding) => match self.frame().lengths.get(binding as usize) {
                Some(&len) => Ok(len),
                None => self.fail("a buffer is used while parameters are declared", "use it in the kernel's body"),
            },
        }
    }

    /// Records `access` where `index` is in bounds. Elsewhere its result, if it has one, is `otherwise`.
    pub fn guarded(
        &mut self,
        (length, index, bounds): (Length, Value, Bounds),
        otherwise: Option<Value>,
        access: impl FnOnce(&mut Recorder) -> Option<Value>,
    ) -> Result<Option<Value>> {
        match (length, self.globals.as_int(index)) {
            (Length::Fixed(len), Some(index)) if index < len.into() => return Ok(access(self)),
            (Length::Fixed(len), Some(index)) if bounds == Bounds::Reported => {
                let cause = format!("the index {index} is past the end of an array of {len}");
                return self.fail(cause, "indices start at 0");
            }
            _ => {}
        }
        let len = self.length(length)?;
        let is_within = self.less(index, len);
        let check = self.open_if(is_within)?;
        if bounds == Bounds::Reported {
            self.interface.bounds_checks.push((self.current, check.opener()));
        }
        let result = access(self);
        self.yield_results(result.as_slice());
        self.open_else();
        self.yield_results(otherwise.as_slice());
        Ok(self.close().pop())
    }

    fn buffer_path(&mut self, buffer: Value, index: Value) -> [Value; 3] {
        [buffer, self.globals.u32_constant(0), index]
    }

    fn element_pointer(&mut self, space: Space, array: Value, index: Value) -> Value {
        if space == Space::Buffer {
            let path = self.buffer_path(array, index);
            return self.stored_pointer(&path);
        }
        self.access_chain(array, &[index])
    }

    pub fn load_element(&mut self, space: Space, element: Layout, array: Value, index: Value) -> Value {
        if space == Space::Buffer {
            let path = self.buffer_path(array, index);
            return self.load_stored(element, &path);
        }
        let pointer = self.element_pointer(space, array, index);
        self.load(pointer)
    }

    pub fn store_element(&mut self, space: Space, element: Layout, [array, index, value]: [Value; 3]) {
        if space == Space::Buffer {
            self.note_write();
            let path = self.buffer_path(array, index);
            return self.store_stored(element, &path, value);
        }
        let pointer = self.element_pointer(space, array, index);
        self.store(pointer, value);
    }

    /// It orders no other access, as in WGSL.
    pub fn atomic(
        &mut self,
        op: Op,
        space: Space,
        element: Layout,
        place: [Value; 2],
        with: &[Value],
    ) -> Option<Value> {
        if space == Space::Buffer && op != Op::AtomicLoad {
            self.note_write();
        }
        let scope = if space == Space::Buffer { Scope::Device } else { Scope::Workgroup };
        let mut operands = Values::from_elem(self.element_pointer(space, place[0], place[1]), 1);
        operands.push(self.globals.u32_constant(scope));
        let relaxed = self.globals.u32_constant(0);
        operands.extend(std::iter::repeat_n(relaxed, 1 + usize::from(op == Op::AtomicCompareExchange)));
        operands.extend_from_slice(with);
        if op == Op::AtomicStore {
            self.build(|b, _| b.statement(op, &operands, &[]));
            return None;
        }
        let ty = self.ty(element);
        Some(self.emit(op, ty, &operands, &[]))
    }

    pub fn barrier(&mut self, with_buffers: bool) -> Result<()> {
        self.workgroup_size("a barrier")?;
        self.interface.shares_buffers |= with_buffers;
        let buffers = if with_buffers { MemorySemantics::UniformMemory } else { 0 };
        let semantics = MemorySemantics::AcquireRelease | MemorySemantics::WorkgroupMemory | buffers;
        let operands = [Scope::Workgroup, Scope::Workgroup, semantics].map(|it| self.globals.u32_constant(it));
        self.build(|b, _| b.statement(Op::ControlBarrier, &operands, &[]));
        Ok(())
    }

    /// Says that a load has barriers round it, and one address for the whole workgroup.
    pub fn note_uniform(&mut self, load: Value) {
        self.interface.uniform_loads.push(Position { function: self.current, at: load });
    }
}
