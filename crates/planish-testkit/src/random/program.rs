//! A whole shader: its types, its resources and its functions.

use std::rc::Rc;

use super::generator::{Function, Generator, Passing, Reach, Scope, Variable};
use super::loops::LARGEST_LIMIT;
use super::source::{Node, Source, braced};
use super::statements::HASH;
use super::types::{BOOL, INT, Scalar, Struct, Type, UINT};

const INVOCATIONS: u32 = 64;
const PRELUDE: &[&str] = &[
    "#version 450",
    "#extension GL_EXT_control_flow_attributes : require",
    "#extension GL_EXT_shader_explicit_arithmetic_types : require",
];
const SUBGROUP_EXTENSIONS: &[&str] = &["arithmetic", "ballot", "vote"];
/// In order of their ids. `COUNT` is only ever a loop's limit.
pub const SPEC_CONSTANTS: [(&str, Type); 4] = [("COUNT", UINT), ("GAIN", UINT), ("FLIP", BOOL), ("SHIFT", INT)];
/// The words of shared memory that each invocation owns.
const TILE_WORDS: u32 = 2;

/// The invocation's own `length` elements of an array. `T` is its index in the workgroup.
fn slice(variable: fn(&str, Type) -> Variable, name: &str, element: Type, length: u32) -> Variable {
    Variable { slice: Some(format!("T * {length}u + ")), ..variable(name, element.array(length)) }
}

impl Generator {
    pub fn program(mut self) -> Source {
        let mut nodes: Vec<Node> = PRELUDE.iter().copied().map(Node::line).collect();
        if self.subgroups {
            let enable = |name| Node::line(format!("#extension GL_KHR_shader_subgroup_{name} : require"));
            nodes.extend(SUBGROUP_EXTENSIONS.iter().map(enable));
        }
        nodes.push(Node::line(format!("layout(local_size_x = {INVOCATIONS}) in;")));
        let mut main_start = Vec::new();
        if self.percent(70) {
            nodes.push(Node::line("#define T gl_LocalInvocationIndex"));
        } else {
            nodes.push(Node::line("uint T;"));
            main_start.push(Node::line("T = gl_LocalInvocationIndex;"));
        }
        nodes.extend(self.types());
        nodes.extend(self.resources());
        nodes.extend(self.constants_and_globals());
        let has_tile = self.percent(30);
        if has_tile {
            nodes.push(Node::line(format!("shared uint tile[{}];", INVOCATIONS * TILE_WORDS)));
            let fill = |at| Node::line(format!("tile[T * {TILE_WORDS}u + {at}u] = source[T + {at}u];"));
            main_start.extend((0..TILE_WORDS).map(fill));
            self.scope.variables.push(slice(Variable::global, "tile", UINT, TILE_WORDS));
        }
        for _ in 0..self.rng.u32(..=4) {
            nodes.push(self.scoped(Generator::helper));
        }
        nodes.extend(braced("void main()", [main_start, self.main_body(has_tile)].concat()));
        Source(nodes)
    }

    /// Fills the palette, and gives the declarations of its structs.
    fn types(&mut self) -> Vec<Node> {
        for (width, chance) in [(64, 25), (16, 10), (8, 10)] {
            if self.percent(chance) {
                self.palette.extend([true, false].map(|signed| Scalar::Int { width, signed }.lanes(1)));
            }
        }
        if self.percent(30) {
            self.palette.extend([1, 1, self.rng.u32(2..=4)].map(|lanes| Scalar::Float.lanes(lanes)));
            if self.percent(30) {
                self.palette.push(Type::Mat2);
            }
        }
        let mut declarations = Vec::new();
        for _ in 0..self.rng.u32(..=5) {
            let small = |this: &mut Generator| this.type_where(|ty| ty.scalar_count() <= 4).unwrap_or(UINT);
            let ty = match (small(self), self.rng.u32(..3)) {
                (Type::Lanes(scalar, _), 0) => scalar.lanes(self.rng.u32(2..=4)),
                (element, 1) if element.scalar_count() == 1 => element.array(self.pick(&[2, 3, 4, 4, 8])),
                (element, 0 | 1) => element.array(self.rng.u32(2..=3)),
                _ => {
                    let members = (0..self.rng.u32(1..=4)).map(|_| small(self)).collect();
                    let definition = Struct { name: self.fresh_name("S"), members };
                    declarations.push(Node::statement(definition.declaration()));
                    Type::Struct(Rc::new(definition))
                }
            };
            self.palette.extend([ty.clone(), ty]);
        }
        declarations
    }

    /// The buffers, at the bindings that [`Device`](crate::Device) provides.
    fn resources(&mut self) -> Vec<Node> {
        let restrict = self.pick(&["", "", "restrict "]);
        let mut nodes = vec![
            Node::line(format!("layout(binding = 0) {restrict}readonly buffer Source {{ uint source[]; }};")),
            Node::line(format!("layout(binding = 2) {restrict}buffer Result {{ uint result[]; }};")),
        ];
        self.scope.variables.extend([
            Variable::input("T", UINT),
            Variable { slice: Some(String::new()), ..Variable::input("source", UINT.array(64)) },
            slice(Variable::input, "source", UINT, 8),
        ]);
        let mut add = |this: &mut Generator, declaration: &str, variables: &[Variable]| {
            nodes.push(Node::statement(declaration));
            this.scope.variables.extend_from_slice(variables);
        };
        let has_alias = self.percent(35);
        let qualifier =
            if has_alias { "" } else { self.pick(&["", "", "", restrict, restrict, "coherent ", "volatile "]) };
        let words = format!("layout(binding = 1) {qualifier}buffer Words {{ uint words[]; }};");
        add(self, &words, &[slice(Variable::global, "words", UINT, 4)]);
        if has_alias {
            let pairs = slice(Variable::global, "pairs", Scalar::UINT.lanes(2), 2);
            add(self, "layout(binding = 1) buffer Pairs { uvec2 pairs[]; };", &[pairs]);
        }
        if self.percent(30) {
            let record = Struct { name: "Record".into(), members: vec![UINT, Scalar::INT.lanes(2), UINT.array(2)] };
            add(self, &record.declaration(), &[]);
            let record = Type::Struct(Rc::new(record));
            let records = format!("layout(binding = 3) {restrict}buffer Records {{ Record records[]; }};");
            add(self, &records, &[slice(Variable::global, "records", record.clone(), 2)]);
            self.palette.push(record);
        }
        if self.percent(50) {
            let layout = self.pick(&["push_constant", "binding = 4"]);
            let members = [("scale", Scalar::UINT.lanes(4)), ("bias", INT), ("steps", UINT.array(3))];
            let text: String = members.iter().map(|(name, ty)| format!(" {ty} {name};")).collect();
            let variables = members.map(|(name, ty)| Variable::input(name, ty));
            add(self, &format!("layout({layout}) uniform Settings {{{text} }};"), &variables);
        }
        nodes
    }

    fn constants_and_globals(&mut self) -> Vec<Node> {
        // `COUNT` is an ordinary constant in most shaders, since specialising doubles the time to run one.
        let is_specialised = self.percent(30);
        let layout = |id: usize| if is_specialised { format!("layout(constant_id = {id}) ") } else { String::new() };
        let count = self.rng.u32(..=LARGEST_LIMIT);
        let mut nodes = vec![Node::statement(format!("{}const uint COUNT = {count}u;", layout(0)))];
        if is_specialised {
            for (id, (name, ty)) in SPEC_CONSTANTS.into_iter().enumerate().skip(1) {
                nodes.push(Node::statement(format!("{}const {ty} {name} = {};", layout(id), self.literal(&ty))));
                self.scope.variables.push(Variable::constant(name, ty));
            }
        }
        for _ in 0..self.rng.u32(..=3) {
            let (ty, name, is_constant) = (self.any_type(), self.fresh_name("g"), self.percent(25));
            let qualifier = if is_constant { "const " } else { "" };
            nodes.push(Node::statement(format!("{qualifier}{ty} {name} = {};", self.literal(&ty))));
            self.scope.variables.push(if is_constant {
                Variable::constant(&name, ty)
            } else {
                Variable::global(&name, ty)
            });
        }
        nodes
    }

    /// Starts a function, and gives the declaration of its hash, which starts as `seed`.
    fn begin(&mut self, function: Function, fuel: u32, seed: &str) -> Node {
        (self.function, self.fuel) = (function, fuel);
        self.scope = Scope { variables: self.scope.variables.clone(), repeats: 1, ..Scope::default() };
        self.scope.variables.push(Variable::constant(HASH, UINT));
        Node::line(format!("uint {HASH} = {seed};"))
    }

    fn helper(&mut self) -> Node {
        use {Passing::*, Reach::*};
        let reach = self.pick(&[Locals, Locals, ReadsInputs, ReadsAnything, WritesAnything, WritesAnything]);
        let result = self.percent(80).then(|| self.any_type());
        let mut params = vec![(self.pick(&[Const, In]), UINT)];
        for _ in 0..self.rng.u32(..=3) {
            params.push((self.pick(&[Const, In, In, Out, InOut, InOut]), self.any_type()));
        }
        self.rng.shuffle(&mut params);

        let first_own = self.scope.variables.len();
        let (mut declarations, mut outputs) = (Vec::new(), Vec::new());
        for (passing, ty) in params.clone() {
            let name = self.fresh_name("p");
            let (qualifier, list, variable) = match passing {
                Const => ("const", &mut self.scope.variables, Variable::constant(&name, ty.clone())),
                In => ("in", &mut self.scope.variables, Variable::local(&name, ty.clone())),
                InOut => ("inout", &mut self.scope.variables, Variable::local(&name, ty.clone())),
                Out => ("out", &mut outputs, Variable::local(&name, ty.clone())),
            };
            list.push(variable);
            declarations.push(format!("{qualifier} {ty} {name}"));
        }
        let name = self.fresh_name("f");
        let result_name = result.as_ref().map_or("void".into(), Type::to_string);
        let head = format!("{result_name} {name}({})", declarations.join(", "));

        let fuel = self.pick(&[0, 1, 2, 3, 5, 8]);
        let seed =
            self.scope.variables[first_own..].iter().find(|param| param.ty == UINT).map(|param| param.name.clone());
        let function = Function { name, params, result, reach, size: 2, ..Function::default() };
        let mut body = vec![self.begin(function, fuel, &seed.unwrap_or_default())];
        for output in outputs {
            body.push(Node::line(format!("{} = {};", output.name, self.expression(&output.ty, 1))));
            self.scope.variables.push(output);
        }
        self.scope.may_return = true;
        body.extend(self.statements(fuel));
        body.extend(self.observe_variables(first_own, 60));
        body.push(Node::line(self.return_statement()));
        self.finished.push(self.function.clone());
        Node::Optional(braced(&head, body))
    }

    fn main_body(&mut self, has_tile: bool) -> Vec<Node> {
        let fuel = self.rng.u32(4..=20);
        let main = Function { name: "main".into(), reach: Reach::WritesAnything, ..Function::default() };
        let mut body = vec![self.begin(main, fuel, "source[T + 1024u]")];
        for index in 0..self.rng.u32(1..=2) {
            body.push(self.declare(UINT, &format!("source[T + {}u]", INVOCATIONS * (index + 8))).1);
        }
        for _ in 0..self.rng.u32(1..=4) {
            body.push(self.declaration());
        }
        if has_tile {
            for _ in 0..self.rng.u32(1..=2) {
                body.extend(self.statements(2));
                body.push(self.exchange());
            }
        }
        // Every invocation must reach each barrier, so none returns before the last.
        self.scope.may_return = self.percent(50);
        for _ in 0..self.finished.len() {
            body.extend(self.call_statement());
            body.extend(self.statements(1));
        }
        body.extend(self.statements(fuel));
        // Shared memory is lost at the end, but what is in the buffers is seen without being read back.
        self.scope.variables.retain(|variable| variable.slice.is_none() || variable.name == "tile");
        body.extend(self.observe_variables(0, 80));
        body.push(Node::line(format!("result[T] = {HASH};")));
        body
    }

    /// Reads another invocation's shared memory, between barriers that keep its owner from writing.
    fn exchange(&mut self) -> Node {
        let (distance, size) = (self.rng.u32(1..INVOCATIONS), INVOCATIONS * TILE_WORDS);
        let read = format!("{HASH} = {HASH} * 5u + tile[(T * {TILE_WORDS}u + {distance}u) % {size}u];");
        Node::Optional(["barrier();", &read, "barrier();"].map(Node::line).into())
    }
}
