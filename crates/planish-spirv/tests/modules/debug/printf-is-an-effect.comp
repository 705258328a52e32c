// A print and its format stay, even when debug information is stripped.
// keeps: OpString "index %u"
// keeps: NonSemantic.DebugPrintf
// keeps: OpExtInst %void
// debug: OpName %main
#version 460
#extension GL_EXT_debug_printf : require

void main() { debugPrintfEXT("index %u", gl_LocalInvocationIndex); }
