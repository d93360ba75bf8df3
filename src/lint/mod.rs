//! The logic of `lint`.
