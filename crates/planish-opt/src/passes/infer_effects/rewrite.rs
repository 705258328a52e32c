//! Gives functions their new signatures, and changes the calls to match.

use planish_ir::{Editor, FunctionId, Functions, Globals, Inst, Module, Op, PerFunction, Type, Value, Values};
use planish_spec::StorageClass;

use super::plan::{Fate, Signature};
use crate::analysis::calls::CallGraph;

/// Returns the functions that changed.
pub fn apply(module: &mut Module, calls: &CallGraph, signatures: &PerFunction<Option<Signature>>) -> Vec<FunctionId> {
    let Module { globals, functions, .. } = module;
    let mut changed = Vec::new();
    // Callees come first, so a call finds its function's new type.
    for &index in &calls.order {
        let (id, body) = (functions[index].id, &mut functions[index].body);
        let (call_sites, mut editor) = (body.find_all(Op::FunctionCall), Editor::new(body));
        if let Some(signature) = &signatures[index] {
            change_function(globals, &mut editor, id, signature);
        }
        for call in call_sites {
            let callee = globals.as_function(editor.values(call)[0]);
            if let Some(signature) = callee.and_then(|callee| signatures[callee].as_ref()) {
                change_call(globals, &mut editor, call, signature);
            }
        }
        if editor.finish() || signatures[index].is_some() {
            changed.push(index);
        }
    }
    if !changed.is_empty() {
        empty_unreached(functions, calls);
    }
    changed
}

/// A function that nothing reaches would still make its calls in the old way.
fn empty_unreached(functions: &mut Functions, calls: &CallGraph) {
    let mut is_reached = PerFunction::<bool>::new();
    calls.order.iter().for_each(|&index| is_reached[index] = true);
    for (_, function) in functions.iter_mut().filter(|(id, function)| !is_reached[*id] && function.is_defined()) {
        function.body.truncate(function.body.after_function_params());
        function.body.push(Inst::untyped(Op::Unreachable), &[], &[]);
    }
}

fn change_function(globals: &mut Globals, editor: &mut Editor, id: Value, signature: &Signature) {
    let (original, start) = (editor.iter(), editor.after_function_params());
    let mut copies = Vec::new();
    for (param, &fate) in editor.function_params().zip(&signature.params) {
        match fate {
            Fate::Kept => {}
            Fate::Unused => editor.remove(param),
            Fate::Constant(global) => editor.replace(param, global),
            Fate::Copied { ty, .. } => {
                let precision = globals.notes.precision_of(editor[param].decorations);
                let inst =
                    Inst::new(Op::Param, ty).decorated(precision).at(globals.notes.name_of(editor[param].origin));
                copies.push((param, editor.insert(param, inst, &[], &[]), precision));
            }
        }
    }
    // The pointer that was a parameter becomes a variable, which `promote` takes from there.
    for (pointer, value, precision) in copies {
        editor.move_run(pointer, pointer, start);
        editor.rewrite(pointer, Op::Variable, &[], &[StorageClass::Function]);
        editor.inst_mut(pointer).decorations = precision;
        editor.before(start).store(pointer, value);
    }

    let old = signature.keeps_result.then_some(globals[id].ty);
    let types: Values = old.into_iter().chain(signature.outputs().map(|(_, ty)| ty)).map(|ty| ty.0).collect();
    let returned = match types[..] {
        [] => globals.void_type(),
        [only] => Type(only),
        _ => globals.intern_type(Op::TypeStruct, &types, &[]),
    };
    if old != Some(returned) {
        globals.set_return_type(id, returned);
    }
    for at in original {
        if matches!(editor[at].op, Op::Return | Op::ReturnValue) {
            let mut results: Values = editor.values(at).iter().copied().filter(|_| signature.keeps_result).collect();
            let mut b = editor.before(at);
            results.extend(signature.outputs().map(|(index, _)| b.load(globals, Value::local(index))));
            if results.len() > 1 {
                results = Values::from_elem(b.construct(returned, &results), 1);
            }
            editor.rewrite(at, if results.is_empty() { Op::Return } else { Op::ReturnValue }, &results, &[]);
        }
    }
}

fn change_call(globals: &Globals, editor: &mut Editor, call: Value, signature: &Signature) {
    let (old, operands) = (editor[call], editor.operands(call));
    let mut values = Values::from_elem(operands[0], 1);
    for (&argument, &fate) in operands[1..].iter().zip(&signature.params) {
        match fate {
            Fate::Kept => values.push(argument),
            Fate::Copied { .. } => values.push(editor.before(call).load(globals, argument)),
            Fate::Unused | Fate::Constant(_) => {}
        }
    }
    let parts = usize::from(signature.keeps_result) + signature.outputs().count();
    let is_same = parts == 1 && signature.keeps_result;
    let inst = if is_same { old } else { Inst::new(Op::FunctionCall, globals[operands[0]].ty).at(old.origin) };
    let new = editor.insert(call, inst, &values, &[]);
    let part = |editor: &mut Editor, inst: Inst, index: usize| {
        if parts == 1 { new } else { editor.insert(call, inst, &[new], &[index as u32]) }
    };
    for ((param, ty), index) in signature.outputs().zip(usize::from(signature.keeps_result)..) {
        let output = part(editor, Inst::new(Op::CompositeExtract, ty), index);
        editor.before(call).store(operands[1 + param], output);
    }
    let result = if signature.keeps_result { part(editor, old.with_op(Op::CompositeExtract), 0) } else { new };
    editor.replace(call, result);
}
