//! Tensor layouts and views, and the loads and stores of cooperative matrices that go through them.

use planish_spec::arith::mask;
use planish_spec::{MemoryAccess, Op};

use super::opaque::Opaque;
use super::{Inst, Loader, Result};
use crate::code::Term;
use crate::code::matrices::{Addressing, Clamp, TensorLayout, TensorView, ViewType};
use crate::error::{malformed, unsupported};

/// Bits of `TensorAddressingOperands`.
const HAS_VIEW: u32 = 1;
const HAS_DECODE_FUNCTION: u32 = 2;

impl Loader<'_> {
    fn tensor_layout(&mut self, id: u32) -> Result<(TensorLayout<Term>, Clamp)> {
        let value = self.value(id)?;
        match (self.opaque.get(&value.ty), value.terms.split_last()) {
            (Some(&Opaque::TensorLayout(clamp)), Some((&clamp_value, axes))) => {
                Ok((TensorLayout { axes: axes.as_chunks().0.to_vec(), clamp_value }, clamp))
            }
            _ => malformed("a tensor layout is expected"),
        }
    }

    fn tensor_view(&mut self, id: u32) -> Result<(TensorView<Term>, ViewType)> {
        let value = self.value(id)?;
        match (self.opaque.get(&value.ty), value.terms.split_last_chunk()) {
            (Some(Opaque::TensorView(ty)), Some((axes, &clip))) => {
                Ok((TensorView { axes: axes.as_chunks().0.to_vec(), clip }, ty.clone()))
            }
            _ => malformed("a tensor view is expected"),
        }
    }

    /// Lowers an instruction that makes a layout or a view.
    pub(super) fn tensor(&mut self, inst: &Inst<'_>) -> Result<Option<Vec<Term>>> {
        Ok(Some(match inst.op {
            Op::CreateTensorLayoutNV | Op::CreateTensorViewNV => {
                let (count, zero) = (self.fields(self.ty(inst.ty)?)?.len(), self.emit.uint(0));
                if inst.op == Op::CreateTensorLayoutNV {
                    [[self.emit.uint(1), zero, zero, zero, zero].repeat(count / 5), vec![zero]].concat()
                } else {
                    [vec![zero; count.saturating_sub(4)], [zero, self.emit.uint(u32::MAX)].repeat(2)].concat()
                }
            }
            Op::TensorLayoutSetBlockSizeNV
            | Op::TensorLayoutSetDimensionNV
            | Op::TensorLayoutSetStrideNV
            | Op::TensorLayoutSliceNV
            | Op::TensorLayoutSetClampValueNV => self.change_layout(inst)?,
            Op::TensorViewSetDimensionNV | Op::TensorViewSetStrideNV | Op::TensorViewSetClipNV => {
                self.change_view(inst)?
            }
            _ => return Ok(None),
        }))
    }

    fn change_layout(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let (TensorLayout { mut axes, mut clamp_value }, _) = self.tensor_layout(inst.word(0)?)?;
        let mut inner_blocks = self.emit.uint(1);
        for (axis, [block_size, dimension, stride, offset, span]) in axes.iter_mut().enumerate().rev() {
            match inst.op {
                Op::TensorLayoutSetClampValueNV => clamp_value = self.scalar(inst, 1)?,
                Op::TensorLayoutSetBlockSizeNV => *block_size = self.scalar(inst, 1 + axis)?,
                Op::TensorLayoutSetStrideNV => *stride = self.scalar(inst, 1 + axis)?,
                Op::TensorLayoutSliceNV => {
                    let start = self.scalar(inst, 1 + 2 * axis)?;
                    (*offset, *span) = (self.emit.binary(Op::IAdd, *offset, start), self.scalar(inst, 2 + 2 * axis)?);
                }
                _ => {
                    let length = self.scalar(inst, 1 + axis)?;
                    (*dimension, *stride, *offset, *span) = (length, inner_blocks, self.emit.uint(0), length);
                    let slack = self.emit.with_bits(Op::ISub, *block_size, 1);
                    let padded = self.emit.binary(Op::IAdd, length, slack);
                    let blocks = self.emit.binary(Op::UDiv, padded, *block_size);
                    inner_blocks = self.emit.binary(Op::IMul, inner_blocks, blocks);
                }
            }
        }
        Ok([axes.as_flattened(), &[clamp_value]].concat())
    }

    fn change_view(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let (TensorView { mut axes, mut clip }, _) = self.tensor_view(inst.word(0)?)?;
        if inst.op == Op::TensorViewSetClipNV {
            for (index, term) in clip.iter_mut().enumerate() {
                *term = self.scalar(inst, 1 + index)?;
            }
        } else {
            let mut inner_elements = self.emit.uint(1);
            for (axis, [dimension, stride]) in axes.iter_mut().enumerate().rev() {
                let given = self.scalar(inst, 1 + axis)?;
                if inst.op == Op::TensorViewSetStrideNV {
                    *stride = given;
                } else {
                    (*dimension, *stride) = (given, inner_elements);
                    inner_elements = self.emit.binary(Op::IMul, inner_elements, given);
                }
            }
        }
        Ok([axes.as_flattened(), &clip].concat())
    }

    /// How a load or a store finds its elements, and its decode function.
    fn tensor_addressing(&mut self, inst: &Inst<'_>) -> Result<(Addressing, Option<u32>)> {
        let (layout, clamp) = self.tensor_layout(inst.word(2)?)?;
        let with_operand =
            MemoryAccess::Aligned | MemoryAccess::MakePointerAvailable | MemoryAccess::MakePointerVisible;
        let at = 4 + (inst.word(3)? & with_operand).count_ones() as usize;
        let present = inst.word(at)?;
        if present & !(HAS_VIEW | HAS_DECODE_FUNCTION) != 0 {
            return unsupported("tensor addressing operands other than a view and a decode function");
        }
        let view = if present & HAS_VIEW != 0 { Some(self.tensor_view(inst.word(at + 1)?)?) } else { None };
        if view.as_ref().is_some_and(|(view, ty)| !ty.has_dimensions && view.axes.len() != layout.axes.len()) {
            return malformed("its view and its layout differ in their number of dimensions");
        }
        let function = at + 1 + usize::from(view.is_some());
        let function = if present & HAS_DECODE_FUNCTION != 0 { Some(inst.word(function)?) } else { None };
        Ok((Addressing::Tensor { layout, clamp, view }, function))
    }

    pub(super) fn store_tensor(&mut self, inst: &Inst<'_>) -> Result<()> {
        let (pointer, object, (addressing, _)) =
            (self.operand(inst, 0)?, self.operand(inst, 1)?, self.tensor_addressing(inst)?);
        let locations = self.locate(inst, object.ty, &pointer, addressing, None)?;
        self.store_components(&object, &pointer, &locations)
    }

    pub(super) fn load_tensor(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let (ty, pointer, old) = (self.ty(inst.ty)?, self.operand(inst, 0)?, self.terms(inst, 1)?);
        let (addressing, function) = self.tensor_addressing(inst)?;
        let block = function.map(|function| self.block_size(function)).transpose()?;
        let locations = self.locate(inst, ty, &pointer, addressing, block)?;
        let loaded = match function {
            None => self.load_components(ty, &pointer, &locations)?,
            Some(function) => {
                let (element, mut decoded) = (self.matrix_parts(ty)?.1, Vec::new());
                for location in &locations {
                    let arguments = [&[location.pointer], &location.coordinates[..]].concat();
                    decoded.extend(self.call_function(function, &arguments, element)?);
                }
                decoded
            }
        };
        let (component, bits) = (self.result_component(inst)?, self.tensor_layout(inst.word(2)?)?.0.clamp_value);
        let clamp_value = Term { ty: component, ..self.emit.with_bits(Op::BitwiseAnd, bits, mask(component.width())) };
        let mut terms = Vec::new();
        for ((location, loaded), &old) in locations.iter().zip(loaded).zip(old.iter()) {
            let inside = self.emit.select(location.is_clamped, clamp_value, loaded);
            terms.push(self.emit.select(location.is_clipped, old, inside));
        }
        Ok(terms)
    }

    /// The size of what a decode function's first parameter points at, rounded up to its alignment.
    fn block_size(&mut self, function: u32) -> Result<u64> {
        let mut insts = self.module.functions.get(&function).into_iter().flatten();
        let Some(parameter) = insts.find(|inst| inst.op == Op::FunctionParameter) else {
            return malformed("its decode function takes no pointer");
        };
        let block = self.pointer_type(self.ty(parameter.ty)?)?.1;
        let alignment = self.fields(block)?.iter().map(|field| field.size() as u64).max().unwrap_or(1);
        Ok(self.types.size(block).checked_next_multiple_of(alignment).unwrap_or(u64::MAX))
    }
}
