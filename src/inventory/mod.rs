//! The logic of `inventory`.
