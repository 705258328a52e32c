//! Each operation against a reference on the CPU, on every kind of device and with every strategy.
//!
//! These are unit tests so that they can make a scan's workgroups stall, which users cannot.

mod bits;
mod bytes;
mod graph;
mod harness;
mod histogram;
mod linear;
mod movement;
mod neural;
mod order;
mod random;
mod reduce;
mod scan;
mod sequence;
mod workgroup;
