//! File handling that the `loa` crates share.
//!
//! This crate is internal: it is outside the compatibility promise, and may change in any release.

mod draft;
mod error;
mod text;
mod toml_fault;
mod words;

pub use draft::{Draft, write_atomically};
pub use error::{Error, Remedy, Result};
pub use text::{TextReader, decode, open_file, read_text, size, too_large};
pub use toml_fault::describe_toml_fault;
pub use words::{counted, excerpt, grouped, plain_key};
