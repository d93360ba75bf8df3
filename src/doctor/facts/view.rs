//! How another program sees OpenCL, and what sets it apart from clinfo. It has none of the program's
//! arguments or output, and no value of a variable that we do not know.

/// Whose view the facts are for.
#[derive(Default)]
pub struct ProgramView {
    pub viewer: Viewer,
    /// The executable that uses OpenCL.
    pub name: String,
    /// The program that we started, if that is another.
    pub launcher: Option<String>,
    /// Such as `ended with status 1`.
    pub ending: Option<String>,
    pub opening: Opening,
    /// The library that it opened as its OpenCL.
    pub loader: Option<String>,
    /// The names or paths by which it looked for a loader in vain.
    pub sought: Vec<String>,
    /// Whether its loader was seen to look for drivers. `None` if we could not watch that.
    pub has_asked: Option<bool>,
    /// The drivers that it loaded. `None` if we cannot tell that it has tried to.
    pub drivers: Option<Vec<String>>,
    /// Its architecture and ours, if they differ.
    pub architectures: Option<(String, String)>,
    /// The id of its user, if that is not ours.
    pub other_user: Option<u32>,
    /// It has mounts or a root directory of its own.
    pub is_sandboxed: bool,
    /// The registrations, drivers and device nodes of ours that its sandbox lacks.
    pub hidden_files: Vec<String>,
    /// The device nodes that are open to us and not to it.
    pub closed_nodes: Vec<String>,
    /// The differences from clinfo without which it gets clinfo's devices, as trials showed. Each of
    /// them is needed for that.
    pub culprits: Vec<ProgramDifference>,
    /// What could not be seen or reproduced, as sentences.
    pub gaps: Vec<String>,
}

/// The kinds of program whose view doctor takes.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Viewer {
    /// One that doctor started.
    #[default]
    Program,
    /// One that was running already.
    Process,
    /// Any program of the active conda or similar environment.
    Environment,
}

/// What came of a program's opening OpenCL.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Opening {
    #[default]
    NotShown,
    Never,
    NotFound,
    /// It opened a library that has no `clGetPlatformIDs`.
    NoLoader,
    Opened,
}

/// One thing in which a program differs from clinfo.
#[derive(Clone, PartialEq)]
pub struct ProgramDifference {
    pub aspect: Aspect,
    /// The variable's name, the library's, or the limit's letter in `ulimit`.
    pub name: String,
    /// The path or the value that the program has, and the one that clinfo has.
    pub its: Option<String>,
    pub ours: Option<String>,
}

/// What a difference is in.
#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Loader,
    Library,
    Variable,
    Limit,
    Directory,
    User,
    /// One that a later release saved.
    Other,
}
