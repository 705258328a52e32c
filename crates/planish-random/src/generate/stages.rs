//! Vertex and fragment shaders: their inputs and outputs, discards and derivatives.
//!
//! Every input is a whole float. That at location 0 is the invocation's index.

use planish_spec::{BuiltIn, Capability, Decoration, Op, StorageClass};

use super::module::{Id, Value};
use super::names::{Origin, Pointer};
use super::places::{Index, Place};
use super::types::{BOOL, FLOAT, Type, UVEC4, VEC2, VEC4};
use super::{Generator, templates};
use crate::Features;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Compute,
    Vertex,
    Fragment,
}

/// The variables of a vertex or fragment shader's interface.
#[derive(Clone)]
pub struct Ports {
    pub index: Id,
    varying: Place,
    result: Place,
    /// A vertex shader's, which is `Invariant`.
    position: Option<Place>,
}

impl Generator {
    fn port(&mut self, class: u32, ty: Type, decoration: [u32; 2]) -> Place {
        let id = self.module.variable(class, ty, None);
        self.module.decorate(id, &decoration);
        Place::at(Pointer { id, class, origin: Origin::Variable }, ty)
    }

    /// Declares the interface, and gives each output a value, as the entry point starts.
    pub fn open_ports(&mut self) {
        if self.style.stage == Stage::Compute {
            return;
        }
        let index = self.port(StorageClass::Input, FLOAT, [Decoration::Location, 0]).pointer().id;
        let varying = self.port(StorageClass::Input, VEC2, [Decoration::Location, 1]);
        let result = self.port(StorageClass::Output, UVEC4, [Decoration::Location, 0]);
        let position = (self.style.stage == Stage::Vertex).then(|| {
            let position = self.port(StorageClass::Output, VEC4, [Decoration::BuiltIn, BuiltIn::Position]);
            self.module.decorate(position.pointer().id, &[Decoration::Invariant]);
            position
        });
        for output in position.iter().chain([&result]) {
            let zero = self.module.constant(output.ty, 0);
            self.store(output, zero);
        }
        self.ports = Some(Ports { index, varying, result, position });
    }

    /// Reads an input, or writes an output.
    pub fn use_port(&mut self) -> Option<()> {
        let Ports { varying, result, position, .. } = self.ports.clone()?;
        match (self.below(3), position) {
            (1.., _) if self.function.is_pure => return None,
            (0, _) => {
                let value = self.load(&varying);
                self.remember(value);
                self.observe(value);
            }
            (2, Some(position)) => {
                let (value, lane) = (self.expand(&templates::INVARIANT, FLOAT, 1), self.below(4));
                let value = self.by_way_of_a_variable(value);
                self.store(&position.member(Index::Constant(lane)), value);
            }
            _ => {
                let part = self.any_part(result);
                self.assign(&part);
            }
        }
        Some(())
    }

    /// Ends or demotes some of the fragments.
    pub fn discard(&mut self) -> Option<()> {
        if self.function.is_pure || self.context.is_straight {
            return None;
        }
        if self.has(Features::DEMOTE) {
            self.module.require(Capability::DemoteToHelperInvocation);
            let condition = self.rare_condition();
            self.if_then(condition, |this| this.instruction(Op::DemoteToHelperInvocation, &[]));
            if self.chance(30) {
                let is_helper = self.compute(Op::IsHelperInvocationEXT, BOOL, &[]);
                self.observe(is_helper);
            }
            return Some(());
        }
        // A derivative needs its whole quad. A continue construct may end an invocation only by a call.
        if self.has(Features::DERIVATIVES) || self.context.is_continuing {
            return None;
        }
        let op = if self.chance(50) && self.has_version(6) { Op::TerminateInvocation } else { Op::Kill };
        let condition = self.rare_condition();
        self.if_then(condition, |this| this.terminate(op, &[]));
        Some(())
    }

    /// Most fragments should live to show their results.
    fn rare_condition(&mut self) -> Value {
        let both = [(); 2].map(|()| self.condition().id);
        self.compute(Op::LogicalAnd, BOOL, &both)
    }

    /// Takes a derivative where control is uniform, and often uses it only where control is not.
    pub fn derivative(&mut self) -> Option<()> {
        let varying = self.ports.clone().filter(|_| self.context.is_uniform)?.varying;
        self.function.needs_uniform_control = true;
        // A helper's stores have no effect, so what it computes from memory is not to be relied on.
        let is_computed = self.chance(60) && !self.has(Features::DEMOTE);
        let operand = if is_computed { self.value(VEC2) } else { self.load(&varying) };
        let value = if self.chance(50) && self.has(Features::IMAGES) {
            self.sample_with_derivatives(operand)
        } else {
            self.module.require(Capability::DerivativeControl);
            let op = self.pick(&[Op::DPdxFine, Op::DPdyFine, Op::FwidthFine, Op::DPdx, Op::DPdyCoarse]);
            self.compute(op, VEC2, &[operand.id])
        };
        if self.chance(60) && !self.context.is_straight {
            let condition = self.condition();
            self.if_then(condition, |this| this.observe(value));
        } else {
            self.observe(value);
        }
        Some(())
    }
}
