//! Everything that can go wrong.

use std::{fmt::Display, path::Path};

use crate::{CrowdError, FrameError, PoseError, QueryError};

/// A failure, with a message that says what was found, what was expected and what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// A file could not be read, written or made into a map.
    #[error(transparent)]
    File(#[from] FileError),
    /// A body or a query is not valid.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// A crowd cannot take a call.
    #[error(transparent)]
    Crowd(#[from] CrowdError),
    /// A camera or a frame is not valid.
    #[error(transparent)]
    Frame(#[from] FrameError),
    /// A pose is not valid.
    #[error(transparent)]
    Pose(#[from] PoseError),
    /// A live camera could not be started, or stopped sending frames.
    #[error("{message}")]
    #[non_exhaustive]
    Camera { message: String },
    /// An option is out of range.
    #[error("{message}")]
    #[non_exhaustive]
    Options { message: String },
    /// Frames or triangles that came from no file cannot be made into a map.
    #[error("{message}")]
    #[non_exhaustive]
    Input { message: String },
    /// The caller's own error, from [`Self::other`].
    #[error(transparent)]
    #[non_exhaustive]
    Other { cause: Box<dyn std::error::Error + Send + Sync> },
}

impl Error {
    /// Wraps an error or a message of the caller's own, for a function that Roomway calls to return:
    /// that of [`Map::from_frames`](crate::Map::from_frames), for one.
    pub fn other(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Other { cause: cause.into() }
    }

    pub(crate) fn input(cause: impl Display) -> Self {
        Self::Input { message: cause.to_string() }
    }

    pub(crate) fn options(cause: impl Display) -> Self {
        Self::Options { message: cause.to_string() }
    }

    /// Names the file that bad content came from.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        match self {
            Self::Input { message } => roomway_formats::FileError::new(path, message).into(),
            other => other,
        }
    }
}

/// A file that could not be read or written: which one, where in it, and why.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct FileError(roomway_formats::FileError);

impl FileError {
    /// The file or folder at fault.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The line at fault, counted from 1, if the file is text.
    pub fn line(&self) -> Option<usize> {
        self.0.line()
    }
}

#[doc(hidden)]
impl From<roomway_formats::FileError> for Error {
    fn from(cause: roomway_formats::FileError) -> Self {
        Self::File(FileError(cause))
    }
}
