//! A pipeline's automatic layout has only the bindings that its entry point mentions, itself or through calls.
//! The printer leaves out values that nothing uses, so it is the text that must be searched.

use naga::valid::FunctionInfo;
use naga::{AddressSpace, Expression, Function};
use rustc_hash::FxHashSet;

use super::Printer;

impl Printer<'_> {
    /// Adds `_ = &binding;` for each that an entry point has lost. The body that was just printed is from `start` on.
    pub fn keep_bindings(&mut self, symbol: char, function: &Function, info: &FunctionInfo, start: usize) {
        self.mentions.insert(symbol, self.symbols.globals_in(&as_reflected(&self.out[start..])).collect());
        let module = self.module;
        let is_entry_point = self.functions.binary_search(&symbol).is_err();
        if !is_entry_point {
            return;
        }
        let (mut pending, mut mentioned) = (vec![symbol], FxHashSet::default());
        while let Some(caller) = pending.pop() {
            pending.extend(self.mentions.get(&caller).into_iter().flatten().filter(|&&it| mentioned.insert(it)));
        }
        // Lowering names the expression of each binding that must stay.
        let named = function.named_expressions.keys().map(|&at| &function.expressions[at]);
        let named: FxHashSet<_> =
            named.filter_map(|it| if let &Expression::GlobalVariable(it) = it { Some(it) } else { None }).collect();

        let body = self.out.split_off(start);
        for (handle, variable) in module.global_variables.iter().filter(|(_, variable)| variable.binding.is_some()) {
            let is_mentioned = self.variables[handle.index()].is_some_and(|it| mentioned.contains(&it));
            if !is_mentioned && (named.contains(&handle) || !info[handle].is_empty()) {
                self.new_line();
                self.put(if variable.space == AddressSpace::Handle { "_ = " } else { "_ = &" });
                self.variable(handle);
                self.put(";");
            }
        }
        self.put(&body);
    }
}

/// The parts of the text that wgsl_reflect searches for bindings, from which hosts build their bind groups. It skips a
/// selector, a `break if`, and an index into anything but a plain name.
fn as_reflected(body: &str) -> String {
    let mut seen = String::new();
    for line in body.lines().map(str::trim_start) {
        if line.starts_with("switch") || line.starts_with("break if") {
            continue;
        }
        let (mut start, mut hidden_depth) = (0, 0);
        for (at, bracket) in line.match_indices(['[', ']']) {
            if hidden_depth > 0 {
                hidden_depth = if bracket == "[" { hidden_depth + 1 } else { hidden_depth - 1 };
                start = at;
            } else if bracket == "[" && !ends_in_plain_name(&line[..at]) {
                seen += &line[start..at];
                hidden_depth = 1;
            }
        }
        seen += &line[start..];
    }
    seen
}

/// Each name is still one character.
fn ends_in_plain_name(text: &str) -> bool {
    let mut backwards = text.chars().rev();
    backwards.next().is_some_and(|last| !last.is_ascii()) && backwards.next() != Some('.')
}
