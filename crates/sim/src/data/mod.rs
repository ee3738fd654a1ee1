//! A game's files, and reading values from them so that every fault gets a file and a line.

mod diagnostic;
mod document;
mod fields;
mod generated;
mod json;
mod listing;
mod lists;
mod numbers;
mod source;
mod syntax;
mod text;
mod value;
mod words;

pub(crate) use diagnostic::Report;
pub use diagnostic::suggest;
pub use diagnostic::{Diagnostic, LoadError, Severity};
pub(crate) use document::Document;
pub(crate) use fields::Fields;
pub use generated::Generated;
use generated::Origin;
pub use listing::Listing;
pub(crate) use source::Inherited;
pub use source::{Source, SourceError};
pub(crate) use source::{file_stem, read_text};
pub use text::{NotText, decode_text};
pub(crate) use value::Value;
