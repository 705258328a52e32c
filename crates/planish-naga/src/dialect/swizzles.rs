//! Assignments to several components of a vector.
//!
//! ```text
//! v.zy += e;          { var part = v.zy; part += e; v.z = part[0]; v.y = part[1]; }
//! v.zyx[i] = e;       v[array(2, 1, 0)[i]] = e;
//! ```

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::tokens::Tokens;

const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];
const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

fn components_of(name: &str) -> Option<Vec<usize>> {
    let within = |letters: &str| name.chars().map(|letter| letters.find(letter)).collect::<Option<Vec<usize>>>();
    within("xyzw").or_else(|| within("rgba")).filter(|components| (1..=4).contains(&components.len()))
}

fn is_assignment(text: &str) -> bool {
    !text.starts_with("==") && ASSIGNMENTS.iter().any(|operator| text.starts_with(operator))
}

/// Without types, a swizzle is known only by its name, so one that is also a member's is left to naga.
fn member_names<'a>(tokens: &Tokens<'a>) -> FxHashSet<&'a str> {
    let bodies =
        tokens.siblings(0).filter(|&at| tokens.get(at) == "struct").flat_map(|at| at + 2..tokens.closer(at + 2));
    bodies.filter(|&at| tokens.get(at) == ":").map(|at| tokens.before(at)).collect()
}

pub fn expand_assignments(tokens: &mut Tokens) {
    let (members, names) = (member_names(tokens), tokens.names(tokens.all()).collect::<FxHashSet<&str>>());
    let unused = |stem: &str| (0..).map(|number| format!("{stem}{number}")).find(|name| !names.contains(&name[..]));
    let (Some(part), Some(whole)) = (unused("part"), unused("whole")) else { return };
    for start in tokens.all() {
        if !matches!(tokens.before(start), ";" | "{" | "}") {
            continue;
        }
        let target = tokens.siblings(start).take_while(|&at| !matches!(tokens.get(at), ";" | "{" | "}" | "="));
        let is_swizzle = |name: &str| name.len() > 1 && components_of(name).is_some() && !members.contains(name);
        let Some(first) = target.into_iter().find(|&at| tokens.get(at) == "." && is_swizzle(tokens.get(at + 1))) else {
            continue;
        };
        let Some((components, after)) = composed(tokens, first) else { continue };
        let is_indexed = tokens.get(after) == "[";
        if !is_assignment(tokens.rest(if is_indexed { tokens.closer(after) + 1 } else { after })) {
            continue;
        }
        if is_indexed {
            let list: Vec<String> = components.iter().map(usize::to_string).collect();
            tokens.replace(first..after, format!("[array({})", list.join(", ")));
            tokens.insert_after(tokens.closer(after), "]");
        } else if let [only] = components[..] {
            tokens.replace(first..after, format!(".{}", COMPONENTS[only]));
        } else {
            through_a_variable(tokens, start..first, after, &components, [&part, &whole]);
        }
    }
}

/// The components that a run of swizzles selects, if none is selected twice, and where the run ends.
fn composed(tokens: &Tokens, mut at: usize) -> Option<(Vec<usize>, usize)> {
    let mut components = vec![0, 1, 2, 3];
    while tokens.get(at) == "." {
        let chosen = components_of(tokens.get(at + 1))?;
        components = chosen.into_iter().map(|index| components.get(index).copied()).collect::<Option<_>>()?;
        at += 2;
    }
    (components.iter().collect::<FxHashSet<_>>().len() == components.len()).then_some((components, at))
}

fn through_a_variable(
    tokens: &mut Tokens,
    base: Range<usize>,
    operator: usize,
    components: &[usize],
    names: [&str; 2],
) {
    let (Some(end), [part, whole]) = (tokens.semicolon(operator), names) else { return };
    // A bare name may be a pointer already. Anything else is evaluated only once.
    let (vector, binding) = match base.len() {
        1 => (tokens.get(base.start), String::new()),
        _ => (whole, format!("let {whole} = &{}; ", tokens.spelling(base.clone()))),
    };
    let swizzle: String = components.iter().map(|&component| COMPONENTS[component]).collect();
    tokens.replace(base.start..operator, format!("{{ {binding}var {part} = {vector}.{swizzle}; {part}"));
    let store = |(index, letter)| format!(" {vector}.{letter} = {part}[{index}];");
    tokens.insert_after(end, swizzle.chars().enumerate().map(store).collect::<String>() + " }");
}
