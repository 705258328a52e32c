//! Small things that naga's parser lacks.

use rustc_hash::FxHashSet;

use super::tokens::Tokens;

pub fn respell(tokens: &mut Tokens) {
    let declared: FxHashSet<&str> = tokens.all().filter(|&at| tokens.before(at) == "fn").map(|at| tokens.get(at)).collect();
    for function in tokens.functions() {
        for at in function.parameters.end..function.close {
            if tokens.are(at, &["@", "diagnostic", "("]) {
                // Whatever check the output fails is turned off for all of it.
                tokens.remove(at..tokens.closer(at + 2) + 1);
            } else if tokens.rest(at).starts_with("--") && !matches!(tokens.get(at + 2), ";" | ")") {
                // `a--b` subtracts a negation.
                tokens.insert_after(at, " ");
            } else if tokens.are(at, &["subgroupElect", "(", ")"]) && !declared.contains("subgroupElect") {
                tokens.replace(at..at + 3, "(subgroupExclusiveAdd(1u) == 0u)");
            }
        }
    }
}
