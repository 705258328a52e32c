//! Each operation against a reference on the CPU, on every kind of device and with every strategy.

mod harness;
mod sequence;
mod workgroup;
