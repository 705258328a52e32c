//! Pointers to buffers that are kept in variables, as compilers of HLSL write them and Vulkan forbids.
//!
//! Each variable holds the same buffer wherever it is read, so that `promote-handles` must succeed.

use planish_spec::{Op, StorageClass};

use super::Generator;
use super::module::{Id, append};
use super::names::Pointer;
use super::types::{Type, UINT};

/// A variable that holds a pointer to a buffer.
#[derive(Clone, Copy)]
pub struct Holder {
    buffer: Id,
    variable: Id,
    class: u32,
    /// The pointer is the second member of a struct.
    is_wrapped: bool,
}

#[derive(Default)]
pub struct PrivateHolders {
    holders: Vec<Holder>,
    /// What the entry point must run first.
    pub stores: Vec<u32>,
}

impl Generator {
    /// The same pointer, by way of one or two variables.
    pub fn through_variables(&mut self, buffer: Pointer, block: Type) -> Pointer {
        let handle = self.module.pointer(buffer.class, block);
        let class = if self.chance(35) { StorageClass::Private } else { StorageClass::Function };
        let first = self.holder(buffer.id, handle, class);
        let mut id = self.load_handle(first, handle);
        if self.chance(40) {
            // In a branch or a loop, this store needs a phi once the variable is promoted.
            let second = self.holder(buffer.id, handle, StorageClass::Function);
            let mut code = Vec::new();
            self.store_handle(&mut code, second, handle, id);
            self.function.code.extend(code);
            id = self.load_handle(second, handle);
        }
        Pointer { id, ..buffer }
    }

    /// A variable that has held the buffer since its function, or the entry point, started.
    fn holder(&mut self, buffer: Id, handle: Id, class: u32) -> Holder {
        let is_wrapped = self.chance(35);
        let mut known = self.function.holders.iter().chain(&self.private_holders.holders);
        if let Some(&holder) = known.find(|h| (h.buffer, h.class, h.is_wrapped) == (buffer, class, is_wrapped)) {
            return holder;
        }
        let members = [self.module.ty(UINT), handle];
        let content = if is_wrapped { self.module.intern(Op::TypeStruct, None, &members) } else { handle };
        let pointer = self.module.intern(Op::TypePointer, None, &[class, content]);
        let is_private = class == StorageClass::Private;
        let variable =
            if is_private { self.module.variable_of(class, pointer, None) } else { self.local_of(pointer, None) };
        let (holder, mut code) = (Holder { buffer, variable, class, is_wrapped }, Vec::new());
        self.store_handle(&mut code, holder, handle, buffer);
        let (holders, first_code) = match is_private {
            true => (&mut self.private_holders.holders, &mut self.private_holders.stores),
            false => (&mut self.function.holders, &mut self.function.prologue),
        };
        holders.push(holder);
        first_code.extend(code);
        holder
    }

    fn slot(&mut self, code: &mut Vec<u32>, holder: Holder, handle: Id) -> Id {
        if !holder.is_wrapped {
            return holder.variable;
        }
        let (pointer, id) = (self.module.intern(Op::TypePointer, None, &[holder.class, handle]), self.module.id());
        append(code, Op::AccessChain, &[&[pointer, id, holder.variable, self.module.uint(1)]]);
        id
    }

    fn store_handle(&mut self, code: &mut Vec<u32>, holder: Holder, handle: Id, value: Id) {
        let slot = self.slot(code, holder, handle);
        append(code, Op::Store, &[&[slot, value]]);
    }

    fn load_handle(&mut self, holder: Holder, handle: Id) -> Id {
        let mut code = Vec::new();
        let slot = self.slot(&mut code, holder, handle);
        self.function.code.extend(code);
        self.result(Op::Load, handle, &[slot])
    }
}
