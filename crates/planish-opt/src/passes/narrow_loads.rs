//! Replaces the load of a struct or an array with loads of the parts that are used.
//!
//! ```text
//! s = Load p; a = s.2; b = s.5.1          a = Load (AccessChain p 2); b = Load (AccessChain p 5 1)
//! ```
//!
//! Reflection finds the members that a shader uses from its access chains, and SPIRV-Cross and some drivers copy all
//! that a load names. The new loads stand where the old one did, so they see the same memory. A volatile or coherent
//! load stays whole. So does one whose value is needed whole, which is for `split-loads`, or is small and all used.
//! The cost is linear.

use planish_ir::{Code, Editor, Globals, Inst, Op, Shape, Value, ValueMap, Values, View};
use planish_spec::StorageClass;

use super::partial_load;
use crate::analysis::parts::{Part, Parts, Path};
use crate::context::{Analyses, Context};

/// A part of a load, and the value that is it.
type Need<'a> = (&'a Part, Value);

pub fn run(cx: &mut Context, body: &mut Code, _: &Analyses) -> bool {
    let is_aggregate = |shape: Shape| matches!(shape, Shape::Struct | Shape::Array { .. });
    let Some(parts) = Parts::of(cx.view(body), is_aggregate, false) else { return false };
    let mut is_needed = ValueMap::new(body, false);
    for (user, inst) in body.entries() {
        let only_selects = inst.op != Op::Load && parts.get(user).is_some();
        if !only_selects {
            body.visit_padded(inst, |operand| is_needed[operand] = true);
        }
    }
    let mut needs: Vec<Need> =
        parts.iter().filter(|&(value, _)| is_needed[value]).map(|(at, part)| (part, at)).collect();
    needs.sort_by(|(a, _), (b, _)| (a.load, &a.path).cmp(&(b.load, &b.path)));
    let mut is_replaced = ValueMap::new(body, false);
    let mut editor = Editor::new(body);
    for needs in needs.chunk_by(|(a, _), (b, _)| a.load == b.load) {
        let load = needs[0].0.load;
        is_replaced[load] = Narrower { globals: cx.globals, editor: &mut editor, load }.narrow(needs).is_some();
    }
    for (value, _) in parts.iter().filter(|&(value, part)| is_replaced[part.load] && !is_needed[value]) {
        editor.remove(value);
    }
    editor.finish()
}

struct Narrower<'a, 'b> {
    globals: &'a mut Globals,
    editor: &'a mut Editor<'b>,
    /// The load that is being replaced.
    load: Value,
}

impl Narrower<'_, '_> {
    /// `needs` are in the order of their paths.
    fn narrow(&mut self, needs: &[Need]) -> Option<()> {
        let whole = self.editor[self.load].ty;
        let groups = self.groups(needs);
        if groups[0].0.is_empty() {
            return None;
        }
        let leaves = |path: &Path| self.globals.part_type(whole, path).map_or(0, |ty| self.globals.leaves(ty));
        let used = groups.iter().fold(0, |sum: u32, (path, _)| sum.saturating_add(leaves(path)));
        let class =
            self.globals.storage_class(View::new(self.globals, self.editor).ty(self.editor.values(self.load)[0]));
        // Other languages have no such type for a block, and types of their own for built-ins.
        let is_interface =
            self.globals.is_block(whole) || matches!(class, Some(StorageClass::Input | StorageClass::Output));
        if used == self.globals.leaves(whole) && !is_interface && !self.globals.is_large_aggregate(whole) {
            return None;
        }
        for (path, needs) in groups {
            let loaded = self.load_part(&path, self.editor[needs[0].1])?;
            for &(part, value) in needs {
                self.serve(value, loaded, &part.path[path.len()..])?;
            }
        }
        Some(())
    }

    /// The parts to load, each with the needs that lie within it. Two components of a vector or a matrix share a load.
    fn groups<'n>(&self, mut needs: &'n [Need<'n>]) -> Vec<(Path, &'n [Need<'n>])> {
        let mut groups = Vec::new();
        while let Some((first, _)) = needs.first() {
            let is_inner = |&length: &usize| {
                let ty = self.globals.part_type(self.editor[self.load].ty, &first.path[..length]);
                ty.is_some_and(|ty| !self.globals.is_aggregate(ty))
            };
            let shared = &first.path[..(0..first.path.len()).find(is_inner).unwrap_or(first.path.len())];
            let (group, rest) =
                needs.split_at(needs.iter().take_while(|(part, _)| part.path.starts_with(shared)).count());
            groups.push((Path::from_slice(if group.len() == 1 { &first.path } else { shared }), group));
            needs = rest;
        }
        groups
    }

    fn load_part(&mut self, path: &[u32], like: Inst) -> Option<Value> {
        let indices: Values = path.iter().map(|&index| self.globals.index_constant(index)).collect();
        // Only a value that is this very part has its precision.
        let is_same = self.globals.part_type(self.editor[self.load].ty, path) == Some(like.ty);
        let like = if is_same { like } else { Inst::untyped(Op::Nop).at(self.globals.notes.location_of(like.origin)) };
        partial_load::insert(self.globals, self.editor, self.load, self.load, &indices, like)
    }

    /// Replaces `value` with a part of `loaded`.
    fn serve(&mut self, value: Value, mut loaded: Value, path: &[u32]) -> Option<()> {
        let old = self.editor[value];
        if !path.is_empty() {
            let ty = self.globals.part_type(self.editor[loaded].ty, path)?;
            let extract = if ty == old.ty { old } else { Inst::new(old.op, ty) };
            loaded = self.editor.insert(value, extract.with_op(Op::CompositeExtract), &[loaded], path);
        }
        // Types differ only where the old code had a `CopyLogical`.
        if self.editor[loaded].ty != old.ty {
            loaded = self.editor.before(value).compute(Op::CopyLogical, old.ty, &[loaded], &[]);
        }
        self.editor.replace(value, loaded);
        Some(())
    }
}
