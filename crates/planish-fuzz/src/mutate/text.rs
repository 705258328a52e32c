//! Changes the lines or the words of a text.

use fastrand::Rng;
use planish_spec::grammar;

use super::{near, rearrange};

pub fn mutate(bytes: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@^._-".contains(byte);
    let mut pieces: Vec<&[u8]> = match rng.u8(..4) {
        0 => bytes.split_inclusive(|&byte| byte == b'\n').collect(),
        _ => bytes.chunk_by(|a, b| is_word(a) && is_word(b) || a == b && *a == b' ').collect(),
    };
    let words: Vec<usize> = (0..pieces.len()).filter(|&at| pieces[at].iter().all(is_word)).collect();
    let choice = rng.choice(0..words.len().max(pieces.len().min(1)))?;
    match (words.get(choice), rng.u8(..8)) {
        (Some(&at), 0) if pieces[at][0].is_ascii_uppercase() => {
            pieces[at] = rng.choice(grammar::instructions())?.name.as_bytes();
        }
        (Some(&at), 0..3) => pieces[at] = pieces[words[near(choice, words.len(), rng)]],
        (Some(&at), 3..7) => {
            // A value for a value, a number for a number, and so on.
            let class = |word: &[u8]| if word[0].is_ascii_alphanumeric() { word[0] >> 5 } else { word[0] };
            let alike = words.iter().map(|&other| pieces[other]).filter(|&other| class(other) == class(pieces[at]));
            pieces[at] = rng.choice(alike.collect::<Vec<&[u8]>>())?;
        }
        _ => rearrange(&mut pieces, rng),
    }
    Some(pieces.concat())
}
