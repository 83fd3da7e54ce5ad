//! Where a report may be written.

use std::path::Path;

use loa_files::MANIFEST;

use crate::{FullReport, Page};

/// Why a report must not go to `out`: it would replace what is not `run`'s or an earlier report's.
pub fn obstacle_to_report(out: &Path, run: Option<&Path>, has_paper: bool) -> Option<String> {
    if has_paper && let Some(file) = Page::foreign_paper_in(out) {
        return Some(format!(
            "loa did not write {}, which the paper could replace",
            file.display()
        ));
    }
    if run.is_some_and(|run| run.canonicalize().ok() == out.canonicalize().ok()) {
        return None;
    }
    let existing = out.ancestors().find(|path| path.exists());
    if let Some(file) = existing.filter(|path| !path.is_dir()) {
        return Some(format!("{} is not a folder", file.display()));
    }
    if out.join(MANIFEST).exists() {
        return Some(format!("{} is another run's folder", out.display()));
    }
    let file = FullReport::foreign_file_in(out)?;
    Some(format!("the report could replace {}, which loa did not write", file.display()))
}
