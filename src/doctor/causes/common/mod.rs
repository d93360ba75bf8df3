//! Parts of claims that several causes make alike.

pub mod experiment;
pub mod failed_call;
pub mod fault;
pub mod library;
pub mod messages;
pub mod program;
pub mod stray;
pub mod windows;
