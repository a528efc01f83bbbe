//! Errors, sorted into the classes that the packages raise.

use roomway::{CrowdError, Error, FrameError, PoseError, QueryError};

use crate::dialect::{self, JAVASCRIPT};

/// What was at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A file.
    File,
    /// An array, an option or a frame.
    Input,
    /// A body or a query.
    Query,
    /// A call on an agent.
    Agent,
}

/// An error in the words of the caller's language.
#[derive(Debug)]
pub struct Failure {
    /// What was at fault.
    pub fault: Fault,
    /// What was found, and what to do.
    pub message: String,
}

/// The result of every call.
pub type Result<T> = std::result::Result<T, Failure>;

impl Fault {
    pub(crate) fn because(self, cause: impl ToString) -> Failure {
        Failure { fault: self, message: dialect::without_flags(&cause.to_string()) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::File(cause) => Fault::File.because(cause),
            Error::Query(cause) => cause.into(),
            Error::Crowd(cause) => cause.into(),
            other => Fault::Input.because(other),
        }
    }
}

impl From<QueryError> for Failure {
    fn from(error: QueryError) -> Self {
        Fault::Query.because(error)
    }
}

impl From<CrowdError> for Failure {
    fn from(error: CrowdError) -> Self {
        match error {
            CrowdError::Invalid(cause) => cause.into(),
            CrowdError::UnknownAgent { .. } => Fault::Agent.because("the agent has been removed"),
            other => Fault::Agent.because(other),
        }
    }
}

impl From<FrameError> for Failure {
    fn from(error: FrameError) -> Self {
        match error {
            FrameError::Projection if JAVASCRIPT => Fault::Input.because(
                "the projection is not a perspective matrix; give it column by column, as WebGL does",
            ),
            other => Fault::Input.because(other),
        }
    }
}

impl From<PoseError> for Failure {
    fn from(error: PoseError) -> Self {
        match error {
            PoseError::LastRow { row, .. } if JAVASCRIPT => Fault::Input.because(format_args!(
                "the last row is {row:?}, not 0 0 0 1; give the matrix column by column, as WebGL does"
            )),
            other => Fault::Input.because(other),
        }
    }
}
