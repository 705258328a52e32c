//! Blocks, and the statements that do not branch.

use planish_spec::{Op, StorageClass};

use super::Generator;
use super::choosing::Alternative;
use super::module::Value;
use super::names::{Access, Home};
use super::places::Place;
use super::types::{Scalar, Type};
use crate::Features;

type Statement = fn(&mut Generator) -> Option<()>;

const SIMPLE: [Alternative<Statement>; 11] = [
    (50, Generator::assignment),
    (9, Generator::declaration),
    (12, Generator::observation),
    (9, Generator::repeated_accesses),
    (3, Generator::name_a_pointer),
    (3, Generator::snapshot),
    (2, Generator::copy_memory),
    (5, Generator::local_copy),
    (12, Generator::calls),
    (12, Generator::atomic),
    (25, Generator::observe_active_invocations),
];

/// Simple statements for the programs that have any of some features.
const OF_FEATURES: [(Features, Statement); 9] = [
    (Features::IMAGES, Generator::image_accesses),
    (Features::PHYSICAL_POINTERS.union(Features::VARIABLE_POINTERS), Generator::chosen_pointer),
    (Features::UNREAD_STORES, Generator::unread_store),
    (Features::MEMORY_MODEL, Generator::fence),
    (Features::FLOAT_CONTROLS, Generator::observe_controlled_float),
    (Features::NAN_TESTS, Generator::test_for_nan),
    (Features::VERTEX.union(Features::FRAGMENT), Generator::use_port),
    (Features::FRAGMENT, Generator::discard),
    (Features::DERIVATIVES, Generator::derivative),
];

const COMPOUND: [Alternative<Statement>; 13] = [
    (22, Generator::selection),
    (20, Generator::a_loop),
    (14, Generator::loop_with_fuel),
    (17, Generator::short_loop),
    (11, Generator::switches),
    (10, Generator::selections_on_one_condition),
    (14, Generator::flag_set_then_tested),
    (5, Generator::breakable_block),
    (14, Generator::conditional_exit),
    (3, Generator::late_initialisation),
    (25, Generator::exchange),
    (5, Generator::guarded_operation),
    (6, Generator::guarded_operation_in_a_loop),
];

impl Generator {
    pub fn simple_statement(&mut self) {
        self.span(|this| {
            if this.style.has_lines {
                let place = [this.module.file(), this.function.code.len() as u32, 1];
                this.instruction(Op::Line, &place);
            }
            let mut attempt = || this.span(|this| this.pick_simple()(this));
            attempt().or_else(attempt).or_else(|| this.span(Generator::assignment));
        });
    }

    fn pick_simple(&mut self) -> Statement {
        let allowed = OF_FEATURES.iter().filter(|(features, _)| self.style.features.intersects(*features));
        let allowed: Vec<Statement> = allowed.map(|&(_, statement)| statement).collect();
        if !allowed.is_empty() && self.chance(20 + 10 * allowed.len().min(4) as u32) {
            return self.pick(&allowed);
        }
        self.pick_weighted(&SIMPLE)
    }

    fn statement(&mut self) {
        if !self.is_live() {
            return;
        }
        let percent = if self.budget > 0 { 75 / (1 + self.context.depth / 2) } else { 12 / (1 + self.context.depth) };
        let may_branch = self.chance(percent) && !self.context.is_straight;
        let mut attempt = || self.span(|this| this.pick_weighted(&COMPOUND)(this));
        if !may_branch || attempt().or_else(attempt).is_none() {
            self.simple_statement();
        }
    }

    /// Statements, for as long as `percent` gives odds of another. Most of what they declare is then observed.
    pub fn statements(&mut self, percent: impl Fn(&Generator, u32) -> u32) {
        let outer = self.function.names.len();
        self.list(|this, count| if this.is_live() { percent(this, count) } else { 0 }, Generator::statement);
        if self.is_live() {
            self.span(|this| this.observe_variables(outer));
        }
    }

    /// The statements of an arm or a loop.
    pub fn block(&mut self) {
        self.statements(|this, count| match count {
            0 => 90,
            _ if this.budget > 60 => 55,
            _ if this.budget > 0 => 30,
            _ => 5,
        });
    }

    /// Makes the results depend on most of the variables from this position in the scope onwards.
    pub fn observe_variables(&mut self, first: usize) {
        for name in first..self.function.names.len() {
            if self.function.names[name].access == Access::Free && self.chance(85) {
                self.observe_name(name);
            }
        }
    }

    pub fn observe_name(&mut self, name: usize) {
        let mut place = self.place_of(name);
        if self.chance(30) {
            place = self.any_part(place);
        }
        let value = self.load(&place);
        self.observe(value);
    }

    /// Makes the results depend on a value: at once, or through the function's checksum.
    pub fn observe(&mut self, value: Value) {
        let word = self.digest(value);
        let percent_at_once = if self.context.depth == 0 { 80 } else { 35 };
        if self.chance(percent_at_once) && !self.function.is_pure {
            return self.output(word);
        }
        let earlier = self.get(self.function.checksum);
        let mixed = self.mix(earlier, word);
        self.set(self.function.checksum, mixed);
    }

    fn observation(&mut self) -> Option<()> {
        let ty = self.any_type();
        let value = self.value(ty);
        self.observe(value);
        Some(())
    }

    pub fn declaration(&mut self) -> Option<()> {
        let ty = self.any_type();
        // An initialiser runs when the function starts, so in a loop the variable keeps its value between trips.
        if self.chance(if matches!(ty, Type::Lanes(..)) { 6 } else { 30 }) {
            let initial = self.literal(ty);
            let pointer = self.local_variable(ty, Some(initial.id));
            self.name(ty, Home::Memory(pointer), Access::Free);
        } else {
            let initial = if self.chance(60) { self.input(ty) } else { self.expression(ty, 0) };
            self.declare(initial, Access::Free);
        }
        Some(())
    }

    pub fn assignment(&mut self) -> Option<()> {
        match self.destination(20) {
            Some(place) => self.assign(&place),
            None => self.observation()?,
        }
        Some(())
    }

    /// Writes a place. The new value often depends on the old, so that earlier work still shows.
    pub fn assign(&mut self, place: &Place) {
        let mut value = self.value(place.ty);
        if let Type::Lanes(Scalar::Unsigned(_) | Scalar::Signed(_), _) = place.ty
            && self.chance(60)
        {
            let (op, old) = (self.pick(&[Op::IAdd, Op::BitwiseXor, Op::ISub]), self.load(place));
            value = self.compute(op, place.ty, &[old.id, value.id]);
        }
        self.store(place, value);
    }

    /// Loads and stores of one place, or of nearly the same, with other code between them.
    fn repeated_accesses(&mut self) -> Option<()> {
        let (first, script) = self.noting(|this| this.destination(70));
        self.assign(&first?);
        self.list(
            |_, count| if count == 0 { 100 } else { 40 },
            |this| {
                if this.chance(30) {
                    this.simple_statement();
                }
                let Some(place) = this.echo(&script, 30, |this| this.destination(70)) else { return };
                if this.chance(50) {
                    let value = this.expression(place.ty, 0);
                    this.store(&place, value);
                } else {
                    let value = this.load(&place);
                    this.observe(value);
                }
            },
        );
        Some(())
    }

    /// Copies a whole variable or record, changes the original, and then reads the copy.
    fn snapshot(&mut self) -> Option<()> {
        let original = match self.chance(30) && !self.function.is_pure {
            true => self.writable_resource(),
            false => {
                let name = self.pick_name(|name| name.access == Access::Free && !name.ty.is_scalar())?;
                self.place_of(name)
            }
        };
        let value = self.load(&original);
        let copy = if value.ty.is_laid_out() { self.remember(value) } else { self.declare(value, Access::Constant) };
        let changed = self.any_part(original);
        self.assign(&changed);
        let part = self.any_part(self.place_of(copy));
        let value = self.load(&part);
        self.observe(value);
        Some(())
    }

    /// Copies part of one local variable to a new one, and back after a change.
    fn copy_memory(&mut self) -> Option<()> {
        if !self.has(Features::RARE_INSTRUCTIONS) {
            return None;
        }
        let place = self.destination(0).filter(|place| place.class() == Some(StorageClass::Function))?;
        let (original, copy) = (self.address(&place), self.local_variable(place.ty, None));
        self.instruction(Op::CopyMemory, &[copy.id, original]);
        self.name(place.ty, Home::Memory(copy), Access::Free);
        if self.chance(50) {
            self.span(Generator::assignment);
            self.instruction(Op::CopyMemory, &[original, copy.id]);
        }
        Some(())
    }
}
