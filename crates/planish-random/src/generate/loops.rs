//! Loops. Each has a counter that its body cannot write, and so ends within a few trips.

use std::cmp::Ordering;

use planish_spec::arith::{mask, sign_extend};
use planish_spec::{LoopControl, Op};

use super::Generator;
use super::flow::{Context, Exits, Target};
use super::module::{Id, MAX_SPEC_COUNT, SpecConstant, Value};
use super::names::{Access, Home};
use super::types::{BOOL, Type, UINT};
use crate::Features;

const MAX_TRIPS: u32 = 9;
/// No loop starts in code that already runs this often.
const MAX_REPEATS: u32 = 40;

/// Where a loop tests its counter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    InHeader,
    /// In a block of its own, as glslang has it.
    AfterHeader,
    /// Between two runs of statements.
    InBody,
    /// After the step, in the continue construct.
    AtEnd,
    /// The same, where the header is the whole loop.
    OneBlock,
}

/// The outcomes of a comparison for which it holds.
#[derive(Clone, Copy)]
struct Relation {
    less: bool,
    equal: bool,
    greater: bool,
    is_signed: bool,
}

impl Relation {
    fn new(symbol: &str, is_signed: bool) -> Relation {
        let has = |sign: char| symbol.contains(sign);
        Relation { less: has('<'), equal: has('='), greater: has('>'), is_signed }
    }

    fn negated(self) -> Relation {
        Relation { less: !self.less, equal: !self.equal, greater: !self.greater, ..self }
    }

    fn mirrored(self) -> Relation {
        Relation { less: self.greater, greater: self.less, ..self }
    }

    fn op(self) -> Op {
        let ops = match (self.less, self.equal, self.greater) {
            (true, false, false) => [Op::ULessThan, Op::SLessThan],
            (true, true, _) => [Op::ULessThanEqual, Op::SLessThanEqual],
            (false, false, _) => [Op::UGreaterThan, Op::SGreaterThan],
            (false, true, true) => [Op::UGreaterThanEqual, Op::SGreaterThanEqual],
            (false, true, false) => [Op::IEqual; 2],
            (true, false, true) => [Op::INotEqual; 2],
        };
        ops[usize::from(self.is_signed)]
    }

    fn holds(self, a: u64, b: u64, width: u32) -> bool {
        match if self.is_signed { sign_extend(a, width).cmp(&sign_extend(b, width)) } else { a.cmp(&b) } {
            Ordering::Less => self.less,
            Ordering::Equal => self.equal,
            Ordering::Greater => self.greater,
        }
    }
}

/// A counter goes from `start` by `step`, while it stands in `relation` to `limit`.
struct Count {
    start: Value,
    step: (Op, u64),
    relation: Relation,
    limit: Value,
    /// The most times that the test can be reached.
    trips: u32,
    /// A counter that has passed the test is below this, and not negative.
    below: Option<u32>,
}

struct Loop {
    count: Count,
    counter: usize,
    /// Another variable that moves on every trip, and its step.
    twin: Option<(usize, (Op, u64))>,
    is_short: bool,
    body: fn(&mut Generator),
    header: Target,
    merge: Target,
}

/// A phi in a loop's header: its variable, and where in the code the back edge's operands go.
type OpenPhi = (usize, usize);

impl Generator {
    pub fn a_loop(&mut self) -> Option<()> {
        self.loop_around(Generator::block)
    }

    pub fn loop_around(&mut self, body: fn(&mut Generator)) -> Option<()> {
        self.write_loop(false, 15, body)
    }

    pub fn loop_with_fuel(&mut self) -> Option<()> {
        self.write_loop(false, 100, Generator::simple_statement)
    }

    /// A loop that is likely to be unrolled: one assignment, a constant number of times.
    pub fn short_loop(&mut self) -> Option<()> {
        self.write_loop(true, 25, |this| {
            this.within(Context { is_straight: true, ..this.context }, |this| this.span(Generator::assignment));
        })
    }

    fn write_loop(&mut self, is_short: bool, percent_fuel: u32, body: fn(&mut Generator)) -> Option<()> {
        if self.context.repeats >= MAX_REPEATS {
            return None;
        }
        let shape = match self.pick(&[Shape::InHeader, Shape::AfterHeader, Shape::InBody, Shape::AtEnd]) {
            Shape::AtEnd if self.chance(30) && self.has(Features::RARE_EXITS) => Shape::OneBlock,
            shape => shape,
        };
        let is_uniform = self.chance(70) && self.context.is_uniform;
        let count = self.span(|this| this.count(shape, is_uniform, is_short));
        let percent_fuel = if self.context.fuel.is_some() { percent_fuel.max(60) } else { percent_fuel };
        let fuel = (self.chance(percent_fuel) && !is_uniform && shape != Shape::OneBlock).then(|| {
            let shared = self.context.fuel.filter(|_| self.chance(60));
            shared.unwrap_or_else(|| self.span(|this| this.declare_fuel(count.trips)))
        });
        let counter = match fuel.is_some() || (is_short && self.chance(80)) {
            true => self.name(count.start.ty, Home::Register(Some(count.start.id)), Access::Managed),
            false => self.declare(count.start, Access::Managed),
        };
        let twin = self.span(|this| this.chance(20).then(|| this.twin(&count)));
        let the_loop =
            Loop { count, counter, twin, is_short, body, header: self.plan_block(), merge: self.plan_block() };

        // A variable that the loop leaves alone needs no phi.
        let frozen = self.pick_name(|name| name.access == Access::Free).filter(|_| self.chance(40));
        if let Some(name) = frozen {
            self.function.names[name].access = Access::Constant;
        }
        let mut context = Context { fuel, ..self.context.nested(is_uniform) };
        context.repeats *= the_loop.count.trips;
        context.exits = Exits { may_return: context.exits.may_return, ..Exits::default() };
        self.within(context, |this| this.repeat(&the_loop, shape));

        self.enter(the_loop.merge);
        if self.is_live() {
            self.function.names[counter].below = None;
            if let Some(name) = frozen {
                self.function.names[name].access = Access::Free;
            }
            let observes_counter = self.chance(20);
            match twin {
                Some((name, _)) => self.observe_name(name),
                None if observes_counter => self.observe_name(counter),
                None => {}
            }
        }
        Some(())
    }

    fn twin(&mut self, count: &Count) -> (usize, (Op, u64)) {
        let start = if self.chance(40) { self.expression(count.start.ty, 0) } else { count.start };
        let step = if self.chance(40) { (Op::IAdd, self.below(4).into()) } else { count.step };
        (self.declare(start, Access::Managed), step)
    }

    /// Everything from the header to the back edge.
    fn repeat(&mut self, the_loop: &Loop, shape: Shape) {
        let &Loop { header, merge, counter, .. } = the_loop;
        let continuing = if shape == Shape::OneBlock { header } else { self.plan_block() };
        let phis = self.open_header(header);
        let odds = if the_loop.is_short { [30, 67, 3] } else { [60, 33, 7] };
        let hint = [LoopControl::None, LoopControl::Unroll, LoopControl::DontUnroll][self.weighted(&odds)];
        let declaration = [self.label(merge), self.label(continuing), hint];
        let closed = Context { exits: Exits::default(), is_continuing: true, ..self.context };
        let straight = Context { is_straight: true, ..closed };
        if shape == Shape::OneBlock {
            self.within(straight, |this| {
                (the_loop.body)(this);
                this.step(the_loop);
            });
            let test = self.within(straight, |this| this.loop_test(the_loop));
            self.instruction(Op::LoopMerge, &declaration);
            self.close_phis(&phis);
            return self.leave_unless(test, header, merge);
        }

        let test =
            if shape == Shape::InHeader { Some(self.within(straight, |this| this.loop_test(the_loop))) } else { None };
        let body = self.plan_block();
        self.instruction(Op::LoopMerge, &declaration);
        match test {
            Some(test) => self.leave_unless(test, body, merge),
            None => self.jump(body),
        }
        self.enter(body);
        self.context.exits.loop_merge = Some(merge);
        let mut fuel = self.context.fuel;
        if let Some(fuel) = fuel.take_if(|_| self.chance(65)) {
            self.burn_fuel(fuel, merge);
        }
        if shape == Shape::InBody {
            // A `continue` here would skip the test.
            (the_loop.body)(self);
        }
        if matches!(shape, Shape::AfterHeader | Shape::InBody) && self.is_live() {
            self.test_in_body(the_loop, shape == Shape::InBody);
        }
        if self.is_live() {
            if let Some(fuel) = fuel {
                self.burn_fuel(fuel, merge);
            }
            self.function.names[counter].below = the_loop.count.below;
            self.context.exits.loop_continue = Some(continuing);
            (the_loop.body)(self);
        }
        self.jump(continuing);

        if !self.try_enter(continuing) {
            self.close_unreached_phis(&phis);
            return self.terminate(Op::Branch, &[self.label(header)]);
        }
        self.within(closed, |this| this.statements(|_, _| 15));
        self.step(the_loop);
        let test =
            if shape == Shape::AtEnd { Some(self.within(closed, |this| this.loop_test(the_loop))) } else { None };
        self.close_phis(&phis);
        match test {
            Some(test) => self.leave_unless(test, header, merge),
            None => self.jump(header),
        }
    }

    fn test_in_body(&mut self, the_loop: &Loop, as_selection: bool) {
        let test = self.loop_test(the_loop);
        let rest = self.plan_block();
        if as_selection {
            let leaving = self.plan_block();
            self.instruction(Op::SelectionMerge, &[self.label(rest), 0]);
            self.leave_unless(test, rest, leaving);
            self.enter(leaving);
            self.jump(the_loop.merge);
        } else {
            self.leave_unless(test, rest, the_loop.merge);
        }
        self.enter(rest);
    }

    /// A condition, and the value of it for which the loop goes on.
    fn loop_test(&mut self, the_loop: &Loop) -> (Value, bool) {
        self.span(|this| {
            let mut operands = [this.get(the_loop.counter).id, the_loop.count.limit.id];
            let Count { relation: Relation { less, greater, .. }, below, limit, .. } = the_loop.count;
            // Clearing bits of a limit that is not negative can only end an upward count sooner.
            let rises = less && !greater && below.is_some();
            if this.chance(12) && rises && !this.context.is_uniform && !the_loop.is_short {
                let bits = this.expression(limit.ty, 0);
                operands[1] = this.compute(Op::BitwiseAnd, limit.ty, &[limit.id, bits.id]).id;
            }
            let stays_if = !this.chance(30);
            let mut relation = if stays_if { the_loop.count.relation } else { the_loop.count.relation.negated() };
            if this.chance(20) {
                operands.reverse();
                relation = relation.mirrored();
            }
            let mut test = this.compute(relation.op(), BOOL, &operands);
            if this.chance(10) && !this.context.is_uniform {
                let further = this.condition();
                test =
                    this.compute(if stays_if { Op::LogicalAnd } else { Op::LogicalOr }, BOOL, &[test.id, further.id]);
            }
            (test, stays_if)
        })
    }

    fn leave_unless(&mut self, (test, stays_if): (Value, bool), stay: Target, leave: Target) {
        if stays_if { self.branch(test, stay, leave) } else { self.branch(test, leave, stay) }
    }

    fn step(&mut self, the_loop: &Loop) {
        self.function.names[the_loop.counter].below = None;
        for (name, (op, amount)) in [(the_loop.counter, the_loop.count.step)].into_iter().chain(the_loop.twin) {
            let old = self.get(name);
            let new = self.with_constant(op, old, amount);
            self.set(name, new);
        }
    }

    /// Starts the header, with a phi for each register that the loop may write.
    fn open_header(&mut self, header: Target) -> Vec<OpenPhi> {
        let before = self.function.block.expect("a loop starts in live code");
        self.jump(header);
        self.enter(header);
        let mut phis = Vec::new();
        for at in 0..self.function.names.len() {
            let name = self.function.names[at];
            if let (Home::Register(Some(initial)), Access::Managed | Access::Free) = (name.home, name.access) {
                let phi = self.compute(Op::Phi, name.ty, &[initial, before, initial, before]);
                self.function.names[at].home = Home::Register(Some(phi.id));
                phis.push((at, self.function.code.len() - 2));
            }
        }
        phis
    }

    /// Gives the phis the values that the current block has, which is about to branch back.
    fn close_phis(&mut self, phis: &[OpenPhi]) {
        self.close_unreached_phis(phis);
        for &(name, position) in phis {
            self.function.code[position] = self.register(self.function.names[name]);
        }
    }

    fn close_unreached_phis(&mut self, phis: &[OpenPhi]) {
        let latch: Id = self.function.block.expect("the back edge's block is open");
        phis.iter().for_each(|&(_, position)| self.function.code[position + 1] = latch);
    }

    fn count(&mut self, shape: Shape, is_uniform: bool, is_short: bool) -> Count {
        let steps_first = matches!(shape, Shape::AtEnd | Shape::OneBlock);
        let ty = self.integer_type();
        let is_signed = ty.scalar().is_signed() != (self.chance(20) && self.has(Features::MIXED_SIGNS));
        let kind = self.weighted(if is_short { &[45, 55] } else { &[19, 19, 30, 12, 7, 6, 7] });
        if kind <= 1 {
            let unusual = if kind == 1 { self.unusual_count(ty, is_signed, steps_first) } else { None };
            return unusual.unwrap_or_else(|| {
                let trips = self.pick(&[2, 1, 2, 3, 4, 0]);
                let [start, limit] = [0, trips].map(|bits| self.module.constant(ty, bits.into()));
                let (relation, below) = (Relation::new("<", is_signed), Some(trips.max(1)));
                Count { start, step: (Op::IAdd, 1), relation, limit, trips: trips + 1, below }
            });
        }
        let (small, max) = self.small_number(ty, is_uniform);
        let (zero, trips) = (self.module.constant(ty, 0), max + 2);
        let relation = |symbol| Relation::new(symbol, is_signed);
        match kind {
            3 => {
                let start = if steps_first { self.with_constant(Op::IAdd, small, 1) } else { small };
                let (step, symbol) = (self.pick(&[(Op::ISub, 1), (Op::IAdd, u64::MAX)]), self.pick(&[">", "<>"]));
                Count { start, step, relation: relation(symbol), limit: zero, trips, below: Some(max + 2) }
            }
            4 => {
                let division = if ty.scalar().is_signed() { Op::SDiv } else { Op::UDiv };
                let step = self.pick(&[(Op::ShiftRightLogical, 1), (Op::ShiftRightArithmetic, 1), (division, 2)]);
                let relation = relation(self.pick(&["<>", ">"]));
                Count { start: small, step, relation, limit: zero, trips: 4, below: Some(max + 1) }
            }
            6 => {
                let step = self.pick(&[(Op::ShiftLeftLogical, 1), (Op::IMul, 2), (Op::IMul, 3)]);
                let (start, relation) = (self.module.constant(ty, 1), relation(self.pick(&["<", "<="])));
                Count { start, step, relation, limit: small, trips: 4, below: Some(max + 1) }
            }
            5 if self.has(Features::WRAPPING_LOOPS) && !is_uniform => {
                let start = self.expression(ty, 0);
                let distance = self.with_constant(Op::IAdd, small, 1);
                let limit = self.compute(Op::IAdd, ty, &[start.id, distance.id]);
                Count { start, step: (Op::IAdd, 1), relation: relation("<>"), limit, trips, below: None }
            }
            _ => {
                let (step, symbol) = ((Op::IAdd, self.pick(&[1, 1, 1, 2, 3])), self.pick(&["<", "<", "<="]));
                let below = Some(max + u32::from(symbol == "<="));
                Count { start: zero, step, relation: relation(symbol), limit: small, trips, below }
            }
        }
    }

    /// A number that the optimiser cannot know, and the most that it can be.
    fn small_number(&mut self, ty: Type, is_uniform: bool) -> (Value, u32) {
        if self.chance(50) && self.has(Features::SPEC_CONSTANTS) {
            let count = self.module.spec_constant(SpecConstant::Count);
            return (self.convert(count, ty), MAX_SPEC_COUNT);
        }
        let word = if is_uniform { self.uniform_word() } else { self.expression(UINT, 0) };
        let (value, max) = (self.convert(word, ty), self.pick(&[3, 3, 1, 7]));
        (self.with_constant(Op::BitwiseAnd, value, max.into()), max)
    }

    /// Constants that may lie at the edges of their type, under any comparison, if trying them shows that they end.
    fn unusual_count(&mut self, ty: Type, is_signed: bool, steps_first: bool) -> Option<Count> {
        let width = ty.scalar().width();
        let (start, mut stride) = (self.integer(width), self.pick(&[1, -1, 2, -2, 3, -3i64]));
        if self.chance(30) {
            // So long a stride wraps within a few trips.
            stride <<= width - 3;
        }
        let after = |steps: u32| start.wrapping_add_signed(stride.wrapping_mul(steps.into())) & mask(width);
        let limit = after(self.below(5)).wrapping_add_signed(self.pick(&[0, 0, 1, -1])) & mask(width);
        let symbols = if stride > 0 { ["<", "<=", "<>", "<", ">", "="] } else { [">", ">=", "<>", ">", "<", "="] };
        let relation = Relation::new(self.pick(&symbols), is_signed);
        let last = (steps_first.into()..MAX_TRIPS).find(|&steps| !relation.holds(after(steps), limit, width))?;
        let is_tame = (0..=last).all(|steps| after(steps) < 64) && limit < 64;
        if !is_tame && !self.has(Features::WRAPPING_LOOPS) {
            return None;
        }
        let step = if self.chance(50) { (Op::ISub, -stride as u64) } else { (Op::IAdd, stride as u64) };
        let below = is_tame.then(|| (0..last.max(1)).map(after).max().unwrap_or(0) as u32 + 1);
        let [start, limit] = [start, limit].map(|bits| self.module.constant(ty, bits));
        Some(Count { start, step, relation, limit, trips: last + 1, below })
    }
}
