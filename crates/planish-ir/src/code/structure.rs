//! The nesting of a function's constructs, recovered in one scan.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use crate::{Code, Construct, Op, Role, Value};

impl Code {
    #[inline(always)]
    pub fn role(&self, value: Value) -> Role {
        Role::of(self[value].op)
    }

    /// The parameters of a `Loop` or `Case`, or the results after an `End`.
    #[inline]
    pub fn params<M: Into<Value>>(
        &self,
        marker: M,
    ) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<M> {
        self.params_from(marker.into().next())
    }

    /// The first instruction after a marker and its parameters.
    #[inline]
    pub fn skip_params(&self, marker: impl Into<Value>) -> Value {
        let marker = marker.into();
        marker.param(self.params(marker).len())
    }

    /// The function's own parameters.
    #[inline]
    pub fn function_params(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<> {
        self.params_from(Value::local(0))
    }

    /// The first instruction after the function's own parameters.
    #[inline]
    pub fn after_function_params(&self) -> Value {
        Value::local(self.function_params().len())
    }

    #[inline]
    fn params_from(&self, first: Value) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<> {
        let count = self.insts()[first.index()..].iter().take_while(|inst| inst.op == Op::Param).count();
        first.until(Value::local(first.index() + count))
    }

    /// The values that a jump passes.
    #[inline]
    pub fn arguments(&self, jump: Value) -> &[Value] {
        &self.values(jump)[1..]
    }

    /// The construct that a jump names.
    #[inline]
    pub fn target(&self, jump: Value) -> Construct {
        Construct(self.values(jump)[0])
    }

    /// The construct that `value` leaves, if it is an `Exit`.
    #[inline]
    pub fn exit_target(&self, value: Value) -> Option<Construct> {
        if self[value].op == Op::Exit { Some(self.target(value)) } else { None }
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

/// A marker, and the instructions from there to the next.
#[derive(Clone, Copy)]
struct Run {
    marker: Value,
    /// The markers of the region that holds those instructions, and of the one that holds the marker's construct.
    region: Value,
    outside: Value,
    /// For an opener or divider, the construct's next marker.
    next: Value,
    /// For an opener, its `End`. For a divider or an `End`, its opener.
    partner: Value,
    /// For an opener, its first exit. For an `End`, its last.
    exit: Value,
    /// If the run ends in an `Exit`, the next one from the same construct.
    next_exit: Value,
    /// The constructs that `region` and `outside` belong to.
    parents: [Value; 2],
}

impl Run {
    /// The one that a body starts with.
    const FIRST: Run = {
        const NONE: Value = Value::NONE;
        Run {
            marker: NONE,
            region: NONE,
            outside: NONE,
            next: NONE,
            partner: NONE,
            exit: NONE,
            next_exit: NONE,
            parents: [NONE; 2],
        }
    };
}

/// Describes a body as it was when this was made. Edits append to a body, so they leave it usable.
pub struct Structure {
    /// For each instruction, the index of its run.
    indices: Vec<u32>,
    runs: Vec<Run>,
    /// The constructs, in the order in which they start and in which they end.
    constructs: Vec<[Value; 2]>,
    /// The deepest nesting of constructs.
    pub depth: usize,
}

impl Structure {
    pub fn of(body: &Code) -> Structure {
        // Markers are found with no branch: each instruction is written down, and the next overwrites any other.
        let mut buffer = SmallVec::<[Value; 128]>::from_elem(Value::NONE, body.len() + 1);
        let (markers, mut count) = (&mut buffer[..], 0);
        let mut indices = vec![u32::MAX; body.len()];
        for ((at, inst), index) in body.entries().zip(&mut indices) {
            markers[count] = at;
            count += usize::from(Role::is_marker(inst.op));
            *index = count as u32;
        }
        let (mut runs, mut constructs) = (vec![Run::FIRST; count + 1], Vec::with_capacity(count / 2));
        // For each open construct, the run of its opener and that of its latest marker.
        let (mut open, mut depth) = (SmallVec::<[(usize, usize); 16]>::new(), 0);
        let (mut region, mut parent) = (Value::NONE, Value::NONE);
        for (&marker, own) in markers[..count].iter().zip(1..) {
            let op = body[marker].op;
            if Role::of(op) == Role::Opener {
                runs[own] = Run { marker, region: marker, outside: region, parents: [marker, parent], ..Run::FIRST };
                (region, parent) = (marker, marker);
                constructs.push([marker, Value::NONE]);
                open.push((own, own));
                depth = depth.max(open.len());
                continue;
            }
            if let Some(target) = body.exit_target(marker.previous()) {
                // While a construct is open, its `partner` is its latest exit.
                let left = &mut runs[indices[target.index()] as usize];
                match std::mem::replace(&mut left.partner, marker.previous()).some() {
                    Some(latest) => runs[indices[latest.index()] as usize].next_exit = marker.previous(),
                    None => left.exit = marker.previous(),
                }
            }
            let level = open.len() - 1;
            let (opener, latest) = open[level];
            runs[latest].next = marker;
            let (construct, outside, outer) = (parent, runs[opener].outside, runs[opener].parents[1]);
            let mut exit = Value::NONE;
            if op == Op::End {
                let ended = constructs.len() - open.len();
                constructs[ended][1] = construct;
                open.pop();
                (region, parent, exit) = (outside, outer, std::mem::replace(&mut runs[opener].partner, marker));
            } else {
                (region, open[level].1) = (marker, own);
            }
            runs[own] =
                Run { marker, region, outside, partner: construct, exit, parents: [parent, outer], ..Run::FIRST };
        }
        Structure { indices, runs, constructs, depth }
    }

    #[inline(always)]
    fn run(&self, value: Value) -> &Run {
        &self.runs[self.indices[value.index()] as usize]
    }

    /// Every construct, after those inside it and those before it.
    #[inline]
    pub fn inside_out(&self) -> impl Iterator<Item = Construct> {
        self.constructs.iter().map(|&[_, opener]| Construct(opener))
    }

    /// Every construct, in the order of the body.
    #[inline]
    pub fn in_order(&self) -> impl Iterator<Item = Construct> {
        self.constructs.iter().map(|&[opener, _]| Construct(opener))
    }

    #[inline]
    pub fn end(&self, construct: Construct) -> Value {
        self.run(construct.0).partner
    }

    /// The construct that a marker belongs to, which for an opener is itself.
    #[inline]
    pub fn construct(&self, marker: Value) -> Construct {
        Construct(marker.min(self.run(marker).partner))
    }

    /// All the instructions of a construct, from its opener to its `End`.
    #[inline]
    pub fn extent(
        &self,
        construct: Construct,
    ) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<> {
        construct.0.until(self.end(construct).next())
    }

    /// The region that starts at `marker`.
    #[inline]
    pub fn region(&self, marker: impl Into<Value>) -> Region {
        let marker = marker.into();
        Region { marker, terminator: self.run(marker).next.previous() }
    }

    /// The innermost region that holds `value`, unless it is at the top level of the function. A divider and an
    /// `End` count as where their opener is.
    #[inline]
    pub fn region_of(&self, value: Value) -> Option<Region> {
        let run = self.run(value);
        select_unpredictable(run.marker == value, run.outside, run.region).some().map(|marker| self.region(marker))
    }

    /// The innermost construct that holds `at`.
    #[inline(always)]
    pub fn parent(&self, at: impl Into<Value>) -> Option<Construct> {
        self.parent_or_none(at.into()).some().map(Construct)
    }

    /// The same, for use with a [`ValueMap`](crate::ValueMap).
    #[inline(always)]
    pub fn parent_or_none(&self, value: Value) -> Value {
        let run = self.run(value);
        run.parents[usize::from(run.marker == value)]
    }

    /// The first marker at or after `value`.
    #[inline]
    pub fn next_marker(&self, value: Value) -> Option<Value> {
        let index = self.indices[value.index()] as usize;
        self.runs.get(index + usize::from(self.runs[index].marker != value)).map(|run| run.marker)
    }

    /// The constructs that hold `at`, from the innermost outwards.
    #[inline]
    pub fn ancestors(&self, at: impl Into<Value>) -> impl Iterator<Item = Construct> {
        std::iter::successors(self.parent(at), |&construct| self.parent(construct))
    }

    /// Whether `value` can be used at `position`, given that it is defined before there.
    #[inline]
    pub fn is_visible(&self, value: impl Into<Value>, position: impl Into<Value>) -> bool {
        let (value, position) = (value.into(), position.into());
        !value.is_local() || self.region_of(value).is_none_or(|region| position <= region.terminator)
    }

    /// The marker that a `Param` follows and its index there, unless it is one of the function's own.
    #[inline]
    pub fn param_position(&self, param: Value) -> Option<(Value, usize)> {
        self.run(param).marker.some().map(|marker| (marker, param.index() - marker.index() - 1))
    }

    /// The marker whose `Param`s an instruction gives values to, and the position among its operands of
    /// the first such value.
    #[inline(always)]
    pub fn destination(&self, body: &Code, at: Value) -> Option<(Value, usize)> {
        match body[at].op {
            Op::Loop | Op::Case => Some((at, 0)),
            Op::Exit => Some((self.end(body.target(at)), 1)),
            Op::Next => Some((body.values(at)[0], 1)),
            Op::Fallthrough => Some((at.next(), 1)),
            _ => None,
        }
    }

    /// What gives values to the `Param`s after `marker`: each instruction, and the position among its
    /// operands of the first such value.
    #[inline]
    pub fn edges(&self, body: &Code, marker: Value) -> impl Iterator<Item = (Value, usize)> + Clone + use<'_> {
        let jump = |at: Value, op: Op| if body[at].op == op { Some(at) } else { None };
        let (initial, jump, first_exit) = match body[marker].op {
            Op::Loop => (Some(marker), jump(self.end(Construct(marker)).previous(), Op::Next), None),
            Op::Case => (Some(marker), jump(marker.previous(), Op::Fallthrough), None),
            _ => (None, None, self.exits(self.construct(marker)).next()),
        };
        let exits = std::iter::successors(first_exit, |exit| self.run(*exit).next_exit.some());
        initial.map(|at| (at, 0)).into_iter().chain(jump.into_iter().chain(exits).map(|at| (at, 1)))
    }

    /// Where code must stand to give values to `user`. For a `Case`, that is before its `Switch`.
    #[inline]
    pub fn use_position(&self, body: &Code, user: Value) -> Value {
        if body[user].op == Op::Case { self.construct(user).opener() } else { user }
    }

    /// The two arms of an `If`: first the one for true.
    #[inline]
    pub fn arms(&self, construct: Construct) -> [Region; 2] {
        let then = self.region(construct);
        [then, self.region(then.terminator.next())]
    }

    /// A construct's regions, in order.
    #[inline]
    pub fn regions(&self, construct: Construct) -> impl Iterator<Item = Region> + Clone {
        let end = self.end(construct);
        let markers = std::iter::successors(Some(construct.0), |marker| self.run(*marker).next.some());
        // A `Switch` starts no region of its own: its first `Case` follows at once.
        let regions = markers.take_while(move |&marker| marker != end).map(|marker| self.region(marker));
        regions.filter(|region| region.terminator != region.marker)
    }

    /// The `Exit`s that leave this construct, in order.
    #[inline]
    pub fn exits(&self, construct: Construct) -> impl Iterator<Item = Value> + Clone {
        std::iter::successors(self.run(construct.0).exit.some(), |exit| self.run(*exit).next_exit.some())
    }

    /// The construct's one exit, if it has exactly one.
    #[inline]
    pub fn only_exit(&self, construct: Construct) -> Option<Value> {
        let first = self.run(construct.0).exit;
        first.some().filter(|_| first == self.run(self.end(construct)).exit)
    }

    /// The instruction after `at` in its own region, stepping over a construct and its results.
    #[inline(always)]
    pub fn after(&self, body: &Code, at: impl Into<Value>) -> Value {
        let value = at.into();
        if body.role(value) == Role::Opener { body.skip_params(self.end(Construct(value))) } else { value.next() }
    }

    /// The instructions and constructs at the top level of a region, from `first` up to its terminator.
    #[inline]
    pub fn level<'a>(&'a self, body: &'a Code, first: Value) -> impl Iterator<Item = Value> + 'a {
        let mut next = first;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let at = Some(next).filter(|&at| !body.role(at).is_terminator())?;
                next = self.after(body, at);
                Some(at)
            },
        )
    }

    /// The constructs at the top level of a region.
    #[inline]
    pub fn children(&self, region: Region) -> impl Iterator<Item = Construct> {
        let opener_after =
            move |at: Value| self.next_marker(at.next()).filter(|&marker| marker < region.terminator).map(Construct);
        std::iter::successors(opener_after(region.marker), move |&child| opener_after(self.end(child)))
    }

    /// Recognises `if (condition) exit`: an `If` with no code, one of whose arms carries on and the
    /// other leaves some enclosing construct. Gives that `Exit`, and the condition on which it is taken.
    pub fn conditional_exit(&self, body: &Code, at: impl Into<Value>) -> Option<(Value, bool)> {
        let construct = Construct(at.into());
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
