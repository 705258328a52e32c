//! Constants, with specialisation constants at the values that the setup gives.

use planish_spec::{Decoration, Op};

use super::{Inst, Loader, Result};
use crate::SpecConstant;
use crate::error::{malformed, unsupported};
use crate::types::Shape;

impl Loader<'_> {
    pub(super) fn constant(&mut self, inst: &Inst<'_>) -> Result<()> {
        let op = match inst.op {
            Op::ConstantTrue | Op::ConstantFalse | Op::Constant => return self.scalar_constant(inst),
            Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant => return self.scalar_constant(inst),
            Op::ConstantNull => {
                let zeros =
                    self.fields(self.ty(inst.ty)?)?.iter().map(|field| self.emit.constant(field.ty, 0)).collect();
                return self.define(inst, zeros);
            }
            Op::SpecConstantOp => {
                return self.pure(&Inst { op: Op(inst.word(0)? as u16), operands: inst.rest(1), ..*inst });
            }
            Op::ConstantComposite | Op::SpecConstantComposite => Op::CompositeConstruct,
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                Op::CompositeConstructReplicateEXT
            }
            Op::Undef => Op::Undef,
            op => return unsupported(format!("Op{op}")),
        };
        self.pure(&Inst { op, ..*inst })
    }

    fn scalar_constant(&mut self, inst: &Inst<'_>) -> Result<()> {
        let id = self.spec_constant(inst)?.map(|constant| constant.id);
        let given = self.setup.constants.iter().rfind(|&&(given, _)| Some(given) == id);
        let bits = given.map_or(self.default_bits(inst)?, |&(_, bits)| bits);
        let term = self.emit.constant(self.result_component(inst)?, bits);
        self.define(inst, vec![term])
    }

    fn default_bits(&self, inst: &Inst<'_>) -> Result<u64> {
        match inst.op {
            Op::ConstantTrue | Op::SpecConstantTrue => Ok(1),
            Op::ConstantFalse | Op::SpecConstantFalse => Ok(0),
            _ => inst.literal(0, self.result_component(inst)?.width()),
        }
    }

    /// What an instruction declares, if that is a constant which the application can set.
    pub(super) fn spec_constant(&self, inst: &Inst<'_>) -> Result<Option<SpecConstant>> {
        if !matches!(inst.op, Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant) {
            return Ok(None);
        }
        let Some(id) = self.module.decoration((inst.id, None), Decoration::SpecId) else { return Ok(None) };
        let Shape::Scalar { ty, signed } = self.types[self.ty(inst.ty)?].shape else {
            return malformed("it is not a scalar");
        };
        Ok(Some(SpecConstant {
            id,
            name: self.module.name((inst.id, None)),
            ty,
            signed,
            default: self.default_bits(inst)?,
        }))
    }
}
