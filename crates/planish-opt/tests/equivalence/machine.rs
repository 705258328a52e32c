//! Evaluates the IR for one invocation: numbers and booleans, composites of them, and memory that
//! holds one value at each address.

use planish_ir::{FunctionId, Module, Op, PrimaryMap, Role, Shape, Structure, Type, Value, View};
use planish_spec::StorageClass;
use planish_spec::arith::{self, Number, Scalar};

/// How many words a module's one workgroup array has.
pub const SHARED_WORDS: usize = 8;

/// The counter of an 8-bit loop has repeated itself by then. Other loops here are far shorter.
const MAX_TRIPS: u32 = 300;

/// A scalar's bits, an address, or an index into `composites`. `None` is undefined.
type Datum = Option<u64>;

#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// The entry point's result if it has one, and otherwise the workgroup array.
    Gives(Vec<u64>),
    Hangs,
}

enum Stop {
    Hangs,
    Undefined,
}

pub struct Machine<'a> {
    module: &'a Module,
    structures: PrimaryMap<FunctionId, Structure>,
    /// The workgroup array, then the one private variable, then the variables of functions.
    memory: Vec<Datum>,
    composites: Vec<Vec<Datum>>,
}

impl<'a> Machine<'a> {
    pub fn new(module: &'a Module) -> Machine<'a> {
        let structures = module.functions.values().map(|function| Structure::of(&function.body)).collect();
        Machine { module, structures, memory: Vec::new(), composites: Vec::new() }
    }

    /// `input` is both the entry point's arguments and the workgroup array. `None` if the outcome is undefined.
    pub fn run(&mut self, input: &[u64]) -> Option<Outcome> {
        let entry = self.module.entry_points().next().expect("there is an entry point");
        let input: Vec<Datum> = input.iter().copied().map(Some).collect();
        self.memory.clone_from(&input);
        self.memory.resize(SHARED_WORDS + 1, None);
        self.composites.clear();
        match self.call(entry, &input) {
            Ok(Some(result)) => Some(Outcome::Gives(vec![result?])),
            Ok(None) => self.memory[..SHARED_WORDS].iter().copied().collect::<Option<_>>().map(Outcome::Gives),
            Err(Stop::Hangs) => Some(Outcome::Hangs),
            Err(Stop::Undefined) => None,
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[Datum]) -> Result<Option<Datum>, Stop> {
        let view = self.module.view(function);
        let body = view.body;
        let mut locals = vec![None; body.len()];
        let params = body.function_params().len();
        locals[..params].copy_from_slice(&arguments[..params]);
        let (mut at, mut operands, mut trips) = (Value::local(params), Vec::new(), vec![0; body.len()]);
        loop {
            let op = body[at].op;
            operands.clear();
            for &value in body.values(at) {
                operands.push(if value.is_local() { locals[value.index()] } else { self.global(value) });
            }
            let structure = &self.structures[function];
            // The marker that control passes to, and the values of its parameters.
            let (marker, passed) = match op {
                Op::Return | Op::ReturnValue => return Ok(operands.first().copied()),
                Op::Unreachable => return Err(Stop::Undefined),
                Op::Block | Op::Loop | Op::Case => {
                    trips[at.index()] = 0;
                    (at, &operands[..])
                }
                Op::If => (
                    structure.arms(structure.construct(at))[usize::from(operands[0].ok_or(Stop::Undefined)? == 0)]
                        .marker,
                    &[][..],
                ),
                Op::Switch => {
                    at = case_for(view, structure, at, operands[0].ok_or(Stop::Undefined)?);
                    continue;
                }
                _ if body.role(at) == Role::Jump => {
                    (structure.destination(body, at).expect("a jump goes somewhere").0, &operands[1..])
                }
                _ => {
                    locals[at.index()] = self.compute(view, at, &operands)?;
                    at = at.next();
                    continue;
                }
            };
            if op == Op::Next {
                trips[marker.index()] += 1;
                (trips[marker.index()] < MAX_TRIPS).then_some(()).ok_or(Stop::Hangs)?;
            }
            locals[marker.next().index()..][..passed.len()].copy_from_slice(passed);
            at = body.skip_params(marker);
        }
    }

    fn global(&mut self, value: Value) -> Datum {
        let globals = &self.module.globals;
        match globals[value].op {
            Op::Variable if globals.literals(value) == [StorageClass::Private] => Some(SHARED_WORDS as u64),
            Op::Variable | Op::SpecConstantFalse => Some(0),
            Op::SpecConstantTrue => Some(1),
            Op::ConstantComposite => {
                let members = globals.values(value).iter().map(|&member| self.global(member)).collect();
                self.compose(members)
            }
            _ => globals.as_bits(value),
        }
    }

    fn compose(&mut self, members: Vec<Datum>) -> Datum {
        self.composites.push(members);
        Some(self.composites.len() as u64 - 1)
    }

    fn member(&self, composite: Datum, index: u32) -> Datum {
        self.composites[composite? as usize][index as usize]
    }

    /// A composite's members, or else the value alone.
    fn members(&self, datum: Datum, ty: Type) -> Vec<Datum> {
        let count = self.module.globals.member_count(ty);
        count.map_or(vec![datum], |count| (0..count).map(|index| self.member(datum, index)).collect())
    }

    fn compute(&mut self, view: View, at: Value, operands: &[Datum]) -> Result<Datum, Stop> {
        let (op, values, literals) = (view.op(at), view.values(at), view.literals(at));
        let address = |pointer: Datum| pointer.map(|address| address as usize).ok_or(Stop::Undefined);
        let lanes = || operands.iter().zip(values).flat_map(|(&datum, &value)| self.members(datum, view.ty(value)));
        Ok(match (op, operands) {
            (Op::Variable, _) => {
                self.memory.push(None);
                Some(self.memory.len() as u64 - 1)
            }
            (Op::AccessChain, &[_, index]) => index.filter(|&index| index < SHARED_WORDS as u64),
            (Op::Load, &[pointer]) => self.memory[address(pointer)?],
            (Op::Store, &[pointer, stored]) => std::mem::replace(&mut self.memory[address(pointer)?], stored),
            (Op::FunctionCall, _) => {
                let callee = view.globals.as_function(values[0]).expect("it calls a function");
                self.call(callee, &operands[1..])?.flatten()
            }
            (Op::CompositeExtract, &[whole]) => literals.iter().fold(whole, |whole, &index| self.member(whole, index)),
            (Op::CompositeInsert, &[part, whole]) => {
                let mut members = self.members(whole, view.ty(at));
                members[literals[0] as usize] = part;
                self.compose(members)
            }
            (Op::CompositeConstruct, _) if view.shape(at) == Shape::Struct => self.compose(operands.to_vec()),
            (Op::CompositeConstruct, _) => self.compose(lanes().collect()),
            (Op::VectorShuffle, _) => {
                let lanes: Vec<Datum> = lanes().collect();
                self.compose(literals.iter().map(|&index| lanes[index as usize]).collect())
            }
            (Op::All, _) => lanes().try_fold(1, |all, lane| Some(all & lane?)),
            (Op::Select, &[condition, yes, no]) => condition.and_then(|holds| if holds != 0 { yes } else { no }),
            _ => match view.shape(at) {
                Shape::Vector { len, .. } => {
                    let lane = |index: u32| {
                        let lanes: Vec<Datum> = operands.iter().map(|&vector| self.member(vector, index)).collect();
                        arithmetic(view, at, &lanes)
                    };
                    self.compose((0..len).map(lane).collect::<Result<_, _>>()?)
                }
                _ => arithmetic(view, at, operands)?,
            },
        })
    }
}

fn case_for(view: View, structure: &Structure, switch: Value, selector: u64) -> Value {
    let ty = view.ty(view.values(switch)[0]);
    let mut cases = structure.regions(structure.construct(switch)).map(|case| case.marker);
    let listed = cases.clone().find(|&case| view.case_values(case, ty).any(|value| value == selector));
    listed.or_else(|| cases.find(|&case| view.literals(case)[0] != 0)).expect("there is a default")
}

fn arithmetic(view: View, at: Value, operands: &[Datum]) -> Result<Datum, Stop> {
    let scalar = |value: Value| match view.globals.scalar_shape(view.ty(value)) {
        Shape::Int { width, .. } => Scalar::Int(width.into()),
        Shape::Float { width } => Scalar::Float(width.into()),
        _ => Scalar::Bool,
    };
    let op = view.op(at);
    match op {
        Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod if operands[1].is_none_or(|divisor| divisor == 0) => {
            return Err(Stop::Undefined);
        }
        // One operand decides, even if the other is undefined.
        Op::LogicalAnd if operands.contains(&Some(0)) => return Ok(Some(0)),
        Op::LogicalOr if operands.contains(&Some(1)) => return Ok(Some(1)),
        _ => {}
    }
    let mut numbers = [Number { ty: Scalar::Bool, bits: 0 }; 4];
    for ((number, &datum), &value) in numbers.iter_mut().zip(operands).zip(view.values(at)) {
        let Some(bits) = datum else { return Ok(None) };
        *number = Number { ty: scalar(value), bits };
    }
    Ok(arith::evaluate(op, scalar(at), &numbers[..operands.len()]))
}
