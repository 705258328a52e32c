//! Gives each descriptor in an array or a struct a variable and a binding of its own.
//!
//! ```text
//! @maps: array<image, 4> = Variable [Binding 3]           @"maps[2]": image = Variable [Binding 5]
//! Load (AccessChain @maps 2)                              Load @"maps[2]"
//! ```
//!
//! Bindings count up from the group's, over every descriptor in it, but as in `spirv-opt`, one that no code
//! uses gets a variable only if an entry point lists its group. Run-time arrays stay. The cost is linear in the output.

use planish_ir::{Editor, Globals, Inst, Module, Note, Op, Shape, Source, Type, Value, Values};
use planish_spec::Decoration;
use planish_spec::binary::{decode_string, encode_string};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ChangeError;
use super::descriptor_paths::{MAX_LEVELS, Replacement, refusal, replace};
use crate::pipeline::handles;

/// An entry point can list no more variables than an instruction has words.
const MAX_LISTED: usize = 65_535;
/// For all the new variables. Each repeats its group's name and decorations, so a small module could ask for a square.
const MAX_WORDS: usize = 1 << 19;

pub fn run(module: &mut Module) -> Result<(), ChangeError> {
    let is_root = |&global: &Value| is_root(&module.globals, global);
    let roots: Vec<Value> = module.globals.iter().filter(is_root).collect();
    if roots.is_empty() {
        return Ok(());
    }
    let mut attempt = module.clone();
    if split(&mut attempt, &roots).is_ok() {
        *module = attempt;
        return Ok(());
    }
    // The `-O` of spirv-opt inlines and unrolls more than ours, and users rely on it to make indices constant.
    handles::resolve_all(module).map_err(ChangeError)?;
    split(module, &roots)
}

fn split(module: &mut Module, roots: &[Value]) -> Result<(), ChangeError> {
    let (mut splitter, directives) = (Splitter::new(&module.globals), &module.directives);
    let entry_points = directives.iter().filter(|&at| directives[at].op == Op::EntryPoint);
    let listed: FxHashSet<&Value> = entry_points.flat_map(|at| directives.values(at)).collect();
    for &root in roots.iter().filter(|root| listed.contains(root)) {
        splitter.declare_all(&mut module.globals, root)?;
    }
    replace(module, roots, &mut splitter)
}

fn is_root(globals: &Globals, global: Value) -> bool {
    globals[global].op == Op::Variable
        && [Decoration::DescriptorSet, Decoration::Binding]
            .iter()
            .all(|&each| globals.decoration(global, each).is_some())
        && globals.pointee(globals[global].ty).is_some_and(|ty| Splitter::is_group(globals, ty))
}

struct Splitter {
    /// How many bindings each type takes, by its index, unless that depends on a specialisation constant.
    counts: Vec<Option<u32>>,
    made: FxHashMap<(Value, Vec<u32>), Value>,
    by_root: FxHashMap<Value, Vec<Value>>,
    words: usize,
}

impl Replacement for Splitter {
    fn is_group(globals: &Globals, ty: Type) -> bool {
        let is_buffer = || {
            [Decoration::Block, Decoration::BufferBlock].iter().any(|&each| globals.decoration(ty.0, each).is_some())
        };
        globals[ty.0].op == Op::TypeArray || (globals.shape(ty) == Shape::Struct && !is_buffer())
    }

    fn locate(
        &mut self,
        globals: &mut Globals,
        _: &mut Editor,
        _: Value,
        root: Value,
        path: &[Value],
    ) -> Result<Values, ChangeError> {
        let constant = |&index: &Value| Some(globals.as_int(index)?.try_into().unwrap_or(u32::MAX));
        let path: Option<Vec<u32>> = path.iter().map(constant).collect();
        let path = path.ok_or_else(|| refusal(globals, root, "has an index that is not a constant"))?;
        Ok(Values::from_elem(self.declare(globals, root, &path)?, 1))
    }

    fn variables(&self, root: Value) -> &[Value] {
        self.by_root.get(&root).map_or(&[], Vec::as_slice)
    }
}

/// The groups that the decorations of `root` name.
fn linked_roots(globals: &Globals, root: Value) -> Values {
    let operands = globals.notes.members(globals[root].decorations).flat_map(|note| globals.notes.get(note).1);
    operands.copied().filter(|&operand| is_root(globals, operand)).collect()
}

/// One descriptor of a group.
struct Element {
    ty: Type,
    /// How many descriptors come before it.
    offset: u32,
    /// What follows the group's name in its own.
    suffix: String,
    /// The decorations of the members that lead to it, each as an opcode and literals.
    inherited: Vec<(Op, Vec<u32>)>,
}

impl Splitter {
    fn new(globals: &Globals) -> Splitter {
        let mut counts: Vec<Option<u32>> = Vec::with_capacity(globals.len());
        for ty in globals.iter().map(Type) {
            let count_of = |member: Value| counts.get(member.index()).copied().flatten();
            counts.push(match globals.shape(ty) {
                _ if !Splitter::is_group(globals, ty) => Some(1),
                Shape::Array { element, len } => {
                    len.zip(count_of(element.0)).and_then(|(len, each)| len.checked_mul(each))
                }
                _ => globals.values(ty.0).iter().try_fold(0u32, |sum, &member| sum.checked_add(count_of(member)?)),
            });
        }
        Splitter { counts, made: FxHashMap::default(), by_root: FxHashMap::default(), words: 0 }
    }

    /// Gives a variable to every descriptor of a group, unless their number can be specialised.
    fn declare_all(&mut self, globals: &mut Globals, root: Value) -> Result<(), ChangeError> {
        let mut pending = Vec::from_iter(globals.pointee(globals[root].ty).map(|ty| (ty, Vec::new())));
        while let Some((ty, path)) = pending.pop() {
            if !Splitter::is_group(globals, ty) {
                self.declare(globals, root, &path)?;
                continue;
            }
            let count = self.counts[ty.0.index()].filter(|&count| count > 0).and(globals.member_count(ty)).unwrap_or(0);
            if self.made.len() + pending.len() + count as usize > MAX_LISTED || path.len() >= MAX_LEVELS {
                return Err(refusal(globals, root, "has more descriptors than an entry point can list"));
            }
            let member = |index: u32| Some((globals.member_type(ty, index)?, [&path[..], &[index]].concat()));
            pending.extend((0..count).rev().filter_map(member));
        }
        Ok(())
    }

    fn declare(&mut self, globals: &mut Globals, root: Value, path: &[u32]) -> Result<Value, ChangeError> {
        // Reflection ties a buffer to its counter, which must be declared first.
        for counter in linked_roots(globals, root) {
            self.variable(globals, counter, path)?;
        }
        self.variable(globals, root, path)
    }

    fn variable(&mut self, globals: &mut Globals, root: Value, path: &[u32]) -> Result<Value, ChangeError> {
        if let Some(&variable) = self.made.get(&(root, path.to_vec())) {
            return Ok(variable);
        }
        let element = self.element(globals, root, path).map_err(|cause| refusal(globals, root, cause))?;
        let mut notes: Vec<(Op, Values, Vec<u32>)> = Vec::new();
        for (op, values, literals) in
            globals.notes.members(globals[root].decorations).map(|note| globals.notes.get(note))
        {
            let mut literals = literals.to_vec();
            if let (Op::Decorate, [Decoration::Binding | Decoration::InputAttachmentIndex, number]) =
                (op, &mut literals[..])
            {
                let moved = number.checked_add(element.offset);
                *number = moved.ok_or_else(|| refusal(globals, root, "needs a binding past 32 bits"))?;
            }
            let counterpart = |&value: &Value| self.made.get(&(value, path.to_vec())).copied().unwrap_or(value);
            notes.push((op, values.iter().map(counterpart).collect(), literals));
        }
        for (op, literals) in element.inherited {
            if notes.iter().all(|(_, _, own)| own.first() != literals.first()) {
                notes.push((op, Values::new(), literals));
            }
        }
        let decorations = globals.notes.decorations(|set| {
            for (op, values, literals) in &notes {
                set.add(*op, values, literals);
            }
        });
        let source = globals.notes.source(globals[root].origin);
        let name = source.name.some().map_or(Note::NONE, |name| {
            let name = decode_string(globals.notes.get(name).2) + &element.suffix;
            globals.notes.add(Op::Name, &[], &encode_string(name))
        });
        let name_words = name.some().map_or(0, |name| 2 + globals.notes.get(name).2.len());
        let note_words: usize = notes.iter().map(|(_, values, literals)| 2 + values.len() + literals.len()).sum();
        self.words += 4 + name_words + note_words;
        if self.words > MAX_WORDS {
            return Err(refusal(globals, root, "would take more than 2 MiB of variables, names and decorations"));
        }
        let (origin, class) = (globals.notes.origin(Source { name, ..source }), globals.literals(root)[0]);
        let inst = Inst::new(Op::Variable, globals.pointer_type(class, element.ty)).decorated(decorations).at(origin);
        let variable = globals.declare(inst, &[], &[class]);
        self.made.insert((root, path.to_vec()), variable);
        self.by_root.entry(root).or_default().push(variable);
        Ok(variable)
    }

    fn element(&self, globals: &Globals, root: Value, path: &[u32]) -> Result<Element, &'static str> {
        let ty = globals.pointee(globals[root].ty).unwrap_or(Type::NONE);
        let mut element = Element { ty, offset: 0, suffix: String::new(), inherited: Vec::new() };
        for &index in path {
            let group = element.ty;
            let member = globals
                .member_type(group, index)
                .filter(|_| globals.member_count(group).is_none_or(|count| index < count));
            element.ty = member.ok_or("has an index that is out of bounds")?;
            let count_of = |ty: Value| self.counts[ty.index()];
            let before = if globals.shape(group) == Shape::Struct {
                element.enter_member(globals, group, index);
                globals.values(group.0)[..index as usize]
                    .iter()
                    .try_fold(0u32, |sum, &ty| sum.checked_add(count_of(ty)?))
            } else {
                element.suffix += &format!("[{index}]");
                count_of(element.ty.0).and_then(|each| each.checked_mul(index))
            };
            let offset = before.and_then(|before| before.checked_add(element.offset));
            element.offset = offset.ok_or("has too many descriptors, or a number that can be specialised")?;
        }
        Ok(element)
    }
}

impl Element {
    fn enter_member(&mut self, globals: &Globals, group: Type, index: u32) {
        let mut name = index.to_string();
        for (op, _, literals) in globals.notes.members(globals[group.0].decorations).map(|note| globals.notes.get(note))
        {
            match (op, literals.strip_prefix(&[index])) {
                (Op::MemberName, Some(text)) => name = decode_string(text),
                (Op::MemberDecorate, Some(rest)) => self.inherited.push((Op::Decorate, rest.to_vec())),
                (Op::MemberDecorateString, Some(rest)) => self.inherited.push((Op::DecorateString, rest.to_vec())),
                _ => {}
            }
        }
        self.suffix += &format!(".{name}");
    }
}
