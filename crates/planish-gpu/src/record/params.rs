//! A kernel's parameters: its buffers, and the block that holds its other arguments.

use planish_ir::{Globals, Inst, Module, Op, Type, Value, Values};
use planish_spec::{Decoration, StorageClass};

use super::MAIN;
use super::stored::decorate_offsets;
use super::{Length, Recorder, Recording, Site, Slot};
use crate::data::{Kind, Layout};
use crate::error::Result;

const MAX_ARGUMENT_WORDS: usize = 1024;

/// How a scalar is passed to a launch. Not every device has 16-bit push constants, so an `f16` goes as its bits.
pub fn argument_kind(kind: Kind) -> Kind {
    if matches!(kind, Kind::Bool | Kind::F16) { Kind::U32 } else { kind }
}

/// The type of a buffer, given the type and the first word of each member.
pub fn declare_block(globals: &mut Globals, members: &[(Type, usize)]) -> Type {
    let decorations = globals.notes.decorations(|notes| {
        notes.add(Op::Decorate, &[], &[Decoration::Block]);
        decorate_offsets(notes, members.iter().map(|&(_, word)| 4 * word));
    });
    let types: Values = members.iter().map(|&(ty, _)| ty.0).collect();
    Type(globals.declare(Inst::untyped(Op::TypeStruct).decorated(decorations), &types, &[]))
}

impl Recorder {
    fn add_argument(&mut self, kind: Kind) -> usize {
        let (ty, words) = (self.scalar_type(kind), kind.size() / 4);
        let first = self.interface.argument_words.next_multiple_of(words);
        self.interface.arguments.push((ty, first));
        self.interface.argument_words = first + words;
        self.interface.arguments.len() - 1
    }

    fn load_argument(&mut self, member: usize) -> Value {
        let operands = [Value::NONE, self.globals.u32_constant(member as u32)];
        let pointer = self.emit(Op::AccessChain, Type::NONE, &operands, &[]);
        self.interface.argument_pointers.push((self.current, pointer, member));
        self.emit(Op::Load, self.interface.arguments[member].0, &[pointer], &[])
    }

    /// Declares a parameter that is passed by value.
    pub fn value_param(&mut self, layout: Layout) -> Value {
        let Layout::Scalar(kind) = layout else {
            return self.construct_with(layout, |r, member| r.value_param(layout.member(member)));
        };
        let member = self.add_argument(argument_kind(kind));
        let mut value = self.load_argument(member);
        if kind == Kind::F16 {
            let ty = self.ty(Layout::Vector(Kind::F32, 2));
            let pair = self.emit(Op::UnpackHalf2x16, ty, &[value], &[]);
            value = self.extract(pair, 0);
        }
        self.cast(value, kind)
    }

    /// Rust lends a buffer that is written to one parameter alone, so each is `Restrict`.
    pub fn buffer_param(&mut self, element: Layout, writable: bool) -> (Value, Length) {
        let binding = self.interface.buffers.len() as u32;
        let array = self.stored_array_type(element, None);
        let block = declare_block(&mut self.globals, &[(array, 0)]);
        let ty = self.globals.pointer_type(StorageClass::StorageBuffer, block);
        let decorations: [&[u32]; 4] = [
            &[Decoration::DescriptorSet, 0],
            &[Decoration::Binding, binding],
            &[Decoration::Restrict],
            &[Decoration::NonWritable],
        ];
        let inst = self.decorated(Inst::new(Op::Variable, ty), &decorations[..4 - usize::from(writable)]);
        let variable = self.globals.declare(inst, &[], &[StorageClass::StorageBuffer]);
        self.interface.buffers.push(Slot { writable, stride: element.stride(), variable });
        (variable, Length::Bound(binding))
    }

    /// Follows the last parameter. What the parameters need is blamed on `site`, where the kernel is built.
    pub fn begin_body(&mut self, site: Site) -> Result<()> {
        self.site = site;
        self.frames[MAIN].sites.fill(site);
        for (_, first_needed) in &mut self.interface.features {
            *first_needed = site;
        }
        // The length of each buffer.
        for _ in 0..self.interface.buffers.len() {
            self.add_argument(Kind::U32);
        }
        if self.interface.argument_words > MAX_ARGUMENT_WORDS {
            let cause = format!("the arguments take more than {} bytes", 4 * MAX_ARGUMENT_WORDS);
            return self.fail(cause, "pass large values in a buffer");
        }
        self.load_lengths();
        Ok(())
    }

    pub(super) fn load_lengths(&mut self) {
        let end = self.interface.arguments.len();
        let members = end.saturating_sub(self.interface.buffers.len())..end;
        self.frame_mut().lengths = members.map(|member| self.load_argument(member)).collect();
    }
}

impl Recording {
    /// The whole module, with its arguments in push constants, or in a uniform buffer that follows the others.
    pub fn with_arguments(&self, class: u32) -> Module {
        let (mut module, interface) = (self.module.clone(), &self.interface);
        let globals = &mut module.globals;
        if !interface.arguments.is_empty() {
            let block = declare_block(globals, &interface.arguments);
            let decorations = globals.notes.decorations(|notes| {
                if class == StorageClass::Uniform {
                    notes.add(Op::Decorate, &[], &[Decoration::DescriptorSet, 0]);
                    notes.add(Op::Decorate, &[], &[Decoration::Binding, interface.buffers.len() as u32]);
                }
            });
            let inst = Inst::new(Op::Variable, globals.pointer_type(class, block)).decorated(decorations);
            let variable = globals.declare(inst, &[], &[class]);
            for &(function, pointer, member) in &interface.argument_pointers {
                let body = &mut module.functions[function].body;
                body[pointer].ty = globals.pointer_type(class, interface.arguments[member].0);
                body.values_mut(pointer)[0] = variable;
            }
        }
        module.refresh();
        module
    }
}
