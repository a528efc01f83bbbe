//! The error of reading a name.

/// A word that names none of a type's values. It displays as a sentence that lists those that do.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    message: String,
}

/// Makes one. It is no method, so that `roomway` does not export it with the type.
pub fn parse_error(message: String) -> ParseError {
    ParseError { message }
}
