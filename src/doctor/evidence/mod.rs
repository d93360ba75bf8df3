//! What several causes read from the facts. Nothing here names a cause or proposes a fix.

pub mod absence;
pub mod drivers;
pub mod observed;
pub mod releases;
pub mod rusticl;
pub mod rusticl_variable;
pub mod variables;
