//! A store of one struct type through a pointer to another with the same members. HLSL compilers write
//! these, and `spirv-val --relax-struct-store` accepts them. The value is rebuilt, member by member.

use planish_ir::{Op, Shape, Type, Value, Values};

use super::decode::Raw;
use super::instruction::Reader;
use super::{ReadError, Result, unsupported};

/// It bounds the recursion.
const MAX_DEPTH: usize = 32;

impl Reader<'_, '_> {
    /// Replaces the store that has just been read with `error`, if it is of this kind.
    #[cold]
    pub fn mend_store(&mut self, raw: &Raw, error: ReadError) -> Result<()> {
        self.decoder.decode(raw)?;
        let &[pointer, value, ..] = &self.decoder.values[..] else { return Err(error) };
        let Some(wanted) = self.globals.pointee(self.view().ty(pointer)) else { return Err(error) };
        let store = self.out.body.end().previous();
        let inst = self.out.body[store];
        self.out.body.truncate(store);
        self.decoder.values[1] = self.convert(raw, value, wanted, 0)?.ok_or(error)?;
        let store = self.out.body.push(inst, &self.decoder.values, &self.decoder.literals);
        self.check(raw, store)
    }

    fn convert(&mut self, raw: &Raw, value: Value, wanted: Type, depth: usize) -> Result<Option<Value>> {
        let given = self.view().ty(value);
        if given == wanted {
            return Ok(Some(value));
        }
        let is_struct = |ty: Type| self.globals.shape(ty) == Shape::Struct;
        if !is_struct(given) || !is_struct(wanted) {
            return Ok(None);
        }
        let [from, to] = [given, wanted].map(|ty| Values::from_slice(self.globals.values(ty.0)));
        if from.len() != to.len() {
            return Ok(None);
        }
        if depth == MAX_DEPTH || self.decoder.growth.take(from.len()).is_none() {
            return Err(unsupported(raw.offset, "a store between struct types is past the limit on growth"));
        }
        let mut members = Values::new();
        for (index, (from, to)) in (0..).zip(from.into_iter().zip(to)) {
            let member = self.out.compute(Op::CompositeExtract, Type(from), &[value], &[index]);
            let Some(member) = self.convert(raw, member, Type(to), depth + 1)? else { return Ok(None) };
            members.push(member);
        }
        Ok(Some(self.out.compute(Op::CompositeConstruct, wanted, &members, &[])))
    }
}
