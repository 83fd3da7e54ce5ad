//! The file that `--out` names.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use loa_files::{Draft, counted};
use loa_plot::{Diagram, Viewer};
use loa_records::Record;

use crate::{
    commands::selection::extension,
    terminal::{failure::bad_input, output::note},
};

pub(super) enum Format {
    Pgn,
    Sgf,
    Html(Box<Viewer>),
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
        let refuse = |why| Err(bad_input(anyhow!("--out {}: {why}", path.display())));
        let format = match extension(path).as_str() {
            "pgn" => Format::Pgn,
            "sgf" => Format::Sgf,
            "html" | "htm" => Format::Html(Box::default()),
            "svg" => Format::Svg,
            "png" => Format::Png,
            _ => return refuse("the name must end in .pgn, .sgf, .html, .svg or .png"),
        };
        if path.canonicalize().is_ok_and(|path| input.canonicalize().is_ok_and(|i| i == path)) {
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
            Format::Svg => Diagram::of_game(record.game()).svg()?.into_bytes(),
            Format::Png => Diagram::of_game(record.game()).png()?,
            Format::Html(viewer) => {
                viewer.add(record);
                return Ok(());
            }
        };
        Ok(self.file.add(|file| file.write_all(&bytes))?)
    }

    pub(super) fn finish(mut self, games: u64) -> anyhow::Result<()> {
        if let Format::Html(viewer) = &self.format {
            self.file.add(|file| file.write_all(viewer.page(&self.title).as_bytes()))?;
        }
        self.file.finish()?;
        note!("Wrote {} from {}", self.path.display(), counted(games, "game"));
        Ok(())
    }
}
