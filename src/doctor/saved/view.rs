//! Facts format 1: the keys of a program's view. The rules of `schema` hold here too.

use super::codec::{Reading, Saved, as_text, read_members, record, words, write_members};
use crate::doctor::facts::{Aspect, Opening, ProgramDifference, ProgramView, Viewer};
use serde_json::Value;

record!(ProgramView {
    "kind" => viewer,
    "name" => name,
    "launcher" => launcher,
    "ending" => ending,
    "opening" => opening,
    "loader" => loader,
    "sought" => sought,
    "has_asked" => has_asked,
    "drivers" => drivers,
    "architectures" => architectures,
    "other_user" => other_user,
    "is_sandboxed" => is_sandboxed,
    "hidden_files" => hidden_files,
    "closed_nodes" => closed_nodes,
    "culprits" => culprits,
    "gaps" => gaps,
});

words!(Viewer absent Program unknown Program {
    "program" => Program,
    "process" => Process,
    "environment" => Environment,
});

words!(Opening absent NotShown unknown NotShown {
    "not-shown" => NotShown,
    "never" => Never,
    "not-found" => NotFound,
    "no-loader" => NoLoader,
    "opened" => Opened,
});

record!(ProgramDifference {
    "kind" => aspect,
    "name" => name,
    "its" => its,
    "ours" => ours,
});

words!(Aspect absent Other unknown Other {
    "loader" => Loader,
    "library" => Library,
    "variable" => Variable,
    "limit" => Limit,
    "directory" => Directory,
    "user" => User,
    "other" => Other,
});
