//! Overrides, global variables and entry points.

use naga::{AddressSpace, Expression, Handle, MemoryDecorations, ShaderStage, Span, StorageAccess, TypeInner};
use planish_ir::{FunctionId, Globals, Op, Shape, Type, Value};
use planish_spec::binary::decode_string;
use planish_spec::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::GlobalUses;
use crate::Target;
use crate::bridge::{Entry, Meaning};
use crate::error::{Result, lacks};
use crate::lower::Context;
use crate::lower::constants::default_bits;
use crate::lower::types::{Ty, scalar_of};
use crate::overrides::literal;
use crate::spirv_names::case_name;

impl Context<'_> {
    pub fn declare_spirv(&mut self, functions: &[FunctionId], preserve_bindings: bool) -> Result<()> {
        let (globals, directives) = (&self.ir.globals, &self.ir.directives);
        if self.ir.entry_points().next().is_none() {
            return Err(lacks("a library of SPIR-V functions"));
        }
        self.global_uses = GlobalUses::of(self.ir, functions);
        for at in directives.iter().filter(|&at| directives[at].op == Op::EntryPoint) {
            let entry = self.entry_point(at)?;
            self.bridge.entries.push(entry);
        }
        let mut ids: FxHashMap<u32, (Handle<naga::Override>, (Type, _))> = FxHashMap::default();
        for global in globals.iter() {
            if let Some(&[id]) = globals.decoration(global, Decoration::SpecId) {
                let contents = (globals[global].ty, default_bits(globals, global));
                let it = match ids.get(&id) {
                    Some(&(it, first)) if first == contents => it,
                    // As for `local_size_x_id` beside `constant_id`. No one default is right, so the host must set it.
                    Some(&(it, (ty, _))) if ty == contents.0 => {
                        self.bridge.module.overrides[it].init = None;
                        it
                    }
                    Some(_) => {
                        return Err(lacks(format!(
                            "two specialisation constants that share the id {id} and differ in type"
                        )));
                    }
                    None => self.declare_override(global, id)?,
                };
                ids.insert(id, (it, contents));
                self.bridge.meanings.insert(global, Meaning::Override(it));
            }
        }
        for global in globals.iter().filter(|&global| globals[global].op == Op::Variable) {
            let is_kept = preserve_bindings && globals.decoration(global, Decoration::Binding).is_some();
            let is_stage_io = matches!(globals.literals(global), [StorageClass::Input | StorageClass::Output]);
            if is_kept
                || (if is_stage_io { &self.global_uses.shared } else { &self.global_uses.used }).contains(&global)
            {
                self.declare_variable(global)?;
            }
        }
        let mut modes: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for at in directives.iter().filter(|&at| matches!(directives[at].op, Op::ExecutionMode | Op::ExecutionModeId)) {
            modes.entry(directives.values(at)[0]).or_default().push(at);
        }
        let is_size = |&it: &Value| globals.decoration(it, Decoration::BuiltIn) == Some(&[BuiltIn::WorkgroupSize]);
        let workgroup_size = globals.iter().find(is_size);
        for index in 0..self.bridge.entries.len() {
            let modes = modes.get(&self.ir.functions[self.bridge.entries[index].function].id);
            self.execution_modes(index, modes.map_or(&[], Vec::as_slice), workgroup_size)?;
        }
        Ok(())
    }

    fn declare_override(&mut self, global: Value, id: u32) -> Result<Handle<naga::Override>> {
        let (globals, inst) = (&self.ir.globals, &self.ir.globals[global]);
        let name = Some(self.name(inst).unwrap_or_else(|| format!("constant_{id}")));
        let id = Some(u16::try_from(id).map_err(|_| lacks(format!("a specialisation id as high as {id}")))?);
        let (scalar, ty) = (scalar_of(globals, inst.ty)?, self.ty(inst.ty)?);
        let default = Expression::Literal(literal(scalar, default_bits(globals, global)));
        let init = Some(self.bridge.module.global_expressions.append(default, Span::UNDEFINED));
        Ok(self.bridge.module.overrides.append(naga::Override { name, id, ty, init }, Span::UNDEFINED))
    }

    /// The override that is an array's length.
    pub fn length_override(&mut self, len: Value) -> Result<Handle<naga::Override>> {
        if let Some(&Meaning::Override(it)) = self.bridge.meanings.get(&len) {
            return Ok(it);
        }
        let (ty, init) = (self.ty(self.ir.globals[len].ty)?, Some(self.global_expression(len)?));
        Ok(self.bridge.module.overrides.append(naga::Override { name: None, id: None, ty, init }, Span::UNDEFINED))
    }

    fn declare_variable(&mut self, global: Value) -> Result<()> {
        let (globals, inst) = (&self.ir.globals, &self.ir.globals[global]);
        let pointee = globals.pointee(inst.ty).ok_or_else(|| lacks("untyped pointers"))?;
        let inner = if let Shape::Array { element, .. } = globals.shape(pointee) { element } else { pointee };
        let members_with = |decoration| globals.notes.on_members(globals[inner.0].decorations, decoration).count();
        let has = |decoration| globals.decoration(global, decoration).is_some();
        let is_read_only =
            has(Decoration::NonWritable) || members_with(Decoration::NonWritable) == globals.values(inner.0).len();
        // WebGPU gives a vertex shader no other kind.
        let has_vertex = self.bridge.entries.iter().any(|entry| entry.shell.stage == ShaderStage::Vertex);
        let is_read_only =
            is_read_only || (self.target == Target::Wgsl && has_vertex && !self.global_uses.changed.contains(&global));
        let access = if is_read_only { StorageAccess::LOAD } else { StorageAccess::LOAD | StorageAccess::STORE };
        let space = match globals.literals(global)[0] {
            StorageClass::Private | StorageClass::Input | StorageClass::Output => AddressSpace::Private,
            StorageClass::Workgroup if globals.decoration(inner.0, Decoration::Block).is_some() => {
                return Err(lacks("workgroup variables that overlap"));
            }
            StorageClass::Workgroup => AddressSpace::WorkGroup,
            StorageClass::Uniform if globals.decoration(inner.0, Decoration::Block).is_some() => AddressSpace::Uniform,
            StorageClass::Uniform | StorageClass::StorageBuffer => AddressSpace::Storage { access },
            StorageClass::UniformConstant => AddressSpace::Handle,
            StorageClass::PushConstant => AddressSpace::Immediate,
            class => return Err(lacks(format!("the storage class {}", case_name(Op::Variable, class)))),
        };
        let mut memory_decorations = MemoryDecorations::empty();
        for (decoration, flag) in
            [(Decoration::Coherent, MemoryDecorations::COHERENT), (Decoration::Volatile, MemoryDecorations::VOLATILE)]
        {
            let is_storage = matches!(space, AddressSpace::Storage { .. });
            memory_decorations
                .set(flag, is_storage && (has(decoration) || has_member_with(globals, inner, decoration)));
        }
        let plain = match space {
            AddressSpace::Handle => self.handle_type(global, pointee, inner)?,
            AddressSpace::WorkGroup if pointee != inner => {
                let array = self.ty(inner).and_then(|base| self.array(pointee, base))?;
                self.insert_type(array)
            }
            _ => self.ty(pointee)?,
        };
        let paths = self.global_uses.atomics.get(&global).cloned().unwrap_or_default();
        let ty = self.with_atomics(plain, paths.iter().map(|path| &path[..]).collect())?;
        let number = |decoration| globals.decoration(global, decoration).and_then(|words| words.first().copied());
        let group = number(Decoration::DescriptorSet).unwrap_or(0);
        let binding = number(Decoration::Binding).map(|binding| naga::ResourceBinding { group, binding });
        let init = globals.values(global).first().filter(|_| space == AddressSpace::Private);
        let init = init.map(|&init| self.global_expression(init)).transpose()?;
        // An instance of a block may have no name of its own.
        let name = self.name(inst).or_else(|| self.name(&globals[inner.0]).map(|name| name.to_lowercase()));
        let variable = naga::GlobalVariable { name, space, binding, ty, init, memory_decorations };
        let variable = self.bridge.module.global_variables.append(variable, Span::UNDEFINED);
        self.bridge.meanings.insert(global, Meaning::Variable(variable));
        Ok(())
    }

    /// `element` is the variable's type `whole`, or the element of that if it is an array.
    fn handle_type(&mut self, variable: Value, whole: Type, element: Type) -> Result<Ty> {
        let inner = match self.ir.globals[element.0].op {
            Op::TypeImage => self.image_type(element, Some(variable))?,
            Op::TypeSampler => TypeInner::Sampler { comparison: self.global_uses.compared.contains(&variable) },
            _ => return self.ty(whole),
        };
        let base = self.insert_type(inner);
        if whole == element {
            return Ok(base);
        }
        let array = self.array(whole, base)?;
        Ok(self.insert_type(array))
    }

    fn entry_point(&mut self, directive: Value) -> Result<Entry> {
        let (values, literals) = (self.ir.directives.values(directive), self.ir.directives.literals(directive));
        let stage = match literals[0] {
            ExecutionModel::Vertex => ShaderStage::Vertex,
            ExecutionModel::Fragment => ShaderStage::Fragment,
            ExecutionModel::GLCompute => ShaderStage::Compute,
            model => return Err(lacks(format!("the stage {}", case_name(Op::EntryPoint, model)))),
        };
        let name = decode_string(&literals[1..]);
        let shell = naga::EntryPoint {
            function: naga::Function { name: Some(name.clone()), ..Default::default() },
            name,
            stage,
            early_depth_test: None,
            workgroup_size: [0; 3],
            workgroup_size_overrides: None,
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        };
        let function =
            self.ir.globals.as_function(values[0]).ok_or_else(|| lacks("an entry point that is not a function"))?;
        Ok(Entry { function, shell, resources: Vec::new(), interface: values[1..].to_vec() })
    }

    /// `workgroup_size` is the built-in, which overrides the `modes` of every entry point.
    fn execution_modes(&mut self, index: usize, modes: &[Value], workgroup_size: Option<Value>) -> Result<()> {
        let (globals, directives) = (&self.ir.globals, &self.ir.directives);
        let mut sizes: &[Value] = &[];
        for &at in modes {
            let shell = &mut self.bridge.entries[index].shell;
            match *directives.literals(at) {
                [ExecutionMode::LocalSize, x, y, z] => shell.workgroup_size = [x, y, z],
                [ExecutionMode::LocalSizeId] => sizes = &directives.values(at)[1..],
                [ExecutionMode::EarlyFragmentTests] => shell.early_depth_test = Some(naga::EarlyDepthTest::Force),
                // These modes are the default in the target, or are only hints.
                [ExecutionMode::OriginUpperLeft | ExecutionMode::DepthReplacing..=ExecutionMode::DepthUnchanged] => {}
                [mode, ..] => return Err(lacks(format!("the execution mode {}", case_name(Op::ExecutionMode, mode)))),
                [] => {}
            }
        }
        if self.bridge.entries[index].shell.stage != ShaderStage::Compute {
            return Ok(());
        }
        let sizes = workgroup_size.map_or(sizes, |size| globals.values(size));
        for (axis, &size) in sizes.iter().enumerate().take(3) {
            let open = if globals.as_int(size).is_none() { Some(self.global_expression(size)?) } else { None };
            let shell = &mut self.bridge.entries[index].shell;
            shell.workgroup_size[axis] = globals.as_int(size).unwrap_or(1) as u32;
            if open.is_some() {
                shell.workgroup_size_overrides.get_or_insert([None; 3])[axis] = open;
            }
        }
        Ok(())
    }
}

/// At any depth.
fn has_member_with(globals: &Globals, ty: Type, decoration: u32) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match globals.shape(ty) {
            Shape::Array { element, .. } => pending.push(element),
            Shape::Struct if seen.insert(ty) => {
                if globals.notes.on_members(globals[ty.0].decorations, decoration).next().is_some() {
                    return true;
                }
                pending.extend(globals.values(ty.0).iter().map(|&member| Type(member)));
            }
            _ => {}
        }
    }
    false
}
