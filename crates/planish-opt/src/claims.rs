//! All that the analyses say of a module, as a list that a test can hold against a run of it.

use planish_ir::analysis::{Across, Position, Uniformity};
use planish_ir::{FunctionId, Module, Op, Role, Shape, Structure, Value, View};

use crate::analysis::calls::CallGraph;
use crate::analysis::counter_bounds::CounterBounds;
use crate::analysis::range::{self, Range};
use crate::analysis::{built_ins, induction};
use crate::context::{Context, Goal};
use crate::passes::simplify;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub subject: Position,
    pub property: Property,
}

/// What holds of an instruction each time that it runs. Nothing is claimed of an undefined value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Its result is in this range. If that is a pair of components, `low` is the one with the low half.
    InRange { range: Range, low: Option<usize> },
    /// It is the test of a loop, which stays in the loop at most `most` times, and `exactly` times if it ever leaves.
    Trips { most: u64, exactly: Option<u64> },
    /// Its result is the same in all the invocations that compute it together.
    UniformValue,
    /// All the invocations of a workgroup come to it together.
    UniformControl,
}

/// Simplifies the module, since the ranges that `simplify` finds are of its output, and gives the claims about that.
pub fn claims(module: &mut Module) -> Vec<Claim> {
    module.globals.input_limits = built_ins::input_limits(module);
    let (calls, mut claims) = (CallGraph::of(module), Vec::new());
    for &function in &calls.order {
        let ranges = Context::lend(module, &calls, Goal::Speed, function, simplify::run_for_ranges);
        let view = module.view(function);
        claims.extend(view.body.iter().zip(ranges).filter_map(|(at, range)| in_range(view, function, at, range)));
    }
    let uniformities = Uniformity::of_module(module, Across::Workgroup, &[]);
    for &function in &calls.order {
        let view = module.view(function);
        let structure = Structure::of(view.body);
        of_values(view, &structure, function, &mut claims);
        of_loops(view, &structure, function, &mut claims);
        of_invocations(view, &structure, function, &uniformities[function], &mut claims);
    }
    claims
}

/// A claim, unless the range says nothing.
fn in_range(view: View, function: FunctionId, at: Value, range: Range) -> Option<Claim> {
    let full = Range::full(range::width_of(view.globals, view.ty(at))?);
    let claim = Claim { subject: Position { function, at }, property: Property::InRange { range, low: None } };
    (range != full && range != Range::ANYTHING).then_some(claim)
}

fn of_values(view: View, structure: &Structure, function: FunctionId, claims: &mut Vec<Claim>) {
    for at in view.body.iter() {
        claims.extend(in_range(view, function, at, range::of_value(view, at)));
        if matches!(view.op(at), Op::Param | Op::IAdd | Op::ISub | Op::Select | Op::CompositeConstruct)
            && let Some((range, layout)) = CounterBounds::new(view, structure).range(at)
        {
            let property = Property::InRange { range, low: layout.low };
            claims.push(Claim { subject: Position { function, at }, property });
        }
    }
}

fn of_loops(view: View, structure: &Structure, function: FunctionId, claims: &mut Vec<Claim>) {
    let loops = structure.in_order().filter(|&construct| view.op(construct) == Op::Loop);
    for counted in loops.flat_map(|construct| induction::counts(view, structure, construct)) {
        claims.extend(in_range(view, function, counted.counter, counted.range));
        let property = Property::Trips { most: counted.most_trips, exactly: counted.trips };
        claims.push(Claim { subject: Position { function, at: counted.test.opener() }, property });
    }
}

/// Only numbers and vectors are listed, and control only where it may change.
fn of_invocations(
    view: View,
    structure: &Structure,
    function: FunctionId,
    whole: &Uniformity,
    claims: &mut Vec<Claim>,
) {
    let alone = Uniformity::of_function(view, structure, Across::Command);
    let mut claim = |at, property| claims.push(Claim { subject: Position { function, at }, property });
    let mut follows_marker = true;
    for at in view.body.iter() {
        let is_number =
            matches!(view.shape(at), Shape::Bool | Shape::Int { .. } | Shape::Float { .. } | Shape::Vector { .. });
        if is_number && (whole.is_uniform(at) || alone.is_uniform(at)) {
            claim(at, Property::UniformValue);
        }
        match view.body.role(at) {
            Role::Param => {}
            // Nothing can stand between a switch and its first case, or after a terminator.
            Role::Divider | Role::End => follows_marker = true,
            role => {
                if follows_marker && whole.control_divergence(at).is_none() {
                    claim(at, Property::UniformControl);
                }
                follows_marker = role == Role::Opener;
            }
        }
    }
}
