//! The logic of `selftest`.
