//! Sort, scan, reduce and other standard operations for portable GPUs.
