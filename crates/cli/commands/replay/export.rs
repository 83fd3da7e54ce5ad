//! The file that `--out` names.

use std::path::{Path, PathBuf};

use loa_files::{Draft, MANIFEST, counted};
use loa_plot::{Diagram, Scores, Viewer};
use loa_records::{GamesWriter, MOVES, POSITIONS, Record, games_file};

use super::arrays::Arrays;
use crate::{
    commands::selection::extension,
    terminal::{failure::bad_input, output::note},
};

pub(super) enum Format {
    Pgn,
    Sgf,
    Csv(GamesWriter),
    Html(Box<Viewer>, Box<Scores>),
    Npz(Box<Arrays>),
    Svg,
    Png,
}

pub(super) struct Export {
    pub(super) format: Format,
    path: PathBuf,
    title: String,
    file: Draft,
}

impl Export {
    pub(super) fn new(path: &Path, input: &Path) -> anyhow::Result<Self> {
        let refuse = |why| Err(bad_input(format!("--out {}: {why}", path.display())));
        let source = if input.is_dir() { games_file(input) } else { input.to_owned() };
        let format = match extension(path).as_str() {
            "pgn" => Format::Pgn,
            "sgf" => Format::Sgf,
            "csv" => Format::Csv(GamesWriter::default()),
            "html" | "htm" => Format::Html(Box::default(), Box::new(Scores::beside(&source))),
            "npz" => Format::Npz(Box::new(Arrays::new(path, &source)?)),
            "svg" => Format::Svg,
            "png" => Format::Png,
            _ => return refuse("the name must end in .pgn, .sgf, .csv, .html, .npz, .svg or .png"),
        };
        if is_a_runs_file(path) {
            return refuse("this file belongs to a run's folder; choose another name");
        }
        if path.canonicalize().is_ok_and(|path| source.canonicalize().is_ok_and(|i| i == path)) {
            return refuse("this is the file being read, whose comments would be lost");
        }
        let name = input.file_name().filter(|_| input.exists());
        let title = name.map_or("Lines of Action".into(), |name| name.to_string_lossy().into());
        Ok(Self { format, path: path.to_owned(), title, file: Draft::of(path).map_err(bad_input)? })
    }

    pub(super) fn add(&mut self, record: &Record) -> anyhow::Result<()> {
        let bytes = match &mut self.format {
            Format::Pgn => record.to_pgn().into_bytes(),
            Format::Sgf => record.to_sgf().into_bytes(),
            Format::Csv(rows) => rows.text(record),
            Format::Svg => Diagram::of_game(record.game()).svg()?.into_bytes(),
            Format::Png => Diagram::of_game(record.game()).png()?,
            Format::Npz(arrays) => return arrays.add(record),
            Format::Html(viewer, scores) => {
                viewer.add(record, scores);
                return Ok(());
            }
        };
        Ok(self.file.add(|file| file.write_all(&bytes))?)
    }

    pub(super) fn finish(mut self, games: u64) -> anyhow::Result<()> {
        if let Format::Html(viewer, scores) = &self.format {
            scores.warning().iter().for_each(|warning| note!("warning: {warning}"));
            self.file.add(|file| file.write_all(viewer.page(&self.title).as_bytes()))?;
        }
        match &mut self.format {
            Format::Npz(arrays) => arrays.save()?,
            _ => self.file.finish()?,
        }
        note!("Wrote {} from {}", self.path.display(), counted(games, "game"));
        Ok(())
    }
}

/// Whether a run resumes from the file, which an export of some of its games would ruin.
fn is_a_runs_file(path: &Path) -> bool {
    let place = match path.parent() {
        Some(folder) if folder.ends_with(POSITIONS) => folder,
        _ => path,
    };
    ["games.csv", "timings.csv", "forfeits.csv", MOVES, POSITIONS]
        .iter()
        .any(|name| place.ends_with(name))
        && place.with_file_name(MANIFEST).exists()
}
