//! The tests that go through the real binary. They are one program, since linking is slow.

mod bench;
mod cards;
mod check;
mod diff;
mod doctor;
mod fleet;
mod hosts;
mod inputs;
mod inventory;
mod layers;
mod library;
mod lint;
mod load;
mod manual;
mod package;
mod program;
mod recipes;
mod report;
mod selftest;
mod support;
mod survival;
mod text;
