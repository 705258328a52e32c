//! What each id of a module stands for, where it is defined, and what names or decorates it.

use planish_ir::Value;
use rustc_hash::FxHashMap;

use super::{Result, malformed, unsupported};
use crate::limits::UNIVERSAL_ID_BOUND;

/// An instruction that names or decorates an id.
#[derive(Clone, Copy)]
pub struct Annotation {
    pub offset: u32,
    /// For `OpGroupMemberDecorate`, the member.
    pub member: u32,
    previous: u32,
}

/// Where an id can be used. Each function has two scopes, above those of the functions before it: one for its
/// labels and the next for its values. So one comparison tells whether an id is a value here.
type Scope = u32;

/// Undefined, or defined in a function and not yet read.
const NOWHERE: Scope = 0;
const EVERYWHERE: Scope = Scope::MAX;

#[derive(Clone, Copy)]
struct Entry {
    scope: Scope,
    /// For a label, its index is that of the block.
    value: Value,
    /// The offset of the instruction that defines it, or 0.
    definition: u32,
    /// One more than the index of its last annotation.
    annotation: u32,
}

const UNDEFINED: Entry = Entry { scope: NOWHERE, value: Value::NONE, definition: 0, annotation: 0 };

pub struct Ids {
    /// The ids below the module's length in words, which are usually all. The rest are `sparse`.
    entries: Vec<Entry>,
    sparse: FxHashMap<u32, Entry>,
    annotations: Vec<Annotation>,
    bound: u32,
    most: usize,
    /// The scope of the current function's labels.
    labels: Scope,
}

impl Ids {
    /// For a module of this many words.
    pub fn new(bound: u32, words: usize) -> Ids {
        Ids {
            entries: vec![UNDEFINED; words.min(bound as usize)],
            sparse: FxHashMap::default(),
            annotations: Vec::with_capacity((words / 4).min(1024)),
            bound,
            most: words.max(UNIVERSAL_ID_BOUND),
            labels: NOWHERE,
        }
    }

    /// Forgets the locals and blocks of the function before.
    pub fn enter_function(&mut self) {
        self.labels += 2;
    }

    #[inline]
    fn get(&self, id: u32) -> Option<&Entry> {
        self.entries.get(id as usize).or_else(|| self.get_sparse(id))
    }

    #[cold]
    fn get_sparse(&self, id: u32) -> Option<&Entry> {
        self.sparse.get(&id)
    }

    #[inline]
    fn get_mut(&mut self, id: u32) -> &mut Entry {
        if (id as usize) < self.entries.len() { &mut self.entries[id as usize] } else { self.get_sparse_mut(id) }
    }

    #[cold]
    fn get_sparse_mut(&mut self, id: u32) -> &mut Entry {
        self.sparse.entry(id).or_insert(UNDEFINED)
    }

    #[inline]
    pub fn value(&self, id: u32) -> Option<Value> {
        self.get(id).filter(|entry| entry.scope > self.labels).map(|entry| entry.value)
    }

    /// The index of a block of the current function.
    #[inline]
    pub fn block(&self, id: u32) -> Option<usize> {
        self.get(id).filter(|entry| entry.scope == self.labels).map(|entry| entry.value.index())
    }

    /// The offset of the instruction whose result is `id`.
    pub fn definition(&self, id: u32) -> Option<usize> {
        Some(self.get(id)?.definition as usize).filter(|&offset| offset != 0)
    }

    /// `id` must be the result of an instruction.
    #[inline]
    pub fn bind(&mut self, id: u32, value: Value) {
        self.set(id, self.labels + 1, value);
    }

    #[inline]
    pub fn bind_block(&mut self, id: u32, block: usize) {
        self.set(id, self.labels, Value::local(block));
    }

    #[inline]
    pub fn bind_global(&mut self, id: u32, global: Value) {
        self.set(id, EVERYWHERE, global);
    }

    #[inline]
    fn set(&mut self, id: u32, scope: Scope, value: Value) {
        let entry = self.get_mut(id);
        entry.scope = scope;
        entry.value = value;
    }

    #[inline]
    pub fn is_annotated(&self, id: u32) -> bool {
        self.get(id).is_some_and(|entry| entry.annotation != 0)
    }

    /// The annotations of `id`, last first.
    #[inline]
    pub fn annotations(&self, id: u32) -> impl Iterator<Item = Annotation> {
        let get = |link: u32| link.checked_sub(1).map(|index| self.annotations[index as usize]);
        let last = self.get(id).and_then(|entry| get(entry.annotation));
        std::iter::successors(last, move |annotation| get(annotation.previous))
    }

    #[inline]
    fn entry(&mut self, id: u32, offset: usize) -> Result<&mut Entry> {
        if id == 0 || id as usize >= self.entries.len() {
            self.check_range(id, offset)?;
        }
        Ok(self.get_mut(id))
    }

    #[cold]
    fn check_range(&self, id: u32, offset: usize) -> Result<()> {
        if id == 0 || id >= self.bound {
            return Err(malformed(offset, format_args!("id {id} is outside the module's bound of {}", self.bound)));
        }
        if id as usize >= self.most {
            return Err(unsupported(offset, format_args!("id {id} is past the limit of {}", self.most)));
        }
        Ok(())
    }

    #[inline]
    pub fn define(&mut self, id: u32, offset: usize) -> Result<()> {
        match std::mem::replace(&mut self.entry(id, offset)?.definition, offset as u32) {
            0 => Ok(()),
            _ => Err(malformed(offset, format_args!("id {id} is defined twice"))),
        }
    }

    #[inline]
    pub fn annotate(&mut self, id: u32, member: u32, offset: usize) -> Result<()> {
        let link = self.annotations.len() as u32 + 1;
        let previous = std::mem::replace(&mut self.entry(id, offset)?.annotation, link);
        self.annotations.push(Annotation { offset: offset as u32, member, previous });
        Ok(())
    }
}
