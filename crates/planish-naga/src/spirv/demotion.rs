//! Makes `discard` a demotion to a helper. naga writes `OpKill`, and drops the code after it.
//!
//! So each `discard` is hidden in a call of a function that does nothing else, and that one is patched.

use naga::{Expression, Function, Module, Span, Statement};
use planish_spec::binary::encode_string;
use planish_spec::{Capability, Op};
use planish_spirv::edit::binary::instructions;

use super::patch::Patch;
use crate::operands;

pub fn hide_discards(module: &mut Module) {
    let mut demote = Function { name: Some("demote".into()), ..Function::default() };
    demote.body.push(Statement::Kill, Span::UNDEFINED);
    let function = operands::prepend_functions(module, vec![demote])[0];
    for caller in operands::functions_mut(module).skip(1) {
        operands::each_statement_mut(&mut caller.body, |statement| {
            if matches!(statement, Statement::Kill) {
                *statement = Statement::Call { function, arguments: Vec::new(), result: None };
            }
        });
        // A helper goes on past a `discard` that ended a function, and needs something to return.
        naga::proc::ensure_block_returns(&mut caller.body);
        if let Some(result) = &caller.result {
            let zero = caller.expressions.append(Expression::ZeroValue(result.ty), Span::UNDEFINED);
            operands::each_statement_mut(&mut caller.body, |statement| {
                if let Statement::Return { value: value @ None } = statement {
                    *value = Some(zero);
                }
            });
        }
    }
}

pub fn demote(patch: &mut Patch) {
    let words = patch.words;
    if let Some(last) = instructions(words).take_while(|inst| inst.op == Op::Capability).last() {
        let declarations = patch.replace(last);
        declarations.copy(last);
        declarations.push(Op::Capability, &[Capability::DemoteToHelperInvocation]);
        declarations.push(Op::Extension, &encode_string("SPV_EXT_demote_to_helper_invocation"));
    }
    for kill in instructions(words).filter(|inst| inst.op == Op::Kill) {
        let replacement = patch.replace(kill);
        replacement.push(Op::DemoteToHelperInvocation, &[]);
        replacement.push(Op::Return, &[]);
    }
}
