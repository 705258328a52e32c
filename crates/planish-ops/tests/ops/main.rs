//! Each operation against a reference on the CPU, on every kind of device and with every strategy.

mod harness;
mod histogram;
mod reduce;
mod scan;
mod sequence;
mod workgroup;
