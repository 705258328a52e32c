//! A stage's inputs and outputs. In SPIR-V they are variables, and in naga arguments and a result, each a
//! scalar or a vector. An input is put together from its arguments at the start, and an output is a
//! variable that is taken apart at each return.

use naga::{
    Binding, BuiltIn as N, Expression, FunctionArgument, FunctionResult, Interpolation, Sampling, Scalar, ScalarKind,
    ShaderStage, Span, StructMember,
};
use planish_ir::{Op, Shape, Type, Value};
use planish_spec::{BuiltIn, Decoration, StorageClass};

use crate::Target;
use crate::bridge::{Entry, Meaning};
use crate::error::{Result, lacks};
use crate::lower::function::Lowering;
use crate::lower::types::{Ty, scalar_of};
use crate::operands::Expr;
use crate::spirv_names::built_in_name;

/// The parts of the result: for each, its variable, its place there, and the scalar to convert it to.
#[derive(Default)]
pub struct Outputs(Vec<(Expr, Vec<u32>, Option<Scalar>)>);

/// Where the next scalar or vector of a variable goes.
#[derive(Clone)]
struct Slot {
    name: String,
    built_in: Option<u32>,
    location: Option<u32>,
    index: Option<u32>,
    interpolation: Interpolation,
    sampling: Option<Sampling>,
    invariant: bool,
    is_input: bool,
    /// It is an input of a fragment shader, or an output of a vertex shader.
    is_varying: bool,
}

/// A scalar or vector of a variable, or a built-in array.
struct Leaf {
    name: String,
    path: Vec<u32>,
    ty: Type,
    binding: Binding,
}

impl Slot {
    fn decorate(&mut self, decoration: &[u32]) -> Result<()> {
        match *decoration {
            [Decoration::BuiltIn, built_in] => self.built_in = Some(built_in),
            [Decoration::Location, location] => self.location = Some(location),
            [Decoration::Index, index] => self.index = Some(index),
            [Decoration::Flat] => self.interpolation = Interpolation::Flat,
            [Decoration::NoPerspective] => self.interpolation = Interpolation::Linear,
            [Decoration::Centroid] => self.sampling = Some(Sampling::Centroid),
            [Decoration::Sample] => self.sampling = Some(Sampling::Sample),
            [Decoration::Invariant] => self.invariant = true,
            [Decoration::Component, 0] => {}
            [Decoration::Component, _] => return Err(lacks(format!("the decoration Component (`{}`)", self.name))),
            _ => {}
        }
        Ok(())
    }

    fn binding(&mut self, is_float: bool) -> Result<Binding> {
        if self.invariant && !self.is_input && self.built_in != Some(BuiltIn::Position) {
            return Err(lacks(format!("an invariant output other than the position (`{}`)", self.name)));
        }
        if let Some(built_in) = self.built_in {
            return built_in_of(built_in, self.invariant).map(Binding::BuiltIn);
        }
        let location =
            self.location.ok_or_else(|| lacks(format!("an input or output with no location (`{}`)", self.name)))?;
        self.location = location.checked_add(1);
        let interpolation = if is_float { self.interpolation } else { Interpolation::Flat };
        if self.is_input && interpolation == Interpolation::Flat && self.sampling == Some(Sampling::Sample) {
            return Err(lacks(format!("a flat input that has the shader run for each sample (`{}`)", self.name)));
        }
        Ok(Binding::Location {
            location,
            interpolation: self.is_varying.then_some(interpolation),
            sampling: self.sampling.filter(|_| self.is_varying && interpolation != Interpolation::Flat),
            blend_src: self.index,
            per_primitive: false,
        })
    }
}

fn built_in_of(built_in: u32, invariant: bool) -> Result<N> {
    Ok(match built_in {
        BuiltIn::Position | BuiltIn::FragCoord => N::Position { invariant },
        BuiltIn::PointSize => N::PointSize,
        BuiltIn::ClipDistance => N::ClipDistances,
        BuiltIn::CullDistance => N::CullDistance,
        BuiltIn::VertexIndex => N::VertexIndex,
        BuiltIn::InstanceIndex => N::InstanceIndex,
        BuiltIn::BaseVertex => N::BaseVertex,
        BuiltIn::BaseInstance => N::BaseInstance,
        BuiltIn::DrawIndex => N::DrawIndex,
        BuiltIn::ViewIndex => N::ViewIndex,
        BuiltIn::PrimitiveId => N::PrimitiveIndex,
        BuiltIn::PointCoord => N::PointCoord,
        BuiltIn::FrontFacing => N::FrontFacing,
        BuiltIn::SampleId => N::SampleIndex,
        BuiltIn::SampleMask => N::SampleMask,
        BuiltIn::FragDepth => N::FragDepth,
        BuiltIn::NumWorkgroups => N::NumWorkGroups,
        BuiltIn::WorkgroupId => N::WorkGroupId,
        BuiltIn::LocalInvocationId => N::LocalInvocationId,
        BuiltIn::GlobalInvocationId => N::GlobalInvocationId,
        BuiltIn::LocalInvocationIndex => N::LocalInvocationIndex,
        BuiltIn::NumSubgroups => N::NumSubgroups,
        BuiltIn::SubgroupId => N::SubgroupId,
        BuiltIn::SubgroupSize => N::SubgroupSize,
        BuiltIn::SubgroupLocalInvocationId => N::SubgroupInvocationId,
        _ => return Err(lacks(format!("the built-in {}", built_in_name(built_in)))),
    })
}

impl Lowering<'_, '_> {
    pub fn connect_stage(&mut self, entry: &Entry) -> Result<()> {
        let (globals, stage) = (self.view.globals, entry.shell.stage);
        let mut members = Vec::new();
        for &variable in entry.interface.iter().filter(|&&it| globals[it].op == Op::Variable) {
            let ty = globals.pointee(globals[variable].ty).unwrap_or(Type::NONE);
            match globals.literals(variable)[0] {
                StorageClass::Input
                    if self.cx.global_uses.used.contains(&variable) || globals.forces_sample_shading(variable) =>
                {
                    let leaves = self.leaves(variable, ty, stage == ShaderStage::Fragment)?;
                    let value = self.input(ty, &mut Vec::new(), &mut leaves.into_iter().peekable())?;
                    if let Some(&Meaning::Variable(copy)) = self.cx.bridge.meanings.get(&variable) {
                        let pointer = self.emit(Expression::GlobalVariable(copy));
                        self.store(pointer, value);
                    }
                    self.globals.insert(variable, value);
                }
                StorageClass::Output => self.output(variable, ty, stage == ShaderStage::Vertex, &mut members)?,
                _ => {}
            }
        }
        self.prologue.append(&mut self.block);
        // Where one colour is the second source of a blend, the other must say that it is the first.
        let blends = members.iter().any(|it| matches!(it.binding, Some(Binding::Location { blend_src: Some(1), .. })));
        for member in &mut members {
            if let Some(Binding::Location { blend_src, .. }) = &mut member.binding {
                *blend_src = blends.then(|| blend_src.unwrap_or(0));
            }
        }
        match &members[..] {
            [] => {}
            [only] => self.out.result = Some(FunctionResult { ty: only.ty, binding: only.binding.clone() }),
            _ => {
                let (name, inner) = (Some(format!("{stage:?}Output")), self.cx.lay_out(members)?);
                let ty = self.cx.bridge.module.types.insert(naga::Type { name, inner }, Span::UNDEFINED);
                self.out.result = Some(FunctionResult { ty, binding: None });
            }
        }
        Ok(())
    }

    fn leaves(&mut self, variable: Value, ty: Type, is_varying: bool) -> Result<Vec<Leaf>> {
        const MAX_LEAVES: u32 = 1024;
        let (globals, inst) = (self.view.globals, self.view.inst(variable));
        let name = self.cx.name(inst).unwrap_or_else(|| "value".into());
        if globals.leaves(ty) > MAX_LEAVES {
            return Err(lacks(format!("so large an input or output (`{name}`)")));
        }
        let interpolation = Interpolation::Perspective;
        let mut slot = Slot {
            name,
            built_in: None,
            location: None,
            index: None,
            interpolation,
            sampling: None,
            invariant: false,
            is_input: globals.literals(variable) == [StorageClass::Input],
            is_varying,
        };
        for note in globals.notes.members(inst.decorations) {
            slot.decorate(globals.notes.get(note).2)?;
        }
        let mut leaves = Vec::new();
        self.cx.nested(|cx| flatten(cx, ty, &mut slot, &mut Vec::new(), &mut leaves))?;
        Ok(leaves)
    }

    /// The type that a leaf has in naga, and its scalar if that differs. Built-in integers are unsigned.
    fn leaf_type(&mut self, leaf: &Leaf) -> Result<(Ty, Option<Scalar>)> {
        let is_signed = scalar_of(self.view.globals, leaf.ty).is_ok_and(|scalar| scalar.kind == ScalarKind::Sint);
        match leaf.binding {
            Binding::BuiltIn(_) if is_signed => Ok((self.cx.numeric_type(leaf.ty, Scalar::U32), Some(Scalar::U32))),
            _ => Ok((self.cx.ty(leaf.ty)?, None)),
        }
    }

    /// The part of an input that is at `path`.
    fn input(
        &mut self,
        ty: Type,
        path: &mut Vec<u32>,
        leaves: &mut std::iter::Peekable<std::vec::IntoIter<Leaf>>,
    ) -> Result<Expr> {
        if let Some(leaf) = leaves.next_if(|leaf| leaf.path == *path) {
            let (own, converted) = self.leaf_type(&leaf)?;
            let argument = self.emit(Expression::FunctionArgument(self.out.arguments.len() as u32));
            self.out.arguments.push(FunctionArgument { name: Some(leaf.name), ty: own, binding: Some(leaf.binding) });
            return if converted.is_some() { self.typed(argument, ScalarKind::Uint, ty) } else { Ok(argument) };
        }
        let mut parts = Vec::new();
        for index in 0..self.view.globals.member_count(ty).unwrap_or(0) {
            path.push(index);
            parts.push(self.input(self.view.globals.member_type(ty, index).unwrap_or(Type::NONE), path, leaves)?);
            path.pop();
        }
        self.compose(ty, parts)
    }

    fn output(&mut self, variable: Value, ty: Type, is_varying: bool, members: &mut Vec<StructMember>) -> Result<()> {
        let pointer = if self.cx.global_uses.shared.contains(&variable) {
            self.value(variable)?
        } else {
            let (name, ty) = (self.cx.local_name(self.view.inst(variable)), self.cx.ty(ty)?);
            let pointer = self.variable(name, ty);
            if let Some(&init) = self.view.values(variable).first() {
                let init = self.value(init)?;
                self.store(pointer, init);
            }
            pointer
        };
        self.globals.insert(variable, pointer);
        for leaf in self.leaves(variable, ty, is_varying)? {
            let parts = [(variable, None), (variable, leaf.path.first().copied())];
            let is_set_to_one = parts.iter().any(|part| self.cx.global_uses.set_to_one.contains(part));
            let is_written = parts.iter().any(|part| self.cx.global_uses.written.contains(part))
                || (!is_set_to_one && !self.view.values(variable).is_empty());
            let is_wanted = match leaf.binding {
                // Points in these languages have a size of 1.
                Binding::BuiltIn(N::PointSize) if matches!(self.cx.target, Target::Wgsl | Target::Hlsl) => is_written,
                // glslang declares these whether or not they are used.
                Binding::BuiltIn(N::PointSize | N::ClipDistances | N::CullDistance) => is_written || is_set_to_one,
                // Returning one of these would replace the rasteriser's value.
                Binding::BuiltIn(N::FragDepth | N::SampleMask) => {
                    self.cx.global_uses.used.contains(&variable) || !self.view.values(variable).is_empty()
                }
                _ => true,
            };
            if is_wanted {
                let (ty, converted) = self.leaf_type(&leaf)?;
                members.push(StructMember { name: Some(leaf.name), ty, binding: Some(leaf.binding), offset: u32::MAX });
                self.outputs.0.push((pointer, leaf.path, converted));
            }
        }
        Ok(())
    }

    /// The result of the entry point, which has the type `ty`.
    pub fn collect_outputs(&mut self, ty: Ty) -> Result<Expr> {
        let mut components = Vec::new();
        for (variable, path, converted) in self.outputs.0.clone() {
            let expr = self.extract(variable, &path).map(|pointer| self.load(pointer))?;
            components.push(converted.map_or(expr, |target| self.emit(Expression::As { expr, target })));
        }
        Ok(if let [only] = components[..] { only } else { self.emit(Expression::Compose { ty, components }) })
    }
}

fn flatten(
    cx: &mut crate::lower::Context,
    ty: Type,
    slot: &mut Slot,
    path: &mut Vec<u32>,
    leaves: &mut Vec<Leaf>,
) -> Result<()> {
    let globals = &cx.ir.globals;
    let is_whole = slot.built_in.is_some_and(|built_in| built_in != BuiltIn::SampleMask);
    if is_whole || !matches!(globals.shape(ty), Shape::Array { .. } | Shape::Matrix { .. } | Shape::Struct) {
        let binding = slot.binding(matches!(globals.scalar_shape(ty), Shape::Float { .. }))?;
        leaves.push(Leaf { name: slot.name.clone(), path: path.clone(), ty, binding });
        return Ok(());
    }
    for index in 0..globals.member_count(ty).ok_or_else(|| lacks("an input or output of no fixed size"))? {
        let mut part = Slot { name: format!("{}_{index}", slot.name), ..slot.clone() };
        for note in globals.notes.members(globals[ty.0].decorations) {
            match globals.notes.get(note) {
                (Op::MemberName, _, [member, name @ ..]) if *member == index => {
                    part.name = planish_spec::binary::decode_string(name)
                }
                (Op::MemberDecorate, _, [member, decoration @ ..]) if *member == index => part.decorate(decoration)?,
                _ => {}
            }
        }
        path.push(index);
        cx.nested(|cx| flatten(cx, globals.member_type(ty, index).unwrap_or(Type::NONE), &mut part, path, leaves))?;
        path.pop();
        slot.location = part.location;
    }
    Ok(())
}
