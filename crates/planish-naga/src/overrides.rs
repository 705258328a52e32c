//! Giving some of a module's overrides their values. naga can only give all of them at once.

use naga::proc::{ConstantEvaluator, ExpressionKindTracker, Layouter};
use naga::{Expression, Handle, Literal, Module, Override, Scalar, ScalarKind, Span};
use rustc_hash::FxHashSet;

use crate::Source;
use crate::error::{Error, Result, with_causes};
use crate::operands::{self, Expr};

/// An override's `@id`, or else the lowest number that is free, in the order of the declarations.
pub fn spec_ids(module: &Module) -> Vec<u32> {
    let taken: FxHashSet<u32> = module.overrides.iter().filter_map(|(_, it)| it.id).map(u32::from).collect();
    let mut free = (0..).filter(|id| !taken.contains(id));
    let id = |it: &Override| match it.id {
        Some(id) => Some(u32::from(id)),
        None if is_named(it) => free.next(),
        None => None,
    };
    module.overrides.iter().map(|(_, it)| it).map(id).map(|id| id.unwrap_or(u32::MAX)).collect()
}

/// An override with no name has been fixed or is the length of an array, and cannot be set.
pub fn is_named(it: &Override) -> bool {
    it.name.is_some() || it.id.is_some()
}

pub fn scalar_of(module: &Module, it: &Override) -> Scalar {
    module.types[it.ty].inner.scalar().unwrap_or(Scalar::U32)
}

/// The value of a global expression that is a constant scalar.
pub fn literal_of(module: &Module, mut expression: Expr) -> Option<Literal> {
    loop {
        match module.global_expressions[expression] {
            Expression::Literal(literal) => return Some(literal),
            Expression::ZeroValue(ty) => return Literal::zero(module.types[ty].inner.scalar()?),
            Expression::Constant(constant) => expression = module.constants[constant].init,
            _ => return None,
        }
    }
}

pub fn bits_of(literal: Literal) -> u64 {
    match literal {
        Literal::F64(value) | Literal::AbstractFloat(value) => value.to_bits(),
        Literal::F32(value) => value.to_bits().into(),
        Literal::F16(value) => value.to_bits().into(),
        Literal::U16(value) => value.into(),
        Literal::I16(value) => (value as u16).into(),
        Literal::U32(value) => value.into(),
        Literal::I32(value) => (value as u32).into(),
        Literal::U64(value) => value,
        Literal::I64(value) | Literal::AbstractInt(value) => value as u64,
        Literal::Bool(value) => value.into(),
    }
}

pub fn literal(scalar: Scalar, bits: u64) -> Literal {
    match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) => Literal::Bool(bits != 0),
        (ScalarKind::Float, 2) => Literal::F16(half::f16::from_bits(bits as u16)),
        (ScalarKind::Float, 4) => Literal::F32(f32::from_bits(bits as u32)),
        (ScalarKind::Float | ScalarKind::AbstractFloat, _) => Literal::F64(f64::from_bits(bits)),
        (ScalarKind::Uint, 2) => Literal::U16(bits as u16),
        (ScalarKind::Uint, 4) => Literal::U32(bits as u32),
        (ScalarKind::Uint, _) => Literal::U64(bits),
        (_, 2) => Literal::I16(bits as i16),
        (_, 4) => Literal::I32(bits as i32),
        _ => Literal::I64(bits as i64),
    }
}

impl Source {
    pub fn into_module(mut self) -> Module {
        name_those_in_use(&mut self.module);
        self.module
    }

    /// Makes constants of the overrides with these specialisation ids, given the bits of their values.
    pub fn fix_overrides(&mut self, values: &[(u32, u64)]) -> Result<()> {
        self.verbatim = None;
        let module = &mut self.module;
        let value = |(handle, it): (Handle<Override>, &Override)| {
            let &(_, bits) = values.iter().rfind(|&&(id, _)| id == self.spec_ids[handle.index()])?;
            Some(literal(scalar_of(module, it), bits))
        };
        let fixed: Vec<Option<Literal>> = module.overrides.iter().map(value).collect();
        for (_, expression) in module.global_expressions.iter_mut() {
            if let Expression::Override(handle) = *expression
                && let Some(literal) = fixed[handle.index()]
            {
                *expression = Expression::Literal(literal);
            }
        }
        // The declaration stays, without its name, for the functions and the arrays that use it.
        for ((_, it), literal) in module.overrides.iter_mut().zip(&fixed) {
            if let &Some(literal) = literal {
                let init = Some(module.global_expressions.append(Expression::Literal(literal), Span::UNDEFINED));
                *it = Override { name: None, id: None, init, ..*it };
            }
        }
        let refuse = |error: &dyn std::error::Error| {
            Error::Invalid(format!(
                "with these values for its overrides, the shader is invalid: {}",
                with_causes(error)
            ))
        };
        evaluate_globals(module).map_err(|error| refuse(&error))?;
        settle_workgroup_sizes(module);
        self.info = crate::validation::validate(module).map_err(|error| refuse(error.as_inner()))?;
        Ok(())
    }
}

/// Computes the global expressions that have become constant, as naga requires.
fn evaluate_globals(module: &mut Module) -> std::result::Result<(), naga::proc::ConstantEvaluatorError> {
    let (mut kinds, mut layouter) = (ExpressionKindTracker::new(), Layouter::default());
    let mut constants: Vec<_> = module.constants.iter().map(|(handle, constant)| (constant.init, handle)).collect();
    constants.sort_unstable_by(|a, b| b.cmp(a));
    let mut moved: Vec<Expr> = Vec::new();
    for (old, mut expression, span) in module.global_expressions.take().drain() {
        operands::of_expression_mut(&mut expression, |operand| *operand = moved[operand.index()]);
        let mut evaluator = ConstantEvaluator::for_wgsl_module(module, &mut kinds, &mut layouter, true);
        moved.push(evaluator.try_eval_and_append(expression, span)?);
        // Later expressions look through constants, so each must be brought up to date at once.
        while let Some((_, constant)) = constants.pop_if(|&mut (init, _)| init == old) {
            module.constants[constant].init = moved[old.index()];
        }
    }
    let overrides = module.overrides.iter_mut().map(|(_, it)| &mut it.init);
    let variables = module.global_variables.iter_mut().map(|(_, variable)| &mut variable.init);
    let of_entries = module.entry_points.iter_mut().flat_map(|entry| {
        let mesh =
            entry.mesh_info.iter_mut().flat_map(|it| [&mut it.max_vertices_override, &mut it.max_primitives_override]);
        entry.workgroup_size_overrides.iter_mut().flatten().chain(mesh)
    });
    overrides.chain(variables).chain(of_entries).flatten().for_each(|handle| *handle = moved[handle.index()]);
    Ok(())
}

fn settle_workgroup_sizes(module: &mut Module) {
    for index in 0..module.entry_points.len() {
        let Some(mut sizes) = module.entry_points[index].workgroup_size_overrides else { continue };
        for (axis, size) in sizes.iter_mut().enumerate() {
            if let Some(literal) = size.and_then(|size| literal_of(module, size)) {
                (module.entry_points[index].workgroup_size[axis], *size) = (bits_of(literal) as u32, None);
            }
        }
        module.entry_points[index].workgroup_size_overrides = Some(sizes).filter(|sizes| *sizes != [None; 3]);
    }
}

/// Gives a name to each fixed override that code still uses, as `process_overrides` needs one.
pub fn name_those_in_use(module: &mut Module) {
    let expressions = operands::functions(module).flat_map(|function| function.expressions.iter());
    let used = expressions.filter_map(|(_, it)| if let &Expression::Override(it) = it { Some(it) } else { None });
    for handle in used.collect::<Vec<_>>() {
        module.overrides[handle].name.get_or_insert_with(|| format!("__fixed{}", handle.index()));
    }
}
