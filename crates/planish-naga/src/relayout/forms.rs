//! The type that stands for each of a buffer's, and how their parts correspond.

use std::rc::Rc;

use planish_ir::{Globals, Inst, Op, Origin, Shape, Type, Value};
use planish_spec::Decoration;
use planish_spec::binary::encode_string;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bridge::MAX_DEPTH;
use crate::error::{Result, lacks};

/// The longest gap that is filled, in bytes.
const MAX_PADDING: u32 = 4096;
/// The longest array that becomes a struct.
const MAX_ELEMENTS: u64 = 256;

pub enum Form {
    Same,
    /// Each member's or element's new index, and its form.
    Struct(Vec<(u32, Rc<Form>)>),
    /// An array, or a matrix as an array of columns. A wrapped element is the first member of a struct.
    Array {
        element: Rc<Form>,
        is_wrapped: bool,
    },
    /// The transpose has this type and this form.
    Transposed(Type, Rc<Form>),
    /// A vector whose components are members of the enclosing struct.
    Spread,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rules {
    /// Arrays and structs start at multiples of 16 bytes.
    pub has_rows: bool,
    /// The language has no way to leave a gap.
    pub pads: bool,
    /// naga and WGSL allow none in push constants.
    pub lacks_arrays: bool,
    /// Every vector is spread, so that nothing needs more alignment than a scalar.
    pub is_tight: bool,
}

/// What a member's decorations say of the matrices in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Matrices {
    stride: Option<u32>,
    is_row_major: bool,
}

#[derive(Clone)]
pub struct Stored {
    pub ty: Type,
    pub form: Rc<Form>,
    size: u32,
    alignment: u32,
    /// Whether the language can put all its parts where they are.
    fits: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Request {
    ty: Type,
    rules: Rules,
    matrices: Matrices,
    /// The least size of a struct, which is the stride of its array.
    span: u32,
}

#[derive(Default)]
pub struct Forms {
    known: FxHashMap<Request, Stored>,
    /// The types that a buffer may use unchanged.
    unchanged: FxHashSet<Type>,
    depth: usize,
}

pub fn is_layout(op: Op, literals: &[u32]) -> bool {
    const OF_MEMBERS: [u32; 4] =
        [Decoration::Offset, Decoration::MatrixStride, Decoration::RowMajor, Decoration::ColMajor];
    match (op, literals) {
        (Op::Decorate, &[decoration, ..]) => decoration == Decoration::ArrayStride,
        (Op::MemberDecorate, [_, decoration, ..]) => OF_MEMBERS.contains(decoration),
        _ => false,
    }
}

fn round_up(size: u32, alignment: u32) -> u32 {
    size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl Rules {
    fn min_alignment(self) -> u32 {
        if self.has_rows { 16 } else { 1 }
    }
}

impl Stored {
    fn is_same(&self) -> bool {
        matches!(*self.form, Form::Same)
    }
}

impl Forms {
    pub fn of_buffer(&mut self, globals: &mut Globals, ty: Type, rules: Rules) -> Result<Stored> {
        let request = Request { ty, rules, matrices: Matrices::default(), span: 0 };
        let natural = self.of(globals, request)?;
        if natural.fits {
            return Ok(natural);
        }
        let tight = self.of(globals, Request { rules: Rules { is_tight: true, ..rules }, ..request })?;
        Ok(if tight.fits { tight } else { natural })
    }

    pub fn is_stored(&self, ty: Type) -> bool {
        self.unchanged.contains(&ty)
    }

    fn of(&mut self, globals: &mut Globals, request: Request) -> Result<Stored> {
        if let Some(known) = self.known.get(&request) {
            return Ok(known.clone());
        }
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(lacks(format!("types nested over {MAX_DEPTH} deep")));
        }
        let stored = match globals.shape(request.ty) {
            Shape::Struct => self.structure(globals, request)?,
            Shape::Matrix { column, len } => self.matrix(globals, request, column, len)?,
            Shape::Array { element, .. } => {
                let stride =
                    globals.decoration(request.ty.0, Decoration::ArrayStride).and_then(<[u32]>::first).copied();
                let len = globals.values(request.ty.0).get(1).copied();
                self.array(globals, request, element, len, stride)?
            }
            _ => numeric(globals, request.ty),
        };
        self.depth -= 1;
        if stored.is_same() {
            self.unchanged.insert(request.ty);
        }
        self.known.insert(request, stored.clone());
        Ok(stored)
    }

    fn matrix(&mut self, globals: &mut Globals, request: Request, column: Type, len: u32) -> Result<Stored> {
        let Request { rules, matrices, .. } = request;
        if matrices.is_row_major {
            let row = globals.vector_type(globals.scalar_type(column), len);
            let ty = globals.intern_type(Op::TypeMatrix, &[row.0], &[globals.member_count(column).unwrap_or(2)]);
            let rows =
                self.of(globals, Request { ty, matrices: Matrices { is_row_major: false, ..matrices }, ..request })?;
            return Ok(Stored { form: Form::Transposed(ty, rows.form.clone()).into(), ..rows });
        }
        let natural = numeric(globals, column);
        if !rules.is_tight && matrices.stride.is_none_or(|stride| stride == natural.alignment) {
            return Ok(Stored { ty: request.ty, size: natural.alignment.saturating_mul(len), ..natural });
        }
        let len = globals.u32_constant(len);
        self.array(globals, request, column, Some(len), matrices.stride)
    }

    /// An array with no stride is one of descriptors.
    fn array(
        &mut self,
        globals: &mut Globals,
        request: Request,
        of: Type,
        len: Option<Value>,
        stride: Option<u32>,
    ) -> Result<Stored> {
        let (rules, shape) = (request.rules, globals.shape(of));
        let mut element = self.of(globals, Request { ty: of, span: 0, ..request })?;
        if rules.lacks_arrays
            && let (Some(count @ ..=MAX_ELEMENTS), Some(stride)) = (len.and_then(|len| globals.as_int(len)), stride)
        {
            return Ok(as_struct(globals, rules, &element, count as u32, stride));
        }
        let implied = |element: &Stored| round_up(element.size, element.alignment.max(rules.min_alignment()));
        let is_longer = stride.is_some_and(|stride| stride > implied(&element));
        let is_wrapped =
            shape != Shape::Struct && (is_longer || (rules.is_tight && matches!(shape, Shape::Vector { .. })));
        let span = stride.unwrap_or(0);
        if is_wrapped {
            let mut wrapper = Struct::new(rules);
            let (_, form) = wrapper.add(globals, 0, element);
            wrapper.name(0, "value");
            let origin = named(globals, "Strided");
            element = wrapper.declare(globals, span, origin, form);
        } else if is_longer {
            element = self.of(globals, Request { ty: of, span, ..request })?;
        }

        let count = len.and_then(|len| globals.as_int(len)).map_or(1, |count| count.try_into().unwrap_or(u32::MAX));
        let mut array = Stored {
            ty: request.ty,
            form: Form::Same.into(),
            size: span.saturating_mul(count),
            alignment: element.alignment.max(rules.min_alignment()),
            fits: element.fits && stride.is_none_or(|stride| stride == implied(&element)),
        };
        if is_wrapped || !element.is_same() || matches!(globals.shape(request.ty), Shape::Matrix { .. }) {
            let decorations = globals.notes.decorations(|notes| {
                if let Some(stride) = stride {
                    notes.add(Op::Decorate, &[], &[Decoration::ArrayStride, stride]);
                }
            });
            let op = if len.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray };
            let operands: Vec<Value> = [element.ty.0].into_iter().chain(len).collect();
            array.ty = Type(globals.declare(Inst::untyped(op).decorated(decorations), &operands, &[]));
            array.form = Form::Array { element: element.form, is_wrapped }.into();
        }
        Ok(array)
    }

    fn structure(&mut self, globals: &mut Globals, request: Request) -> Result<Stored> {
        let (inst, types) = (globals[request.ty.0], globals.values(request.ty.0).to_vec());
        let mut layouts = vec![(0, Matrices::default()); types.len()];
        for (op, _, literals) in globals.notes.members(inst.decorations).map(|note| globals.notes.get(note)) {
            let (Op::MemberDecorate, [index, decoration @ ..]) = (op, literals) else { continue };
            match (layouts.get_mut(*index as usize), decoration) {
                (Some((offset, _)), &[Decoration::Offset, bytes]) => *offset = bytes,
                (Some((_, matrices)), &[Decoration::MatrixStride, bytes]) => matrices.stride = Some(bytes),
                (Some((_, matrices)), &[Decoration::RowMajor]) => matrices.is_row_major = true,
                _ => {}
            }
        }

        // SPIR-V lists members in any order, and other languages by their offsets.
        let mut order: Vec<usize> = (0..types.len()).collect();
        order.sort_by_key(|&index| layouts[index].0);
        let (mut made, mut members) = (Struct::new(request.rules), vec![(0, Rc::new(Form::Same)); types.len()]);
        for index in order {
            let (offset, matrices) = layouts[index];
            let member = self.of(globals, Request { ty: Type(types[index]), matrices, span: 0, ..request })?;
            members[index] = made.add(globals, offset, member);
        }
        let is_same = (0..).zip(&members).all(|(index, (moved, form))| index == *moved && matches!(**form, Form::Same));
        if is_same && request.span == 0 {
            return Ok(made.stored(request.ty, 0, Form::Same.into()));
        }

        for (op, _, literals) in globals.notes.members(inst.decorations).map(|note| globals.notes.get(note)) {
            match (op, literals) {
                _ if is_layout(op, literals) => {}
                (Op::Decorate, _) => made.notes.push((op, literals.to_vec())),
                (Op::MemberDecorate | Op::MemberName, [index, rest @ ..]) => {
                    let Some((first, form)) = members.get(*index as usize) else { continue };
                    let is_spread = matches!(**form, Form::Spread);
                    let count = if is_spread { globals.leaves(Type(types[*index as usize])) } else { 1 };
                    made.notes.extend((*first..first + count).map(|moved| (op, [&[moved], rest].concat())));
                }
                _ => {}
            }
        }
        Ok(made.declare(globals, request.span, inst.origin, Form::Struct(members).into()))
    }
}

fn as_struct(globals: &mut Globals, rules: Rules, element: &Stored, count: u32, stride: u32) -> Stored {
    let (mut made, mut members) = (Struct::new(rules), Vec::new());
    for index in 0..count {
        let (moved, form) = made.add(globals, index.saturating_mul(stride), element.clone());
        made.name(moved, &format!("element{index}"));
        members.push((moved, form));
    }
    let origin = named(globals, "Elements");
    made.declare(globals, 0, origin, Form::Struct(members).into())
}

fn named(globals: &mut Globals, name: &str) -> Origin {
    let name = globals.notes.add(Op::Name, &[], &encode_string(name));
    globals.notes.origin(planish_ir::Source { name, ..Default::default() })
}

/// A scalar or a vector. Anything else is refused later.
fn numeric(globals: &Globals, ty: Type) -> Stored {
    let width = match globals.scalar_shape(ty) {
        Shape::Int { width, .. } | Shape::Float { width } => u32::from(width / 8).max(1),
        _ => 4,
    };
    let len = globals.member_count(ty).unwrap_or(1).min(16);
    Stored { ty, form: Form::Same.into(), size: width * len, alignment: width * len.next_power_of_two(), fits: true }
}

/// A struct that is being laid out.
struct Struct {
    rules: Rules,
    members: Vec<Value>,
    notes: Vec<(Op, Vec<u32>)>,
    end: u32,
    alignment: u32,
    fits: bool,
}

impl Struct {
    fn new(rules: Rules) -> Struct {
        Struct { rules, members: Vec::new(), notes: Vec::new(), end: 0, alignment: rules.min_alignment(), fits: true }
    }

    /// Gives the member's index and form.
    fn add(&mut self, globals: &mut Globals, offset: u32, member: Stored) -> (u32, Rc<Form>) {
        let is_misplaced = self.rules.is_tight || !offset.is_multiple_of(member.alignment);
        if let (Shape::Vector { element, len }, true) = (globals.shape(member.ty), is_misplaced) {
            let component = numeric(globals, element);
            let place = |index: u32| offset.saturating_add(index * component.size);
            let indices: Vec<u32> =
                (0..len).map(|index| self.add(globals, place(index), component.clone()).0).collect();
            return (indices.first().copied().unwrap_or(0), Form::Spread.into());
        }
        if offset > round_up(self.end, member.alignment) {
            self.pad(globals, offset);
        }
        (self.push(offset, &member), member.form)
    }

    fn push(&mut self, offset: u32, member: &Stored) -> u32 {
        let index = self.members.len() as u32;
        self.members.push(member.ty.0);
        self.notes.push((Op::MemberDecorate, vec![index, Decoration::Offset, offset]));
        self.fits &= member.fits && offset >= self.end && offset.is_multiple_of(member.alignment);
        (self.end, self.alignment) = (offset.saturating_add(member.size), self.alignment.max(member.alignment));
        index
    }

    fn name(&mut self, index: u32, name: &str) {
        self.notes.push((Op::MemberName, [vec![index], encode_string(name)].concat()));
    }

    /// Where the language can give a member a size, only a gap at the start needs one.
    fn pad(&mut self, globals: &mut Globals, until: u32) {
        let (word, start) = (globals.int_type(32, false), round_up(self.end, 4));
        let words = match self.rules.pads {
            true if until.saturating_sub(start) <= MAX_PADDING => until.saturating_sub(start) / 4,
            _ => u32::from(self.members.is_empty() && until >= 4),
        };
        for offset in (start..).step_by(4).take(words as usize) {
            let index = self.push(offset, &numeric(globals, word));
            self.name(index, "padding");
            // A buffer is read-only if all its members are.
            self.notes.push((Op::MemberDecorate, vec![index, Decoration::NonWritable]));
        }
    }

    fn stored(&self, ty: Type, span: u32, form: Rc<Form>) -> Stored {
        Stored {
            ty,
            form,
            size: round_up(self.end.max(span), self.alignment),
            alignment: self.alignment,
            fits: self.fits,
        }
    }

    fn declare(mut self, globals: &mut Globals, span: u32, origin: Origin, form: Rc<Form>) -> Stored {
        if span > round_up(self.end, self.alignment) {
            self.pad(globals, span);
        }
        let decorations = globals.notes.decorations(|set| {
            for (op, words) in &self.notes {
                set.add(*op, &[], words);
            }
        });
        let ty = globals.declare(Inst::untyped(Op::TypeStruct).decorated(decorations).at(origin), &self.members, &[]);
        self.stored(Type(ty), span, form)
    }
}
