/// Why a chart can't be used. It prints as `file:line:column: cause`.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{file}:{line}:{column}: {cause}")]
pub struct ChartError {
    file: String,
    line: usize,
    column: usize,
    cause: String,
}

/// A fault at a byte offset of the source.
#[derive(Debug)]
pub(crate) struct Problem {
    pub offset: usize,
    pub cause: String,
}

impl Problem {
    pub fn at(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into() }
    }

    pub fn in_file(self, file: &str, source: &str) -> ChartError {
        let before = &source[..source.floor_char_boundary(self.offset)];
        let line_so_far = before.rsplit('\n').next().unwrap_or_default();
        ChartError {
            file: file.to_owned(),
            line: before.matches('\n').count() + 1,
            column: line_so_far.chars().count() + 1,
            cause: self.cause,
        }
    }
}
