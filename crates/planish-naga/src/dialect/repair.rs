//! Repairs modules that naga's parser makes from valid source, and that its validator would refuse.

use naga::{Arena, Block, Expression, Literal, Module, ScalarKind, Span, Statement, Type, TypeInner};

use crate::operands;

/// naga ends every function with a `return`, even one that has a result and whose end cannot be reached.
pub fn unreachable_returns(module: &mut Module) {
    for function in operands::functions_mut(module) {
        let Some(result) = &function.result else { continue };
        let mut pending = vec![(&mut function.body, false)];
        while let Some((block, is_dead)) = pending.pop() {
            let Some((last, earlier)) = block.split_last_mut() else { continue };
            let is_dead = is_dead || !completes(earlier);
            match last {
                Statement::Return { value: value @ None } if is_dead => {
                    *value = Some(function.expressions.append(Expression::ZeroValue(result.ty), Span::UNDEFINED));
                }
                _ => operands::blocks_mut(last, |inner| pending.push((inner, is_dead))),
            }
        }
    }
}

/// Whether control can reach the end of these statements. It recurses no deeper than naga's parser has.
fn completes(statements: &[Statement]) -> bool {
    statements.iter().all(|statement| match statement {
        Statement::Return { .. } | Statement::Break | Statement::Continue => false,
        Statement::Block(block) => completes(block),
        Statement::If { accept, reject, .. } => completes(accept) || completes(reject),
        Statement::Switch { cases, .. } => {
            cases.iter().any(|case| breaks(&case.body) || (!case.fall_through && completes(&case.body)))
        }
        Statement::Loop { body, break_if, .. } => break_if.is_some() || breaks(body),
        _ => true,
    })
}

/// Whether a `break` leaves the construct that has this body.
fn breaks(body: &Block) -> bool {
    body.iter().any(|statement| match statement {
        Statement::Break => true,
        Statement::Block(block) => breaks(block),
        Statement::If { accept, reject, .. } => breaks(accept) || breaks(reject),
        _ => false,
    })
}

/// A function that naga cannot evaluate is left to run, but its arguments stay abstract. They get WGSL's default types.
pub fn abstract_values(module: &mut Module) {
    let mut types = std::mem::take(&mut module.types);
    for function in operands::functions_mut(module) {
        concretise(&mut function.expressions, &mut types);
    }
    module.types = types;
    naga::compact::compact(module, naga::compact::KeepUnused::Yes);
}

fn concretise(expressions: &mut Arena<Expression>, types: &mut naga::UniqueArena<Type>) {
    let concrete = |scalar: &mut naga::Scalar| match scalar.kind {
        ScalarKind::AbstractFloat => *scalar = naga::Scalar::F32,
        ScalarKind::AbstractInt => *scalar = naga::Scalar::I32,
        _ => {}
    };
    for (_, expression) in expressions.iter_mut() {
        match expression {
            &mut Expression::Literal(Literal::AbstractFloat(value)) => {
                *expression = Expression::Literal(Literal::F32(value as f32));
            }
            &mut Expression::Literal(Literal::AbstractInt(value)) => {
                if let Ok(value) = value.try_into() {
                    *expression = Expression::Literal(Literal::I32(value));
                }
            }
            Expression::As { target, .. } => concrete(target),
            Expression::Compose { ty, .. } | Expression::ZeroValue(ty) => {
                let mut inner = types[*ty].inner.clone();
                if let TypeInner::Scalar(scalar) | TypeInner::Vector { scalar, .. } | TypeInner::Matrix { scalar, .. } =
                    &mut inner
                {
                    concrete(scalar);
                    *ty = types.insert(Type { name: None, inner }, Span::UNDEFINED);
                }
            }
            _ => {}
        }
    }
}
