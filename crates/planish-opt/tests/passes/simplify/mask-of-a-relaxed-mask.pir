// A relaxed result may be computed in 16 bits and sign-extended, so the second mask has bits to clear.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%a: i32, %mask: i32) -> i32 {
    %once: i32 = BitwiseAnd %a %mask [RelaxedPrecision]
    %twice: i32 = BitwiseAnd %mask %once
    ReturnValue %twice
}
---
unchanged
