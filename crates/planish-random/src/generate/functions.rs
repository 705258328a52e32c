//! Functions and calls. A function is written when it is first called.

use planish_spec::{Decoration, FunctionControl, Op, StorageClass};

use super::Generator;
use super::flow::{Context, Exits, Join};
use super::handles::Holder;
use super::images::Descriptor;
use super::module::{Id, Value, append};
use super::names::{Access, Home, Name, Origin, Pointer};
use super::types::{BOOL, Type, UINT};
use crate::Features;
use crate::choices::Script;

/// A function stops calling others when it may have run this many instructions.
const MAX_STEPS: u32 = 20_000;

/// The function that is being written.
#[derive(Default)]
pub struct Function {
    pub variables: Vec<u32>,
    /// What runs before `code`.
    pub prologue: Vec<u32>,
    pub code: Vec<u32>,
    /// The block that is open.
    pub block: Option<Id>,
    pub joins: Vec<Join>,
    pub names: Vec<Name>,
    /// The choices that made its operations, to make them again.
    pub operations: Vec<(Type, Script)>,
    pub invocation: Option<Id>,
    /// Its last parameter, if that is the texture.
    pub texture: Option<Id>,
    pub holders: Vec<Holder>,
    /// The name of a variable that gathers what is observed, until the function returns.
    pub checksum: usize,
    /// The most instructions that it can have run.
    pub steps: u32,
    pub is_entry_point: bool,
    /// It writes nothing but its own variables and what its parameters point to.
    pub is_pure: bool,
    pub needs_uniform_control: bool,
    pub has_subgroup_operations: bool,
    result: Option<Type>,
    /// Its pointer parameters may point to the same variable.
    has_aliases: bool,
}

#[derive(Clone)]
pub struct Callee {
    id: Id,
    /// The type of each, and its storage class if it is a pointer.
    parameters: Vec<(Type, Option<u32>)>,
    takes_texture: bool,
    result: Option<Type>,
    steps: u32,
    is_pure: bool,
    has_aliases: bool,
    needs_uniform_control: bool,
    has_subgroup_operations: bool,
}

fn is_in_buffers(class: u32) -> bool {
    matches!(class, StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer)
}

impl Generator {
    pub fn entry_point(&mut self) -> Id {
        let function = Function { is_entry_point: true, ..Function::default() };
        let context = Context {
            repeats: 1,
            is_uniform: self.has(Features::SHARED_MEMORY) || self.has(Features::DERIVATIVES),
            is_tangled: self.has(Features::SUBGROUPS),
            ..Context::default()
        };
        self.define(function, context, Vec::new(), FunctionControl::None).id
    }

    fn new_callee(&mut self, wanted: Option<Type>) -> Callee {
        let mut parameters = Vec::new();
        self.list(
            |_, count| [90, 55, 30].get(count as usize).copied().unwrap_or(0),
            |this| {
                let private = this.pick_recent(&this.privates.clone()).filter(|_| this.has(Features::ALIASING));
                parameters.push(match (this.weighted(&[55, 35, 10]), private) {
                    (0, _) => (this.any_type(), None),
                    (2, Some(private)) => (private.ty, Some(StorageClass::Private)),
                    _ => (this.any_type(), Some(StorageClass::Function)),
                });
            },
        );
        let has_twins = self.chance(50) && self.has(Features::ALIASING);
        if has_twins {
            parameters.truncate(1);
            parameters.extend([(self.integer_type(), Some(StorageClass::Function)); 2]);
        }
        let has_private = parameters.iter().any(|&(_, class)| class == Some(StorageClass::Private));
        let buffer_class = self.variable_pointer_class().filter(|_| !self.function.is_pure && self.chance(50));
        parameters.extend(buffer_class.map(|class| (UINT, Some(class))));
        let result = match self.weighted(&[20, 65, 15]) {
            0 => None,
            1 => Some(self.any_type()),
            _ => Some(BOOL),
        };
        let function = Function {
            result: wanted.or(result),
            is_pure: (self.chance(45) && buffer_class.is_none()) || self.function.is_pure,
            has_aliases: has_twins || has_private,
            ..Function::default()
        };
        let Context { repeats, is_uniform, is_tangled, depth, .. } = self.context;
        let context = Context { repeats, is_uniform, is_tangled, depth: depth.min(1), ..Context::default() };
        let controls = [FunctionControl::None, FunctionControl::DontInline, FunctionControl::Inline];
        let mut control = controls[self.weighted(&[52, 40, 8])];
        if self.has(Features::LOOSE_HANDLES) {
            // A handle that crosses a call can be resolved only by inlining.
            control &= !FunctionControl::DontInline;
        }
        self.define(function, context, parameters, control)
    }

    fn define(
        &mut self,
        function: Function,
        context: Context,
        parameters: Vec<(Type, Option<u32>)>,
        control: u32,
    ) -> Callee {
        let caller = std::mem::replace(&mut self.function, function);
        for mut private in self.privates.clone() {
            private.access = if self.function.is_pure { Access::Constant } else { Access::Free };
            self.function.names.push(private);
        }
        let mut signature = vec![self.result_type(self.function.result)];
        let mut head = Vec::new();
        let mut declared: Vec<(Id, Id)> = parameters.iter().map(|&(ty, class)| self.parameter(ty, class)).collect();
        let takes_texture = self.has(Features::IMAGES) && !self.function.is_entry_point && self.chance(50);
        if takes_texture {
            declared.push(self.texture_parameter());
        }
        for (type_id, id) in declared {
            append(&mut head, Op::FunctionParameter, &[&[type_id, id]]);
            signature.push(type_id);
        }
        let (id, entry) = (self.module.id(), self.module.id());
        append(&mut head, Op::Label, &[&[entry]]);
        self.function.block = Some(entry);
        self.within(Context { exits: Exits { may_return: true, ..Exits::default() }, ..context }, Generator::body);

        let mut function = std::mem::replace(&mut self.function, caller);
        if function.is_entry_point {
            function.prologue.append(&mut self.private_holders.stores);
        }
        let function_type = self.module.intern(Op::TypeFunction, None, &signature);
        append(&mut self.module.functions, Op::Function, &[&[signature[0], id, control, function_type]]);
        self.module.functions.extend([head, function.variables, function.prologue, function.code].concat());
        append(&mut self.module.functions, Op::FunctionEnd, &[]);
        let Function { result, is_pure, has_aliases, needs_uniform_control, has_subgroup_operations, .. } = function;
        let steps = function.steps / context.repeats;
        Callee {
            id,
            parameters,
            takes_texture,
            result,
            steps,
            is_pure,
            has_aliases,
            needs_uniform_control,
            has_subgroup_operations,
        }
    }

    fn result_type(&mut self, result: Option<Type>) -> Id {
        if let Some(ty) = result { self.module.ty(ty) } else { self.module.void() }
    }

    /// Brings a parameter into scope, and gives its type and id.
    fn parameter(&mut self, ty: Type, class: Option<u32>) -> (Id, Id) {
        let id = self.module.id();
        let Some(class) = class else {
            self.remember(Value { id, ty });
            return (self.module.ty(ty), id);
        };
        if self.function.has_aliases || is_in_buffers(class) {
            self.module.decorate(id, &[Decoration::Aliased]);
        }
        let access = if self.chance(30) { Access::Constant } else { Access::Free };
        self.name(ty, Home::Memory(Pointer { id, class, origin: Origin::Parameter }), access);
        (self.module.pointer(class, ty), id)
    }

    fn body(&mut self) {
        let (is_entry_point, zero) = (self.function.is_entry_point, self.module.constant(UINT, 0));
        // The entry point also observes the private variables.
        let observed = if is_entry_point { 0 } else { self.function.names.len() };
        if is_entry_point {
            self.open_ports();
        }
        self.function.checksum = self.declare(zero, Access::Managed);
        let odds = if is_entry_point { [100, 40, 10] } else { [35, 10, 0] };
        self.list(
            |_, count| odds.get(count as usize).copied().unwrap_or(0),
            |this| {
                this.declaration();
            },
        );
        let declared = self.function.names.len();
        // The declarations are free, so that the smallest programs still have statements.
        self.budget += if is_entry_point { self.function.steps as i32 } else { 0 };
        self.statements(|this, count| match count {
            0 => 100,
            _ if this.budget <= 0 => 0,
            _ if is_entry_point => 100,
            _ => 45,
        });
        if self.is_live() {
            self.function.names.truncate(declared);
            self.span(|this| this.observe_variables(observed));
            self.span(Generator::return_now);
        }
    }

    /// Returns, and lets the checksum show in the result or in memory.
    pub fn return_now(&mut self) {
        let zero = Home::Register(Some(self.module.uint(0)));
        let is_blank = self.function.names[self.function.checksum].home == zero;
        let mut checksum = if !is_blank { Some(self.get(self.function.checksum)) } else { None };
        let result = self.function.result.map(|ty| {
            let is_integer = ty.is_scalar() && ty.scalar().is_integer();
            if self.chance(25) && (is_integer || ty == BOOL) {
                return self.flag_value(ty);
            }
            let value = self.value(ty);
            let Some(word) = checksum.take_if(|_| is_integer) else { return value };
            let word = self.convert(word, ty);
            self.compute(Op::BitwiseXor, ty, &[value.id, word.id])
        });
        if let Some(word) = checksum.filter(|_| !self.function.is_pure) {
            self.output(word);
        }
        match result {
            Some(value) => self.terminate(Op::ReturnValue, &[value.id]),
            None => self.terminate(Op::Return, &[]),
        }
    }

    /// A function that may be called from here, and that returns `wanted` if that is given.
    fn callee(&mut self, wanted: Option<Type>) -> Option<Callee> {
        let (count, percent_new) = (self.callees.len(), if self.budget > 0 { 45 } else { 0 });
        let is_new = |rng: &mut fastrand::Rng| count == 0 || rng.u32(..100) < percent_new;
        let index = self.choices.draw(count + 1, |rng| if is_new(rng) { count } else { rng.usize(..count) });
        self.span(|this| {
            if index == count && this.echoes == 0 {
                this.callees.push(None);
                this.callees[index] = Some(this.new_callee(wanted));
            }
        });
        self.callees.get(index)?.clone().filter(|callee| {
            wanted.is_none_or(|ty| callee.result == Some(ty))
                && (callee.is_pure || !self.function.is_pure)
                && (self.context.is_uniform || !callee.needs_uniform_control)
                && (self.context.is_tangled || !callee.has_subgroup_operations)
                && self.function.steps + callee.steps * self.context.repeats < MAX_STEPS
        })
    }

    pub fn call_for(&mut self, ty: Type) -> Option<Value> {
        let callee = self.callee(Some(ty))?;
        self.call(&callee)
    }

    /// Calls a function once or more, often with the same arguments.
    pub fn calls(&mut self) -> Option<()> {
        let callee = self.callee(None)?;
        let (result, script) = self.noting(|this| this.call(&callee));
        self.use_result(result);
        self.list(
            |_, count| if count == 0 { 50 } else { 15 },
            |this| {
                let result = match this.chance(50) {
                    true => this.echo(&script, 70, |this| this.call(&callee)),
                    false => this.span(|this| this.call(&callee)),
                };
                this.use_result(result);
            },
        );
        Some(())
    }

    fn use_result(&mut self, result: Option<Value>) {
        let Some(result) = result else { return };
        self.remember(result);
        let is_flag = result.ty == BOOL || result.ty == UINT;
        match self.weighted(&[10, 65, 25]) {
            0 => {}
            // With no exits, because this is a simple statement, after which the code must be live.
            2 if is_flag && !self.context.is_straight => {
                let context = Context { exits: Exits::default(), depth: self.context.depth + 2, ..self.context };
                self.within(context, |this| this.span(|this| this.branch_on(result)));
            }
            _ => self.observe(result),
        }
    }

    fn call(&mut self, callee: &Callee) -> Option<Value> {
        let (mut operands, mut temporaries) = (vec![callee.id], Vec::new());
        for &(ty, class) in &callee.parameters {
            let argument = self.span(|this| match class {
                None if this.chance(30) => this.literal(ty).id,
                None => this.expression(ty, 0).id,
                Some(class) if is_in_buffers(class) => this.pointer_to_word(class),
                Some(class) => this.variable_to_pass(callee, ty, class, &operands).unwrap_or_else(|| {
                    let (value, pointer) = (this.expression(ty, 0), this.local_variable(ty, None));
                    this.instruction(Op::Store, &[pointer.id, value.id]);
                    temporaries.push((pointer, ty));
                    pointer.id
                }),
            });
            operands.push(argument);
        }
        if callee.takes_texture {
            operands.push(self.descriptor_variable(Descriptor::Combined));
        }
        let type_id = self.result_type(callee.result);
        let id = self.result(Op::FunctionCall, type_id, &operands);
        self.function.steps += callee.steps * self.context.repeats;
        self.function.needs_uniform_control |= callee.needs_uniform_control;
        self.function.has_subgroup_operations |= callee.has_subgroup_operations;
        for (pointer, ty) in temporaries {
            if self.chance(70) {
                let value = self.compute(Op::Load, ty, &[pointer.id]);
                self.observe(value);
            }
        }
        callee.result.map(|ty| Value { id, ty })
    }

    /// A whole variable for a pointer parameter. Only an `Aliased` one may get what another can reach.
    fn variable_to_pass(&mut self, callee: &Callee, ty: Type, class: u32, passed: &[Id]) -> Option<Id> {
        let pointer_of = |name: &Name| if let Home::Memory(pointer) = name.home { Some(pointer) } else { None };
        if class == StorageClass::Private {
            return self.privates.iter().find(|name| name.ty == ty).and_then(pointer_of).map(|pointer| pointer.id);
        }
        if callee.has_aliases && self.chance(70) {
            let mut earlier = callee.parameters.iter().zip(&passed[1..]);
            if let Some((_, &again)) = earlier.find(|&(&parameter, _)| parameter == (ty, Some(class))) {
                return Some(again);
            }
        }
        let may_forward = callee.has_aliases || !self.function.has_aliases;
        let is_suitable = |pointer: Pointer| {
            let is_whole = pointer.origin == Origin::Variable || (pointer.origin == Origin::Parameter && may_forward);
            is_whole && pointer.class == class && !passed.contains(&pointer.id)
        };
        let name = self.pick_name(|name| {
            name.ty == ty && name.access == Access::Free && pointer_of(name).is_some_and(is_suitable)
        })?;
        pointer_of(&self.function.names[name]).map(|pointer| pointer.id).filter(|_| self.chance(70))
    }
}
