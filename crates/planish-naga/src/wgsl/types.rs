//! Types, and the declarations of structs.

use naga::common::wgsl::{ToWgsl, TryToWgsl, TypeContext, address_space_str};
use naga::proc::{Layouter, TypeResolution};
use naga::{ArraySize, Binding, BuiltIn, Handle, Interpolation, Sampling, Scalar, StructMember, Type, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use super::symbols::{Kind, identifier, short_names, unique};
use crate::error::{Result, lacks};

impl<'a> Printer<'a> {
    pub fn ty(&mut self, ty: Handle<Type>) -> Result<()> {
        match self.module.types[ty].inner {
            TypeInner::Struct { .. } if self.is_predeclared(ty) => {
                return Err(lacks("a variable or a constant of a built-in function's result type"));
            }
            TypeInner::Struct { .. } => {
                let symbol = self.struct_symbol(ty);
                self.out.push(symbol);
            }
            ref inner => self.structural_type(inner)?,
        }
        Ok(())
    }

    /// For a result that has attributes. wgsl_reflect would give them to every use of an alias.
    pub fn unaliased_type(&mut self, ty: Handle<Type>) -> Result<()> {
        for character in self.aside(|it| it.ty(ty))?.chars() {
            match character.is_ascii() {
                true => self.out.push(character),
                false => self.out.push_str(self.symbols.name(character)),
            }
        }
        Ok(())
    }

    pub fn resolved_type(&mut self, ty: &TypeResolution) -> Result<()> {
        match ty {
            &TypeResolution::Handle(ty) => self.ty(ty),
            TypeResolution::Value(inner) => self.structural_type(inner),
        }
    }

    fn structural_type(&mut self, inner: &TypeInner) -> Result<()> {
        match *inner {
            TypeInner::Scalar(scalar) => self.numeric_type(scalar, 1, 1),
            TypeInner::Vector { size, scalar } => self.numeric_type(scalar, size as u8, 1),
            TypeInner::Matrix { columns, rows, scalar } => self.numeric_type(scalar, rows as u8, columns as u8),
            TypeInner::Atomic(scalar) => self.numeric_type(scalar, 0, 1),
            TypeInner::Array { base, size, .. } | TypeInner::BindingArray { base, size } => {
                if matches!(inner, TypeInner::BindingArray { .. }) {
                    self.extensions.insert("wgpu_binding_array");
                    self.put("binding_");
                }
                self.put("array<");
                self.ty(base)?;
                match size {
                    ArraySize::Constant(len) => self.show(format_args!(", {len}")),
                    ArraySize::Pending(len) => {
                        self.put(", ");
                        self.override_value(len)?;
                    }
                    ArraySize::Dynamic => {}
                }
                self.put(">");
            }
            TypeInner::Pointer { base, space } => {
                self.show(format_args!("ptr<{}, ", address_space_str(space).0.unwrap_or_default()));
                self.ty(base)?;
                self.put(">");
            }
            _ => _ = self.module.to_ctx().write_type_inner(inner, &mut self.out),
        }
        Ok(())
    }

    /// A scalar, a vector or a matrix. With no rows, it is an atomic.
    pub fn numeric_type(&mut self, scalar: Scalar, rows: u8, columns: u8) {
        let symbol = *self.built_in_types.entry((scalar, rows, columns)).or_insert_with(|| {
            let name = scalar.try_to_wgsl().unwrap_or_default();
            let suffix = match scalar {
                Scalar::F32 | Scalar::I32 | Scalar::U32 => name[..1].into(),
                Scalar::F16 => "h".into(),
                _ => format!("<{name}>"),
            };
            let spelling = match (rows, columns) {
                (0, _) => format!("atomic<{name}>"),
                (1, _) => name.into(),
                (_, 1) => format!("vec{rows}{suffix}"),
                _ => format!("mat{columns}x{rows}{suffix}"),
            };
            self.symbols.add(Kind::Type, spelling)
        });
        self.enable(scalar);
        self.out.push(symbol);
    }

    pub fn enable(&mut self, scalar: Scalar) {
        if matches!(scalar, Scalar::I64 | Scalar::U64) {
            self.only_wgpu.insert("64-bit integers");
        }
        self.extensions.extend(match scalar {
            Scalar::F16 => Some("f16"),
            Scalar::F64 => Some("wgpu_f64"),
            Scalar::I16 | Scalar::U16 => Some("wgpu_int16"),
            _ => None,
        });
    }

    pub fn is_predeclared(&self, ty: Handle<Type>) -> bool {
        self.module.special_types.predeclared_types.values().any(|&it| it == ty)
    }

    fn struct_symbol(&mut self, ty: Handle<Type>) -> char {
        if let Some(symbol) = self.structs[ty.index()] {
            return symbol;
        }
        let declared = &self.module.types[ty];
        let (owner, is_reflected) = (declared.name.as_deref().unwrap_or("Struct"), self.is_reflected[ty.index()]);
        let symbol =
            if is_reflected { self.public_symbol(Kind::Global, owner) } else { self.symbols.add(Kind::Global, owner) };
        let public_owner = is_reflected.then(|| self.public.last());
        let members = if let TypeInner::Struct { members, .. } = &declared.inner { &members[..] } else { &[] };
        let (mut taken, mut counters, mut short) = (FxHashSet::default(), FxHashMap::default(), short_names());
        let is_minified = self.style.minify && !self.is_predeclared(ty) && !(is_reflected && self.style.keep_names);
        for member in members {
            let mut own = || {
                unique(identifier(member.name.as_deref().unwrap_or("member")), &mut |_| false, &taken, &mut counters)
            };
            let name = if is_minified { short.next().unwrap_or_else(own) } else { own() };
            if !is_minified {
                taken.insert(name.clone());
            }
            let symbol = self.symbols.add(Kind::Member, name);
            if let (Some(owner), Some(name)) = (&public_owner, &member.name) {
                self.public.add(&format!("{owner}.{name}"), symbol);
            }
        }
        *self.structs[ty.index()].insert(symbol)
    }

    pub fn member(&mut self, ty: Handle<Type>, index: u32) {
        let symbol = self.struct_symbol(ty);
        self.out.extend(char::from_u32(u32::from(symbol) + 1 + index));
    }

    /// Where a member starts later than it need, the one before it gets a `@size`.
    pub fn struct_declaration(
        &mut self,
        ty: Handle<Type>,
        members: &[StructMember],
        span: u32,
        layouter: &Layouter,
    ) -> Result<()> {
        self.put("struct ");
        self.ty(ty)?;
        self.put(" {");
        if let Some(first) = members.first().filter(|first| first.offset > 0) {
            return Err(lacks(format!("a first member at offset {}", first.offset)));
        }
        for (index, member) in members.iter().enumerate() {
            self.put("\n    ");
            let (next, alignment) = members
                .get(index + 1)
                .map_or((span, layouter[ty].alignment), |it| (it.offset, layouter[it.ty].alignment));
            let is_sized = !self.module.types[member.ty].inner.is_dynamically_sized(&self.module.types);
            if is_sized && alignment.round_up(member.offset + layouter[member.ty].size) != next {
                self.show(format_args!("@size({}) ", next - member.offset));
            }
            self.binding(member.binding.as_ref(), &self.module.types[ty].name)?;
            self.member(ty, index as u32);
            self.put(": ");
            self.ty(member.ty)?;
            self.put(",");
        }
        self.put("\n}\n\n");
        Ok(())
    }

    /// WGSL has no way to give an array a stride.
    pub fn check_strides(&self, ty: Handle<Type>, layouter: &Layouter) -> Result<()> {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            match self.module.types[ty].inner {
                _ if !seen.insert(ty) => {}
                TypeInner::Array { base, stride, .. } if stride != layouter[base].to_stride() => {
                    return Err(lacks(format!(
                        "an array of {}-byte elements with a stride of {stride}",
                        layouter[base].size
                    )));
                }
                TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => pending.push(base),
                TypeInner::Struct { ref members, .. } => pending.extend(members.iter().map(|member| member.ty)),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn enable_subgroups(&mut self) {
        if self.directives.is_from_spirv {
            self.extensions.insert("subgroups");
        }
    }

    /// `owner` is the name of the struct or function that has the binding.
    pub fn binding(&mut self, binding: Option<&Binding>, owner: &Option<String>) -> Result<()> {
        match binding {
            None => {}
            Some(&Binding::BuiltIn(built_in)) => {
                let name = built_in.try_to_wgsl().ok_or_else(|| lacks(format!("the built-in {built_in:?}")))?;
                self.extensions.extend(
                    matches!(built_in, BuiltIn::ClipDistances | BuiltIn::PrimitiveIndex | BuiltIn::DrawIndex)
                        .then_some(name),
                );
                if matches!(built_in, BuiltIn::ViewIndex | BuiltIn::DrawIndex) {
                    self.only_wgpu.insert(name);
                }
                if name.contains("subgroup") {
                    self.enable_subgroups();
                }
                let mode = owner.as_ref().and_then(|owner| self.directives.depth_modes.get(owner));
                match mode.filter(|_| built_in == BuiltIn::FragDepth) {
                    Some(mode) => self.show(format_args!("@builtin({name}, {mode}) ")),
                    None => self.show(format_args!("@builtin({name}) ")),
                }
                self.put(if built_in == (BuiltIn::Position { invariant: true }) { "@invariant " } else { "" });
            }
            Some(&Binding::Location { location, interpolation, sampling, blend_src, .. }) => {
                self.show(format_args!("@location({location}) "));
                if let Some(source) = blend_src {
                    self.extensions.insert("dual_source_blending");
                    self.show(format_args!("@blend_src({source}) "));
                }
                if interpolation == Some(Interpolation::PerVertex) {
                    self.extensions.insert("wgpu_per_vertex");
                }
                match (
                    interpolation.unwrap_or(Interpolation::Perspective),
                    sampling.filter(|&it| it != Sampling::Center),
                ) {
                    (Interpolation::Perspective, None) => {}
                    (kind, None) => self.show(format_args!("@interpolate({}) ", kind.to_wgsl())),
                    (kind, Some(at)) => self.show(format_args!("@interpolate({}, {}) ", kind.to_wgsl(), at.to_wgsl())),
                }
            }
        }
        Ok(())
    }
}
