//! Rules for taking composites apart and putting them together.

use planish_ir::{Op, Shape, Type, Value, Values};
use smallvec::SmallVec;

use super::emitter::Emitter;

/// How many inserts, shuffles and constructs a part is traced through.
const MAX_STEPS: usize = 32;
/// An insert into a larger composite is not rewritten as a construct.
const MAX_MEMBERS: u32 = 16;

type Path = SmallVec<[u32; 4]>;

/// Where a component of a vector comes from.
#[derive(Clone, Copy)]
struct Lane {
    /// The component itself, if some value is that.
    scalar: Option<Value>,
    /// A vector that has it, and its position there.
    source: Option<(Value, u32)>,
}

impl Emitter<'_> {
    pub(super) fn composite(&mut self, values: &[Value], literals: &[u32]) -> Option<Value> {
        let (op, ty) = (self.inst.op, self.inst.ty);
        let index_into = |vector: Value, index: Value| {
            self.globals
                .as_int(index)
                .filter(|&index| self.globals.member_count(self.ty(vector)).is_some_and(|len| index < len.into()))
        };
        match (op, values) {
            (Op::VectorExtractDynamic, &[vector, index]) => {
                self.rearrange(Op::CompositeExtract, &[vector], &[index_into(vector, index)? as u32])
            }
            (Op::VectorInsertDynamic, &[vector, part, index]) => {
                self.rearrange(Op::CompositeInsert, &[part, vector], &[index_into(vector, index)? as u32])
            }
            (Op::CompositeExtract, &[whole]) if !literals.is_empty() && self.is_opaque(whole) => None,
            (Op::CompositeExtract, &[whole]) => match self.trace(whole, literals) {
                (part, path) if path.is_empty() => Some(part),
                (source, path) if source != whole => self.rearrange(op, &[source], &path),
                _ => None,
            },
            _ if !self.globals.is_first_class(ty) => None,
            _ if matches!(self.globals.shape(ty), Shape::Vector { .. }) => self.vector(values, literals),
            (Op::CompositeInsert, &[part, whole]) => self.insert(part, whole, literals),
            (Op::CompositeConstruct, _) => self.constant_composite(ty, values).or_else(|| self.reassembled(values)),
            _ => None,
        }
    }

    /// A quick test for a value whose parts can be traced no further.
    #[inline]
    fn is_opaque(&self, value: Value) -> bool {
        let is_traced = |op: Op| {
            matches!(
                op,
                Op::VectorShuffle
                    | Op::CompositeConstruct
                    | Op::CompositeExtract
                    | Op::CompositeInsert
                    | Op::CopyLogical
            )
        };
        value.is_local() && !is_traced(self.out[value].op)
    }

    /// Follows a part of a composite back towards where it was made. The path is empty if that is found.
    fn trace(&mut self, mut whole: Value, path: &[u32]) -> (Value, Path) {
        let mut path = Path::from_slice(path);
        for _ in 0..MAX_STEPS {
            let is_open = || !self.is_opaque(whole) && self.globals.member_count(self.ty(whole)).is_some();
            let Some(&index) = path.first().filter(|_| is_open()) else { break };
            if !whole.is_local()
                && let Some(member) = self.globals.constant_member(whole, index)
            {
                whole = member;
                path.remove(0);
                continue;
            }
            let view = self.view();
            let (op, values) = view.relaxed_definition(whole);
            let literals = view.literals(whole);
            let lanes = |value: Value| if let Shape::Vector { len, .. } = view.shape(value) { len } else { 1 };
            match op {
                Op::CompositeExtract if self.globals.member_count(self.ty(values[0])).is_some() => {
                    whole = values[0];
                    path.insert_from_slice(0, literals);
                }
                Op::CopyLogical
                    if self.part_type(values[0], &path).is_some_and(|ty| Some(ty) == self.part_type(whole, &path)) =>
                {
                    whole = values[0]
                }
                Op::CompositeInsert if path.starts_with(literals) => {
                    whole = values[0];
                    path.drain(..literals.len());
                }
                Op::CompositeInsert if !literals.starts_with(&path) => whole = values[1],
                Op::VectorShuffle if literals[index as usize] != u32::MAX && lanes(values[0]) > 1 => {
                    let (source, first_len) = (literals[index as usize], lanes(values[0]));
                    (whole, path[0]) =
                        if source < first_len { (values[0], source) } else { (values[1], source - first_len) };
                }
                Op::CompositeConstruct if lanes(whole) > 1 => {
                    let mut lanes = values.iter().flat_map(|&part| (0..lanes(part)).map(move |lane| (part, lane)));
                    let Some((part, lane)) = lanes.nth(index as usize) else { break };
                    path = if view.ty(part) == view.globals.scalar_type(view.ty(whole)) {
                        Path::new()
                    } else {
                        Path::from_elem(lane, 1)
                    };
                    whole = part;
                }
                Op::CompositeConstruct => {
                    whole = values[index as usize];
                    path.remove(0);
                }
                _ => break,
            }
        }
        (whole, path)
    }

    fn part_type(&self, whole: Value, path: &[u32]) -> Option<Type> {
        path.iter().try_fold(self.ty(whole), |ty, &index| self.globals.member_in_bounds(ty, index))
    }

    fn insert(&mut self, part: Value, whole: Value, path: &[u32]) -> Option<Value> {
        let (source, source_path) = self.trace(whole, path);
        let is_already_there = match self.view().relaxed_definition(part) {
            (Op::CompositeExtract, &[from]) if from == source => self.view().literals(part) == &source_path[..],
            _ => source_path.is_empty() && source == part,
        };
        if is_already_there || self.globals.is_undef(part) {
            return Some(whole);
        }
        let (&[index], count) = (path, self.globals.member_count(self.inst.ty).filter(|&count| count <= MAX_MEMBERS)?)
        else {
            return None;
        };
        let mut member = |member: u32| {
            if member == index {
                Some(part)
            } else {
                Some(self.trace(whole, &[member])).filter(|(_, rest)| rest.is_empty()).map(|(found, _)| found)
            }
        };
        let members: Values = (0..count).map(&mut member).collect::<Option<_>>()?;
        self.rearrange(Op::CompositeConstruct, &members, &[])
    }

    /// The constant with these members. Zero stands in for any that is undefined.
    fn constant_composite(&mut self, ty: Type, members: &[Value]) -> Option<Value> {
        let globals = &mut *self.globals;
        if members.iter().all(|&member| globals.is_undef(member)) {
            return (!members.is_empty()).then(|| globals.undef(ty));
        }
        let is_known = members.iter().all(|&member| globals.is_constant(member) || globals.is_undef(member));
        if !is_known
            || globals.has_pointer(ty)
            || globals.has_handle(ty)
            || globals.member_count(ty) != Some(members.len() as u32)
        {
            return None;
        }
        let members: Values = members
            .iter()
            .map(|&member| if globals.is_undef(member) { globals.null(globals[member].ty) } else { member })
            .collect();
        Some(globals.composite(ty, &members))
    }

    /// The composite that these are the members of, in order.
    fn reassembled(&mut self, members: &[Value]) -> Option<Value> {
        let view = self.view();
        let origin = |(&member, index): (&Value, u32)| match (
            view.relaxed_definition(member),
            view.literals(member).split_last(),
        ) {
            ((Op::CompositeExtract, &[whole]), Some((&last, prefix))) if last == index => Some((whole, prefix)),
            _ => None,
        };
        let mut origins = members.iter().zip(0..).filter(|(member, _)| !self.globals.is_undef(**member)).map(origin);
        let (whole, prefix) = origins.next()??;

        if self.part_type(whole, prefix) != Some(self.inst.ty) || !origins.all(|other| other == Some((whole, prefix))) {
            return None;
        }
        let prefix = Path::from_slice(prefix);
        if prefix.is_empty() { Some(whole) } else { self.rearrange(Op::CompositeExtract, &[whole], &prefix) }
    }

    /// Traces each component of a new vector, and makes it in the one instruction that needs the fewest others.
    fn vector(&mut self, values: &[Value], literals: &[u32]) -> Option<Value> {
        let lanes = self.lanes_of(values, literals)?;
        let lanes = &lanes[..];
        if lanes.iter().all(|lane| lane.scalar.is_some_and(|scalar| !scalar.is_local())) {
            let scalars: Values = lanes.iter().filter_map(|lane| lane.scalar).collect();
            if let Some(constant) = self.constant_composite(self.inst.ty, &scalars) {
                return Some(constant);
            }
        }
        let (op, new_values, new_literals) = self.as_shuffle(lanes).or_else(|| self.as_construct(lanes))?;
        if op == Op::CopyObject {
            return Some(new_values[0]);
        }
        let is_new = (op, &new_values[..], &new_literals[..]) != (self.inst.op, values, literals);
        if is_new { self.rearrange(op, &new_values, &new_literals) } else { None }
    }

    fn lanes_of(&mut self, values: &[Value], literals: &[u32]) -> Option<SmallVec<[Lane; 4]>> {
        let element = self.globals.scalar_type(self.inst.ty);
        let mut lanes = SmallVec::new();
        let inserted = (self.inst.op == Op::CompositeInsert) as usize;
        for &value in &values[inserted..] {
            match self.globals.shape(self.ty(value)) {
                Shape::Vector { len, .. } => lanes.extend((0..len).map(|index| self.lane(value, &[index]))),
                _ if self.ty(value) == element => lanes.push(self.lane(value, &[])),
                _ => return None,
            }
        }
        match self.inst.op {
            Op::CompositeInsert if self.globals.is_undef(values[0]) => {}
            Op::CompositeInsert => lanes[*literals.first()? as usize] = self.lane(values[0], &[]),
            Op::VectorShuffle => {
                lanes = literals.iter().map(|&index| lanes.get(index as usize).copied()).collect::<Option<_>>()?
            }
            _ => {}
        }
        Some(lanes)
    }

    #[inline]
    fn lane(&mut self, value: Value, path: &[u32]) -> Lane {
        let traced;
        let (found, rest) = if path.is_empty() || self.is_opaque(value) {
            (value, path)
        } else {
            traced = self.trace(value, path);
            (traced.0, &traced.1[..])
        };
        let is_vector = |value: Value| matches!(self.view().shape(value), Shape::Vector { .. });
        match (rest, self.view().relaxed_definition(found)) {
            ([], (Op::CompositeExtract, &[from])) if is_vector(from) => {
                Lane { scalar: Some(found), source: Some((from, self.view().literals(found)[0])) }
            }
            ([], _) => Lane { scalar: Some(found), source: None },
            (&[index], _) if is_vector(found) => Lane { scalar: None, source: Some((found, index)) },
            // It is deep in a larger composite, so take it from the vector that we have.
            _ => Lane { scalar: None, source: Some((value, path[0])) },
        }
    }

    /// A shuffle of at most two vectors, of which one may be made of constants; or a copy of one.
    fn as_shuffle(&mut self, lanes: &[Lane]) -> Option<(Op, Values, Path)> {
        let is_undef = |lane: &Lane| lane.scalar.is_some_and(|scalar| self.globals.is_undef(scalar));
        let mut sources = Values::new();
        let mut has_constants = false;
        for lane in lanes.iter().filter(|lane| !is_undef(lane)) {
            match lane.source {
                Some((source, _)) if !sources.contains(&source) => sources.push(source),
                Some(_) => {}
                None => has_constants = lane.scalar.filter(|&scalar| self.globals.is_constant(scalar)).map(|_| true)?,
            }
        }
        let first = *sources.first().filter(|_| sources.len() + usize::from(has_constants) <= 2)?;
        let first_len = self.globals.member_count(self.ty(first))?;
        let index = |(lane, position): (&Lane, u32)| match lane.source {
            Some((source, index)) => index + if source == first { 0 } else { first_len },
            None if is_undef(lane) => position.min(first_len - 1),
            None => first_len + position,
        };
        let indices: Path = lanes.iter().zip(0..).map(index).collect();
        if self.ty(first) == self.inst.ty && indices.iter().copied().eq(0..first_len) {
            return Some((Op::CopyObject, sources, Path::new()));
        }
        if has_constants {
            let undef = self.globals.undef(self.globals.scalar_type(self.inst.ty));
            let members: Values =
                lanes.iter().map(|lane| lane.scalar.filter(|_| lane.source.is_none()).unwrap_or(undef)).collect();
            sources.push(self.constant_composite(self.inst.ty, &members)?);
        }
        Some((Op::VectorShuffle, Values::from_slice(&[first, sources[sources.len() - 1]]), indices))
    }

    /// A construct from scalars and whole vectors.
    fn as_construct(&self, mut lanes: &[Lane]) -> Option<(Op, Values, Path)> {
        let mut parts = Values::new();
        while let Some(lane) = lanes.first() {
            let whole = lane.source.and_then(|(source, _)| {
                let len = self.globals.member_count(self.ty(source))?;
                let run = lanes.get(..len as usize)?.iter().map(|lane| lane.source);
                run.eq((0..len).map(|index| Some((source, index)))).then_some((source, len as usize))
            });
            let (part, len) = whole.or(lane.scalar.map(|scalar| (scalar, 1)))?;
            parts.push(part);
            lanes = &lanes[len..];
        }
        Some((Op::CompositeConstruct, parts, Path::new()))
    }
}
