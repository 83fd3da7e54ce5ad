//! File handling that the `loa` crates share: text, settings files, and folders of results.
//!
//! This crate is internal: it is outside the compatibility promise, and may change in any release.

mod difference;
mod digest;
mod draft;
mod error;
mod folder;
mod folder_name;
mod manifest;
mod rows;
mod setting;
pub mod stored_forms;
mod text;
mod toml_fault;
mod words;

pub use difference::Differences;
pub use digest::{derive_seed, sha256};
pub use draft::{Draft, scratch_file, write_atomically};
pub use error::{Error, ErrorKind, Remedy, Result};
pub use folder::{Folder, NETWORKS, SLURM, entries, has_our_manifest, remove_drafts};
pub use folder_name::{check_folder_name, folder_name_for};
pub use manifest::{Contents, MANIFEST, Versions, read_manifest, read_toml, to_toml};
pub use rows::Rows;
pub use setting::{Content, Purpose, Setting, Table};
pub use text::{TextReader, decode, decode_declared, open_file, read_text, size, too_large};
pub use words::{counted, excerpt, find_name, grouped, plain_key, portable};
