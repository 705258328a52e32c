// A variable that holds physical pointers needs a decoration, so one that is split from a struct does too.
// keeps: OpStore * Aligned 16
#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Word { uint value; };
layout(push_constant) uniform Push { Word a; Word b; Word c; uint index; };

struct Choice { Word words[3]; uint index; };

void main() {
    Choice choice;
    choice.words[0] = a;
    choice.words[1] = b;
    choice.words[2] = c;
    choice.index = index;
    choice.words[choice.index].value = 1;
}
