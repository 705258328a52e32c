//! Moves `Kill` and `TerminateInvocation` into functions of their own, so that another tool can inline
//! the functions that had them into a continue construct, where neither may stand.
//!
//! ```text
//! Loop { .. FunctionCall f }  fn f() { .. Kill }          fn f() { .. FunctionCall k; Return }  fn k() { Kill }
//! ```
//!
//! The IR has no continue constructs, and the writer may put any part of a loop's tail in one. So this takes
//! every function that can be called from within a loop. The cost is linear.

use planish_ir::{
    Builder, Editor, Function, FunctionId, Inst, Module, Op, PerFunction, Shape, Structure, Value, Values,
};
use planish_spec::FunctionControl;

use crate::analysis::calls::CallGraph;
use crate::analysis::outermost_loops;

pub fn run(module: &mut Module) {
    let called_in_loops = called_in_loops(module);
    for op in [Op::Kill, Op::TerminateInvocation] {
        // A function that does nothing else is a wrapper already.
        let has_it = |function: &Function| function.body.len() > 1 && function.body.contains_op(op);
        let holders: Vec<FunctionId> =
            called_in_loops.iter().copied().filter(|&index| has_it(&module.functions[index])).collect();
        if !holders.is_empty() {
            let wrapper = add_wrapper(module, op);
            holders.into_iter().for_each(|index| call_wrapper(module, index, op, wrapper));
        }
    }
}

fn called_in_loops(module: &Module) -> Vec<FunctionId> {
    let calls = CallGraph::of(module);
    let mut pending = Vec::new();
    for &index in &calls.order {
        let body = &module.functions[index].body;
        let structure = Structure::of(body);
        for construct in outermost_loops(body, &structure) {
            let calls = structure.region(construct).contents().filter(|&at| body[at].op == Op::FunctionCall);
            pending.extend(calls.filter_map(|call| module.globals.as_function(body.values(call)[0])));
        }
    }
    let (mut seen, mut found) = (PerFunction::new(), Vec::new());
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut seen[index], true) {
            found.push(index);
            pending.extend(&calls.nodes[index].callees);
        }
    }
    found
}

fn add_wrapper(module: &mut Module, op: Op) -> Value {
    let void = module.globals.void_type();
    let id = module.globals.declare(Inst::new(Op::Function, void), &[], &[module.functions.len() as u32]);
    let mut builder = Builder::default();
    builder.mark(op);
    module.functions.push(Function { id, control: FunctionControl::None, body: builder.body });
    id
}

fn call_wrapper(module: &mut Module, index: FunctionId, op: Op, wrapper: Value) {
    let (globals, function) = (&mut module.globals, &mut module.functions[index]);
    let ty = globals[function.id].ty;
    // A continue construct may not hold `Unreachable` either.
    let (leave, result) = match globals.shape(ty) {
        Shape::Void => (Op::Return, Values::new()),
        _ => (Op::ReturnValue, Values::from_elem(globals.undef(ty), 1)),
    };
    let mut editor = Editor::new(&mut function.body);
    for at in editor.find_all(op) {
        let origin = editor[at].origin;
        editor.before(at).at(origin).call(globals, wrapper, &[]);
        editor.rewrite(at, leave, &result, &[]);
    }
    editor.finish();
}
