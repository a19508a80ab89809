//! Why a session cannot start.

use std::path::{Path, PathBuf};

use uuid::Uuid;

use crate::model::ModelError;
use crate::permissions::RuleError;

/// A session could not start. Nothing has been sent to a model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// There is no key for the API.
    #[error(
        "ANTHROPIC_API_KEY is not set, and a session needs it to reach a model.\n\
         Set it to a key from https://console.anthropic.com, or to any text if ANTHROPIC_BASE_URL names a local server.\n\
         These work without a key:\n  \
         tenter -p PROMPT --script FILE   a session with a scripted model, and real tools and plugins\n  \
         tenter check 'COMMAND'           what the guards say of a command\n  \
         tenter install claude-code       the same guards in another agent"
    )]
    NoKey,
    /// This variable chooses a provider that Tenter cannot talk to.
    #[error(
        "{0} is set, but Tenter speaks only the Anthropic Messages API, so no request was sent. \
         Unset it; to reach that provider, put a gateway that serves the Messages API in ANTHROPIC_BASE_URL"
    )]
    OtherProvider(&'static str),
    /// A variable has a value that cannot be used.
    #[error("{name} {problem}")]
    Variable {
        /// The variable.
        name: String,
        /// What is wrong, and the mend.
        problem: String,
    },
    /// A file cannot be used.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        problem: String,
    },
    /// There is no transcript with this id.
    #[error("there is no session {0} to resume; --continue resumes the latest one in this folder")]
    NoSuchSession(Uuid),
    /// Another process is writing this session's transcript.
    #[error(
        "session {0} is in use by another process; wait for that to end, or add --fork-session to work on a copy"
    )]
    SessionInUse(Uuid),
    /// The options contradict each other, or name something that does not exist.
    #[error("{0}")]
    Options(String),
    /// A permission rule is malformed.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// The HTTP client could not be set up.
    #[error(transparent)]
    Model(ModelError),
}

impl StartError {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File {
            path: path.to_owned(),
            problem: problem.to_string(),
        }
    }
}
