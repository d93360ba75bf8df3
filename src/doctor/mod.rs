//! The logic of `doctor`.
