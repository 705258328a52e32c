//! Which globals stay even if no code uses them.

use planish_ir::{Class, Code, Globals, Op, Shape, Type, Value};
use planish_spec::{Decoration, StorageClass};

use super::WriteOptions;
use super::declarations::is_stripped;

pub fn find(globals: &Globals, directives: &Code, options: WriteOptions) -> Vec<Value> {
    let mut roots = Vec::new();
    for at in directives.iter().filter(|&at| !is_stripped(directives[at].op, options.strip_debug)) {
        let values = directives.values(at);
        let lists_interface = directives[at].op == Op::EntryPoint && !options.preserve_interface;
        roots.extend(if lists_interface { &values[..1] } else { values });
    }
    roots.extend(globals.iter().filter(|&global| is_root(globals, global, options)));
    roots
}

pub fn is_root(globals: &Globals, global: Value, options: WriteOptions) -> bool {
    let has = |decoration: u32| globals.decoration(global, decoration).is_some();
    match globals[global].op {
        Op::Variable | Op::UntypedVariableKHR | Op::Function if has(Decoration::LinkageAttributes) => true,
        Op::Variable | Op::UntypedVariableKHR => match globals.literals(global)[0] {
            StorageClass::Private | StorageClass::Workgroup | StorageClass::PushConstant => false,
            StorageClass::ShaderRecordBufferKHR => options.preserve_bindings,
            StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer => {
                options.preserve_bindings
            }
            StorageClass::Input => globals.forces_sample_shading(global),
            // Outputs, and payloads, which another stage or a location may refer to.
            _ => true,
        },
        Op::Function | Op::ExtInstImport | Op::Undef => false,
        _ if globals.is_inlined_at(global) => false,
        op if op == Op::String || op.is_debug_info() => !options.strip_debug,
        _ if globals.shape(Type(global)) != Shape::None => false,
        op if Class::of(op) == Class::Constant => {
            has(Decoration::BuiltIn) || (options.preserve_spec_constants && has(Decoration::SpecId))
        }
        _ => true,
    }
}
