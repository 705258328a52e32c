//! Every flag of `spirv-opt`, and what Planish does for it. `docs/spirv-opt.md` lists the same.

use planish::{Change, Goal};

use super::flag::{Class, Flag, Takes};
use super::values;

const fn flag(name: &'static str, class: Class, about: &'static str) -> Flag {
    Flag { name, takes: Takes::Nothing, about, class }
}

const fn passes(name: &'static str, passes: &'static [&'static str]) -> Flag {
    flag(name, Class::Passes(passes), "")
}

const fn stand_in(name: &'static str, passes: &'static [&'static str]) -> Flag {
    flag(name, Class::StandIn(passes), "")
}

const fn for_validator(name: &'static str) -> Flag {
    flag(name, Class::ForValidator, "Taken for spirv-opt's sake: Planish does not check the rules that this relaxes")
}

const fn change(name: &'static str, change: Change, about: &'static str) -> Flag {
    flag(name, Class::Change(change), about)
}

const fn refused(name: &'static str) -> Flag {
    flag(name, Class::Refused, "").taking(Takes::Optional("VALUE"))
}

const N: Takes = Takes::Required("N");

#[rustfmt::skip]
pub static FLAGS: &[Flag] = &[
    // Optimisations.
    flag("speed", Class::Pipeline(Goal::Speed), "Optimise for speed"),
    flag("size", Class::Pipeline(Goal::Size), "Optimise for size; also spelled -Os"),
    passes("ccp", &["simplify"]),
    passes("cfg-cleanup", &[]),
    stand_in("code-sink", &["merge-tails"]),
    passes("combine-access-chains", &["simplify"]),
    passes("convert-local-access-chains", &["promote"]),
    passes("copy-propagate-arrays", &["promote", "simplify", "forward-copies", "dead-inserts"]),
    passes("eliminate-dead-branches", &["simplify"]),
    passes("eliminate-dead-code-aggressive", &["dce"]),
    passes("eliminate-dead-const", &[]),
    passes("eliminate-dead-functions", &[]),
    passes("eliminate-dead-inserts", &["dead-inserts"]),
    stand_in("eliminate-dead-members", &["dead-inserts"]),
    passes("eliminate-dead-variables", &["dce"]),
    passes("eliminate-insert-extract", &["simplify"]),
    passes("eliminate-local-multi-store", &["promote"]),
    passes("eliminate-local-single-block", &["promote"]),
    passes("eliminate-local-single-store", &["promote"]),
    passes("flatten-decorations", &[]),
    passes("if-conversion", &["if-convert"]),
    passes("local-redundancy-elimination", &["simplify"]),
    stand_in("loop-fission", &["licm"]).taking(N),
    stand_in("loop-fusion", &["licm"]).taking(N),
    passes("loop-invariant-code-motion", &["licm"]),
    stand_in("loop-peeling", &["unroll"]),
    stand_in("loop-peeling-threshold", &[]).taking(N),
    passes("loop-unroll", &["promote", "simplify", "unroll-hinted"]),
    stand_in("loop-unroll-partial", &["unroll"]).taking(N),
    stand_in("loop-unswitch", &["licm"]),
    passes("merge-blocks", &[]),
    passes("private-to-local", &["promote"]),
    passes("reduce-load-size", &["simplify", "narrow-loads"]).taking(Takes::Optional("RATIO")),
    passes("redundancy-elimination", &["simplify", "memory"]),
    stand_in("remove-duplicates", &[]),
    passes("scalar-replacement", &["promote"]).taking(Takes::Optional("N")),
    passes("simplify-instructions", &["simplify"]),
    passes("ssa-rewrite", &["promote"]),
    stand_in("strength-reduction", &["simplify"]),
    passes("unify-const", &[]),
    passes("vector-dce", &["dead-inserts"]),

    // Their options.
    flag("preserve-bindings", Class::Switch(|options| &mut options.preserve_bindings),
        "Keep unused variables that have a descriptor binding"),
    flag("preserve-interface", Class::Switch(|options| &mut options.preserve_interface),
        "Keep unused variables that an entry point lists"),
    flag("preserve-spec-constants", Class::Switch(|options| &mut options.preserve_spec_constants),
        "Keep unused specialisation constants"),
    flag("target-env", Class::Parsed(values::target_env), "Fail if the module's SPIR-V version is too new for ENV")
        .taking(Takes::Required("ENV")),
    flag("max-id-bound", Class::Parsed(values::max_id_bound), "Fail if the result's id bound is over N").taking(N),
    for_validator("before-hlsl-legalization"),
    for_validator("relax-block-layout"),
    for_validator("relax-logical-pointer"),
    for_validator("relax-struct-store"),
    for_validator("scalar-block-layout"),
    for_validator("skip-block-layout"),
    for_validator("skip-validation"),
    for_validator("uniform-buffer-standard-layout"),
    for_validator("workgroup-scalar-block-layout"),

    // Changes.
    change("strip-debug", Change::StripDebug, "Drop names, source text, line numbers and other debug information"),
    change("strip-nonsemantic", Change::StripNonSemantic, "Drop non-semantic instructions and HLSL's reflection"),
    change("strip-reflect", Change::StripNonSemantic, "The same as --strip-nonsemantic"),
    change("compact-ids", Change::CompactIds, "Number the ids from 1, without gaps"),
    change("canonicalize-ids", Change::CanonicalizeIds, "Number the ids so that modules compress well together"),
    flag("set-spec-const-default-value", Class::ChangeWith(values::spec_defaults),
        "Give specialisation constants new defaults").taking(Takes::Required("ID:VALUE ...")),
    change("freeze-spec-const", Change::FreezeSpecConstants, "Make each specialisation constant's default its value"),
    change("fold-spec-const-op-composite", Change::FoldSpecConstants,
        "Compute the specialisation constants that depend only on ordinary ones"),
    change("inline-entry-points-exhaustive", Change::InlineExhaustively, "Inline every call that DontInline allows"),
    change("merge-return", Change::MergeReturn, "Leave each function with one return"),
    change("wrap-opkill", Change::WrapOpKill, "Move OpKill out of the functions that a loop can call"),
    change("descriptor-scalar-replacement", Change::SplitDescriptors,
        "Give each descriptor in an array or a struct a binding of its own"),
    change("split-combined-image-sampler", Change::SplitCombinedSamplers,
        "Make an image and a sampler of each combined one, on the same binding"),
    change("convert-relaxed-to-half", Change::RelaxedToHalf, "Do RelaxedPrecision float arithmetic in 16 bits"),
    change("legalize-hlsl", Change::LegalizeHlsl, "Make legal for Vulkan what a compiler of HLSL writes"),
    change("trim-capabilities", Change::TrimCapabilities, "Drop the capabilities and extensions that nothing needs"),
    change("remove-unused-interface-variables", Change::RemoveUnusedInterfaceVariables,
        "List in each entry point only the variables that it uses"),
    change("spread-volatile-semantics", Change::SpreadVolatileSemantics,
        "Mark as volatile the built-ins that can change while an invocation runs"),
    flag("switch-descriptorset", Class::ChangeWith(values::descriptor_sets),
        "Move the resources of one descriptor set to another").taking(Takes::Required("FROM:TO")),

    // Anything else.
    refused("amd-ext-to-khr"),
    refused("convert-to-sampled-image"),
    refused("descriptor-array-scalar-replacement"),
    refused("descriptor-composite-scalar-replacement"),
    refused("eliminate-dead-input-components"),
    refused("fix-func-call-param"),
    refused("fix-opextinst-opcodes"),
    refused("fix-storage-class"),
    refused("graphics-robust-access"),
    refused("inline-entry-points-opaque"),
    refused("legalize-multidim-array"),
    refused("modify-maximal-reconvergence"),
    refused("print-all"),
    refused("relax-float-ops"),
    refused("remove-dont-inline"),
    refused("replace-desc-array-access-using-var-index"),
    refused("replace-invalid-opcode"),
    refused("resolve-binding-conflicts"),
    refused("struct-packing"),
    refused("upgrade-memory-model"),
    refused("validate-after-all"),
    refused("workaround-1209"),
];

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn quoted(cell: &str) -> impl Iterator<Item = &str> {
        cell.split('`').skip(1).step_by(2)
    }

    #[test]
    fn the_docs_give_each_flag_its_class_and_its_passes() {
        let docs = include_str!("../../spirv-opt.md");
        let mut documented = BTreeSet::new();
        for section in docs.split("\n## ").skip(1) {
            let heading = section.lines().next().unwrap();
            for (flags, rest) in section.lines().filter_map(|line| line.strip_prefix("| ")?.split_once(" | ")) {
                let passes: Vec<&str> = quoted(rest).filter(|_| heading.starts_with("Optimisations")).collect();
                let names = quoted(flags).map(|flag| flag.split(['=', '[', ' ']).next().unwrap().to_owned());
                documented.extend(names.map(|name| (name, heading, passes.clone())));
            }
        }
        let row = |flag: &Flag| {
            let name = format!("--{}", flag.name);
            match flag.class {
                Class::Pipeline(Goal::Speed) => ("-O".into(), "Optimisations", vec![]),
                Class::Pipeline(Goal::Size) => ("-Os".into(), "Optimisations", vec![]),
                Class::Passes(passes) => (name, "Optimisations", passes.into()),
                Class::StandIn(passes) => (name, "Optimisations that Planish lacks", passes.into()),
                Class::Switch(_) | Class::Parsed(_) | Class::ForValidator => (name, "Options", vec![]),
                Class::Change(_) | Class::ChangeWith(_) => (name, "Changes", vec![]),
                Class::Refused => (name, "Refused", vec![]),
            }
        };
        let differences: Vec<_> = documented.symmetric_difference(&FLAGS.iter().map(row).collect()).cloned().collect();
        assert_eq!(differences, []);
    }
}
