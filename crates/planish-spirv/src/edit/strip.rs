//! Removes what has no bearing on how a module runs.

use planish_spec::binary::decode_string;
use planish_spec::{Decoration, Op};
use rustc_hash::FxHashSet;

use super::binary::{Instruction, declarations, filter, instructions};
use super::operands::Grammar;

/// Removes names, source text, lines and the instruction sets of debug information.
pub fn strip_debug(words: &[u32]) -> Vec<u32> {
    let is_debug_set = |set: &str| {
        matches!(set, "DebugInfo" | "OpenCL.DebugInfo.100") || set.starts_with("NonSemantic.Shader.DebugInfo.")
    };
    strip(words, is_debug_set, |inst| {
        matches!(inst.op, Op::Source | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed)
            || matches!(inst.op, Op::Name | Op::MemberName | Op::Line | Op::NoLine)
    })
}

/// Removes the non-semantic instruction sets, and the decorations by which HLSL compilers pass on reflection.
pub fn strip_non_semantic(words: &[u32]) -> Vec<u32> {
    let has_other_strings = declarations(words)
        .any(|inst| matches!(inst.op, Op::DecorateString | Op::MemberDecorateString) && !is_reflection(inst));
    let is_needless = |inst: Instruction| match extension(inst).as_deref() {
        Some("SPV_GOOGLE_hlsl_functionality1" | "SPV_GOOGLE_user_type") => true,
        Some("SPV_GOOGLE_decorate_string") => !has_other_strings,
        _ => is_reflection(inst),
    };
    strip(words, |set| set.starts_with("NonSemantic."), is_needless)
}

fn is_reflection(inst: Instruction) -> bool {
    let decoration = match (inst.op, inst.operands) {
        (Op::DecorateId | Op::DecorateString, &[_, decoration, ..]) => decoration,
        (Op::MemberDecorateString, &[_, _, decoration, ..]) => decoration,
        _ => return false,
    };
    matches!(decoration, Decoration::CounterBuffer | Decoration::UserSemantic | Decoration::UserTypeGOOGLE)
}

fn extension(inst: Instruction) -> Option<String> {
    if inst.op == Op::Extension { Some(decode_string(inst.operands)) } else { None }
}

/// Removes the chosen sets and instructions, and then the strings and extensions that only they needed.
fn strip(words: &[u32], is_chosen_set: impl Fn(&str) -> bool, is_chosen: impl Fn(Instruction) -> bool) -> Vec<u32> {
    let mut gone: FxHashSet<u32> = FxHashSet::default();
    let mut non_semantic_sets: FxHashSet<u32> = FxHashSet::default();
    for inst in instructions(words) {
        match (inst.import(), inst.extended()) {
            (Some((id, set)), _) if is_chosen_set(&set) => {
                gone.insert(id);
            }
            (Some((id, set)), _) if set.starts_with("NonSemantic.") => {
                non_semantic_sets.insert(id);
            }
            (_, Some((set, arguments))) => {
                let is_orphan = non_semantic_sets.contains(&set) && arguments.iter().any(|id| gone.contains(id));
                if is_orphan || gone.contains(&set) {
                    gone.extend(inst.result());
                }
            }
            _ => {}
        }
    }
    let stays = |inst: Instruction, gone: &FxHashSet<u32>| {
        !is_chosen(inst) && !inst.result().or(inst.subject()).is_some_and(|id| gone.contains(&id))
    };

    let mut strings: FxHashSet<u32> =
        declarations(words).filter(|inst| inst.op == Op::String).filter_map(Instruction::result).collect();
    let (grammar, mut refers_forward) = (Grammar::of(words), false);
    for inst in instructions(words).filter(|&inst| inst.op != Op::String && stays(inst, &gone)) {
        refers_forward |= inst.op == Op::ExtInstWithForwardRefsKHR;
        // Any word of an instruction that the grammar lacks may be an id.
        if !strings.is_empty() && grammar.ids(inst, |id| _ = strings.remove(&id)).is_err() {
            for word in inst.operands.iter() {
                strings.remove(word);
            }
        }
    }
    gone.extend(strings);

    filter(words, |inst| match extension(inst).as_deref() {
        Some("SPV_KHR_non_semantic_info") => !non_semantic_sets.is_empty(),
        Some("SPV_KHR_relaxed_extended_instruction") => refers_forward,
        _ => stays(inst, &gone),
    })
}
