//! The file that `--out` names.

use std::{
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};
use loa_plot::{Diagram, Viewer};
use loa_records::Record;
use tempfile::NamedTempFile;

use crate::{
    board::counted,
    failure::bad_input,
    output::note,
    records::{draft_of, extension},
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
    file: BufWriter<NamedTempFile>,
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
        Ok(Self { format, path: path.to_owned(), title, file: BufWriter::new(draft_of(path)?) })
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
        self.file.write_all(&bytes).with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub(super) fn finish(mut self, games: usize) -> anyhow::Result<()> {
        let failed = || format!("cannot write {}", self.path.display());
        if let Format::Html(viewer) = &self.format {
            self.file.write_all(viewer.page(&self.title).as_bytes()).with_context(failed)?;
        }
        let file = self.file.into_inner().map_err(|e| e.into_error()).with_context(failed)?;
        file.persist(&self.path).with_context(failed)?;
        note!("Wrote {} from {}", self.path.display(), counted(games, "game"));
        Ok(())
    }
}
