//! Planish's IR: structured control flow in SSA form, stored as one flat array for each function.
//!
//! # Instructions
//! An instruction keeps its SPIR-V opcode, with its values apart from its literals. Its index is the
//! [`Value`] that it defines. Types, constants, global variables and functions are instructions too,
//! in the module's [`Globals`].
//!
//! A module that comes from WGSL and goes back to text also has `Foreign` instructions, for what SPIR-V
//! lacks or defines less fully. Their literals are a number that only the front end understands, their
//! [`Effects`], and an opcode that gives the same result wherever it is defined, or `Nop`.
//!
//! Until it is made legal, a module from DXC may have `Cast`s. One gives its operand another type, and one with no
//! operand stands for an instruction that made no sense. The literal is the offset of that in the input.
//!
//! # Control flow
//! A *construct* runs from its opener to its `End`. Markers divide it into *regions*:
//!
//! ```text
//! Block                         region                    End results
//! If condition                  region   Else region      End results
//! Loop initial..      params    region                    End results
//! Switch selector  (Case initial.. params region)+        End results
//! ```
//!
//! `params` and `results` are runs of `Param` instructions, as are the function's parameters at the
//! start of its body. `If` and `Switch` carry a selection control as their literal, and `Loop` a loop
//! control. A `Case`'s first literal is 1 for the one default case and otherwise 0, and the rest are
//! its selector values, each as wide as the selector.
//!
//! Every region, and the body itself, ends in one terminator:
//!
//! | terminator | goes to | may stand |
//! | --- | --- | --- |
//! | `Exit construct, values..` | the construct's `End`, giving its results | anywhere inside it; for an `If`, only at the end of its own arms |
//! | `Next loop, values..` | the top of the loop, giving its parameters | at the end of the loop's own region |
//! | `Fallthrough switch, values..` | the next case, giving its parameters | at the end of a case's own region |
//! | `Return`, `ReturnValue`, `Unreachable`, `Kill` and its kin | out | anywhere |
//!
//! There is no `continue`: it is an `Exit` from a `Block` inside the loop. Invocations that part
//! within a construct meet again at its `End`.
//!
//! # Scope
//! A value can be used only later in its own region and the constructs nested there, so dominance
//! is lexical, and whatever outlives a construct is one of its results. A `Variable` may stand
//! anywhere and has no initialiser: its contents become undefined each time that it is reached.

pub mod analysis;
mod builder;
mod code;
mod entities;
mod evaluate;
pub mod exits;
mod import;
mod module;
pub mod opcodes;
pub mod text;
mod verify;

pub use builder::{Builder, Cursor, Remap, Sink, Substitution};
pub use code::branchless::{InstSet, ValueMap};
pub use code::debug_records::{DebugRecord, Subject};
pub use code::edit::Editor;
pub use code::structure::{Region, Structure};
pub use code::table::{InstTable, Key};
pub use code::{Code, Inst, first_three};
pub use cranelift_entity::PrimaryMap;
pub use cranelift_entity::packed_option::PackedOption;
pub use entities::{Construct, Decorations, FunctionId, Note, Origin, PerFunction, Type, Value, Values};
pub use import::{ImportError, ImportHooks, Importer, Substitute};
pub use module::effects::{Effects, Hazards, ParamUse, Summary};
pub use module::features::{Features, FloatModes};
pub use module::globals::Globals;
pub use module::memory::{Memory, Place};
pub use module::notes::{Marks, Notes, Source};
pub use module::types::Shape;
pub use module::view::View;
pub use module::{Function, Functions, Module};
pub use opcodes::{Class, Role};
pub use planish_spec::Op;
pub use verify::{Site, VerifyError, check_directive, check_global, check_instruction, verify, verify_function};
