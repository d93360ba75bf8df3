//! `clinfo package`, on the installed drivers' files and on small libraries that gcc makes.

mod inputs;
mod libraries;
mod recipes;
mod registration;
mod runtimes;
mod tree;
