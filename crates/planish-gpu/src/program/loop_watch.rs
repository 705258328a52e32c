//! Makes a kernel tell whether its driver has cut a loop short.
//!
//! Older lavapipes give an invocation 65,535 iterations for all its loops, and after that leave each loop at the end of
//! its first. So a loop of two iterations, run after the kernel, shows whether they have been used up.

use planish_ir::{Builder, Function, Inst, Module, Op};
use planish_spec::{Decoration, StorageClass};

use crate::record::MAIN;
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
    let (globals, main) = (&mut module.globals, module.functions[MAIN].id);
    let (void, word) = (globals.void_type(), globals.int_type(32, false));
    let [zero, one, two, three, four, mark] = [0, 1, 2, 3, 4, mark].map(|it| globals.u32_constant(it));
    let block = declare_block(globals, &[(word, 0), (word, 1)]);
    let block_pointer = globals.pointer_type(StorageClass::StorageBuffer, block);
    let decorations = globals.notes.decorations(|notes| {
        notes.add(Op::Decorate, &[], &[Decoration::DescriptorSet, 0]);
        notes.add(Op::Decorate, &[], &[Decoration::Binding, binding]);
    });
    let status = Inst::new(Op::Variable, block_pointer).decorated(decorations);
    let status = globals.declare(status, &[], &[StorageClass::StorageBuffer]);

    let mut b = Builder::default();
    b.call(globals, main, &[]);
    let [first, second] = [zero, one].map(|member| b.access_chain(globals, status, &[member]));
    let unknown = b.load(globals, first);
    let rounds = b.binary(globals, Op::IAdd, unknown, two);

    let (probe, params) = b.loop_(globals, &[zero, zero]);
    let (i, trace) = (params[0], params[1]);
    let is_done = b.compare(globals, Op::UGreaterThanEqual, i, rounds);
    b.exit_if(is_done, probe, &[trace]);
    let tripled = b.binary(globals, Op::IMul, trace, three);
    let next = [i, tripled].map(|value| b.binary(globals, Op::IAdd, value, one));
    b.next(probe, &next);
    let trace = b.end(globals)[0];

    let was_cut = b.compare(globals, Op::INotEqual, trace, four);
    b.if_(was_cut);
    b.store(second, mark);
    b.close();
    b.return_(None);

    let id = globals.declare(Inst::new(Op::Function, void), &[], &[module.functions.len() as u32]);
    module.functions.push(Function { id, control: 0, body: b.body });
    for at in module.directives.iter() {
        for value in module.directives.values_mut(at) {
            if *value == main {
                *value = id;
            }
        }
    }
    module.refresh();
}
