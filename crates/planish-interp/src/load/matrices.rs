//! Cooperative matrices. An invocation's share of one is an array, so only what involves the others is lowered here.

use planish_spec::arith::Scalar;
use planish_spec::{Decoration, Op};

use super::emitter::U32;
use super::opaque::Opaque;
use super::variables::is_private;
use super::{Inst, Loader, Result, Value};
use crate::TypeId;
use crate::code::matrices::{Addressing, Locate, Location, Matrix, MatrixOperation, MatrixValue};
use crate::code::{Instruction, Term};
use crate::error::{malformed, unsupported};
use crate::types::{ADDRESS, Shape};

/// Bits of `CooperativeMatrixOperands`. The first four say that A, B, C and the result are signed.
const RESULT_IS_SIGNED: u32 = 8;
const SATURATES: u32 = 16;
/// Bits of `CooperativeMatrixReduce`.
const REDUCE_ROWS: u32 = 1;
const REDUCE_COLUMNS: u32 = 2;
const REDUCE_2X2: u32 = 4;

impl Loader<'_> {
    pub(super) fn matrix(&self, ty: TypeId) -> Option<Matrix> {
        if let Some(&Opaque::Matrix(matrix)) = self.opaque.get(&ty) { Some(matrix) } else { None }
    }

    /// The shape of a type that must be a cooperative matrix, and the type of its components.
    pub(super) fn matrix_parts(&self, ty: TypeId) -> Result<(Matrix, TypeId)> {
        match (self.matrix(ty), &self.types[ty].shape) {
            (Some(matrix), &Shape::Array { element, .. }) => Ok((matrix, element)),
            _ => malformed("a cooperative matrix is expected"),
        }
    }

    pub(super) fn matrix_instruction(&mut self, inst: &Inst<'_>) -> Result<()> {
        let terms = match inst.op {
            Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV => return self.pure(inst),
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV => {
                let (ty, pointer) = (self.ty(inst.ty)?, self.operand(inst, 0)?);
                let locations = self.locate_strided(inst, ty, &pointer, 1)?;
                self.load_components(ty, &pointer, &locations)?
            }
            Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV => {
                let (pointer, object) = (self.operand(inst, 0)?, self.operand(inst, 1)?);
                let locations = self.locate_strided(inst, object.ty, &pointer, 2)?;
                return self.store_components(&object, &pointer, &locations);
            }
            Op::CooperativeMatrixLoadTensorNV => self.load_tensor(inst)?,
            Op::CooperativeMatrixStoreTensorNV => return self.store_tensor(inst),
            Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => self.mul_add(inst)?,
            Op::CooperativeMatrixConvertUseEXT if !self.is_transposed(inst) => self.terms(inst, 0)?.to_vec(),
            Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV => self.transpose(inst)?,
            Op::CooperativeMatrixReduceEXT => self.reduce_matrix(inst)?,
            Op::CooperativeMatrixPerElementOpEXT => self.per_element(inst)?,
            op => return unsupported(format!("Op{op}")),
        };
        self.define(inst, terms)
    }

    pub(super) fn is_transposed(&self, inst: &Inst<'_>) -> bool {
        self.module.has((inst.id, None), Decoration::CooperativeMatrixTransposeEXT)
    }

    fn matrix_value(&self, value: &Value) -> Result<MatrixValue> {
        let (matrix, element) = self.matrix_parts(value.ty)?;
        let is_signed = matches!(self.types[element].shape, Shape::Scalar { signed: true, .. });
        Ok(MatrixValue {
            matrix,
            components: value.terms[..].into(),
            is_signed,
            small_float: self.small_float(element),
        })
    }

    fn matrix_operand(&mut self, inst: &Inst<'_>, index: usize) -> Result<MatrixValue> {
        let value = self.operand(inst, index)?;
        self.matrix_value(&value)
    }

    fn matrix_result(&mut self, inst: &Inst<'_>) -> Result<MatrixValue> {
        let ty = self.ty(inst.ty)?;
        let terms = self.fresh(ty)?.into();
        self.matrix_value(&Value { ty, terms })
    }

    fn push_matrix(&mut self, operation: MatrixOperation) {
        self.emit.push(Instruction::Matrix(Box::new(operation)));
    }

    /// `at` is the first of the two operands that give the layout and the stride.
    fn locate_strided(&mut self, inst: &Inst<'_>, ty: TypeId, pointer: &Value, at: usize) -> Result<Box<[Location]>> {
        let is_nv = matches!(inst.op, Op::CooperativeMatrixLoadNV | Op::CooperativeMatrixStoreNV);
        let (layout, stride) = if is_nv { (at + 1, at) } else { (at, at + 1) };
        let is_column_major = match self.known(inst, layout)? {
            layout @ (0 | 1) => layout == 1,
            _ => return unsupported("cooperative matrices that are stored neither by row nor by column"),
        };
        let (stride, unit) = (self.scalar(inst, stride)?.row, self.types.size(self.pointer_type(pointer.ty)?.1));
        self.locate(inst, ty, pointer, Addressing::Strided { stride, unit, is_column_major }, None)
    }

    /// `block` is the size of what a decode function is given, if there is one.
    pub(super) fn locate(
        &mut self,
        inst: &Inst<'_>,
        ty: TypeId,
        pointer: &Value,
        addressing: Addressing,
        block: Option<u64>,
    ) -> Result<Box<[Location]>> {
        let (matrix, element) = self.matrix_parts(ty)?;
        if is_private(self.pointer_type(pointer.ty)?.0) {
            return malformed("a cooperative matrix is kept in an invocation's own memory");
        }
        let coordinates = match &addressing {
            Addressing::Tensor { layout, .. } if block.is_some() => 2 * layout.axes.len(),
            _ => 0,
        };
        self.spend(matrix.length().into())?;
        let location = |_| Location {
            pointer: self.emit.fresh(ADDRESS),
            is_clipped: self.emit.fresh(Scalar::Bool),
            is_clamped: self.emit.fresh(Scalar::Bool),
            coordinates: (0..coordinates).map(|_| self.emit.fresh(U32)).collect(),
        };
        let to: Box<[Location]> = (0..matrix.length()).map(location).collect();
        self.push_matrix(MatrixOperation::Locate(Locate {
            to: to.clone(),
            matrix,
            pointer: pointer.terms[0].row,
            size: block.unwrap_or(self.types.size(element)),
            addressing,
            is_store: inst.id == 0,
        }));
        Ok(to)
    }

    /// A pointer to each component of a matrix, in the storage class of `base`.
    fn component_pointers(&mut self, matrix: TypeId, base: &Value, locations: &[Location]) -> Result<Vec<Value>> {
        let (class, pointee) = (self.pointer_type(base.ty)?.0, self.matrix_parts(matrix)?.1);
        let ty = self.types.add(Shape::Pointer { class, pointee, stride: 0 });
        Ok(locations.iter().map(|location| Value { ty, terms: [location.pointer].into() }).collect())
    }

    pub(super) fn load_components(&mut self, ty: TypeId, base: &Value, locations: &[Location]) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        for pointer in self.component_pointers(ty, base, locations)? {
            terms.extend(self.load(&pointer)?);
        }
        Ok(terms)
    }

    pub(super) fn store_components(&mut self, object: &Value, base: &Value, locations: &[Location]) -> Result<()> {
        let pointers = self.component_pointers(object.ty, base, locations)?;
        pointers.iter().zip(object.terms.iter()).try_for_each(|(pointer, &term)| self.store(pointer, &[term]))
    }

    fn mul_add(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let mut to = self.matrix_result(inst)?;
        let mut operands =
            [self.matrix_operand(inst, 0)?, self.matrix_operand(inst, 1)?, self.matrix_operand(inst, 2)?];
        let [a, b, c] = operands.each_ref().map(|operand| operand.matrix);
        let product = Matrix { columns: b.columns, ..a };
        if (a.columns, a.invocations) != (b.rows, b.invocations) || c != product || to.matrix != product {
            return malformed("the shapes of its matrices do not fit");
        }
        let flags = inst.operands.get(3).copied().unwrap_or(0);
        if inst.op == Op::CooperativeMatrixMulAddKHR {
            (0..).zip(&mut operands).for_each(|(bit, operand)| operand.is_signed = flags >> bit & 1 != 0);
            to.is_signed = flags & RESULT_IS_SIGNED != 0;
        }
        let terms = to.components.to_vec();
        self.push_matrix(MatrixOperation::MulAdd { to, operands, saturates: flags & SATURATES != 0 });
        Ok(terms)
    }

    /// New rows for a matrix, and a table with an entry for each row and column.
    fn tabulate(
        &mut self,
        matrix: Matrix,
        ty: Scalar,
        entry: impl Fn([u32; 2]) -> u32,
    ) -> Result<(MatrixValue, Box<[u32]>)> {
        self.spend(matrix.elements().into())?;
        let components = (0..matrix.length()).map(|_| self.emit.fresh(ty)).collect();
        let table = (0..matrix.elements()).map(|element| entry(matrix.coordinates(element))).collect();
        Ok((MatrixValue { matrix, components, is_signed: false, small_float: None }, table))
    }

    fn constant_matrix(&mut self, matrix: Matrix, ty: Scalar, value: impl Fn([u32; 2]) -> u32) -> Result<Box<[Term]>> {
        let (to, values) = self.tabulate(matrix, ty, value)?;
        self.push_matrix(MatrixOperation::Constant { to: to.clone(), values });
        Ok(to.components)
    }

    /// A matrix whose element at each row and column is that of `from` at the `source` of those.
    fn rearrange(
        &mut self,
        from: &MatrixValue,
        matrix: Matrix,
        source: impl Fn([u32; 2]) -> [u32; 2],
    ) -> Result<MatrixValue> {
        if matrix.invocations != from.matrix.invocations {
            return malformed("the scopes of its matrices differ");
        }
        let (to, sources) = self.tabulate(matrix, from.components[0].ty, |at| {
            let [row, column] = source(at);
            row.saturating_mul(from.matrix.columns).saturating_add(column)
        })?;
        self.push_matrix(MatrixOperation::Rearrange { to: to.clone(), from: from.clone(), sources });
        Ok(to)
    }

    fn transpose(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let (from, (matrix, _)) = (self.matrix_operand(inst, 0)?, self.matrix_parts(self.ty(inst.ty)?)?);
        Ok(self.rearrange(&from, matrix, |[row, column]| [column, row])?.components.into())
    }

    /// Combines elements in pairs that are ever further apart, which leaves each result in the first of its elements.
    fn reduce_matrix(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let (mut partial, (result, element)) = (self.matrix_operand(inst, 0)?, self.matrix_parts(self.ty(inst.ty)?)?);
        let (matrix, mode, function) = (partial.matrix, inst.word(1)?, inst.word(2)?);
        let size = [matrix.rows, matrix.columns];
        let reduces = [mode & REDUCE_COLUMNS != 0, mode & REDUCE_ROWS != 0];
        for axis in 0..2 {
            let extent = if mode == REDUCE_2X2 {
                2
            } else if reduces[axis] {
                size[axis]
            } else {
                1
            };
            for distance in (0..).map(|step| 1 << step).take_while(|&distance| distance < extent) {
                let has_partner =
                    |at: [u32; 2]| at[axis].is_multiple_of(2 * distance) && at[axis] + distance < size[axis];
                let partners = self.rearrange(&partial, matrix, |mut at| {
                    at[axis] += if has_partner(at) { distance } else { 0 };
                    at
                })?;
                let conditions = self.constant_matrix(matrix, Scalar::Bool, |at| has_partner(at).into())?;
                for (index, own) in partial.components.iter_mut().enumerate() {
                    let combined = self.call_function(function, &[*own, partners.components[index]], element)?[0];
                    *own = self.emit.select(conditions[index], combined, *own);
                }
            }
        }
        let first = |at: [u32; 2]| {
            [0, 1].map(|axis| {
                if mode == REDUCE_2X2 {
                    2 * at[axis]
                } else if reduces[axis] {
                    0
                } else {
                    at[axis]
                }
            })
        };
        Ok(self.rearrange(&partial, result, first)?.components.into())
    }

    fn per_element(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let (matrix, element) = self.matrix_parts(self.ty(inst.ty)?)?;
        // For each argument, its scalars in each call.
        let mut arguments: Vec<Vec<Vec<Term>>> = Vec::new();
        let one_each = |components: &[Term]| components.iter().map(|&term| vec![term]).collect();
        for axis in 0..2 {
            arguments.push(one_each(&self.constant_matrix(matrix, U32, |at| at[axis])?));
        }
        for index in (0..inst.operands.len()).filter(|&index| index != 1) {
            let value = self.operand(inst, index)?;
            arguments.push(if self.matrix(value.ty).is_some() {
                // The function may write memory, so padding must hold the very element that it stands for.
                let from = self.matrix_value(&value)?;
                one_each(&self.rearrange(&from, matrix, |at| at)?.components)
            } else {
                self.spend(value.terms.len() as u64 * u64::from(matrix.length()))?;
                vec![value.terms.to_vec(); matrix.length() as usize]
            });
        }
        let mut terms = Vec::new();
        for component in 0..matrix.length() as usize {
            let scalars: Vec<Term> = arguments.iter().flat_map(|argument| &argument[component]).copied().collect();
            terms.extend(self.call_function(inst.word(1)?, &scalars, element)?);
        }
        Ok(terms)
    }
}
