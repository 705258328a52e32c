//! Functions, calls and returns.

use planish_ir::{FunctionId, Inst, Op, Source, Type, Value, Values};
use planish_spec::binary::encode_string;

use super::MAIN;
use super::{Frame, Recorder};
use crate::data::Layout;
use crate::error::Result;

impl Recorder {
    /// Returns early.
    pub fn return_values(&mut self, types: &[Layout], values: &[Value]) -> Result<()> {
        if types != self.frame().results {
            return self.fail(
                "what is returned is not of the type that its function returns",
                "a kernel returns `()`, and a `function` what its closure does",
            );
        }
        let result = self.pack_results(values);
        self.return_early(result)
    }

    /// Several results travel as one struct.
    fn result_type(&mut self, results: &[Layout]) -> Type {
        let members: Values = results.iter().map(|&result| self.ty(result).0).collect();
        match members[..] {
            [] => self.globals.void_type(),
            [only] => Type(only),
            _ => self.globals.intern_type(Op::TypeStruct, &members, &[]),
        }
    }

    fn pack_results(&mut self, values: &[Value]) -> Option<Value> {
        if values.len() <= 1 {
            return values.first().copied();
        }
        let ty = self.result_type(&self.frame().results.clone());
        Some(self.construct(ty, values))
    }

    /// Starts a function. It gives the parameters, and the function to go back to.
    pub fn open_function(&mut self, params: &[Layout], results: Vec<Layout>) -> (Values, FunctionId) {
        let outer = std::mem::replace(&mut self.current, self.frames.next_key());
        self.frames.push(Frame { results, ..Frame::default() });
        self.enter_scope();
        let types: Vec<Type> = params.iter().map(|&layout| self.ty(layout)).collect();
        let params = self.build(|b, _| types.into_iter().map(|ty| b.param(ty)).collect());
        self.load_lengths();
        (params, outer)
    }

    /// Ends the current function, and gives the global that names it.
    pub fn close_function(&mut self, name: &str, values: &[Value], outer: FunctionId) -> Value {
        let result = self.pack_results(values);
        self.build(|b, _| b.return_(result));
        self.leave_scope();
        let ty = self.result_type(&self.frame().results.clone());
        // A name may end up in shader source.
        let name: String = name.chars().take(64).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
        let name = self.globals.notes.add(Op::Name, &[], &encode_string(name));
        let origin = self.globals.notes.origin(Source { name, ..Source::default() });
        let id = self.globals.declare(Inst::new(Op::Function, ty).at(origin), &[], &[self.current.as_u32()]);
        self.frame_mut().id = Some(id);
        self.current = outer;
        id
    }

    pub fn call(&mut self, function: Value, arguments: &[Value]) -> Values {
        let callee = &self.frames[self.globals.as_function(function).unwrap_or(MAIN)];
        let results = callee.results.len();
        if callee.write.is_some() {
            self.note_write();
        }
        let call = self.build(|b, globals| b.call(globals, function, arguments));
        (0..results).map(|index| if results == 1 { call } else { self.extract(call, index) }).collect()
    }
}
