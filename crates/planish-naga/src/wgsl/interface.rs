//! The names that a host program sees through reflection: entry points, overrides, bindings, and their structs.

use naga::{AddressSpace, GlobalVariable, Module, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use super::symbols::{Kind, unique};

/// The names that a host can see, with their symbols.
#[derive(Default)]
pub struct PublicNames {
    pub symbols: Vec<(String, char)>,
    taken: FxHashSet<String>,
    counters: FxHashMap<String, u32>,
}

impl PublicNames {
    /// Names in SPIR-V need not differ, so a repeated one gets a number.
    pub fn add(&mut self, name: &str, symbol: char) {
        let name = unique(name.into(), &mut |_| false, &self.taken, &mut self.counters);
        self.taken.insert(name.clone());
        self.symbols.push((name, symbol));
    }

    pub fn last(&self) -> String {
        self.symbols.last().map(|(name, _)| name.clone()).unwrap_or_default()
    }
}

pub fn is_reflected(variable: &GlobalVariable) -> bool {
    variable.binding.is_some() || variable.space == AddressSpace::Immediate
}

pub fn reflected_types(module: &Module) -> Vec<bool> {
    let mut found = vec![false; module.types.len()];
    for (_, variable) in module.global_variables.iter().filter(|(_, variable)| is_reflected(variable)) {
        found[variable.ty.index()] = true;
    }
    for function in module.entry_points.iter().map(|entry| &entry.function) {
        let types = function.arguments.iter().map(|it| it.ty).chain(function.result.as_ref().map(|it| it.ty));
        types.for_each(|ty| found[ty.index()] = true);
    }
    // A type comes after its parts.
    for (handle, ty) in module.types.iter().rev() {
        match &ty.inner {
            _ if !found[handle.index()] => {}
            TypeInner::Struct { members, .. } => members.iter().for_each(|member| found[member.ty.index()] = true),
            TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => found[base.index()] = true,
            _ => {}
        }
    }
    found
}

impl<'a> Printer<'a> {
    /// Adds the symbol of a declaration that a host can see.
    pub fn public_symbol(&mut self, kind: Kind, name: &'a str) -> char {
        let symbol =
            self.symbols.add(if kind == Kind::Global && self.style.keep_names { Kind::Kept } else { kind }, name);
        self.public.add(name, symbol);
        symbol
    }
}
