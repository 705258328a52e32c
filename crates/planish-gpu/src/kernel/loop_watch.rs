//! Makes a kernel tell whether its driver has cut a loop short.
//!
//! Older lavapipes give an invocation 65,535 iterations for all its loops, and after that leave each loop at the end of
//! its first. So a loop of two iterations, run after the kernel, shows whether they have been used up.

use planish_ir::{Builder, Function, Inst, Module, Op, Value};
use planish_spec::{Decoration, StorageClass};

use crate::record::declare_block;

/// Where a kernel tells of it.
#[derive(Clone, Copy, Debug)]
pub struct Watch {
    /// That of a storage buffer of two words. The first is zero, which the driver cannot know.
    pub binding: u32,
    /// What to write to the second.
    pub mark: u32,
}

/// Gives the module a new entry point:
///
/// ```text
/// main();
/// let (mut i, mut trace) = (0, 0);
/// while i < status[0] + 2 { i += 1; trace = trace * 3 + 1; }
/// if trace != 4 { status[1] = mark; }
/// ```
pub fn add(module: &mut Module, Watch { binding, mark }: Watch) {
    let (globals, main) = (&mut module.globals, module.functions[0].id);
    let (void, boolean, word) = (globals.void_type(), globals.bool_type(), globals.int_type(32, false));
    let [zero, one, two, three, four, mark] = [0, 1, 2, 3, 4, mark].map(|it| globals.u32_constant(it));
    let block = declare_block(globals, &[(word, 0), (word, 1)]);
    let [block_pointer, word_pointer] = [block, word].map(|ty| globals.pointer_type(StorageClass::StorageBuffer, ty));
    let decorations = globals.notes.decorations(|notes| {
        notes.add(Op::Decorate, &[], &[Decoration::DescriptorSet, 0]);
        notes.add(Op::Decorate, &[], &[Decoration::Binding, binding]);
    });
    let status = Inst::new(Op::Variable, block_pointer).decorated(decorations);
    let status = globals.declare(status, &[], &[StorageClass::StorageBuffer]);

    let mut b = Builder::default();
    let branch = |b: &mut Builder, condition: Value, then: &dyn Fn(&mut Builder, Value)| {
        let construct = b.statement(Op::If, &[condition], &[0]);
        then(b, construct);
        b.mark(Op::Else);
        b.jump(Op::Exit, construct, []);
        b.mark(Op::End);
    };
    b.compute(Op::FunctionCall, void, &[main], &[]);
    let [first, second] = [zero, one].map(|member| b.compute(Op::AccessChain, word_pointer, &[status, member], &[]));
    let unknown = b.compute(Op::Load, word, &[first], &[]);
    let rounds = b.compute(Op::IAdd, word, &[unknown, two], &[]);
    let probe = b.statement(Op::Loop, &[zero, zero], &[0]);
    let [i, trace] = [b.param(word), b.param(word)];
    let is_done = b.compute(Op::UGreaterThanEqual, boolean, &[i, rounds], &[]);
    branch(&mut b, is_done, &|b, _| _ = b.jump(Op::Exit, probe, [trace]));
    let tripled = b.compute(Op::IMul, word, &[trace, three], &[]);
    let next = [i, tripled].map(|value| b.compute(Op::IAdd, word, &[value, one], &[]));
    b.jump(Op::Next, probe, next);
    b.mark(Op::End);
    let trace = b.param(word);
    let was_cut = b.compute(Op::INotEqual, boolean, &[trace, four], &[]);
    branch(&mut b, was_cut, &|b, construct| {
        b.store(second, mark);
        b.jump(Op::Exit, construct, []);
    });
    b.mark(Op::Return);

    let id = globals.declare(Inst::new(Op::Function, void), &[], &[module.functions.len() as u32]);
    module.functions.push(Function { id, control: 0, body: b.body });
    for at in module.directives.iter() {
        module.directives.values_mut(at).iter_mut().filter(|it| **it == main).for_each(|entry| *entry = id);
    }
    module.refresh();
}
