//! Types whose representation is the device's affair. Each is given one as a scalar or an array.

use planish_spec::arith::Scalar;
use planish_spec::{Op, Scope};

use super::emitter::U32;
use super::ray_queries::QUERY_SCALARS;
use super::{Inst, Loader, Result};
use crate::TypeId;
use crate::code::matrices::{Clamp, Matrix, ViewType};
use crate::error::{malformed, unsupported};
use crate::interface::case_name;
use crate::small_floats::SmallFloat;
use crate::types::{ADDRESS, Shape};

const MAX_MATRIX_ELEMENTS: u64 = 1 << 16;

/// What a type's shape does not say.
#[derive(Clone)]
pub enum Opaque {
    SmallFloat,
    Matrix(Matrix),
    TensorLayout(Clamp),
    TensorView(ViewType),
    AccelerationStructure,
    RayQuery,
}

impl Loader<'_> {
    pub(super) fn declare_opaque_type(&mut self, inst: &Inst<'_>) -> Result<()> {
        let mut small_float = None;
        let (shape, opaque) = match inst.op {
            Op::TypeFloat => {
                let format = match (inst.word(0)?, case_name("FPEncoding", inst.word(1)?)) {
                    (16, "BFloat16KHR") => SmallFloat::BFloat16,
                    (8, "Float8E4M3EXT") => SmallFloat::E4M3,
                    (8, "Float8E5M2EXT") => SmallFloat::E5M2,
                    (width, name) => return unsupported(format!("{width}-bit floats of the encoding {name}")),
                };
                small_float = Some(format);
                (Shape::Scalar { ty: Scalar::Int(format.width()), signed: false }, Opaque::SmallFloat)
            }
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                let (element, matrix) = (self.ty(inst.word(0)?)?, self.matrix_type(inst)?);
                if !matches!(self.types[element].shape, Shape::Scalar { .. }) {
                    return malformed("its components are not scalars");
                }
                (self.array_of(element, matrix.length()), Opaque::Matrix(matrix))
            }
            Op::TypeTensorLayoutNV => {
                let modes = [Clamp::Undefined, Clamp::Constant, Clamp::ToEdge, Clamp::Repeat, Clamp::Mirror];
                let Some(&clamp) = modes.get(self.known(inst, 1)? as usize) else {
                    return malformed("its clamp mode is unknown");
                };
                let dimensions = self.tensor_dimensions(inst)?;
                (self.scalars(U32, 5 * dimensions + 1), Opaque::TensorLayout(clamp))
            }
            Op::TypeTensorViewNV => {
                let (dimensions, has_dimensions) = (self.tensor_dimensions(inst)?, self.known(inst, 1)? != 0);
                let axis = |index| Ok(self.known(inst, 2 + index as usize)? as usize);
                let permutation = (0..dimensions).map(axis).collect::<Result<Vec<_>>>()?;
                if !(0..permutation.len()).all(|axis| permutation.contains(&axis)) {
                    return malformed("its dimensions are not a permutation");
                }
                (self.scalars(U32, 2 * dimensions + 4), Opaque::TensorView(ViewType { has_dimensions, permutation }))
            }
            Op::TypeAccelerationStructureKHR => {
                (Shape::Scalar { ty: ADDRESS, signed: false }, Opaque::AccelerationStructure)
            }
            Op::TypeRayQueryKHR => (self.scalars(ADDRESS, QUERY_SCALARS), Opaque::RayQuery),
            op => return unsupported(format!("Op{op}")),
        };
        let ty = self.types.add(shape);
        self.types.0[ty.0 as usize].small_float = small_float;
        self.type_ids.insert(inst.id, ty);
        self.opaque.insert(ty, opaque);
        Ok(())
    }

    fn matrix_type(&mut self, inst: &Inst<'_>) -> Result<Matrix> {
        let invocations = match self.known(inst, 1)? as u32 {
            Scope::Workgroup => self.workgroup_invocations,
            Scope::Subgroup => self.workgroup_invocations.min(self.setup.subgroup_size),
            _ => return unsupported("cooperative matrices that span more than a workgroup"),
        };
        let (rows, columns) = (self.known(inst, 2)?, self.known(inst, 3)?);
        match rows.saturating_mul(columns) {
            0 => malformed("it has no elements"),
            1..=MAX_MATRIX_ELEMENTS => Ok(Matrix { rows: rows as u32, columns: columns as u32, invocations }),
            _ => unsupported(format!("cooperative matrices of more than {MAX_MATRIX_ELEMENTS} elements")),
        }
    }

    fn tensor_dimensions(&mut self, inst: &Inst<'_>) -> Result<u32> {
        match self.known(inst, 0)? {
            count @ 1..=5 => Ok(count as u32),
            _ => malformed("a tensor has 1 to 5 dimensions"),
        }
    }

    fn array_of(&self, element: TypeId, length: u32) -> Shape {
        Shape::Array { element, length: Some(length), stride: self.types.size(element), is_vector: false }
    }

    fn scalars(&mut self, ty: Scalar, count: u32) -> Shape {
        let element = self.types.add(Shape::Scalar { ty, signed: false });
        self.array_of(element, count)
    }
}
