//! Gives ids new numbers: without gaps, or so that modules compress well together.

use planish_spec::Op;
use planish_spec::grammar::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use super::binary::{Instruction, declarations, instructions};
use super::operands::Grammar;

/// Numbers the ids from 1, in the order of their first mentions.
pub fn compact_ids(words: &[u32]) -> Result<Vec<u32>> {
    let mut numbers: FxHashMap<u32, u32> = FxHashMap::default();
    renumber(words, |id| {
        let next = numbers.len() as u32 + 1;
        *numbers.entry(id).or_insert(next)
    })
}

/// Numbers each id by a hash of what it stands for, so that the same declaration or run of code has the same
/// words in every module. Neither the old numbers nor names play any part.
pub fn canonicalize_ids(words: &[u32]) -> Result<Vec<u32>> {
    /// Two bytes of every id are then zero.
    const MIN_RANGE: usize = 1 << 15;
    /// The largest power of two under the bound that every consumer accepts.
    const MAX_RANGE: usize = 1 << 21;
    let keys = keys(words)?;
    // At most half of the numbers are taken, so a free one is soon found.
    let range = (keys.len() * 2).next_power_of_two().max(MIN_RANGE);
    if range > MAX_RANGE {
        return compact_ids(words);
    }
    let (mut numbers, mut taken) = (FxHashMap::default(), FxHashSet::default());
    for (id, mut key) in keys {
        let number = |key: u64| (key % range as u64) as u32 + 1;
        while !taken.insert(number(key)) {
            key = mix(key, 1);
        }
        numbers.insert(id, number(key));
    }
    // An id that nothing defines stays undefined.
    renumber(words, |id| numbers.get(&id).copied().unwrap_or(range as u32 + 1))
}

fn renumber(words: &[u32], mut number: impl FnMut(u32) -> u32) -> Result<Vec<u32>> {
    const BOUND: usize = 3;
    let (grammar, mut out, mut highest) = (Grammar::of(words), words.to_vec(), 0);
    for inst in instructions(words) {
        grammar.walk(inst, |index, kind| {
            if kind == Kind::Id {
                let id = &mut out[inst.offset + 1 + index];
                *id = number(*id);
                highest = highest.max(*id);
            }
        })?;
    }
    if let Some(bound) = out.get_mut(BOUND) {
        *bound = highest + 1;
    }
    Ok(out)
}

/// A different key for each result, in the order of their definitions.
///
/// A global's key covers all that it is made of. A local's covers only its own instruction and
/// those that give its operands, so that a change to a function renumbers little of the rest.
fn keys(words: &[u32]) -> Result<Vec<(u32, u64)>> {
    let grammar = Grammar::of(words);
    let decorations = decoration_hashes(words);
    // What an id adds to the keys of its users.
    let mut fingerprints: FxHashMap<u32, u64> = FxHashMap::default();
    let mut repeats: FxHashMap<u64, u64> = FxHashMap::default();
    let mut distinct = |key: u64| mix(key, *repeats.entry(key).and_modify(|count| *count += 1).or_default());
    let (mut keys, mut function) = (Vec::new(), None);
    for inst in instructions(words) {
        let mut fingerprint = u64::from(inst.op.0);
        let mut locals = 0;
        grammar.walk(inst, |index, kind| match (kind, inst.operands[index]) {
            (Kind::Id, id) => match fingerprints.get(&id) {
                Some(&other) if other & LOCAL != 0 => locals = mix(locals, other),
                other => fingerprint = mix(fingerprint, other.copied().unwrap_or_default()),
            },
            (_, word) => fingerprint = mix(fingerprint, word.into()),
        })?;
        if let Some(id) = inst.result() {
            fingerprint = mix(fingerprint, decorations.get(&id).copied().unwrap_or_default());
            let key = distinct(function.map_or(fingerprint, |function| mix(mix(fingerprint, locals), function)));
            let is_variable = matches!(inst.op, Op::Variable | Op::FunctionParameter);
            fingerprints.insert(id, if function.is_none() || is_variable { key & !LOCAL } else { fingerprint | LOCAL });
            keys.push((id, key));
            if function.is_none() && inst.op == Op::Function {
                function = Some(key);
            }
        }
        if inst.op == Op::FunctionEnd {
            function = None;
        }
    }
    Ok(keys)
}

/// Marks the fingerprint of a value that is computed in a function.
const LOCAL: u64 = 1 << 63;

/// For each id, a hash of its decorations that does not depend on their order.
fn decoration_hashes(words: &[u32]) -> FxHashMap<u32, u64> {
    let mut hashes: FxHashMap<u32, u64> = FxHashMap::default();
    for Instruction { op, operands, .. } in declarations(words) {
        if let (Op::Decorate | Op::MemberDecorate, [id, literals @ ..]) = (op, operands) {
            let hash = hashes.entry(*id).or_default();
            *hash = hash.wrapping_add(literals.iter().map(|&word| word.into()).fold(op.0.into(), mix));
        }
    }
    hashes
}

/// One round of SplitMix64. A library's hash could differ between hosts or versions, and the output may not.
fn mix(hash: u64, word: u64) -> u64 {
    let mut x = (hash.rotate_left(23) ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
    x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ x >> 31
}
