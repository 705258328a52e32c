//! Writes everything outside functions.

use planish_ir::{Code, Note, Op, Shape, Type, Value, Values};
use planish_spec::ExtSet;
use rustc_hash::FxHashSet;

use super::WriteError;
use super::emitter::{Emitter, Id, Ids};
use crate::section::Section;

pub fn is_stripped(directive: Op, strip_debug: bool) -> bool {
    strip_debug && matches!(Section::of_directive(directive), Some(Section::Sources | Section::Processes))
}

pub fn write(emitter: &mut Emitter, directives: &Code) {
    for at in directives.iter() {
        let op = directives[at].op;
        let Some(section) = Section::of_directive(op) else { continue };
        if is_stripped(op, emitter.strip_debug) {
            continue;
        }
        // Only an entry point's interface can name something unused.
        let used: Values = directives.values(at).iter().copied().filter(|&global| emitter.is_used(global)).collect();
        let ids: Ids = used.into_iter().map(|global| emitter.id(global)).collect();
        emitter.emit(section, op, [0, 0], &ids, directives.literals(at));
    }
    let mut writer = Writer {
        emitter,
        line: Note::NONE,
        announced: FxHashSet::default(),
        late: FxHashSet::default(),
        in_graph: false,
    };
    for global in writer.emitter.globals.iter() {
        if writer.emitter.is_used(global) && writer.emitter.globals[global].op != Op::Function {
            writer.global(global);
        }
    }
    writer.locate(Note::NONE);
}

struct Writer<'a> {
    emitter: &'a mut Emitter,
    line: Note,
    /// The pointer types that have been declared forward.
    announced: FxHashSet<Value>,
    /// What stands after the functions.
    late: FxHashSet<Value>,
    in_graph: bool,
}

impl Writer<'_> {
    fn global(&mut self, global: Value) {
        let inst = self.emitter.globals[global];
        let operands = Values::from_slice(self.emitter.globals.values(global));
        let is_late =
            |operand: &Value| self.emitter.globals[*operand].op == Op::Function || self.late.contains(operand);
        let section = match inst.op {
            Op::ExtInstImport => Section::Imports,
            Op::String => Section::Strings,
            Op::ExtInst if operands.iter().any(is_late) => Section::Epilogue,
            op if self.in_graph || matches!(op, Op::GraphEntryPointARM | Op::GraphARM) => Section::Epilogue,
            _ => Section::Declarations,
        };
        self.in_graph = (self.in_graph || inst.op == Op::GraphARM) && inst.op != Op::GraphEndARM;
        if section == Section::Epilogue {
            self.late.insert(global);
        } else if section == Section::Declarations && !self.emitter.strip_debug {
            self.locate(self.emitter.globals.notes.source(inst.origin).line);
        }

        let mut ids = Ids::new();
        for &operand in operands.iter() {
            ids.push(self.operand(global, operand));
        }
        let result = if inst.op.is_graph_statement() { 0 } else { self.emitter.id(global) };
        let head = [inst.ty.0.some().map_or(0, |ty| self.emitter.id(ty)), result];
        let import = self.emitter.import(inst.op);
        let refers_forward =
            || operands.iter().any(|&operand| operand >= global && self.emitter.globals[operand].op.is_debug_info());
        let (op, literals) = match inst.op.extended() {
            Some((ExtSet::ShaderDebugInfo, number)) if refers_forward() => {
                ids.insert_from_slice(0, &[import, number]);
                (Op::ExtInstWithForwardRefsKHR, &[][..])
            }
            _ if inst.op == Op::Undef => (self.undefined(global), &[][..]),
            _ => (inst.op, self.emitter.globals.literals(global)),
        };
        self.emitter.words.encode(section, op, import, head, &ids, literals);
        self.emitter.annotate(&inst, head[1]);
    }

    /// The opcode for an undefined value. Drivers and translators trip on `OpUndef`, and a zero costs little unless
    /// it is large.
    fn undefined(&mut self, global: Value) -> Op {
        let (globals, ty) = (&self.emitter.globals, self.emitter.globals[global].ty);
        let has_zero = globals.is_first_class(ty) && !globals.has_pointer(ty);
        let is_scalar = matches!(globals.shape(ty), Shape::Bool | Shape::Int { .. } | Shape::Float { .. });
        let is_small = is_scalar || (globals.member_count(ty).is_some() && !globals.is_large_aggregate(ty));
        if has_zero && is_small && !self.emitter.is_lost_value(global) {
            return Op::ConstantNull;
        }
        if !globals.allows_phi(ty) && !globals.has_handle(ty) {
            self.emitter.fail(WriteError::Rigid(Op::Undef));
        }
        Op::Undef
    }

    /// The id by which `user` refers to `operand`, after anything that must be written for it first.
    fn operand(&mut self, user: Value, operand: Value) -> Id {
        let emitter = &mut *self.emitter;
        if !emitter.is_used(operand) {
            let is_opencl = matches!(emitter.globals[user].op.extended(), Some((ExtSet::OpenClDebugInfo, _)));
            let head = [emitter.id(emitter.globals[user].ty.0), emitter.fresh()];
            emitter.emit(
                Section::Declarations,
                if is_opencl { Op::ClDebugInfoNone } else { Op::DebugInfoNone },
                head,
                &[],
                &[],
            );
            return head[1];
        }
        let id = emitter.id(operand);
        if operand >= user
            && let Shape::Pointer { class, .. } = emitter.globals.shape(Type(operand))
            && self.announced.insert(operand)
        {
            emitter.words.raw(Section::Declarations, Op::TypeForwardPointer, &[id, class]);
        }
        id
    }

    fn locate(&mut self, line: Note) {
        if self.line != line {
            self.line = line;
            match line.some() {
                Some(line) => self.emitter.emit_note(Section::Declarations, line, None),
                None => self.emitter.words.raw(Section::Declarations, Op::NoLine, &[]),
            }
        }
    }
}
