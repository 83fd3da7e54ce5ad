//! Names that are fit for a folder.

use crate::{Result, derive_seed, refuse};

/// Requires a name that can only mean one folder directly inside another.
pub fn check_folder_name(name: &str) -> Result<()> {
    if name.trim().is_empty() {
        refuse!("the name is empty");
    }
    if let Some(bad) = name.chars().find(|&c| c.is_control() || matches!(c, '/' | '\\' | ':')) {
        refuse!("{name:?} names a folder, so it cannot contain {bad:?}");
    }
    if name.starts_with('.') {
        refuse!("{name:?} names a folder, so it cannot start with a dot");
    }
    if name.len() > 200 {
        refuse!("the name is too long for a folder: the limit is 200 bytes");
    }
    Ok(())
}

/// Turns any text into a folder name. Text that has to be shortened, or that loses more than an
/// agent's punctuation, gets a hash so that it stays apart from its neighbours.
pub fn folder_name_for(text: &str) -> String {
    let is_kept = |c: char| c.is_alphanumeric() || matches!(c, '.' | '_' | '-');
    let mut name: String = text.chars().map(|c| if is_kept(c) { c } else { '-' }).collect();
    let is_plain = text.chars().all(|c| is_kept(c) || matches!(c, ':' | '=' | ',' | ' ' | '#'));
    if !is_plain || name.len() > 120 || name.starts_with(['.', '-']) {
        name = name.trim_start_matches(['.', '-']).chars().take(45).collect();
        name += &format!("_{:08x}", derive_seed(0, &[text], 0) >> 16);
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_its_parent() {
        for name in ["", " ", "..", ".", "../x", "/etc", "a/b", r"a\b", "C:x", "a\nb"] {
            assert!(check_folder_name(name).is_err(), "{name:?}");
            assert!(name.is_empty() || check_folder_name(&folder_name_for(name)).is_ok());
        }
        assert!(check_folder_name("深さ 3 v1.2").is_ok());
    }

    #[test]
    fn texts_that_lose_characters_keep_separate_folders() {
        assert_eq!(folder_name_for("alphabeta:depth=3 vs mcts"), "alphabeta-depth-3-vs-mcts");
        assert_ne!(folder_name_for("weights=a/b"), folder_name_for("weights=a?b"));
        let long = "語".repeat(300);
        assert_ne!(folder_name_for(&format!("{long}1")), folder_name_for(&format!("{long}2")));
        assert!(check_folder_name(&folder_name_for(&long)).is_ok());
    }
}
