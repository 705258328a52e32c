//! The flags that strip information.

use planish_testkit::{compile_glsl_with, disassemble};

use super::{apply, assert_lacks, listing, shader};
use crate::assert_mentions;

const SOURCE: &str = "#version 450
    #extension GL_EXT_debug_printf : require
    layout(binding = 0) buffer Secret { uint secret; };
    void main() { uint dead = 3u * secret; debugPrintfEXT(\"format %u\", secret); }";

#[test]
fn strip_debug_leaves_no_source_and_all_the_code() {
    for information in ["-g", "-gVS"] {
        let module = compile_glsl_with(SOURCE, "comp", &[information]).unwrap();
        assert_mentions(&disassemble(&module).unwrap(), &["secret", "in.comp", "Line"]);
        for flags in [&["--strip-debug"][..], &["--strip-debug", "-O"], &["-O", "--strip-debug"]] {
            let text = listing(&module, flags);
            assert_lacks(&text, &["ecret", "in.comp", "Line", "OpName", "OpSource", "OpModuleProcessed", "DebugInfo"]);
            assert_mentions(&text, &["format %u", "NonSemantic.DebugPrintf"]);
            assert_eq!(text.contains("OpIMul"), flags.len() == 1);
        }
    }
}

#[test]
fn strip_nonsemantic_leaves_names_and_all_the_code() {
    let module = compile_glsl_with(SOURCE, "comp", &["-gVS"]).unwrap();
    for flags in [&["--strip-nonsemantic"][..], &["--strip-nonsemantic", "-O"], &["-O", "--strip-nonsemantic"]] {
        let text = listing(&module, flags);
        assert_lacks(&text, &["NonSemantic", "non_semantic", "OpExtInst ", "format %u"]);
        assert_mentions(&text, &["OpName"]);
        assert_eq!(text.contains("OpIMul"), flags.len() == 1);
    }
}

#[test]
fn reflection_goes_with_its_extensions() {
    let buffers = "%S = OpTypeStruct %uint; %p = OpTypePointer StorageBuffer %S
        ; %a = OpVariable %p StorageBuffer; %b = OpVariable %p StorageBuffer";
    let layout = "OpDecorate %S Block; OpMemberDecorate %S 0 Offset 0; OpDecorate %a DescriptorSet 0
        OpDecorate %a Binding 0; OpDecorate %b DescriptorSet 0; OpDecorate %b Binding 1";
    let reflection = r#"OpDecorateId %a CounterBuffer %b; OpDecorateString %a UserTypeGOOGLE "structuredbuffer"
        OpMemberDecorateString %S 0 UserSemantic "COLOR""#;
    let extensions = r#"OpExtension "SPV_GOOGLE_hlsl_functionality1"; OpExtension "SPV_GOOGLE_user_type"
        OpExtension "SPV_GOOGLE_decorate_string""#;
    let module = shader(extensions, &format!("{layout}; {reflection}"), buffers, "");
    for flag in ["--strip-reflect", "--strip-nonsemantic"] {
        assert!(apply(&module, &[flag]) == shader("", layout, buffers, ""), "{flag}");
    }
}
