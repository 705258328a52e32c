//! Loads and stores of what has changed its form.

use std::rc::Rc;

use planish_ir::{Code, Editor, Globals, Inst, Op, Type, Value, Values};
use rustc_hash::FxHashMap;

use super::forms::Form;
use crate::error::{Result, lacks};

/// The most scalars that are converted in one load or store.
const MAX_LEAVES: u32 = 4096;

/// What a pointer pointed to.
#[derive(Clone)]
struct Place {
    /// The new variable, and indices into it. For a spread vector they end with that of its first component.
    chain: Values,
    /// The type that it had.
    ty: Type,
    form: Rc<Form>,
    /// It is this column of the transposed matrix that the rest describes.
    column: Option<Value>,
}

struct Converter<'a> {
    globals: &'a mut Globals,
    editor: Editor<'a>,
    /// For each variable that has changed, the new one and its form.
    roots: &'a FxHashMap<Value, (Value, Rc<Form>)>,
    places: FxHashMap<Value, Place>,
    /// The instruction that is being converted.
    at: Value,
}

pub fn convert(globals: &mut Globals, body: &mut Code, roots: &FxHashMap<Value, (Value, Rc<Form>)>) -> Result<()> {
    let mut converter =
        Converter { globals, editor: Editor::new(body), roots, places: FxHashMap::default(), at: Value::NONE };
    for at in converter.editor.iter() {
        converter.at = at;
        converter.instruction()?;
    }
    converter.editor.finish();
    Ok(())
}

impl Converter<'_> {
    fn instruction(&mut self) -> Result<()> {
        let (at, op) = (self.at, self.editor[self.at].op);
        if !self.editor.values(at).iter().any(|it| self.places.contains_key(it) || self.roots.contains_key(it)) {
            return Ok(());
        }
        let operands = self.editor.operands(at);
        let place = self.place(operands[0]);
        match (op, &operands[1..]) {
            (Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject, indices) => {
                let place = indices.iter().try_fold(place, |place, &index| self.part(&place, index))?;
                if matches!(*place.form, Form::Same) {
                    self.editor.rewrite(at, Op::AccessChain, &place.chain, &[]);
                    return Ok(());
                }
                self.places.insert(at, place);
            }
            (Op::Load, _) => {
                let value = self.read(&place)?;
                self.editor.replace(at, value);
                return Ok(());
            }
            (Op::Store, &[value, ..]) if !self.places.contains_key(&value) => self.write(&place, value)?,
            (Op::CopyMemory, &[source, ..]) => {
                let value = self.read(&self.place(source))?;
                self.write(&place, value)?;
            }
            (Op::ArrayLength, _) => {
                let Form::Struct(members) = &*place.form else { return Err(lacks("the length of this array")) };
                let member = members.get(self.editor.literals(at)[0] as usize).map_or(0, |member| member.0);
                let pointer = self.pointer(&place)?;
                self.editor.rewrite(at, op, &[pointer], &[member]);
                return Ok(());
            }
            _ => return Err(lacks(format!("Op{op} on a part of a buffer whose layout must be converted"))),
        }
        self.editor.remove(at);
        Ok(())
    }

    fn type_of(&self, value: Value) -> Type {
        if value.is_local() { self.editor[value].ty } else { self.globals[value].ty }
    }

    fn place(&self, pointer: Value) -> Place {
        self.places.get(&pointer).cloned().unwrap_or_else(|| {
            let (base, form) = self.roots.get(&pointer).cloned().unwrap_or((pointer, Form::Same.into()));
            let ty = self.globals.pointee(self.type_of(pointer)).unwrap_or(Type::NONE);
            Place { chain: Values::from_elem(base, 1), ty, form, column: None }
        })
    }

    fn part(&mut self, whole: &Place, index: Value) -> Result<Place> {
        let number = self.globals.as_int(index).map(|number| number as u32);
        let ty = self.globals.member_type(whole.ty, number.unwrap_or(0)).ok_or_else(|| lacks("this access chain"))?;
        let mut part = Place { ty, ..whole.clone() };
        match (&*whole.form, whole.column) {
            (Form::Same, _) => part.chain.push(index),
            (Form::Struct(members), _) => {
                let member = number.and_then(|number| members.get(number as usize));
                let (moved, form) =
                    member.ok_or_else(|| lacks("a run-time index into an array of push constants"))?.clone();
                part.chain.push(self.globals.u32_constant(moved));
                part.form = form;
            }
            (Form::Array { element, is_wrapped }, _) => {
                part.chain.push(index);
                if *is_wrapped {
                    part.chain.push(self.globals.u32_constant(0));
                }
                part.form = element.clone();
            }
            (Form::Transposed(..), None) => part.column = Some(index),
            (Form::Transposed(ty, form), Some(column)) => {
                let row = self.part(&Place { ty: *ty, form: form.clone(), column: None, ..part }, index)?;
                return self.part(&row, column);
            }
            (Form::Spread, _) => {
                let first = part.chain.pop().and_then(|first| self.globals.as_int(first)).unwrap_or(0) as u32;
                let number = number.filter(|&number| number < self.globals.leaves(whole.ty));
                let number = number.ok_or_else(|| lacks("a run-time index into a vector that is not aligned"))?;
                part.chain.push(self.globals.u32_constant(first + number));
                part.form = Form::Same.into();
            }
        }
        Ok(part)
    }

    fn emit(&mut self, op: Op, ty: Type, values: &[Value], literals: &[u32]) -> Value {
        self.editor.insert(self.at, Inst::new(op, ty), values, literals)
    }

    fn pointer(&mut self, place: &Place) -> Result<Value> {
        if let [only] = place.chain[..] {
            return Ok(only);
        }
        let ty = self.globals.chain_type(self.type_of(place.chain[0]), &place.chain[1..]);
        Ok(self.emit(Op::AccessChain, ty.ok_or_else(|| lacks("this access chain"))?, &place.chain, &[]))
    }

    fn parts(&mut self, whole: &Place) -> Result<Vec<Place>> {
        let count = self.globals.member_count(whole.ty).filter(|_| self.globals.leaves(whole.ty) <= MAX_LEAVES);
        let count = count.ok_or_else(|| lacks("a copy of so large an array to another layout"))?;
        let part = |index| {
            let index = self.globals.u32_constant(index);
            self.part(whole, index)
        };
        (0..count).map(part).collect()
    }

    fn read(&mut self, place: &Place) -> Result<Value> {
        Ok(match (&*place.form, place.column) {
            (Form::Same, _) => {
                let pointer = self.pointer(place)?;
                self.emit(Op::Load, place.ty, &[pointer], &[])
            }
            (Form::Transposed(ty, form), None) => {
                let rows = self.read(&Place { ty: *ty, form: form.clone(), ..place.clone() })?;
                self.emit(Op::Transpose, place.ty, &[rows], &[])
            }
            _ => {
                let parts: Values = self.parts(place)?.iter().map(|part| self.read(part)).collect::<Result<_>>()?;
                self.emit(Op::CompositeConstruct, place.ty, &parts, &[])
            }
        })
    }

    fn write(&mut self, place: &Place, value: Value) -> Result<()> {
        match (&*place.form, place.column) {
            (Form::Same, _) => {
                let pointer = self.pointer(place)?;
                self.editor.insert(self.at, Inst::untyped(Op::Store), &[pointer, value], &[]);
            }
            (Form::Transposed(ty, form), None) => {
                let rows = self.emit(Op::Transpose, *ty, &[value], &[]);
                self.write(&Place { ty: *ty, form: form.clone(), ..place.clone() }, rows)?;
            }
            _ => {
                for (index, part) in (0..).zip(self.parts(place)?) {
                    let member = self.emit(Op::CompositeExtract, part.ty, &[value], &[index]);
                    self.write(&part, member)?;
                }
            }
        }
        Ok(())
    }
}
