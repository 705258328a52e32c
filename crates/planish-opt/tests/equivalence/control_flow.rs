//! Random control flow that no source language can write, such as exits with values from any depth,
//! through each pass, both pipelines, and the writer and reader.

use fastrand::Rng;
use planish_ir::text::print;
use planish_opt::{Config, Goal, PASSES};
use planish_spirv::{WriteOptions, read, write};

use crate::machine::{Machine, SHARED_WORDS};
use crate::{COMPARISONS, assert_equivalent, check, only, optimized, parsed, pick};

const SEEDS: u64 = 300;
/// The validator is a process of its own, so it sees only this many.
const VALIDATED_SEEDS: u64 = 30;

const INT: &str = "u32";
const BOOL: &str = "bool";
const VECTOR: &str = "vec3<u32>";

fn inputs(seed: u64) -> Vec<[u64; SHARED_WORDS]> {
    let mut rng = Rng::with_seed(seed);
    (0..12).map(|_| [(); SHARED_WORDS].map(|()| rng.u64(..5))).collect()
}

#[test]
fn each_pass_keeps_the_results() {
    let mut changes = vec![0; PASSES.len()];
    for seed in 0..SEEDS {
        let (original, inputs) = (parsed(&program(seed)), inputs(seed));
        assert!(Machine::new(&original).run(&inputs[0]).is_some(), "seed {seed} is undefined");
        let promoted = optimized(&original, &only(&["promote", "simplify"]));
        for (pass, changes) in PASSES.iter().zip(&mut changes) {
            for module in [&original, &promoted] {
                *changes += usize::from(check(module, &only(&[pass.name]), &inputs));
            }
        }
    }
    let idle: Vec<&str> =
        PASSES.iter().zip(changes).filter(|&(_, changes)| changes == 0).map(|(pass, _)| pass.name).collect();
    // These programs have no images, hints or loads of aggregates. Their shared array is `Aliased`, so that its
    // stores stay for the machine to compare.
    assert_eq!(
        idle,
        ["promote-handles", "unroll-hinted", "forward-copies", "narrow-loads", "split-loads", "unread-shared"]
    );
}

#[test]
fn pipelines_and_round_trips_keep_the_results() {
    for seed in 0..SEEDS {
        let (original, inputs) = (parsed(&program(seed)), inputs(seed));
        for config in [only(&[]), Config::default(), Config { goal: Goal::Size, ..Config::default() }] {
            let module = optimized(&original, &config);
            assert_equivalent(&original, &module, &inputs);
            let words = write(module.clone(), WriteOptions::default()).expect("it can be written");
            if seed < VALIDATED_SEEDS {
                planish_testkit::validate(&words).unwrap_or_else(|error| panic!("{error}\n{}", print(&module)));
            }
            let again = read(&words).unwrap_or_else(|error| panic!("{error}\n{}", print(&module)));
            assert_equivalent(&module, &again, &inputs);
            assert_equivalent(&again, &optimized(&again, &config), &inputs);
        }
    }
}

/// An entry point and a function that it calls, which read and write one workgroup array.
fn program(seed: u64) -> String {
    let mut writer = Writer { rng: Rng::with_seed(seed), ..Writer::default() };
    let control = pick(&mut writer.rng, &["", "DontInline"]);
    writer.code = format!(
        "Capability Shader
        MemoryModel Logical GLSL450
        EntryPoint GLCompute @main \"main\" @shared @state
        ExecutionMode @main LocalSize 1 1 1
        @shared: ptr<Workgroup, array<u32, {SHARED_WORDS}>> = Variable Workgroup [Aliased]
        @state: ptr<Private, u32> = Variable Private
        fn @helper(%n: u32, %first: ptr<Function, u32>, %second: ptr<Function, u32>) -> u32 {control} {{\n"
    );
    writer.scope.push(("%n".to_owned(), INT));
    writer.body(2);
    writer.code += "}
        fn @main() {
        %first: ptr<Function, u32> = Variable Function; Store %first 1u32
        %second: ptr<Function, u32> = Variable Function; Store %second 2u32
        Store @state 3u32\n";
    (writer.is_main, writer.scope) = (true, Vec::new());
    writer.body(3);
    writer.code + "}"
}

type Types = Vec<&'static str>;

#[derive(Default)]
struct Writer {
    rng: Rng,
    code: String,
    names: usize,
    is_main: bool,
    /// The values that can be used here, with their types.
    scope: Vec<(String, &'static str)>,
    /// The label and results of each construct that can be left from here.
    targets: Vec<(String, Types)>,
}

impl Writer {
    fn name(&mut self, sigil: char) -> String {
        self.names += 1;
        format!("{sigil}{}", self.names)
    }

    fn define(&mut self, ty: &'static str, instruction: String) -> String {
        let name = self.name('%');
        self.code += &format!("{name}: {ty} = {instruction}\n");
        self.scope.push((name.clone(), ty));
        name
    }

    /// One of the latest values of a type, or a constant.
    fn value(&mut self, ty: &str) -> String {
        let recent: Vec<&String> =
            self.scope.iter().rev().filter(|value| value.1 == ty).map(|value| &value.0).take(4).collect();
        match ty {
            _ if !recent.is_empty() && self.rng.u8(..5) > 0 => pick(&mut self.rng, &recent).clone(),
            BOOL => self.rng.bool().to_string(),
            INT => format!("{}u32", self.rng.u8(..4)),
            _ => format!("{VECTOR}(1u32, 2u32, 3u32)"),
        }
    }

    fn arguments(&mut self, types: &[&str]) -> String {
        // Constant flags are what lets a later branch be threaded.
        let argument = |&ty| if ty == BOOL && self.rng.bool() { self.rng.bool().to_string() } else { self.value(ty) };
        let values: Vec<String> = types.iter().map(argument).collect();
        format!("({})", values.join(", "))
    }

    fn types(&mut self) -> Types {
        (0..self.rng.u8(..3)).map(|_| pick(&mut self.rng, &[INT, INT, BOOL, VECTOR])).collect()
    }

    fn pointer(&mut self) -> String {
        let index = match self.rng.u8(..8) {
            0..3 => return pick(&mut self.rng, &["%first", "%second", "@state"]).to_owned(),
            3 => {
                let index = self.value(INT);
                self.define(INT, format!("BitwiseAnd {index} {}u32", SHARED_WORDS - 1))
            }
            _ => format!("{}u32", self.rng.usize(..SHARED_WORDS)),
        };
        self.define("ptr<Workgroup, u32>", format!("AccessChain @shared {index}"))
    }

    fn load(&mut self) {
        let pointer = self.pointer();
        self.define(INT, format!("Load {pointer}"));
    }

    fn store(&mut self) {
        let (value, pointer) = (self.value(INT), self.pointer());
        self.code += &format!("Store {pointer} {value}\n");
    }

    fn compare(&mut self) {
        let instruction = format!("{} {} {}", pick(&mut self.rng, &COMPARISONS), self.value(INT), self.value(INT));
        self.define(BOOL, instruction);
    }

    fn body(&mut self, depth: u32) {
        for _ in 0..2 {
            self.load();
            self.compare();
        }
        for _ in 0..3 {
            self.statements(depth);
        }
        self.store();
        self.leave();
    }

    fn leave(&mut self) {
        let terminator = if self.is_main { "Return".to_owned() } else { format!("ReturnValue {}", self.value(INT)) };
        self.code += &format!("{terminator}\n");
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.rng.u8(..5) {
            match self.rng.u8(if depth == 0 { 0..10 } else { 0..18 }) {
                0 => self.load(),
                1..4 => self.store(),
                4 => self.compare(),
                5 if self.is_main => {
                    let pointers = pick(&mut self.rng, &["%first %second", "%second %first", "%first %first"]);
                    let instruction = format!("FunctionCall @helper {} {pointers}", self.value(INT));
                    self.define(INT, instruction);
                }
                5..10 => self.arithmetic(),
                _ => self.construct(depth - 1),
            }
        }
    }

    fn arithmetic(&mut self) {
        let (a, b, lane) = (self.value(INT), self.value(INT), self.rng.u8(..3));
        let (v, w, condition) = (self.value(VECTOR), self.value(VECTOR), self.value(BOOL));
        let (ty, instruction) = match self.rng.u8(..12) {
            0 => (BOOL, format!("LogicalNot {condition}")),
            1 => (INT, format!("Select {condition} {a} {b}")),
            2 | 3 => (INT, format!("CompositeExtract {v} {lane}")),
            4 | 5 => (VECTOR, format!("CompositeInsert {a} {v} {lane}")),
            6 => (VECTOR, format!("VectorShuffle {v} {w} {lane} {} {}", self.rng.u8(..6), self.rng.u8(..6))),
            7 => (VECTOR, format!("IAdd {v} {w}")),
            _ => (INT, format!("{} {a} {b}", pick(&mut self.rng, &["IAdd", "IMul", "ISub", "BitwiseXor"]))),
        };
        self.define(ty, instruction);
    }

    /// Declares parameters, and gives them initial values.
    fn params(&mut self, types: &[&'static str]) -> (String, Vec<(String, &'static str)>) {
        let params: Vec<_> = types.iter().map(|&ty| (self.name('%'), ty)).collect();
        let list: Vec<String> = params.iter().map(|(name, ty)| format!("{name}: {ty} = {}", self.value(ty))).collect();
        (list.join(", "), params)
    }

    fn construct(&mut self, depth: u32) {
        let (label, types) = (self.name('^'), self.types());
        let results: Vec<_> = types.iter().map(|&ty| (self.name('%'), ty)).collect();
        let list: Vec<String> = results.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        if !results.is_empty() {
            self.code += &format!("{} = ", list.join(", "));
        }
        let (kind, outer_targets) = (self.rng.u8(..10), self.targets.len());
        self.targets.extend((kind >= 5).then(|| (label.clone(), types.clone())));
        match kind {
            0..5 => {
                let condition = self.value(BOOL);
                self.code += &format!("If {label} {condition} ");
                self.region(depth, Vec::new(), "Exit", &types);
                self.code += " else ";
                self.region(depth, Vec::new(), "Exit", &types);
            }
            5 | 6 => {
                self.code += &format!("Block {label} ");
                self.region(depth, Vec::new(), "Exit", &types);
            }
            7 => self.switch(depth, &label, &types),
            _ => self.counted_loop(depth, &label, &types),
        }
        self.code += "\n";
        self.targets.truncate(outer_targets);
        self.scope.extend(results);
    }

    /// A region that mostly ends in `jump` with values of these types, and sometimes leaves for further out.
    fn region(&mut self, depth: u32, params: Vec<(String, &'static str)>, jump: &str, types: &[&str]) {
        let outer_scope = self.scope.len();
        self.scope.extend(params);
        self.code += "{\n";
        if self.rng.u8(..4) > 0 {
            self.statements(depth);
        }
        let (jump, types) = match self.rng.u8(..16) {
            0..4 if !self.targets.is_empty() => {
                let (label, types) = pick(&mut self.rng, &self.targets);
                (Some(format!("Exit {label}")), types)
            }
            4 if !self.targets.is_empty() || !self.is_main => (None, Vec::new()),
            _ => (Some(jump.to_owned()), types.to_vec()),
        };
        match jump {
            Some(jump) => {
                let arguments = self.arguments(&types);
                self.code += &format!("{jump} {arguments}\n");
            }
            None => self.leave(),
        }
        self.code += "}";
        self.scope.truncate(outer_scope);
    }

    fn switch(&mut self, depth: u32, label: &str, types: &[&str]) {
        let selector = self.value(INT);
        self.code += &format!("Switch {label} {selector} {{\n");
        let mut cases = ["0", "1 3", "default"];
        self.rng.shuffle(&mut cases);
        let mut taken = Types::new();
        for (position, values) in cases.iter().enumerate() {
            let (list, params) = self.params(&taken);
            self.code += &format!("Case {values} ({list}) ");
            let falls = position + 1 < cases.len() && self.rng.u8(..3) == 0;
            taken = if falls { self.types() } else { Types::new() };
            self.region(depth, params, if falls { "Fallthrough" } else { "Exit" }, if falls { &taken } else { types });
            self.code += "\n";
        }
        self.code += "}";
    }

    fn counted_loop(&mut self, depth: u32, label: &str, types: &[&str]) {
        let (counter, carried, outer_scope) = (self.name('%'), self.types(), self.scope.len());
        let (list, params) = self.params(&carried);
        self.code += &format!("Loop {label} ({counter}: u32 = 0u32, {list}) {{\n");
        let limit = match self.rng.bool() {
            true => format!("{}u32", self.rng.u8(..4)),
            false => {
                let limit = self.value(INT);
                self.define(INT, format!("BitwiseAnd {limit} 3u32"))
            }
        };
        self.scope.extend(params.into_iter().chain([(counter.clone(), INT)]));
        let tests_last = self.rng.u8(..3) == 0;
        if tests_last {
            self.statements(depth);
        }
        let (more, results) = (self.define(BOOL, format!("ULessThan {counter} {limit}")), self.arguments(types));
        self.code += &format!("If {more} {{ Exit }} else {{ Exit {label} {results} }}\n");
        if !tests_last {
            self.statements(depth);
        }
        let arguments = self.arguments(&carried);
        let next = self.define(INT, format!("IAdd {counter} 1u32"));
        self.code += &format!("Next ({next}, {}\n}}", &arguments[1..]);
        self.scope.truncate(outer_scope);
    }
}
