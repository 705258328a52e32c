//! Ray queries. A query is a private variable that holds its ray and how far it has come, and the stand-in is asked
//! about those. Nothing is logged, since a query whose results are unused may be removed.

use planish_spec::Op;
use planish_spec::arith::Scalar;

use super::emitter::{F32, U32};
use super::opaque::Opaque;
use super::{Inst, Loader, Result, Value};
use crate::code::Term;
use crate::error::{malformed, unsupported};
use crate::types::ADDRESS;

pub const QUERY_SCALARS: u32 = 15;
/// The acceleration structure, flags, cull mask, origin, least distance, direction and greatest distance.
const RAY: [Scalar; 11] = [ADDRESS, U32, U32, F32, F32, F32, F32, F32, F32, F32, F32];
/// The number of a candidate that comes after all others.
const TERMINATED: u32 = 1 << 16;
/// Cases of `RayQueryCommittedIntersectionType`.
const TRIANGLE: u32 = 1;
const GENERATED: u32 = 2;

struct Query {
    ray: Vec<Term>,
    /// The number of the present candidate, from 1.
    candidate: Term,
    /// The number of the committed intersection, its type, and its distance if the shader gave one.
    committed: [Term; 3],
}

impl Loader<'_> {
    pub(super) fn ray_query(&mut self, inst: &Inst<'_>) -> Result<()> {
        let pointer = self.operand(inst, 0)?;
        let mut query = self.load_query(&pointer)?;
        let zero = self.emit.uint(0);
        match inst.op {
            Op::RayQueryInitializeKHR => {
                query = Query { ray: self.concatenate(inst.rest(1))?, candidate: zero, committed: [zero; 3] };
            }
            Op::RayQueryProceedKHR => {
                let has_candidate = self.proceed(&mut query);
                self.define(inst, vec![has_candidate])?;
            }
            Op::RayQueryTerminateKHR => query.candidate = self.emit.uint(TERMINATED),
            Op::RayQueryConfirmIntersectionKHR => query.committed = [query.candidate, self.emit.uint(TRIANGLE), zero],
            Op::RayQueryGenerateIntersectionKHR => {
                query.committed = [query.candidate, self.emit.uint(GENERATED), self.scalar(inst, 1)?];
            }
            _ => {
                let terms = self.read_query(inst, &query)?;
                return self.define(inst, terms);
            }
        }
        self.store(&pointer, &[&query.ray[..], &[query.candidate], &query.committed].concat())
    }

    fn load_query(&mut self, pointer: &Value) -> Result<Query> {
        let is_query = matches!(self.opaque.get(&self.pointer_type(pointer.ty)?.1), Some(Opaque::RayQuery));
        let types = RAY.into_iter().chain([U32, U32, U32, F32]);
        let terms: Vec<Term> =
            self.load(pointer)?.into_iter().zip(types).map(|(term, ty)| Term { ty, ..term }).collect();
        match terms[..] {
            [ref ray @ .., candidate, number, kind, distance] if is_query => {
                Ok(Query { ray: ray.to_vec(), candidate, committed: [number, kind, distance] })
            }
            _ => malformed("a ray query is expected"),
        }
    }

    /// A ray has up to three candidates. Before each, and at the end, it may meet an opaque triangle.
    fn proceed(&mut self, query: &mut Query) -> Term {
        let op = Op::RayQueryProceedKHR;
        let count = self.ask(op, &query.ray, [U32])[0];
        let count = self.emit.with_bits(Op::UMod, count, 4);
        let is_live = self.emit.compare(Op::ULessThanEqual, query.candidate, count);
        let is_opaque = self.ask(op, &[&query.ray[..], &[query.candidate]].concat(), [Scalar::Bool])[0];
        let commits = self.emit.binary(Op::LogicalAnd, is_live, is_opaque);
        let opaque = [self.emit.unary(Op::Not, query.candidate), self.emit.uint(TRIANGLE), self.emit.uint(0)];
        query.committed = [0, 1, 2].map(|index| self.emit.select(commits, opaque[index], query.committed[index]));
        query.candidate = self.emit.with_bits(Op::IAdd, query.candidate, 1);
        self.emit.compare(Op::ULessThanEqual, query.candidate, count)
    }

    fn read_query(&mut self, inst: &Inst<'_>, query: &Query) -> Result<Vec<Term>> {
        let is_committed = inst.operands.len() > 1 && self.known(inst, 1)? != 0;
        let [_, kind, distance] = query.committed;
        match inst.op {
            Op::RayQueryGetRayFlagsKHR => return Ok(query.ray[1..2].to_vec()),
            Op::RayQueryGetWorldRayOriginKHR => return Ok(query.ray[3..6].to_vec()),
            Op::RayQueryGetRayTMinKHR => return Ok(query.ray[6..7].to_vec()),
            Op::RayQueryGetWorldRayDirectionKHR => return Ok(query.ray[7..10].to_vec()),
            Op::RayQueryGetIntersectionTypeKHR if is_committed => return Ok(vec![kind]),
            op if inst.id == 0 => return unsupported(format!("Op{op}")),
            _ => {}
        }
        let which = if is_committed { &query.committed[..] } else { std::slice::from_ref(&query.candidate) };
        let answers = self.ask_for(inst.op, &[&query.ray, which].concat(), self.ty(inst.ty)?)?;
        Ok(match (inst.op, &answers[..]) {
            (Op::RayQueryGetIntersectionTypeKHR, &[answer]) => vec![self.emit.with_bits(Op::BitwiseAnd, answer, 1)],
            (Op::RayQueryGetIntersectionTKHR, &[answer]) if is_committed => {
                let is_generated = self.emit.equals(kind, GENERATED.into());
                vec![self.emit.select(is_generated, distance, answer)]
            }
            _ => answers,
        })
    }
}
