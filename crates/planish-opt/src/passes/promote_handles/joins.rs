//! Removes the `Param`s that hold handles.
//!
//! `Param`s that give values to each other form a web. If every value that enters a web is undefined or the same
//! access to the same descriptor, that access is made again in place of each. A struct or an array is split
//! into its members, which then form webs of their own.

use planish_ir::opcodes::is_chain;
use planish_ir::{Code, Editor, Globals, Op, Structure, Value, Values, View};
use planish_spec::StorageClass;
use rustc_hash::FxHashMap;

/// How many loads, chains and copies an access may take.
const MAX_STEPS: usize = 8;
const MAX_MEMBERS: u32 = 1024;

enum Fate {
    /// These instructions are repeated, each on the result of the one before, starting from this value.
    Remade(Value, Values),
    /// It becomes this many.
    Split(u32),
}

/// What enters a web.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Nothing,
    One(Value),
    Several,
}

/// Returns whether anything changed.
pub fn resolve(globals: &Globals, body: &mut Code) -> bool {
    let (view, structure) = (View::new(globals, body), Structure::of(body));
    let is_join = |&at: &Value| {
        view.op(at) == Op::Param && globals.has_handle(view.ty(at)) && structure.param_position(at).is_some()
    };
    let joins: Vec<Value> = body.iter().filter(is_join).collect();
    let mut fates = remakes(view, &structure, &joins);
    for &join in &joins {
        if let Some(count) = globals.member_count(view.ty(join)).filter(|&count| count <= MAX_MEMBERS) {
            fates.entry(join).or_insert(Fate::Split(count));
        }
    }
    let mut markers: Vec<Value> = joins
        .iter()
        .filter(|join| fates.contains_key(join))
        .filter_map(|&join| Some(structure.param_position(join)?.0))
        .collect();
    markers.dedup();
    let mut editor = Editor::new(body);
    markers.into_iter().for_each(|marker| rewrite(globals, &mut editor, &structure, marker, &fates));
    editor.finish()
}

fn remakes(view: View, structure: &Structure, joins: &[Value]) -> FxHashMap<Value, Fate> {
    let arguments = |join: Value| {
        let position = structure.param_position(join).into_iter();
        position.flat_map(move |(marker, index)| {
            structure.edges(view.body, marker).map(move |(edge, first)| view.values(edge)[first + index])
        })
    };
    // A union-find over positions in `joins`.
    let mut leaders: Vec<usize> = (0..joins.len()).collect();
    let mut entering = Vec::new();
    for (position, &join) in joins.iter().enumerate() {
        for argument in arguments(join).filter(|&argument| !view.globals.is_undef(argument)) {
            match joins.binary_search(&argument) {
                Ok(other) => {
                    let [a, b] = [position, other].map(|member| leader(&mut leaders, member));
                    leaders[a.max(b)] = a.min(b);
                }
                Err(_) => entering.push((position, argument)),
            }
        }
    }
    let mut sources = vec![Source::Nothing; joins.len()];
    for (position, value) in entering {
        let source = &mut sources[leader(&mut leaders, position)];
        *source = match *source {
            Source::Nothing => Source::One(value),
            Source::One(other) if is_same_access(view, value, other) => Source::One(other),
            _ => Source::Several,
        };
    }
    let mut fates = Vec::new();
    for (position, &join) in joins.iter().enumerate() {
        let web = leader(&mut leaders, position);
        let Source::One(access) = sources[web] else { continue };
        match remake(view, structure, join, access) {
            Some(fate) => fates.push((web, join, fate)),
            // An index may differ from one trip of a loop to the next, so none of the web is known.
            None => sources[web] = Source::Several,
        }
    }
    fates.into_iter().filter(|&(web, ..)| sources[web] != Source::Several).map(|(_, join, fate)| (join, fate)).collect()
}

fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}

/// Whether an instruction gives the same wherever it stands.
fn is_repeatable(view: View, at: Value) -> bool {
    let loads_descriptor =
        || view.globals.storage_class(view.ty(view.values(at)[0])) == Some(StorageClass::UniformConstant);
    at.is_local()
        && (is_chain(view.op(at)) || view.op(at) == Op::CopyObject || (view.op(at) == Op::Load && loads_descriptor()))
}

fn is_same_access(view: View, mut a: Value, mut b: Value) -> bool {
    let step =
        |at: Value| is_repeatable(view, at).then(|| (view.op(at), view.inst(at).decorations, &view.values(at)[1..]));
    for _ in 0..MAX_STEPS {
        if a == b || step(a).is_none() || step(a) != step(b) {
            break;
        }
        (a, b) = (view.values(a)[0], view.values(b)[0]);
    }
    a == b
}

/// How to make `access` again from what is in scope before the construct of `join`.
fn remake(view: View, structure: &Structure, join: Value, mut access: Value) -> Option<Fate> {
    let construct = structure.construct(structure.param_position(join)?.0);
    let is_at_hand = |&value: &Value| value.precedes(construct) && structure.is_visible(value, construct);
    let mut steps = Values::new();
    while !is_at_hand(&access) {
        if !is_repeatable(view, access) || steps.len() == MAX_STEPS || !view.values(access)[1..].iter().all(is_at_hand)
        {
            return None;
        }
        steps.insert(0, access);
        access = view.values(access)[0];
    }
    Some(Fate::Remade(access, steps))
}

/// Changes the `Param`s after `marker`, and what gives them values.
fn rewrite(
    globals: &Globals,
    editor: &mut Editor,
    structure: &Structure,
    marker: Value,
    fates: &FxHashMap<Value, Fate>,
) {
    let (params, following): (Values, Value) = (editor.params(marker).collect(), editor.after_params(marker));

    for (edge, first) in structure.edges(editor, marker).collect::<Vec<_>>() {
        let before = structure.use_position(editor, edge);
        let old = Values::from_slice(editor.values(edge));
        let mut values = Values::from_slice(&old[..first]);
        for (&param, &argument) in params.iter().zip(&old[first..]) {
            match fates.get(&param) {
                None => values.push(argument),
                Some(Fate::Remade(..)) => {}
                Some(&Fate::Split(count)) => {
                    values.extend((0..count).map(|index| editor.before(before).extract(globals, argument, &[index])))
                }
            }
        }
        editor.set_values(edge, &values);
    }
    for param in params {
        let (ty, origin) = (editor[param].ty, editor[param].origin);
        let replacement = match fates.get(&param) {
            None => continue,
            Some(Fate::Remade(start, steps)) => steps.iter().fold(*start, |base, &step| {
                let mut operands = editor.operands(step);
                operands[0] = base;
                editor.insert_copy(following, step, &operands)
            }),
            Some(&Fate::Split(count)) => {
                let types = (0..count).filter_map(|index| globals.member_type(ty, index));
                let parts: Values = types.map(|member| editor.before(param).at(origin).param(member)).collect();
                editor.before(following).construct(ty, &parts)
            }
        };
        editor.replace(param, replacement);
    }
}
