//! The derive macro of planish-gpu.
