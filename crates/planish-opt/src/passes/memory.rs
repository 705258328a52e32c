//! Forwards stores to loads, and removes repeated loads and overwritten stores.
//!
//! ```text
//! Store p a; x = Load p; Store p b                Store p b          (x is a)
//! y = Load q; z = Load q                          y = Load q         (z is y)
//! ```
//!
//! Each class of memory has a chain of the writes that have happened on the way here. A load walks back
//! along it, past stores that cannot alias, to the write that it sees; two loads that see the same write
//! are equal. Barriers, atomics, volatile accesses, calls that write, and the start and end of a construct
//! that writes are writes to everything in their classes, so nothing is carried across them. A store is
//! dead only if another certainly follows it with no read between, by this invocation or, through a
//! barrier, by another.
//!
//! The cost is linear: a walk takes a bounded number of steps.

use planish_ir::{Code, Editor, Effects, Globals, Key, Marks, Memory, Op, Role, Structure, Value, View};
use rustc_hash::FxHashMap;

use crate::analysis::effect_map::EffectMap;
use crate::context::{Analyses, Context};

const MAX_STEPS: usize = 16;
/// The classes that can be written have the lowest bits, and are numbered by them.
const CLASSES: usize = Memory::WRITABLE.bits().trailing_ones() as usize;

/// The last write to each class, as an index into `writes`.
type State = [usize; CLASSES];

#[derive(Clone, Copy)]
struct Write {
    /// `None` for anything but a plain store.
    store: Option<Value>,
    previous: usize,
}

struct Forwarder<'a> {
    globals: &'a Globals,
    editor: Editor<'a>,
    structure: &'a Structure,
    effect_map: &'a EffectMap,
    writes: Vec<Write>,
    state: State,
    /// The state in which each open construct began.
    entries: Vec<State>,
    /// Loads, by their pointer and the write that they see.
    loads: FxHashMap<(Value, usize), Value>,
    /// The latest call to each function that reads but does not write, and the state that it saw.
    calls: FxHashMap<Value, (Value, State)>,
    /// For each class, a store before this position may have been seen.
    observed: [Value; CLASSES],
}

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    let effect_map = analyses.effect_map(cx.view(body));
    let whole = effect_map.of_body();
    if !whole.reads_writable() && whole.writes.is_empty() {
        return false;
    }
    let relevant = body.select(|at, inst| {
        let effects = effect_map.effects(at);
        Role::is_marker(inst.op) | effects.reads_writable() | !effects.is_removable()
    });
    let start = body.start();
    let mut writes = Vec::with_capacity(relevant.len() + 1);
    writes.push(Write { store: None, previous: 0 });
    let mut forwarder = Forwarder {
        globals: cx.globals,
        editor: Editor::new(body),
        structure: &analyses.structure,
        effect_map,
        writes,
        state: State::default(),
        entries: Vec::with_capacity(analyses.structure.depth),
        loads: FxHashMap::default(),
        calls: FxHashMap::default(),
        observed: [start; CLASSES],
    };
    let mut refreshed = start;
    for at in relevant {
        if forwarder.editor.has_edits() {
            refreshed.until(at.next()).for_each(|passed| forwarder.editor.refresh(passed));
        }
        refreshed = at.next();
        forwarder.visit(at);
    }
    forwarder.editor.finish()
}

fn classes(memory: Memory) -> impl Iterator<Item = usize> {
    let rest = |bits: &u8| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
    let all = Some((memory & Memory::WRITABLE).bits()).filter(|&bits| bits != 0);
    std::iter::successors(all, rest).map(|bits| bits.trailing_zeros() as usize)
}

/// An untyped pointer may be read as another type, and a conversion with a rounding mode may only be stored.
fn can_forward(view: View, stored: Value, load: Value) -> bool {
    view.ty(stored) == view.ty(load)
        && Marks::RELAXED.contains(view.marks(load))
        && !(stored.is_local() && view.marks(stored).contains(Marks::OTHER))
}

impl Forwarder<'_> {
    fn view(&self) -> View<'_> {
        View::new(self.globals, &self.editor)
    }

    #[inline]
    fn visit(&mut self, at: Value) {
        let effect_map = self.effect_map;
        let (op, effects) = (self.editor[at].op, effect_map.effects(at));
        match Role::of(op) {
            Role::Opener => {
                self.entries.push(self.state);
                if op == Op::Loop {
                    self.clobber(effects.writes);
                }
            }
            role @ (Role::Divider | Role::End) => {
                self.state = self.entries[self.entries.len() - 1];
                let construct = self.structure.construct(at);
                if role == Role::End || self.editor[at.previous()].op == Op::Fallthrough {
                    self.clobber(effect_map.effects(construct).writes);
                }
                if role == Role::End {
                    self.entries.pop();
                    self.observe(if effect_map.completes(construct) { Memory::empty() } else { Memory::WRITABLE }, at);
                }
            }
            Role::Plain => self.access(at, effects),
            _ => {}
        }
    }

    fn access(&mut self, at: Value, effects: Effects) {
        let is_plain = self.effect_map.plain_pointer(self.view(), at).is_some();
        let class = classes(effects.reads | effects.writes).next().filter(|_| is_plain);
        let earlier = match (self.editor[at].op, class) {
            (Op::Store, Some(class)) => return self.store(at, class),
            (Op::Load, Some(class)) => self.load(at, class),
            (Op::FunctionCall, _) if effects.is_movable() => self.call(at, effects),
            _ => None,
        };
        match earlier {
            Some(earlier) => self.editor.replace(at, earlier),
            None => {
                self.observe(if effects.may_stop() { Memory::WRITABLE } else { effects.reads }, at);
                self.clobber(effects.writes);
            }
        }
    }

    fn observe(&mut self, memory: Memory, at: Value) {
        classes(memory).for_each(|class| self.observed[class] = at);
    }

    fn clobber(&mut self, memory: Memory) {
        classes(memory).for_each(|class| self.record(class, None));
    }

    fn record(&mut self, class: usize, store: Option<Value>) {
        self.writes.push(Write { store, previous: self.state[class] });
        self.state[class] = self.writes.len() - 1;
    }

    /// The writes to a class, from the last back to the first that is not a plain store.
    fn chain(&self, class: usize) -> impl Iterator<Item = (usize, Option<Value>)> {
        let earlier = |&write: &usize| self.writes[write].store.map(|_| self.writes[write].previous);
        std::iter::successors(Some(self.state[class]), earlier)
            .take(MAX_STEPS)
            .map(|write| (write, self.writes[write].store))
    }

    /// A value that the load is certain to give.
    fn load(&mut self, at: Value, class: usize) -> Option<Value> {
        let (view, pointer) = (self.view(), self.editor.values(at)[0]);
        let mut seen = self.state[class];
        for (write, store) in self.chain(class) {
            seen = write;
            let Some(store) = store else { break };
            let (target, stored) = (view.values(store)[0], view.values(store)[1]);
            if target == pointer && can_forward(view, stored, at) {
                return Some(stored);
            }
            if !self.effect_map.may_reorder(view, store, at) {
                break;
            }
        }
        let earlier = self.loads.get(&(pointer, seen)).copied();
        let is_usable = |&earlier: &Value| {
            self.structure.is_visible(earlier, at) && Key::of(view.body, at).matches(view.body, earlier)
        };
        let earlier = earlier.filter(is_usable);
        if earlier.is_none() {
            self.loads.insert((pointer, seen), at);
        }
        earlier
    }

    fn store(&mut self, at: Value, class: usize) {
        let region = self.structure.region_of(at);
        // Through an untyped pointer, the value decides how much is written.
        let target = |store: Value| (self.editor.values(store)[0], self.view().ty(self.editor.values(store)[1]));
        let unseen = self.chain(class).filter_map(|(_, store)| store).take_while(|&store| store > self.observed[class]);
        let overwritten = { unseen }.find(|&store| target(store) == target(at));
        if let Some(store) = overwritten.filter(|&store| self.structure.region_of(store) == region) {
            self.editor.remove(store);
        }
        self.record(class, Some(at));
    }

    fn call(&mut self, at: Value, effects: Effects) -> Option<Value> {
        let (earlier, state) = self.calls.insert(self.editor.values(at)[0], (at, self.state))?;
        let earlier = self.editor.resolve(earlier);
        let is_same = classes(effects.reads).all(|class| state[class] == self.state[class])
            && Key::of(&self.editor, at).matches(&self.editor, earlier);
        if is_same && self.structure.is_visible(earlier, at) { Some(earlier) } else { None }
    }
}
