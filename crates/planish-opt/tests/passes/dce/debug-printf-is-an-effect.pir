// A print stays, though its instruction set is non-semantic.
passes: dce

EntryPoint GLCompute @main "main"
@printf = ExtInstImport "NonSemantic.DebugPrintf"
@format = String "%u"

fn @main(%x: u32) {
    %printed: void = ExtInst @printf 1 @format %x
    Return
}
---
unchanged
