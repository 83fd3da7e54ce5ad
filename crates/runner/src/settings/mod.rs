//! Reading the parts that experiment files and tuning files share.

mod agent;
mod range;
mod tree;

pub(crate) use agent::AgentEntry;
pub use agent::read_agent;
use loa_core::{Position, Rules};
use tree::Content;
pub use tree::{Setting, Table};

use crate::{Error, error::Result, folder::check_folder_name, limits, openings::OpeningSource};

/// A `name`, which must be fit for a folder.
pub fn read_name(setting: &Setting) -> Result<String> {
    let name = setting.text()?;
    check_folder_name(name).map_err(|error| setting.error(error))?;
    Ok(name.to_owned())
}

/// A `layout`: a layout's name or a FEN.
pub fn read_layout(setting: &Setting) -> Result<Position> {
    Position::from_layout(setting.text()?).map_err(|error| setting.error(error))
}

/// A `rules`: a preset with any overrides, as text or as a table with the key `preset`.
pub fn read_rules(setting: &Setting) -> Result<Rules> {
    let parse = |text: &Setting| text.text()?.parse().map_err(|error| text.error(error));
    if !matches!(setting.content, Content::Table(_)) {
        return parse(setting);
    }
    let options = Rules::STANDARD.options();
    let keys: Vec<_> = options.iter().map(|option| option.0).chain(["preset"]).collect();
    let table = setting.table(&keys)?;
    let preset = table.read("preset", parse)?.unwrap_or_default();
    let mut overrides = table.entries().iter().filter(|entry| entry.key() != "preset");
    overrides.try_fold(preset, |rules: Rules, entry| {
        rules.with(&entry.key(), &agent::value_of(entry)?.to_string()).map_err(|e| entry.error(e))
    })
}

/// An `[openings]` table: random `plies`, or a book in `file`, cut to `plies` if that is given.
pub fn read_openings(setting: &Setting, layout: Position, rules: Rules) -> Result<OpeningSource> {
    let table = setting.table(&["plies", "file"])?;
    let plies = table.read("plies", |plies| plies.whole(0..=limits::OPENING_PLIES.into()))?;
    let plies = plies.map(|plies| plies as u32);
    match table.get("file") {
        Some(file) => read_book(&file.path()?, plies, layout, rules).map_err(|e| file.error(e)),
        None => Ok(plies.map_or_else(OpeningSource::default, OpeningSource::Plies)),
    }
}

pub(crate) fn read_book(
    path: &std::path::Path,
    plies: Option<u32>,
    layout: Position,
    rules: Rules,
) -> Result<OpeningSource> {
    let games = loa_records::read_book(path, layout, rules, plies.map(|plies| plies as usize));
    let games = games.map_err(Error::bad_input)?;
    Ok(OpeningSource::Book(
        games.iter().map(|game| OpeningSource::book_line(game, layout)).collect(),
    ))
}
