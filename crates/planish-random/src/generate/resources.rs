//! Buffers and the other global variables, each declared when it is first used.
//!
//! | binding | holds |
//! | --- | --- |
//! | 0, 1 | a record for each invocation, which it alone reads and writes |
//! | 2 | a record for each invocation, where it leaves results |
//! | 3 | counters that all invocations change atomically |
//! | 4 | uniforms |
//! | 5 | the address of binding 0 |
//! | 6 | an array of two descriptors, each the buffer of binding 0 |
//! | 7 onwards | [images](super::images) |

use planish_spec::{BuiltIn, Decoration, Op, StorageClass};

use super::Generator;
use super::flow::Tile;
use super::module::{Id, Value, append};
use super::names::{Access, Home, Name, Origin, Pointer};
use super::places::{Index, Place};
use super::types::{FLOAT, Fields, INT, IVEC2, Scalar, Type, UINT, UVEC2, UVEC4};
use crate::Features;

pub const MAX_INVOCATIONS: u32 = 16;
pub const ADDRESS_BINDING: u32 = 5;
pub const ARRAY_BINDING: u32 = 6;
pub const RECORD_WORDS: u32 = 8;
/// No program reaches further into a buffer.
pub const BUFFER_WORDS: usize = (MAX_INVOCATIONS * RECORD_WORDS) as usize;

const fn strided(element: &'static Type, length: u32, stride: u32) -> Type {
    Type::Strided { element, length, stride }
}

pub const WORDS: Type = strided(&UINT, RECORD_WORDS, 4);
const QUADS: Type = strided(&UVEC4, 2, 16);
const MIXED: Type = Type::Record(&[(UINT, 0), (INT, 4), (IVEC2, 8), (strided(&UINT, 4, 4), 16)]);

const OTHER_WIDTHS: Type = Type::Record(&[
    (UINT, 0),
    (Type::Lanes(Scalar::Signed(16), 2), 4),
    (Type::Lanes(Scalar::Unsigned(64), 1), 8),
    (Type::Lanes(Scalar::Signed(8), 4), 16),
    (strided(&Type::Lanes(Scalar::Unsigned(16), 1), 2, 2), 20),
    (strided(&Type::Lanes(Scalar::Unsigned(8), 1), 8, 1), 24),
]);

/// The ways to see a buffer of records.
const VIEWS: [Fields; 3] = [
    &[(strided(&WORDS, 0, RECORD_WORDS * 4), 0)],
    &[(strided(&QUADS, 0, RECORD_WORDS * 4), 0)],
    &[(strided(&MIXED, 0, RECORD_WORDS * 4), 0)],
];
const VIEW_OF_OTHER_WIDTHS: Fields = &[(strided(&OTHER_WIDTHS, 0, RECORD_WORDS * 4), 0)];
const ADDRESS: Type = Type::Block(&[(UVEC2, 0)], Decoration::Block);
const ARRAY_OF_BUFFERS: Type = Type::Array(&Type::Block(VIEWS[0], Decoration::Block), 2);
const COUNTERS: Fields = &[(WORDS, 0)];
const UNIFORMS: Type = Type::Block(&[(UINT, 0), (INT, 4), (QUADS, 16)], Decoration::Block);
const PUSH_CONSTANTS: Type = Type::Block(&[(UINT, 0), (UVEC2, 8), (UINT, 16)], Decoration::Block);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Global {
    /// One of [`Resources::records`].
    Records(usize),
    Results,
    Counters,
    Uniforms,
    Address,
    ArrayOfBuffers,
    PushConstants,
    Tile,
    /// Like the tile, but never read.
    UnreadTile,
    Invocation,
}

#[derive(Clone, Copy)]
struct Records {
    binding: u32,
    view: Fields,
    decoration: Option<u32>,
}

#[derive(Default)]
pub struct Resources {
    records: Vec<Records>,
    declared: Vec<(Global, Place)>,
    /// How many places in the code write a result.
    results: u32,
    pub overlaps: bool,
}

impl Generator {
    pub fn plan_resources(&mut self) {
        let mut first = Records { binding: 0, view: VIEWS[self.weighted(&[70, 15, 15])], decoration: None };
        let mut second = Records { binding: 1, view: VIEWS[self.weighted(&[80, 10, 10])], decoration: None };
        if self.has(Features::STORAGE_WIDTHS) {
            let records = if self.chance(30) { &mut second } else { &mut first };
            records.view = VIEW_OF_OTHER_WIDTHS;
        }
        let aliased = self.chance(50).then_some(Decoration::Aliased);
        let is_used = if self.has(Features::OVERLAPPING_BINDINGS) {
            (first.decoration, second.decoration, self.resources.overlaps) = (aliased, aliased, true);
            true
        } else if self.has(Features::ALIASING) {
            // Two variables on one binding alias, whichever decoration they have.
            let other = self.pick(&[aliased, aliased, Some(Decoration::Restrict), Some(Decoration::NonWritable)]);
            // Neither promise would hold of memory that is written by another way.
            let has_other_ways =
                self.style.features.intersects(Features::PHYSICAL_POINTERS | Features::DESCRIPTOR_ARRAYS);
            let other = if has_other_ways { aliased } else { other };
            (first.decoration, second.decoration, second.binding) = (aliased, other, 0);
            true
        } else {
            let decorations = [Decoration::NonWritable, Decoration::Restrict, Decoration::Coherent];
            second.decoration = Some(decorations[self.weighted(&[60, 25, 15])]);
            if self.has(Features::MEMORY_MODEL) {
                // It has operands in place of this decoration.
                second.decoration.take_if(|decoration| *decoration == Decoration::Coherent);
            }
            self.chance(60)
        };
        self.resources.records = [first].into_iter().chain(is_used.then_some(second)).collect();
        self.list(|_, _| 25, Generator::declare_private);
    }

    fn declare_private(&mut self) {
        let (ty, class) = (self.any_type(), StorageClass::Private);
        let initial = self.literal(ty);
        let id = self.module.variable(class, ty, Some(initial.id));
        if self.has(Features::ALIASING) {
            self.module.decorate(id, &[Decoration::Aliased]);
        }
        let home = Home::Memory(Pointer { id, class, origin: Origin::Variable });
        self.privates.push(Name { key: id, ty, home, access: Access::Free, below: None });
    }

    fn global(&mut self, global: Global) -> Place {
        if let Some((_, place)) = self.resources.declared.iter().find(|&&(known, _)| known == global) {
            return place.clone();
        }
        let (storage, block) = match self.has_version(3) {
            true => (StorageClass::StorageBuffer, Decoration::Block),
            false => (StorageClass::Uniform, Decoration::BufferBlock),
        };
        let (class, ty, binding, decoration) = match global {
            Global::Records(index) => {
                let Records { binding, view, decoration } = self.resources.records[index];
                (storage, Type::Block(view, block), Some(binding), decoration)
            }
            Global::Results => (storage, Type::Block(VIEWS[0], block), Some(2), None),
            Global::Counters => (storage, Type::Block(COUNTERS, block), Some(3), None),
            Global::Uniforms => (StorageClass::Uniform, UNIFORMS, Some(4), None),
            Global::ArrayOfBuffers => (storage, ARRAY_OF_BUFFERS, Some(ARRAY_BINDING), None),
            Global::Address => (StorageClass::Uniform, ADDRESS, Some(ADDRESS_BINDING), None),
            Global::PushConstants => (StorageClass::PushConstant, PUSH_CONSTANTS, None, None),
            Global::Tile | Global::UnreadTile => {
                (StorageClass::Workgroup, Type::Array(&UINT, self.style.invocations), None, None)
            }
            Global::Invocation => (StorageClass::Input, UINT, None, None),
        };
        let id = self.module.variable(class, ty, None);
        if let Some(binding) = binding {
            self.module.bind(id, binding);
        }
        if let Some(decoration) = decoration {
            self.module.decorate(id, &[decoration]);
        }
        if global == Global::Invocation {
            self.module.decorate(id, &[Decoration::BuiltIn, BuiltIn::LocalInvocationIndex]);
        }
        let place = Place::at(Pointer { id, class, origin: Origin::Variable }, ty);
        self.resources.declared.push((global, place.clone()));
        place
    }

    /// This invocation's index, which a function loads as it starts.
    pub fn invocation(&mut self) -> Id {
        self.function.invocation.unwrap_or_else(|| {
            let port = self.ports.as_ref().map(|ports| ports.index);
            let variable = port.unwrap_or_else(|| self.global(Global::Invocation).pointer().id);
            let (ty, id) = (self.module.ty(UINT), self.module.id());
            if port.is_some() {
                let (float, loaded) = (self.module.ty(FLOAT), self.module.id());
                append(&mut self.function.prologue, Op::Load, &[&[float, loaded, variable]]);
                append(&mut self.function.prologue, Op::ConvertFToU, &[&[ty, id, loaded]]);
            } else {
                append(&mut self.function.prologue, Op::Load, &[&[ty, id, variable]]);
            }
            *self.function.invocation.insert(id)
        })
    }

    pub fn own_element(&mut self, array: Place) -> Place {
        let index = if self.style.invocations == 1 { Index::Constant(0) } else { Index::Dynamic(self.invocation()) };
        array.member(index).fenced()
    }

    pub fn buffer_address(&mut self) -> Place {
        self.global(Global::Address).member(Index::Constant(0)).fenced()
    }

    /// This invocation's record, by any way to its buffer.
    fn own_record(&mut self, buffer: Global) -> Place {
        if buffer == Global::Records(0) && self.has(Features::PHYSICAL_POINTERS) && self.chance(55) {
            return self.physical_record(self.resources.records[0].view);
        }
        if buffer == Global::Records(0) && self.has(Features::DESCRIPTOR_ARRAYS) && self.chance(60) {
            let element = match self.below(3) {
                2 => {
                    let word = self.uniform_word();
                    Index::Dynamic(self.with_constant(Op::BitwiseAnd, word, 1).id)
                }
                element => Index::Constant(element),
            };
            let block = self.global(Global::ArrayOfBuffers).member(element);
            return self.own_element(block.member(Index::Constant(0)));
        }
        self.bound_record(buffer)
    }

    fn bound_record(&mut self, buffer: Global) -> Place {
        let mut block = self.global(buffer);
        if self.has(Features::LOOSE_HANDLES) && self.chance(75) {
            block = Place::at(self.through_variables(block.pointer(), block.ty), block.ty);
        }
        self.own_element(block.member(Index::Constant(0)))
    }

    pub fn tile(&mut self) -> Place {
        self.global(Global::Tile)
    }

    pub fn own_tile_element(&mut self) -> Place {
        let tile = self.tile();
        self.own_element(tile)
    }

    pub fn own_unread_element(&mut self) -> Place {
        let tile = self.global(Global::UnreadTile);
        self.own_element(tile)
    }

    pub fn counters(&mut self) -> Place {
        self.global(Global::Counters).member(Index::Constant(0))
    }

    /// Memory that is the same for every invocation. It contains a `UINT`.
    pub fn uniform_resource(&mut self) -> Place {
        self.global(if self.has(Features::PUSH_CONSTANTS) { Global::PushConstants } else { Global::Uniforms })
    }

    /// Memory that this invocation may read. It contains a `UINT`.
    pub fn readable_resource(&mut self) -> Place {
        let percent_uniform = if self.has(Features::PUSH_CONSTANTS) { 55 } else { 6 };
        match (self.context.tile, self.chance(60), self.chance(percent_uniform)) {
            (Tile::UseOwnElement, true, _) => self.own_tile_element(),
            (Tile::ReadAll, true, _) => self.tile(),
            (_, _, true) => self.uniform_resource(),
            _ => {
                let index = self.below(self.resources.records.len() as u32);
                self.own_record(Global::Records(index as usize))
            }
        }
    }

    pub fn writable_resource(&mut self) -> Place {
        if self.chance(60) && self.context.tile == Tile::UseOwnElement {
            return self.own_tile_element();
        }
        let buffer = self.writable_buffer();
        self.own_record(buffer)
    }

    fn writable_buffer(&mut self) -> Global {
        let index = self.below(self.resources.records.len() as u32) as usize;
        let is_read_only = self.resources.records[index].decoration == Some(Decoration::NonWritable);
        Global::Records(if is_read_only { 0 } else { index })
    }

    /// A record of this invocation's, in a given storage class.
    pub fn writable_record(&mut self, class: u32) -> Place {
        if class == StorageClass::PhysicalStorageBuffer {
            return self.physical_record(self.resources.records[0].view);
        }
        let buffer = self.writable_buffer();
        self.bound_record(buffer)
    }

    /// Leaves a word where it is compared.
    pub fn output(&mut self, mut word: Value) {
        let site = self.resources.results;
        self.resources.results += 1;
        let place = self.own_record(Global::Results).member(Index::Constant(site % RECORD_WORDS)).fenced();
        let pointer = self.address(&place);
        if site >= RECORD_WORDS || self.context.repeats > 1 || !self.function.is_entry_point {
            let earlier = self.compute(Op::Load, UINT, &[pointer]);
            word = self.mix(earlier, word);
        }
        self.instruction(Op::Store, &[pointer, word.id]);
    }
}
