//! The matcher that `build.rs` generates from `algebra.rules`.

use planish_ir::{Op, Value};
use planish_spec::arith;

use super::emitter::Emitter;

include!(concat!(env!("OUT_DIR"), "/rules.rs"));
