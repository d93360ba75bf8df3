//! The help, the man pages, the completions and `explain`.

mod completions;
mod explain;
mod pages;
