//! The logic of `requirement`.
