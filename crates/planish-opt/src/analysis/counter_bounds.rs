//! Bounds on counters: numbers that start as constants and move only by constant steps, inside loops with a bounded
//! number of trips. One is a scalar, or two components of a vector with a carry from one to the other, which
//! is how compilers of WGSL count to 2^64.
//!
//! A value is traced back through parameters, results, selects and steps, to constants. On the way from one of
//! those to the value, a step runs at most once for each trip of the loops that carry the counter. A loop that
//! starts it afresh does not count, and one that keeps it from trip to trip does, whatever its depth.

use planish_ir::{Construct, Op, Shape, Structure, Value, View};
use planish_spec::arith::{mask, sign_extend};
use rustc_hash::{FxHashMap, FxHashSet};

use super::induction::{self, Counted};
use super::range::Range;

/// How many operands may be followed in all, for each instruction of the body.
const EFFORT: usize = 16;

pub struct CounterBounds<'a> {
    view: View<'a>,
    structure: &'a Structure,
    /// For each loop that has been asked about, the test that bounds it best.
    bounds: FxHashMap<Construct, Option<Counted>>,
    effort: usize,
}

/// How the bits of a counter are laid out.
#[derive(Clone, Copy)]
pub struct Layout {
    /// Of the whole number.
    pub width: u32,
    /// For a pair, the component that has the low half.
    pub low: Option<usize>,
}

/// All that a value can come from.
#[derive(Default)]
struct Web {
    starts: Vec<Value>,
    steps: Vec<Step>,
    loops: Vec<Construct>,
}

struct Step {
    at: Value,
    from: Value,
    amount: i64,
    low: Option<usize>,
}

impl<'a> CounterBounds<'a> {
    pub fn new(view: View<'a>, structure: &'a Structure) -> CounterBounds<'a> {
        CounterBounds { view, structure, bounds: FxHashMap::default(), effort: view.body.len() * EFFORT }
    }

    /// Every number that `value` can be, if it is a counter that cannot wrap.
    pub fn range(&mut self, value: Value) -> Option<(Range, Layout)> {
        let web = self.trace(value)?;
        let (first, low) = web.steps.iter().map(|step| (step.at, step.low)).min()?;
        let width = self.view.globals.int_width(self.view.globals.scalar_type(self.view.ty(value)))?;
        let layout = Layout { width: if low.is_some() { width * 2 } else { width }, low };
        if layout.width > 64 || web.steps.iter().any(|step| step.low != low) {
            return None;
        }
        let mut runs: u64 = 1;
        for &construct in &web.loops {
            let Counted { test, most_trips, .. } = self.bound(construct)?;
            // What stands before the test also runs on the trip that fails it.
            let trips = most_trips.checked_add((first < self.structure.end(test)).into())?;
            runs = runs.checked_mul(trips.max(1))?;
        }
        let travel = |direction: i64| {
            let mut steps = web.steps.iter().filter(|step| step.amount.signum() == direction);
            steps.try_fold(0, |sum: u64, step| sum.checked_add(step.amount.unsigned_abs()))?.checked_mul(runs)
        };
        let starts: Vec<u64> =
            web.starts.iter().map(|&start| layout.number(self.view, start)).collect::<Option<_>>()?;
        let min = starts.iter().min()?.checked_sub(travel(-1)?)?;
        let max = starts.iter().max()?.checked_add(travel(1)?)?;
        (max <= mask(layout.width)).then(|| (Range::between(min, max), layout))
    }

    fn bound(&mut self, construct: Construct) -> Option<Counted> {
        let best = || induction::counts(self.view, self.structure, construct).min_by_key(|count| count.most_trips);
        *self.bounds.entry(construct).or_insert_with(best)
    }

    fn trace(&mut self, value: Value) -> Option<Web> {
        let (view, mut web) = (self.view, Web::default());
        let (mut seen, mut pending) = (FxHashSet::default(), vec![value]);
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            let before = pending.len();
            match view.definition(value) {
                _ if !value.is_local() => web.starts.push(value),
                (Op::Param, _) => {
                    let (marker, index) = self.structure.param_position(value)?;
                    if view.op(marker) == Op::Loop {
                        let construct = self.structure.construct(marker);
                        self.bound(construct)?;
                        web.loops.push(construct);
                    }
                    let edges = self.structure.edges(view.body, marker);
                    pending.extend(edges.map(|(edge, first)| view.values(edge)[first + index]));
                }
                (Op::Select, &[condition, a, b]) if view.shape(condition) == Shape::Bool => pending.extend([a, b]),
                _ => {
                    let step =
                        scalar_step(view, value).or_else(|| (0..2).find_map(|low| pair_step(view, value, low)))?;
                    pending.push(step.from);
                    web.steps.push(step);
                }
            }
            self.effort = self.effort.saturating_sub(pending.len() - before);
            if self.effort == 0 {
                return None;
            }
        }
        Some(web)
    }
}

impl Layout {
    /// The number that a constant of the counter's type stands for.
    pub fn number(self, view: View, constant: Value) -> Option<u64> {
        let globals = view.globals;
        let Some(low) = self.low else { return globals.as_int(constant) };
        let half = |index: usize| match view.op(constant) {
            Op::ConstantComposite => globals.as_int(view.values(constant)[index]),
            _ => globals.as_splat(constant),
        };
        Some(half(1 - low)? << (self.width / 2) | half(low)?)
    }
}

fn direction(op: Op) -> Option<i64> {
    match op {
        Op::IAdd => Some(1),
        Op::ISub => Some(-1),
        _ => None,
    }
}

fn scalar_step(view: View, at: Value) -> Option<Step> {
    let (op, &[from, amount]) = view.definition(at) else { return None };
    let direction = direction(op)?;
    let amount = sign_extend(view.globals.as_int(amount)?, view.globals.int_width(view.ty(at))?);
    Some(Step { at, from, amount: amount.checked_mul(direction)?, low: None })
}

/// A step of one in the component `low`, which carries into the other exactly when it wraps.
fn pair_step(view: View, at: Value, low: usize) -> Option<Step> {
    let Shape::Vector { len: 2, .. } = view.shape(at) else { return None };
    let globals = view.globals;
    let ones = mask(globals.int_width(globals.scalar_type(view.ty(at)))?);
    let whole = |part: Value, index: usize| match view.definition(part) {
        (Op::CompositeExtract, &[whole]) if view.literals(part) == [index as u32] => Some(whole),
        _ => None,
    };
    let (op, from, amounts, new_low) = match view.definition(at) {
        // naga's is one operation on the vector, and Tint's is one on each component.
        (Op::CompositeConstruct, halves @ [_, _]) => {
            let (op, &[old_low, one]) = view.definition(halves[low]) else { return None };
            let (high_op, &[old_high, carry]) = view.definition(halves[1 - low]) else { return None };
            let from = whole(old_low, low).filter(|&from| high_op == op && whole(old_high, 1 - low) == Some(from))?;
            (op, from, [one, carry], Some(halves[low]))
        }
        (op, &[from, amounts]) => {
            let (Op::CompositeConstruct, amounts @ [_, _]) = view.definition(amounts) else { return None };
            (op, from, [amounts[low], amounts[1 - low]], None)
        }
        _ => return None,
    };
    let amount = direction(op)?;
    let (Op::Select, &[wraps, carried, otherwise]) = view.definition(amounts[1]) else { return None };
    let (Op::IEqual, &[tested, edge]) = view.definition(wraps) else { return None };
    let (before, after) = if amount > 0 { (ones, 0) } else { (0, ones) };
    if Some(tested) != new_low && whole(tested, low) != Some(from) {
        return None;
    }
    let expected = if Some(tested) == new_low { after } else { before };
    let constants = [amounts[0], carried, otherwise, edge].map(|constant| globals.as_int(constant));
    let is_pair = matches!(view.shape(from), Shape::Vector { len: 2, .. });
    (is_pair && constants == [1, 1, 0, expected].map(Some)).then_some(Step { at, from, amount, low: Some(low) })
}
