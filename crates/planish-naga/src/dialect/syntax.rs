//! Small things that naga's parser lacks.

use super::tokens::Tokens;

pub fn respell(tokens: &mut Tokens) {
    let declared = tokens.function_names();
    for function in tokens.functions() {
        for at in function.parameters.end..function.close {
            if tokens.are(at, &["@", "diagnostic", "("]) {
                // If the output fails a check, the printer turns that check off for the whole module.
                tokens.remove(at..tokens.closer(at + 2) + 1);
            } else if tokens.rest(at).starts_with("--") && !matches!(tokens.get(at + 2), ";" | ")") {
                // `a--b` subtracts a negation.
                tokens.insert_after(at, " ");
            } else if tokens.are(at, &["subgroupElect", "(", ")"]) && !declared.contains("subgroupElect") {
                tokens.replace(at..at + 3, "(subgroupExclusiveAdd(1u) == 0u)");
            } else if takes_signed_lane(tokens.get(at))
                && tokens.get(at + 1) == "("
                && !declared.contains(tokens.get(at))
            {
                make_lane_unsigned(tokens, at + 1);
            }
        }
    }
}

fn takes_signed_lane(function: &str) -> bool {
    function.starts_with("subgroupShuffle") || matches!(function, "subgroupBroadcast" | "quadBroadcast")
}

/// `open` is the parenthesis of the call. With more commas, some are in templates, and it is left to naga.
fn make_lane_unsigned(tokens: &mut Tokens, open: usize) {
    let close = tokens.closer(open);
    let end = if tokens.before(close) == "," { close - 1 } else { close };
    let commas = tokens.siblings(open + 1).take_while(|&at| at < end).filter(|&at| tokens.get(at) == ",");
    if let [comma] = commas.collect::<Vec<_>>()[..] {
        tokens.insert_after(comma, "u32(");
        tokens.insert_before(end, ")");
    }
}
