//! Which memory a pointer names.

use bitflags::bitflags;
use planish_spec::{BuiltIn, Decoration, StorageClass};
use rustc_hash::FxHashSet;

use crate::{Decorations, Globals, Inst, Marks, Op, Shape, Type, Value, View};

bitflags! {
    /// Classes of memory. Two different classes never overlap.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Memory: u8 {
        const FUNCTION = 1;
        const PRIVATE = 1 << 1;
        const WORKGROUP = 1 << 2;
        /// Writable buffers, physical pointers and storage images, which may all be one allocation.
        const BUFFER = 1 << 3;
        const OUTPUT = 1 << 4;
        /// Ray payloads and every other storage class.
        const OTHER = 1 << 5;
        /// Inputs, push constants, uniforms, sampled images and read-only buffers. Nothing writes it.
        const CONSTANT = 1 << 6;
    }
}

impl Memory {
    /// What no other invocation can see.
    pub const LOCAL: Memory = Memory::FUNCTION.union(Memory::PRIVATE);
    /// What other invocations may read or write.
    pub const SHARED: Memory = Memory::WORKGROUP.union(Memory::BUFFER).union(Memory::OUTPUT).union(Memory::OTHER);
    pub const WRITABLE: Memory = Memory::LOCAL.union(Memory::SHARED);

    fn of_class(class: u32) -> Memory {
        match class {
            StorageClass::Function => Memory::FUNCTION,
            StorageClass::Private => Memory::PRIVATE,
            StorageClass::Workgroup => Memory::WORKGROUP,
            StorageClass::Output => Memory::OUTPUT,
            StorageClass::Input | StorageClass::PushConstant | StorageClass::UniformConstant => Memory::CONSTANT,
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => Memory::BUFFER,
            StorageClass::Image => Memory::BUFFER,
            StorageClass::ShaderRecordBufferKHR => Memory::CONSTANT,
            _ => Memory::OTHER,
        }
    }

    /// Whether a class is one whose rules we don't know, so that every access to it must stay.
    fn is_unknown(class: u32) -> bool {
        let of_rays = matches!(
            class,
            StorageClass::RayPayloadKHR
                | StorageClass::IncomingRayPayloadKHR
                | StorageClass::HitAttributeKHR
                | StorageClass::CallableDataKHR
                | StorageClass::IncomingCallableDataKHR
        );
        Memory::of_class(class) == Memory::OTHER && !of_rays
    }
}

/// Where a pointer points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// What the pointer is an access chain of: a variable, a parameter, or any other pointer.
    pub root: Value,
    /// One class.
    pub memory: Memory,
    /// Every access must stay where it is.
    pub volatile: bool,
    /// It is an element of an array of descriptors or push constants, chosen at run time. All the active
    /// invocations must choose the same one.
    pub uniformly_indexed: bool,
}

impl View<'_> {
    #[inline(always)]
    pub fn place(self, pointer: Value) -> Place {
        // Most pointers are a global variable or one bare chain of it, with nothing more to find out.
        let is_chain = |op: Op| matches!(op, Op::AccessChain | Op::InBoundsAccessChain);
        let root = match pointer.is_local().then(|| &self.body[pointer]) {
            Some(link) if is_chain(link.op) && link.decorations == Decorations::NONE => self.body.values_of(link)[0],
            _ => pointer,
        };
        match self.globals.places.get(root.index()) {
            Some(place) if place.root == root && !place.uniformly_indexed => *place,
            _ => self.trace_place(pointer),
        }
    }

    fn trace_place(self, pointer: Value) -> Place {
        let mut marks = Marks::empty();
        let root = self.follow_links(pointer, |inst, _| marks |= self.globals.notes.marks(inst.decorations));
        let marked = marks.contains(Marks::VOLATILE);
        match self.globals.places.get(root.index()).filter(|place| place.root == root) {
            Some(place) => Place {
                volatile: place.volatile || marked,
                uniformly_indexed: place.uniformly_indexed
                    && !marks.contains(Marks::NON_UNIFORM)
                    && self.chooses_element(pointer, root),
                ..*place
            },
            None => self.place_by_type(pointer, root, marked),
        }
    }

    /// Finds the root of a pointer, and shows `visit` each local on the way with the indices that it adds.
    #[inline(always)]
    fn follow_links(self, mut pointer: Value, mut visit: impl FnMut(&Inst, Option<&[Value]>)) -> Value {
        // Simplified code has one link at most; the limit keeps the cost constant on any other.
        const MAX_LINKS: usize = 16;
        let mut links = 0;
        while pointer.is_local() && links < MAX_LINKS {
            let inst = &self.body[pointer];
            if !matches!(inst.op, Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject) {
                visit(inst, None);
                break;
            }
            let link = self.body.values_of(inst);
            (pointer, links) = (link[0], links + 1);
            visit(inst, Some(&link[1..]));
        }
        pointer
    }

    /// Whether a pointer picks a descriptor, or any part of the push constants, at run time.
    fn chooses_element(self, pointer: Value, root: Value) -> bool {
        let (mut any, mut first) = (false, false);
        self.follow_links(pointer, |_, indices| {
            if let Some(indices) = indices {
                any |= indices.iter().any(|index| index.is_local());
                first = indices.first().is_some_and(|index| index.is_local());
            }
        });
        if self.globals.literals(root) == [StorageClass::PushConstant] { any } else { first }
    }

    /// The place of a pointer whose root is not a global variable.
    fn place_by_type(self, pointer: Value, root: Value, marked: bool) -> Place {
        let class = self.globals.storage_class(self.ty(pointer));
        let memory = class.map_or(Memory::OTHER, Memory::of_class);
        let features = &self.globals.features;
        let unsure = match class {
            Some(StorageClass::Function | StorageClass::UniformConstant | StorageClass::PushConstant) => false,
            Some(StorageClass::Input) => features.has_volatile || features.reschedules,
            _ => features.has_volatile,
        };
        let descriptors = [StorageClass::UniformConstant, StorageClass::Uniform, StorageClass::StorageBuffer];
        let uniformly_indexed =
            features.has_descriptor_arrays && class.is_some_and(|class| descriptors.contains(&class));
        Place { root, memory, volatile: marked || unsure || class.is_none_or(Memory::is_unknown), uniformly_indexed }
    }
}

impl Globals {
    /// The place of each global variable, by its index. Here `uniformly_indexed` means that it can be.
    pub(crate) fn describe_variables(&self) -> Vec<Place> {
        let is_variable = |&at: &Value| matches!(self[at].op, Op::Variable | Op::UntypedVariableKHR);
        let is_buffer = |at: Value| self.storage_class(self[at].ty).map(Memory::of_class) == Some(Memory::BUFFER);
        let nowhere = Place { root: Value::NONE, memory: Memory::OTHER, volatile: true, uniformly_indexed: false };
        let mut places = vec![nowhere; self.len()];
        let mut all_plain = true;
        for variable in self.iter().filter(is_variable) {
            let place = self.describe_variable(variable);
            all_plain &= !place.volatile && (place.memory == Memory::BUFFER || !is_buffer(variable));
            places[variable.index()] = place;
        }
        // What follows can only make a buffer writable or volatile.
        if all_plain {
            return places;
        }
        // Variables on one binding are one buffer, so it is only as constant as all of them.
        let binding = |at: Value| {
            Some((self.decoration(at, Decoration::DescriptorSet)?, self.decoration(at, Decoration::Binding)?))
        };
        let bindings_where = |test: fn(&Place) -> bool| -> FxHashSet<(&[u32], &[u32])> {
            self.iter().filter(is_variable).filter(|at| test(&places[at.index()])).filter_map(binding).collect()
        };
        let (written, volatile) =
            (bindings_where(|place| place.memory == Memory::BUFFER), bindings_where(|place| place.volatile));
        for variable in self.iter().filter(is_variable) {
            if let Some(binding) = binding(variable).filter(|_| is_buffer(variable)) {
                let place = &mut places[variable.index()];
                place.memory = if written.contains(&binding) { Memory::BUFFER } else { place.memory };
                place.volatile |= volatile.contains(&binding);
            }
        }
        places
    }

    fn describe_variable(&self, root: Value) -> Place {
        let class = self.storage_class(self[root].ty).unwrap_or(u32::MAX);
        let pointee = self.pointee(self[root].ty).unwrap_or(Type::NONE);
        let mut memory = Memory::of_class(class);
        let is_input = class == StorageClass::TaskPayloadWorkgroupEXT && self.features.only_reads_payload;
        if is_input || (memory == Memory::BUFFER && self.is_read_only_buffer(root, class, pointee)) {
            memory = Memory::CONSTANT;
        }
        let follows_subgroup = matches!(
            self.decoration(root, Decoration::BuiltIn),
            Some(
                [
                    BuiltIn::SubgroupSize..=BuiltIn::SubgroupLocalInvocationId
                    | BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask
                    | BuiltIn::WarpIDNV
                    | BuiltIn::SMIDNV
                    | BuiltIn::CoreIDARM..=BuiltIn::WarpMaxIDARM,
                ],
            )
        );
        // On an image, `Coherent` is about its texels and not about loading its handle.
        let marked = class != StorageClass::UniformConstant && self.marks(root).contains(Marks::VOLATILE);
        let volatile = marked
            || self.type_info(pointee).volatile
            || (follows_subgroup && self.features.reschedules)
            || (pointee == Type::NONE && self.features.has_volatile)
            || (Memory::is_unknown(class) && !is_input);
        Place {
            root,
            memory,
            volatile,
            uniformly_indexed: class == StorageClass::PushConstant || self.is_descriptor_array(root),
        }
    }

    /// Merely declaring such an input makes a fragment shader run once for each sample.
    pub fn forces_sample_shading(&self, input: Value) -> bool {
        let mut block = self.pointee(self[input].ty).unwrap_or(Type::NONE);
        while let Shape::Array { element, .. } = self.shape(block) {
            block = element;
        }
        let on_member = || self.notes.on_members(self[block.0].decorations, Decoration::Sample).next().is_some();
        self.decoration(input, Decoration::Sample).is_some()
            || matches!(
                self.decoration(input, Decoration::BuiltIn),
                Some([BuiltIn::SampleId | BuiltIn::SamplePosition])
            )
            || (self.shape(block) == Shape::Struct && on_member())
    }

    pub fn is_descriptor_array(&self, global: Value) -> bool {
        let is_array = self.pointee(self[global].ty).is_some_and(|ty| matches!(self.shape(ty), Shape::Array { .. }));
        is_array && self.decoration(global, Decoration::Binding).is_some()
    }

    fn is_read_only_buffer(&self, variable: Value, class: u32, pointee: Type) -> bool {
        let block = if let Shape::Array { element, .. } = self.shape(pointee) { element } else { pointee };
        if self.decoration(variable, Decoration::Aliased).is_some() {
            return false;
        }
        // WGSL's buffers need not be structs.
        if self.shape(block) != Shape::Struct {
            return self.decoration(variable, Decoration::NonWritable).is_some();
        }
        let block = self.type_info(block);
        (class == StorageClass::Uniform && block.is_block)
            || block.is_read_only
            || self.decoration(variable, Decoration::NonWritable).is_some()
    }
}
