//! Write GPU kernels in Rust, and run them on any device.
