//! Adds to a module a call of `DebugPrintf` for each claim. Each line starts with the claim's index.
//!
//! | claim | the rest of the line |
//! | --- | --- |
//! | a range | the value |
//! | trips | an [`Event`] |
//! | a uniform value | the value, and that of the first active invocation |
//! | uniform control | a ballot of the active invocations |

use anyhow::{Context, Result};
use planish_ir::{Editor, Globals, Inst, Module, Op, Structure, Value, View};
use planish_opt::{Claim, Property};
use planish_spec::Scope;
use planish_spec::binary::encode_string;
use planish_spirv::WriteOptions;

#[derive(Clone, Copy)]
pub enum Event {
    /// The loop starts.
    Enter,
    /// The test stays in the loop.
    Stay,
    Leave,
}

/// What one call prints.
enum Probe {
    Value(Value),
    Event(Event),
    ValueAndFirst(Value),
    Ballot,
}

/// The result is only for the interpreter: it declares no capabilities for what is added.
pub fn instrument(mut module: Module, claims: &[Claim]) -> Result<Vec<u32>> {
    let Module { globals, functions, .. } = &mut module;
    let import = globals.declare(Inst::untyped(Op::ExtInstImport), &[], &encode_string("NonSemantic.DebugPrintf"));
    let format = globals.declare(Inst::untyped(Op::String), &[], &encode_string(""));
    for (id, function) in functions.iter_mut() {
        let (structure, mut planned) = (Structure::of(&function.body), Vec::new());
        for (index, &claim) in (0..).zip(claims).filter(|(_, claim)| claim.subject.function == id) {
            let probes = plan(View::new(globals, &function.body), &structure, claim).context("a test is in no loop")?;
            planned.extend(probes.into_iter().map(|(before, probe)| (index, before, probe)));
        }
        let mut editor = Editor::new(&mut function.body);
        for (index, before, probe) in planned {
            let mut operands = vec![import, format, globals.u32_constant(index)];
            operands.extend(arguments(globals, &mut editor, before, probe));
            editor.before(before).compute(Op::ExtInst, globals.void_type(), &operands, &[DEBUG_PRINTF]);
        }
        editor.finish();
    }
    Ok(planish_spirv::write(module, WriteOptions::default())?)
}

const DEBUG_PRINTF: u32 = 1;

/// The probes of a claim, each with the instruction that it goes before.
fn plan(view: View, structure: &Structure, Claim { subject, property }: Claim) -> Option<Vec<(Value, Probe)>> {
    let at = subject.at;
    Some(match property {
        Property::InRange { .. } => vec![(view.body.skip_params(at), Probe::Value(at))],
        Property::UniformValue => vec![(view.body.skip_params(at), Probe::ValueAndFirst(at))],
        Property::UniformControl => vec![(at, Probe::Ballot)],
        Property::Trips { .. } => {
            let test = structure.construct(at);
            let (the_loop, stay) = (structure.ancestors(at).next()?, structure.only_exit(test)?);
            let mut probes = vec![(the_loop.opener(), Probe::Event(Event::Enter))];
            for arm in structure.arms(test) {
                let event = if arm.terminator == stay { Event::Stay } else { Event::Leave };
                probes.push((arm.marker.next(), Probe::Event(event)));
            }
            probes
        }
    })
}

fn arguments(globals: &mut Globals, editor: &mut Editor, before: Value, probe: Probe) -> Vec<Value> {
    let scope = globals.u32_constant(Scope::Subgroup);
    match probe {
        Probe::Value(value) => vec![value],
        Probe::Event(event) => vec![globals.u32_constant(event as u32)],
        Probe::ValueAndFirst(value) => {
            let ty = editor[value].ty;
            vec![value, editor.before(before).compute(Op::GroupNonUniformBroadcastFirst, ty, &[scope, value], &[])]
        }
        Probe::Ballot => {
            let (word, vote) = (globals.int_type(32, false), globals.bool_constant(true));
            let ty = globals.vector_type(word, 4);
            vec![editor.before(before).compute(Op::GroupNonUniformBallot, ty, &[scope, vote], &[])]
        }
    }
}
