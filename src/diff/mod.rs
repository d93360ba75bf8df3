//! The logic of `diff`.
