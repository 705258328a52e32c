//! Reads memory itself, and not a variable that is a copy of it (copy propagation).
//!
//! ```text
//! v = Variable; Store v (Load p); x = Load (AccessChain v i)          x = Load (AccessChain p i)
//! ```
//!
//! The variable must be filled from one load, whole or member by member and in any layout, before all its reads.
//! Those reads then happen later than the load did, so nothing between may write the original. Read-only buffers count
//! too: a program may bind one buffer as both its input and its output. `plan` has the checks. The cost is linear.

mod plan;

use planish_ir::{Code, Decorations, Editor, Globals, Marks, Op, Value, Values, View};
use planish_spec::binary::Version;

use super::convert::{Converter, match_logically};
use super::partial_load;
use crate::analysis::indices_of;
use crate::context::{Analyses, Context};
use plan::LocalCopy;

/// How many times memory may have been copied on its way to a read.
const MAX_COPIES: usize = 8;

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    if !forward_all(cx, body, analyses) {
        return false;
    }
    for _ in 1..MAX_COPIES {
        if !forward_all(cx, body, &Analyses::of(body)) {
            break;
        }
    }
    true
}

/// Takes one link from each chain of copies.
fn forward_all(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    let copies = plan::find(cx, body, analyses);
    let mut editor = Editor::new(body);
    for copy in &copies {
        let mut room = plan::MAX_MEMBERS;
        let mut is_read = false;
        for &load in &copy.loads {
            if forward(cx.globals, &mut editor, copy, load, &mut room).is_none() {
                is_read = true;
            }
        }
        if !is_read {
            copy.stores.iter().for_each(|&store| editor.remove(store));
        }
    }
    editor.finish()
}

fn forward(globals: &mut Globals, editor: &mut Editor, copy: &LocalCopy, load: Value, room: &mut usize) -> Option<()> {
    let (mut old, pointer) = (editor[load], editor.values(load)[0]);
    if View::new(globals, editor).marks(pointer).contains(Marks::NON_UNIFORM) {
        old.decorations = Decorations::NON_UNIFORM;
    }
    let mut indices: Values = copy.path.iter().map(|&index| globals.index_constant(index)).collect();
    indices.extend(indices_of(editor, pointer));
    let loaded = partial_load::insert(globals, editor, load, copy.read, &indices, old)?;
    let ty = editor[loaded].ty;
    let has_copy_logical = globals.features.version >= Version::new(1, 4);
    let converted = if ty != old.ty && has_copy_logical && match_logically(globals, ty, old.ty, room) {
        editor.before(load).compute(Op::CopyLogical, old.ty, &[loaded], &[])
    } else {
        Converter { globals, editor, before: load, room }.convert(loaded, old.ty)?
    };
    editor.replace(load, converted);
    Some(())
}
