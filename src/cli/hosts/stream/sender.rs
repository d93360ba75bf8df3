//! What a stream has under one name, which may or may not be that of a host.

use super::spool::PieceId;

#[derive(Default)]
pub struct Sender {
    pub name: String,
    /// Together, the lines with its label.
    pub labelled: Vec<PieceId>,
    /// Its label was seen under no heading, and so is not a part of another host's output.
    pub is_at_top: bool,
    /// What stood under each of its headings.
    pub blocks: Vec<PieceId>,
    /// What the tool said went wrong.
    pub failure: Option<String>,
    /// How the tool spoiled its output, which is no fault of the host.
    pub spoiled: Option<&'static str>,
    /// The node on which a task of srun failed.
    pub node: Option<String>,
}
