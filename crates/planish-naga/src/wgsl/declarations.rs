//! Everything at module scope. Functions are printed first, so that only what they mention is declared.
//! Bindings and overrides are declared whether or not they are used.

use naga::common::wgsl::address_space_str;
use naga::diagnostic_filter::Severity;
use naga::valid::FunctionInfo;
use naga::{
    AddressSpace, ConservativeDepth, EarlyDepthTest, EntryPoint, Expression, Function, GlobalVariable, Handle,
    MemoryDecorations, Override, ShaderStage, Statement, TypeInner,
};

use super::literals::Context;
use super::memory::Memory;
use super::nesting::Nesting;
use super::scopes::Scopes;
use super::symbols::{CLOSE, Kind, OPEN};
use super::{Body, Printer};
use crate::error::{Result, lacks};
use crate::operands::Expr;
use crate::overrides::is_named;

impl<'a> Printer<'a> {
    pub fn module(&mut self) -> Result<String> {
        let module = self.module;
        let mut layouter = naga::proc::Layouter::default();
        layouter.update(module.to_ctx()).map_err(|_| lacks("a type of this size"))?;
        for (handle, it) in module.overrides.iter().filter(|(_, it)| is_named(it)) {
            let kind = if it.id.is_some() { Kind::Kept } else { Kind::Fixed };
            self.overrides[handle.index()] = Some(self.public_symbol(kind, it.name.as_deref().unwrap_or("constant")));
        }
        let functions = self.aside(Printer::functions)?;
        let variables = self.aside(|it| {
            for (handle, variable) in module.global_variables.iter() {
                if it.variables[handle.index()].is_some()
                    || (variable.binding.is_some() && !it.style.drop_unused_bindings)
                {
                    it.variable_declaration(handle, variable, &layouter)?;
                }
            }
            Ok(())
        })?;
        let overrides = self.aside(|it| {
            module.overrides.iter().try_for_each(|(handle, declared)| it.override_declaration(handle, declared))
        })?;
        // A declaration mentions only earlier ones, so these go from last to first.
        let mut constants = Vec::new();
        for (handle, constant) in module.constants.iter().rev() {
            if let Some(symbol) = self.constants[handle.index()] {
                let value = self.aside(|it| it.expression(constant.init, Context::Free))?;
                constants.push(format!("const {symbol} = {value};\n"));
            }
        }
        let mut structs = Vec::new();
        for (handle, ty) in module.types.iter().rev() {
            if let (TypeInner::Struct { members, span }, Some(_)) = (&ty.inner, self.structs[handle.index()])
                && !self.is_predeclared(handle)
            {
                structs.push(self.aside(|it| it.struct_declaration(handle, members, *span, &layouter))?);
            }
        }
        let [structs, constants] = [structs, constants].map(|list| list.into_iter().rev().collect::<String>());
        let sections = [structs, constants, overrides, variables, functions];
        let sections: Vec<&str> = sections.iter().map(|it| it.trim_end()).filter(|it| !it.is_empty()).collect();
        Ok(sections.join("\n\n") + "\n")
    }

    /// They depend on what has been printed.
    pub fn directives(&self) -> String {
        let extensions = self.extensions.iter().filter(|&&name| !(self.style.for_wgpu && name == "subgroups"));
        let mut lines: Vec<String> = extensions.map(|name| format!("enable {name};\n")).collect();
        let requires = self.directives.requires.iter().filter(|name| name.is_ascii() && !self.style.for_wgpu);
        lines.extend(requires.map(|name| format!("requires {name};\n")));
        let mut rules = Vec::new();
        for filter in self.module.diagnostic_filters.iter().map(|(_, node)| &node.inner) {
            let severity = match filter.new_severity {
                Severity::Off => "off",
                Severity::Info => "info",
                Severity::Warning => "warning",
                Severity::Error => continue,
            };
            let rule = filter.triggering_rule.display_wgsl_ident().to_string();
            if rule.is_ascii() && !rules.contains(&rule) {
                lines.push(format!("diagnostic({severity}, {rule});\n"));
                rules.push(rule);
            }
        }
        if !lines.is_empty() {
            lines.push("\n".into());
        }
        lines.concat()
    }

    fn override_declaration(&mut self, handle: Handle<Override>, declared: &Override) -> Result<()> {
        let Some(symbol) = self.overrides[handle.index()] else { return Ok(()) };
        if let Some(id) = declared.id {
            self.show(format_args!("@id({id}) "));
        }
        self.show(format_args!("override {symbol}: "));
        self.ty(declared.ty)?;
        self.initialiser(declared.init)
    }

    fn initialiser(&mut self, init: Option<Expr>) -> Result<()> {
        if let Some(init) = init {
            self.put(" = ");
            self.expression(init, Context::Typed)?;
        }
        self.put(";\n");
        Ok(())
    }

    /// An override's name, or the value of one that has none.
    pub fn override_value(&mut self, it: Handle<Override>) -> Result<()> {
        match (self.overrides[it.index()], self.module.overrides[it].init) {
            (Some(symbol), _) => self.out.push(symbol),
            (_, Some(init)) => {
                let is_compound = !self.module.global_expressions[init].needs_pre_emit();
                self.parenthesised(is_compound, |it| it.global_expression(init, Context::Free))?;
            }
            _ => return Err(lacks("an override with no name and no value")),
        }
        Ok(())
    }

    pub fn global_expression(&mut self, at: Expr, context: Context) -> Result<()> {
        let body = self.body.take();
        self.expression(at, context)?;
        self.body = body;
        Ok(())
    }

    pub fn variable(&mut self, handle: Handle<GlobalVariable>) {
        let variable = &self.module.global_variables[handle];
        let name = variable.name.as_deref().unwrap_or("global");
        let symbol = match self.variables[handle.index()] {
            Some(symbol) => symbol,
            None if super::interface::is_reflected(variable) => self.public_symbol(Kind::Global, name),
            None => self.symbols.add(Kind::Global, name),
        };
        self.out.push(*self.variables[handle.index()].insert(symbol));
    }

    fn variable_declaration(
        &mut self,
        handle: Handle<GlobalVariable>,
        variable: &GlobalVariable,
        layouter: &naga::proc::Layouter,
    ) -> Result<()> {
        if matches!(variable.space, AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Immediate) {
            self.check_strides(variable.ty, layouter)?;
        }
        if let Some(naga::ResourceBinding { group, binding }) = variable.binding {
            self.show(format_args!("@group({group}) @binding({binding}) "));
        }
        for (flag, attribute) in
            [(MemoryDecorations::COHERENT, "@coherent "), (MemoryDecorations::VOLATILE, "@volatile ")]
        {
            if variable.memory_decorations.contains(flag) {
                self.only_wgpu.insert(attribute.trim_end());
                self.put(attribute);
            }
        }
        match address_space_str(variable.space) {
            (Some(space), Some(access)) => self.show(format_args!("var<{space}, {access}> ")),
            (Some(space), None) => self.show(format_args!("var<{space}> ")),
            (None, _) => self.put("var "),
        }
        self.variable(handle);
        self.put(": ");
        self.ty(variable.ty)?;
        self.initialiser(
            variable.init.filter(|&init| !matches!(self.module.global_expressions[init], Expression::ZeroValue(_))),
        )
    }

    fn functions(&mut self) -> Result<()> {
        let (module, info) = (self.module, self.info);
        let entries: Vec<char> =
            module.entry_points.iter().map(|it| self.public_symbol(Kind::Fixed, &it.name)).collect();
        for (handle, function) in module.functions.iter() {
            // With no entry point, other code will be added that calls these.
            let kind = if entries.is_empty() { Kind::Fixed } else { Kind::Global };
            let symbol = self.symbols.add(kind, function.name.as_deref().unwrap_or("helper"));
            self.functions.push(symbol);
            self.function(symbol, function, &info[handle])?;
            self.purities.push(Memory { module, function, info: &info[handle], purities: &self.purities }.purity());
        }
        for ((index, entry), symbol) in module.entry_points.iter().enumerate().zip(entries) {
            let is_writable = |(handle, variable): (Handle<GlobalVariable>, &GlobalVariable)| {
                let is_used = !info.get_entry_point(index)[handle].is_empty();
                is_used && variable.binding.is_some() && variable.space.access().contains(naga::StorageAccess::STORE)
            };
            if entry.stage == naga::ShaderStage::Vertex && module.global_variables.iter().any(is_writable) {
                self.only_wgpu.insert("a writable buffer in a vertex shader");
            }
            self.attributes(entry)?;
            self.function(symbol, &entry.function, info.get_entry_point(index))?;
        }
        self.inverse_functions();
        Ok(())
    }

    fn attributes(&mut self, entry: &EntryPoint) -> Result<()> {
        self.only_wgpu.extend(entry.early_depth_test.map(|_| "@early_depth_test"));
        self.put(match entry.early_depth_test {
            None => "",
            Some(EarlyDepthTest::Force) => "@early_depth_test(force) ",
            Some(EarlyDepthTest::Allow { conservative: ConservativeDepth::GreaterEqual }) => {
                "@early_depth_test(greater_equal) "
            }
            Some(EarlyDepthTest::Allow { conservative: ConservativeDepth::LessEqual }) => {
                "@early_depth_test(less_equal) "
            }
            Some(EarlyDepthTest::Allow { conservative: ConservativeDepth::Unchanged }) => {
                "@early_depth_test(unchanged) "
            }
        });
        if entry.stage != ShaderStage::Compute {
            self.put(if entry.stage == ShaderStage::Vertex { "@vertex\n" } else { "@fragment\n" });
            return Ok(());
        }
        self.put("@compute @workgroup_size(");
        let open = entry.workgroup_size_overrides.unwrap_or_default();
        let last = (1..3).rfind(|&axis| open[axis].is_some() || entry.workgroup_size[axis] != 1).unwrap_or(0);
        for (axis, size) in open.into_iter().enumerate().take(last + 1) {
            self.put(if axis > 0 { ", " } else { "" });
            match size {
                Some(size) => self.argument(size, Context::Typed)?,
                None => self.show(entry.workgroup_size[axis]),
            }
        }
        self.put(")\n");
        Ok(())
    }

    fn function(&mut self, symbol: char, function: &'a Function, info: &'a FunctionInfo) -> Result<()> {
        self.show(format_args!("fn {symbol}({OPEN}"));
        let mut arguments = Vec::new();
        for argument in &function.arguments {
            self.put(if arguments.is_empty() { "" } else { ", " });
            self.binding(argument.binding.as_ref(), &function.name)?;
            let symbol = self.symbols.add(Kind::Local, argument.name.as_deref().unwrap_or("argument"));
            self.show(format_args!("{symbol}: "));
            self.ty(argument.ty)?;
            arguments.push(symbol);
        }
        self.put(") ");
        if let Some(result) = &function.result {
            self.put("-> ");
            self.binding(result.binding.as_ref(), &function.name)?;
            match result.binding {
                Some(_) => self.unaliased_type(result.ty)?,
                None => self.ty(result.ty)?,
            }
            self.put(" ");
        }
        let memory = Memory { module: self.module, function, info, purities: &self.purities };
        let nesting = Nesting::of(memory, &function.body, self.style.minify);
        let (scopes, lets) = (Scopes::of(function, &nesting), vec![None; function.expressions.len()]);
        let locals = vec![CLOSE; function.local_variables.len()];
        self.body = Some(Body { function, info, nesting, scopes, lets, locals, arguments });

        self.put("{");
        self.indent = 1;
        let start = self.out.len();
        for (variable, declared) in function.local_variables.iter().filter(|(_, it)| it.init.is_some()) {
            self.declare(variable, declared.init)?;
        }
        let ends_plainly = matches!(function.body.last(), Some(Statement::Return { value: None }));
        self.statements(&function.body[..function.body.len() - usize::from(ends_plainly)])?;
        self.keep_bindings(symbol, function, info, start);
        (self.body, self.indent) = (None, 0);
        self.show(format_args!("{CLOSE}\n}}\n\n"));
        Ok(())
    }
}
