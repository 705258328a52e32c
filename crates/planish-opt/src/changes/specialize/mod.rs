//! Gives specialisation constants their values, and folds what depends on them.
//!
//! ```text
//! @n = SpecConstant 4 [SpecId 0]                      with 0 = 8
//! @a = TypeArray f32 (SpecConstantOp IMul @n 2)       @a = TypeArray f32 16
//! If (ULessThan @n 6) { x } else { y }                y
//! ```
//!
//! The result is a new module, copied from the old one on demand: `body` walks the code that the values
//! leave reachable, `globals` says what stands for each global that it meets, and `fold` computes those that have
//! become constant. This is what a driver does with the same values when it makes a pipeline.
//!
//! The old module is only read, so threads can share it. Given its [`Plan`], the cost is linear in what
//! is copied, apart from clearing one table entry for each global and instruction.

mod body;
mod constants;

mod fold;
mod globals;
mod spec;
mod workgroup;

use planish_ir::{
    Class, Code, Function, FunctionId, Functions, Globals, Importer, Module, Op, PrimaryMap, Shape, Structure, Type,
    Value,
};
use planish_spec::Decoration;

pub use constants::{SpecConstant, SpecConstants, SpecError, SpecType};
pub use spec::{Spec, SpecKey, SpecSyntaxError, SpecValue};

use super::ChangeError;
use crate::analysis::built_ins::is_workgroup_size;
use constants::Given;
use globals::{Mode, Specializer};

/// Fixes the named constants, folds what depends on them and drops the branches that they rule out.
/// The others stay specialisable.
pub fn specialize(module: &mut Module, specs: &[Spec]) -> Result<(), SpecError> {
    *module = Plan::of(module).variant(module, specs, true)?;
    Ok(())
}

/// Changes defaults, and leaves every constant specialisable. As in `spirv-opt`, an id that the module
/// lacks is passed over.
pub fn set_defaults(module: &mut Module, specs: &[Spec]) -> Result<(), ChangeError> {
    let plan = Plan::of(module);
    let is_wanted = |spec: &&Spec| !matches!(spec.key, SpecKey::Id(id) if plan.constants.with_id(id).is_empty());
    let given = plan.constants.given(specs.iter().filter(is_wanted))?;
    *module = plan.copy(module, &given, Mode::SetDefaults, true)?;
    Ok(())
}

/// Makes every scalar specialisation constant an ordinary one, with its default. Nothing is folded.
pub fn freeze(module: &mut Module) -> Result<(), ChangeError> {
    rewrite(module, Mode::Freeze)
}

/// Computes each `SpecConstantOp` and `SpecConstantComposite` whose operands are ordinary constants.
/// One whose result is undefined, such as a division by zero, stays.
pub fn fold(module: &mut Module) -> Result<(), ChangeError> {
    rewrite(module, Mode::Fold)
}

fn rewrite(module: &mut Module, mode: Mode) -> Result<(), ChangeError> {
    let plan = Plan::of(module);
    *module = plan.copy(module, &plan.constants.given([])?, mode, true)?;
    Ok(())
}

impl From<SpecError> for ChangeError {
    fn from(error: SpecError) -> ChangeError {
        ChangeError(error.to_string())
    }
}

/// What all the variants of one module have in common.
pub struct Plan {
    constants: SpecConstants,
    /// The globals that matter even if no code uses them, in order.
    roots: Vec<Value>,
    /// The root that is the built-in `WorkgroupSize`.
    built_in_size: Option<Value>,
    structures: PrimaryMap<FunctionId, Structure>,
}

impl Plan {
    pub fn of(module: &Module) -> Plan {
        let globals = &module.globals;
        // A data graph's operands must all be declared before it opens.
        let has_graphs = globals.contains_op(Op::GraphARM);
        let roots: Vec<Value> = globals.iter().filter(|&global| has_graphs || is_root(globals, global)).collect();
        Plan {
            constants: SpecConstants::of(module),
            built_in_size: roots.iter().copied().find(|&root| is_workgroup_size(globals, root)),
            roots,
            structures: module.functions.values().map(|function| Structure::of(&function.body)).collect(),
        }
    }

    pub fn constants(&self) -> &SpecConstants {
        &self.constants
    }

    /// What [`specialize`] would make of `module`, which is the one that this plan is of. A constant that
    /// is neither named nor used is copied only if `keep_unused`.
    pub fn variant(&self, module: &Module, specs: &[Spec], keep_unused: bool) -> Result<Module, SpecError> {
        self.copy(module, &self.constants.given(specs)?, Mode::Specialize, keep_unused)
    }

    fn copy(&self, old: &Module, given: &Given, mode: Mode, keep_unused: bool) -> Result<Module, SpecError> {
        let (mut globals, mut functions) = (Globals::empty(old.globals.features), Functions::new());
        let mut importer = Importer::new(&old.globals, &mut globals, functions.next_key(), Specializer { given, mode });
        let open = self.constants.globals().filter(|&global| mode != Mode::Specialize || given.get(global).is_none());
        for global in open.filter(|_| keep_unused).chain(self.roots.iter().copied()) {
            importer.global(global)?;
        }
        let mut directives = Code::with_capacity(old.directives.len());
        for at in old.directives.iter() {
            let values = importer.globals_of(old.directives.values(at))?;
            directives.push(old.directives[at], &values, old.directives.literals(at));
        }

        while let Some((index, id)) = importer.next_function()? {
            let Function { id: _, control, body } = &old.functions[index];
            let body = body::copy(&mut importer, body, &self.structures[index])?;
            functions.push(Function { id, control: *control, body });
        }
        let built_in_size = self.built_in_size.map(|size| importer.global(size)).transpose()?;
        let mut module = Module { generator: old.generator, directives, globals, functions };
        module.refresh();
        if mode == Mode::Specialize {
            workgroup::settle(&mut module, built_in_size)?;
        }
        Ok(module)
    }
}

/// Which of these stay in the output is for the writer to say.
fn is_root(globals: &Globals, global: Value) -> bool {
    match globals[global].op {
        Op::Function => globals.decoration(global, Decoration::LinkageAttributes).is_some(),
        op if Class::of(op) == Class::Constant => globals.decoration(global, Decoration::BuiltIn).is_some(),
        op => op != Op::Undef && !globals.is_inlined_at(global) && globals.shape(Type(global)) == Shape::None,
    }
}
