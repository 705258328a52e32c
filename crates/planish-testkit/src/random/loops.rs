//! Loops. Each has a counter that its body cannot write, so each ends within nine trips.

use super::expressions::ITERATION_LIMIT;
use super::generator::{Generator, Variable};
use super::source::Node;
use super::types::{INT, Type, UINT, integer};

/// No loop's limit is greater, and the specialisation constant `COUNT` is no greater either.
pub const LARGEST_LIMIT: u32 = 8;
const REPEAT_LIMIT: u32 = 200;

/// A loop's text. `@i` is the counter, `@n` the limit, `@c` more of the condition and `@u` more of
/// the update; the rest is as in [`super::templates`].
struct Shape {
    before: &'static str,
    head: &'static str,
    first_in_body: &'static str,
    tail: &'static str,
    /// In the body, the counter is not negative and is below the limit plus this.
    slack: Option<u32>,
}

const fn counted(head: &'static str, slack: Option<u32>) -> Shape {
    Shape { before: "", head, first_in_body: "", tail: "}", slack }
}

const fn uncounted(head: &'static str, first_in_body: &'static str, tail: &'static str, slack: u32) -> Shape {
    Shape { before: "$T @i = $0;", head, first_in_body, tail, slack: Some(slack) }
}

const PLAIN: Shape = counted("for ($T @i = $0; @i < @n@c; @i++@u) {", Some(0));

const SHAPES: &[Shape] = &[
    counted("for ($T @i = $0; @i <= @n@c; ++@i@u) {", Some(1)),
    counted("for ($T @i = $1; @n > @i; @i += $T(2)@u) {", Some(0)),
    counted("for ($T @i = $a & $T(3); @i < @n; @i += $d) {", Some(0)),
    counted("for ($T @i = @n; @i > $0@c; @i--@u) {", Some(1)),
    counted("for ($T @i = @n; @i != $0; @i -= $1) {", Some(1)),
    counted("for ($T @i = @n; @i-- > $0;) {", Some(0)),
    counted("for ($T @i = @n - $1; int(@i) >= 0@c; --@i) {", Some(0)),
    counted("for ($T @i = $1; @i < ($1 << @n); @i *= $T(2)@u) {", None),
    counted("for ($T @i = $a & (($1 << @n) - $1); @i != $0; @i >>= 1) {", None),
    // These start anywhere or at an edge, so that their counters wrap or change sign.
    counted("for ($T @i = $k + @n; @i != $k@c; @i--) {", None),
    counted("for ($T @i = $T(0x7fffffff) - @n + $1; int(@i) > 0; @i++) {", None),
    counted("for ($T @i = -@n; uint(@i) > 8u; @i++@u) {", None),
    uncounted("while (@i < @n@c) {", "@i++;", "}", 1),
    uncounted("while (true) {", "if (@i++ >= @n) break;", "}", 1),
    uncounted("for (;; @i++@u) {", "if (!(@i < @n@c)) break;", "}", 0),
    uncounted("do {", "", "} while (++@i < @n@c);", 1),
    uncounted("do {", "@i += $1;", "} while (@i < @n);", 2),
    uncounted("do {", "", "} while (false);", 1),
];

impl Generator {
    pub fn a_loop(&mut self) -> Option<Node> {
        self.loop_around(|this| [this.block(4), vec![this.simple_statement()]].concat())
    }

    /// A loop with this body, unless the code here already runs too often.
    pub fn loop_around(&mut self, body: impl FnOnce(&mut Generator) -> Vec<Node>) -> Option<Node> {
        let (ty, counter) = (self.pick(&[UINT, INT]), self.fresh_name("i"));
        let shape = if self.percent(40) { &PLAIN } else { &SHAPES[self.rng.usize(..SHAPES.len())] };
        let (limit, largest) = self.limit(&ty);
        let repeats = self.scope.repeats * (largest + 1);
        if repeats > REPEAT_LIMIT || self.function.iterations + repeats > ITERATION_LIMIT {
            return None;
        }
        self.function.iterations += repeats;
        self.scoped(|this| {
            this.scope.repeats = repeats;
            let condition = if this.percent(15) { format!(" && {}", this.condition()) } else { String::new() };
            let (twins, update) = this.further_updates(&ty);
            let hint = this.pick(&["", "", "", "[[unroll]] ", "[[unroll]] ", "[[dont_unroll]] "]);
            let parts = [shape.before, &format!("{hint}{}", shape.head), shape.first_in_body, shape.tail].join("\n");
            let text = this.expand(&parts, &ty, 0);
            let text =
                text.replace("@i", &counter).replace("@n", &limit).replace("@c", &condition).replace("@u", &update);
            let (opening, tail) = text.rsplit_once('\n')?;

            let below = shape.slack.map(|slack| largest + slack);
            this.scope.variables.push(Variable { below, ..Variable::constant(&counter, ty) });
            this.scope.in_loop = true;
            let opening = opening.lines().filter(|line| !line.is_empty()).map(Node::line).collect();
            Some(Node::Optional([twins, opening, body(this), vec![Node::line(tail)]].concat()))
        })
    }

    /// A limit, and the most that it can be. It may change from one trip to the next.
    fn limit(&mut self, ty: &Type) -> (String, u32) {
        match self.rng.u32(..10) {
            0..5 => {
                let limit = self.rng.u32(..=LARGEST_LIMIT).min(self.rng.u32(2..=LARGEST_LIMIT));
                (integer(ty, limit.into()), limit)
            }
            5 => (format!("{ty}(COUNT)"), LARGEST_LIMIT),
            _ => {
                let mask = self.pick(&[1, 3, 3, 7]);
                (self.expand(&format!("($a & $T({mask}))"), ty, 0), mask)
            }
        }
    }

    /// More for a `for` loop to do after each trip, and the declarations that it needs.
    fn further_updates(&mut self, ty: &Type) -> (Vec<Node>, String) {
        match self.rng.u32(..10) {
            0..3 => {
                let (start, step) = (self.pick(&["$0", "$0", "$k", "$a"]), self.pick(&["$1", "$1", "$d", "$k"]));
                let (start, step) = (self.expand(start, ty, 0), self.expand(step, ty, 0));
                let (twin, declaration) = self.declare(ty.clone(), &start);
                (vec![declaration], format!(", {twin} += {step}"))
            }
            3 => (
                Vec::new(),
                self.assignment().map(|text| format!(", {}", text.trim_end_matches(';'))).unwrap_or_default(),
            ),
            _ => (Vec::new(), String::new()),
        }
    }
}
