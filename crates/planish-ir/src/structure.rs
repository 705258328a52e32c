//! The nesting of a function's constructs, recovered in one scan.

use crate::{Code, Op, Value};

/// The part that an opcode plays in control flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `Block`, `If`, `Loop` or `Switch`.
    Opener,
    /// `Else` or `Case`.
    Divider,
    End,
    Param,
    /// `Exit`, `Next` or `Fallthrough`: a terminator whose first value is its construct.
    Jump,
    /// A terminator that leaves the function, ends the invocation or is never reached.
    Leave,
    Plain,
}

impl Role {
    #[inline(always)]
    pub fn of(op: Op) -> Role {
        // Nearly all that computes is numbered below control flow.
        if op < Op::Phi { Role::Plain } else { Role::look_up(op) }
    }

    #[inline]
    fn look_up(op: Op) -> Role {
        match op {
            Op::Block | Op::If | Op::Loop | Op::Switch => Role::Opener,
            Op::Else | Op::Case => Role::Divider,
            Op::End => Role::End,
            Op::Param => Role::Param,
            Op::Exit | Op::Next | Op::Fallthrough => Role::Jump,
            Op::Return | Op::ReturnValue | Op::Unreachable | Op::Kill | Op::TerminateInvocation | Op::AbortKHR => {
                Role::Leave
            }
            Op::IgnoreIntersectionKHR | Op::TerminateRayKHR | Op::EmitMeshTasksEXT => Role::Leave,
            _ => Role::Plain,
        }
    }

    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Role::Jump | Role::Leave)
    }
}

impl Code {
    #[inline(always)]
    pub fn role(&self, value: Value) -> Role {
        Role::of(self[value].op)
    }

    /// The parameters of a `Loop` or `Case`, or the results after an `End`.
    #[inline]
    pub fn params(&self, marker: Value) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<> {
        self.params_from(marker.next())
    }

    /// The first instruction after a marker and its parameters.
    #[inline]
    pub fn skip_params(&self, marker: Value) -> Value {
        Value::local(marker.next().index() + self.params(marker).len())
    }

    /// The function's own parameters.
    #[inline]
    pub fn function_params(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<> {
        self.params_from(Value::local(0))
    }

    #[inline]
    pub(crate) fn params_from(
        &self,
        first: Value,
    ) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<> {
        let count = self.insts()[first.index()..].iter().take_while(|inst| inst.op == Op::Param).count();
        first.until(Value::local(first.index() + count))
    }

    /// The values that a jump passes.
    #[inline]
    pub fn arguments(&self, jump: Value) -> &[Value] {
        &self.values(jump)[1..]
    }

    /// The construct that `value` leaves, if it is an `Exit`.
    #[inline]
    pub fn exit_target(&self, value: Value) -> Option<Value> {
        (self[value].op == Op::Exit).then(|| self.values(value)[0])
    }
}

/// One arm, case or body of a construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The opener, `Else` or `Case` that starts it.
    pub marker: Value,
    pub terminator: Value,
}

impl Region {
    /// Whether it holds nothing but its terminator.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.marker.next() == self.terminator
    }

    /// Its instructions at any depth, without the terminator.
    #[inline]
    pub fn contents(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        self.marker.next().until(self.terminator)
    }
}

#[derive(Clone, Copy)]
struct Links {
    /// The marker of the region that holds this. A divider and an `End` count as where their opener is.
    region: Value,
    /// For an opener or divider, the construct's next marker. For an `Exit`, the construct's next exit.
    next: Value,
    /// For an opener, its `End`. For a divider or an `End`, its opener. For a `Param`, its marker.
    partner: Value,
    /// For an opener, its first exit. For an `End`, its last.
    exit: Value,
}

/// Describes a body as it was when this was made. Edits append to a body, so they leave it usable.
pub struct Structure {
    links: Vec<Links>,
    /// The constructs, in the order in which they end.
    constructs: Vec<Value>,
    /// The deepest nesting of constructs.
    pub depth: usize,
}

impl Structure {
    pub fn of(body: &Code) -> Structure {
        let mut links: Vec<Links> = Vec::with_capacity(body.len());
        let (mut region, mut open, mut depth) = (Value::NONE, Vec::new(), 0);
        let mut constructs = Vec::new();
        for at in body.iter() {
            let mut link = Links { region, next: Value::NONE, partner: Value::NONE, exit: Value::NONE };
            match body.role(at) {
                Role::Opener => {
                    open.push(at);
                    depth = depth.max(open.len());
                    region = at;
                }
                role @ (Role::Divider | Role::End) => {
                    let opener = open[open.len() - 1];
                    links[region.index()].next = at;
                    (link.region, link.partner, region) = (links[opener.index()].region, opener, at);
                    if role == Role::End {
                        // While a construct is open, its `partner` is its latest exit.
                        link.exit = std::mem::replace(&mut links[opener.index()].partner, at);
                        region = link.region;
                        constructs.extend(open.pop());
                    }
                }
                Role::Jump if body[at].op == Op::Exit => {
                    let target = body.values(at)[0].index();
                    match std::mem::replace(&mut links[target].partner, at).some() {
                        Some(latest) => links[latest.index()].next = at,
                        None => links[target].exit = at,
                    }
                }
                Role::Param if at.index() > 0 => {
                    let previous = at.previous();
                    link.partner =
                        if body[previous].op == Op::Param { links[previous.index()].partner } else { previous };
                }
                _ => {}
            }
            links.push(link);
        }
        Structure { links, constructs, depth }
    }

    /// Every construct, after those inside it and those before it.
    pub fn inside_out(&self) -> impl Iterator<Item = Value> {
        self.constructs.iter().copied()
    }

    #[inline]
    pub fn end(&self, construct: Value) -> Value {
        self.links[construct.index()].partner
    }

    /// The construct that a marker belongs to, which for an opener is itself.
    #[inline]
    pub fn construct(&self, marker: Value) -> Value {
        marker.min(self.links[marker.index()].partner)
    }

    /// The region that starts at `marker`.
    #[inline]
    pub fn region(&self, marker: Value) -> Region {
        Region { marker, terminator: self.links[marker.index()].next.previous() }
    }

    /// The innermost region that holds `value`, unless it is at the top level of the function.
    #[inline]
    pub fn region_of(&self, value: Value) -> Option<Region> {
        self.links[value.index()].region.some().map(|marker| self.region(marker))
    }

    /// The innermost construct that holds `value`.
    #[inline]
    pub fn parent(&self, value: Value) -> Option<Value> {
        self.links[value.index()].region.some().map(|marker| self.construct(marker))
    }

    /// The constructs that hold `value`, from the innermost outwards.
    #[inline]
    pub fn ancestors(&self, value: Value) -> impl Iterator<Item = Value> {
        std::iter::successors(self.parent(value), |&construct| self.parent(construct))
    }

    /// Whether `value` can be used at `position`, given that it is defined before there.
    #[inline]
    pub fn is_visible(&self, value: Value, position: Value) -> bool {
        !value.is_local() || self.region_of(value).is_none_or(|region| position <= region.terminator)
    }

    /// The marker that a `Param` follows and its index there, unless it is one of the function's own.
    #[inline]
    pub fn param_position(&self, param: Value) -> Option<(Value, usize)> {
        self.links[param.index()].partner.some().map(|marker| (marker, param.index() - marker.index() - 1))
    }

    /// The marker whose `Param`s an instruction gives values to, and the position among its operands of
    /// the first such value.
    #[inline]
    pub fn destination(&self, body: &Code, at: Value) -> Option<(Value, usize)> {
        match body[at].op {
            Op::Loop | Op::Case => Some((at, 0)),
            Op::Exit => Some((self.end(body.values(at)[0]), 1)),
            Op::Next => Some((body.values(at)[0], 1)),
            Op::Fallthrough => Some((at.next(), 1)),
            _ => None,
        }
    }

    /// What gives values to the `Param`s after `marker`: each instruction, and the position among its
    /// operands of the first such value.
    pub fn edges(&self, body: &Code, marker: Value) -> impl Iterator<Item = (Value, usize)> + Clone + use<'_> {
        let jump = |at: Value, op: Op| (body[at].op == op).then_some(at);
        let (initial, jump, first_exit) = match body[marker].op {
            Op::Loop => (Some(marker), jump(self.end(marker).previous(), Op::Next), None),
            Op::Case => (Some(marker), jump(marker.previous(), Op::Fallthrough), None),
            _ => (None, None, self.exits(self.construct(marker)).next()),
        };
        let exits = std::iter::successors(first_exit, |exit| self.links[exit.index()].next.some());
        initial.map(|at| (at, 0)).into_iter().chain(jump.into_iter().chain(exits).map(|at| (at, 1)))
    }

    /// The two arms of an `If`: first the one for true.
    #[inline]
    pub fn arms(&self, construct: Value) -> [Region; 2] {
        let then = self.region(construct);
        [then, self.region(then.terminator.next())]
    }

    /// A construct's regions, in order.
    pub fn regions(&self, construct: Value) -> impl Iterator<Item = Region> + Clone {
        let end = self.end(construct);
        let markers = std::iter::successors(Some(construct), |marker| self.links[marker.index()].next.some());
        // A `Switch` starts no region of its own: its first `Case` follows at once.
        let regions = markers.take_while(move |&marker| marker != end).map(|marker| self.region(marker));
        regions.filter(|region| region.terminator != region.marker)
    }

    /// The `Exit`s that leave this construct, in order.
    #[inline]
    pub fn exits(&self, construct: Value) -> impl Iterator<Item = Value> + Clone {
        std::iter::successors(self.links[construct.index()].exit.some(), |exit| self.links[exit.index()].next.some())
    }

    /// The construct's one exit, if it has exactly one.
    #[inline]
    pub fn only_exit(&self, construct: Value) -> Option<Value> {
        let first = self.links[construct.index()].exit;
        first.some().filter(|_| first == self.links[self.end(construct).index()].exit)
    }

    /// The instruction after `value` in its own region, stepping over a construct and its results.
    #[inline]
    pub fn after(&self, body: &Code, value: Value) -> Value {
        if body.role(value) == Role::Opener { body.skip_params(self.end(value)) } else { value.next() }
    }

    /// The instructions and constructs at the top level of a region, from `first` up to its terminator.
    pub fn level<'a>(&'a self, body: &'a Code, first: Value) -> impl Iterator<Item = Value> + 'a {
        let more = move |at: Value| (!body.role(at).is_terminator()).then_some(at);
        std::iter::successors(more(first), move |&at| more(self.after(body, at)))
    }

    /// Recognises `if (condition) exit`: an `If` with no code, one of whose arms carries on and the
    /// other leaves some enclosing construct. Gives that `Exit`, and the condition on which it is taken.
    pub fn conditional_exit(&self, body: &Code, construct: Value) -> Option<(Value, bool)> {
        if body[construct].op != Op::If {
            return None;
        }
        let [then, otherwise] = self.arms(construct);
        if !then.is_empty() || !otherwise.is_empty() {
            return None;
        }
        match (body.exit_target(then.terminator)? == construct, body.exit_target(otherwise.terminator)? == construct) {
            (false, true) => Some((then.terminator, true)),
            (true, false) => Some((otherwise.terminator, false)),
            _ => None,
        }
    }
}
