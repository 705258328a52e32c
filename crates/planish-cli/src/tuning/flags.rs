//! The flags whose order counts.

use planish::{Change, Goal};

pub struct Flag {
    pub name: &'static str,
    pub about: &'static str,
    pub class: Class,
}

#[derive(Clone)]
pub enum Class {
    Pipeline(Goal),
    Change(Change),
}

const fn change(name: &'static str, change: Change, about: &'static str) -> Flag {
    Flag { name, about, class: Class::Change(change) }
}

pub static FLAGS: &[Flag] = &[
    Flag { name: "speed", about: "Optimise for speed (the default)", class: Class::Pipeline(Goal::Speed) },
    Flag { name: "size", about: "Optimise for size; also spelled -Os", class: Class::Pipeline(Goal::Size) },
    change("strip-debug", Change::StripDebug, "Drop names, source text, line numbers and other debug information"),
];
