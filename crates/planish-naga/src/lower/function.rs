//! The state of one function's lowering, and its signature.

use naga::{
    Block, Expression, FunctionArgument, FunctionResult, GlobalVariable, Handle, Literal, LocalVariable, Span,
    Statement,
};
use planish_ir::{Code, FunctionId, Op, Shape, Structure, Value, View};
use rustc_hash::{FxHashMap, FxHashSet};

use super::control::Frame;
use super::exits::Exits;
use super::runtime::Phase;
use super::spirv::Outputs;
use super::types::{Ty, too_deep};
use super::variables::Variables;
use super::{Context, Names};
use crate::bridge::{Entry, MAX_DEPTH};
use crate::error::{Result, lacks};
use crate::operands::{self, Expr};

pub struct Lowering<'a, 'm> {
    pub cx: &'a mut Context<'m>,
    pub view: View<'m>,
    pub structure: Structure,
    pub id: Value,
    pub out: naga::Function,
    /// Where statements go now.
    pub block: Block,
    /// What is computed once, before the body.
    pub prologue: Block,
    /// When each of naga's expressions can be evaluated.
    pub phases: Vec<Phase>,
    pub typifier: naga::front::Typifier,
    /// The expression of each local value.
    pub locals: Vec<Option<Expr>>,
    /// The expressions of globals that are in scope throughout.
    pub globals: FxHashMap<Value, Expr>,
    /// The instruction that is being lowered.
    pub position: Value,
    /// For an integer, the latest instruction that has changed its signedness.
    pub casts: FxHashMap<Value, Value>,
    pub variables: Variables,
    pub exits: Exits,
    pub frames: Vec<Frame>,
    pub outputs: Outputs,
    pub used: FxHashSet<Handle<GlobalVariable>>,
    /// The expression is for a declaration, and so can have no variables.
    pub is_global: bool,
}

impl<'a, 'm> Lowering<'a, 'm> {
    pub fn new(cx: &'a mut Context<'m>, index: FunctionId) -> Self {
        let function = &cx.ir.functions[index];
        Lowering::of(cx, &function.body, function.id)
    }

    pub fn of(cx: &'a mut Context<'m>, body: &'m Code, id: Value) -> Self {
        let (view, structure) = (View::new(&cx.ir.globals, body), Structure::of(body));
        Lowering {
            variables: Variables::of(view, &structure),
            exits: Exits::of(view, &structure, |at| cx.needs_uniformity(view, at)),
            out: naga::Function {
                diagnostic_filter_leaf: cx.bridge.module.diagnostic_filter_leaf,
                ..Default::default()
            },
            cx,
            view,
            structure,
            id,
            block: Block::new(),
            prologue: Block::new(),
            phases: Vec::with_capacity(body.len()),
            typifier: Default::default(),
            locals: vec![None; body.len()],
            globals: FxHashMap::default(),
            position: Value::local(0),
            casts: FxHashMap::default(),
            frames: Vec::new(),
            outputs: Outputs::default(),
            used: FxHashSet::default(),
            is_global: id == Value::NONE,
        }
    }

    /// Gives the function, whether it needs uniform control flow, and the variables that it uses.
    pub fn function(
        mut self,
        entry: Option<&Entry>,
    ) -> Result<(naga::Function, bool, FxHashSet<Handle<GlobalVariable>>)> {
        if self.structure.depth > MAX_DEPTH {
            return Err(too_deep("control flow"));
        }
        let (body, declaration) = (self.view.body, self.view.inst(self.id));
        if let Some(entry) = entry {
            let naga::Function { name, arguments, result, .. } = entry.shell.function.clone();
            (self.out.name, self.out.arguments, self.out.result) = (name, arguments, result);
            self.connect_stage(entry)?;
        } else {
            self.out.name = self.cx.name(declaration);
            for param in body.function_params() {
                let (name, ty) = (self.cx.local_name(&body[param]), self.cx.ty(body[param].ty)?);
                self.out.arguments.push(FunctionArgument { name, ty, binding: None });
            }
            if self.view.shape(self.id) != Shape::Void {
                self.out.result = Some(FunctionResult { ty: self.cx.ty(declaration.ty)?, binding: None });
            }
        }
        for param in body.function_params() {
            self.locals[param.index()] = Some(self.emit(Expression::FunctionArgument(param.index() as u32)));
        }
        self.walk()?;
        self.prologue.append(&mut self.block);
        self.out.body = self.prologue;
        Ok((self.out, self.exits.needs_uniformity, self.used))
    }

    /// Adds an expression as it is.
    pub fn emit(&mut self, expression: Expression) -> Expr {
        self.phases.push(self.phase_of(&expression));
        operands::emit(&mut self.out.expressions, &mut self.block, expression)
    }

    /// Adds the expression that a statement defines.
    pub fn result(&mut self, expression: Expression) -> Expr {
        self.phases.push(Phase::Runtime);
        self.out.expressions.append(expression, Span::UNDEFINED)
    }

    pub fn literal(&mut self, literal: Literal) -> Expr {
        self.emit(Expression::Literal(literal))
    }

    pub fn load(&mut self, pointer: Expr) -> Expr {
        self.emit(Expression::Load { pointer })
    }

    pub fn push(&mut self, statement: Statement) {
        self.block.push(statement, Span::UNDEFINED);
    }

    pub fn store(&mut self, pointer: Expr, value: Expr) {
        self.push(Statement::Store { pointer, value });
    }

    /// Gives a pointer to a new variable.
    pub fn variable(&mut self, name: Option<String>, ty: Ty) -> Expr {
        let variable = self.out.local_variables.append(LocalVariable { name, ty, init: None }, Span::UNDEFINED);
        self.emit(Expression::LocalVariable(variable))
    }

    /// Collects the statements that `fill` adds.
    pub fn gather(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<Block> {
        let outer = std::mem::take(&mut self.block);
        fill(self)?;
        Ok(std::mem::replace(&mut self.block, outer))
    }

    #[inline]
    pub fn value(&mut self, value: Value) -> Result<Expr> {
        match value.is_local() {
            true => self.locals[value.index()].ok_or_else(|| self.missing(value)),
            false => self.global(value),
        }
    }

    #[cold]
    fn missing(&self, value: Value) -> crate::Error {
        match self.view.op(value) {
            Op::SampledImage => lacks("a combined image and sampler"),
            op => lacks(format!("this use of Op{op}")),
        }
    }

    /// Records a value's expression, and gives that its name.
    pub fn define(&mut self, at: Value, expression: Expr) {
        self.locals[at.index()] = Some(expression);
        if (self.cx.names == Names::All || self.variables.use_count(at) > 1)
            && !self.view.globals.has_handle(self.view.ty(at))
            && !self.out.expressions[expression].needs_pre_emit()
            && let Some(name) = self.cx.local_name(&self.view.body[at])
        {
            self.out.named_expressions.entry(expression).or_insert(name);
        }
    }
}
