//! Reading any folder of results, and writing its report.

use std::path::{Path, PathBuf};

use loa_agents::Registry;
use loa_files::{Contents, MANIFEST, Result, refuse};
use loa_plot::{Font, Page, PaperStyle, Report, SprtResult, obstacle_to_report};
use loa_problems::Answers;
use loa_runner::{ComparisonReport, Format, Manifest};
use loa_tune::{SweepReport, Tuned};
use pyo3::prelude::*;

use crate::{
    error::{bad_value, of_library},
    kinds::Runtime,
};

/// What a folder holds, by the name that the package knows it by, and the folders within it.
#[pyfunction]
pub(crate) fn contents(dir: PathBuf) -> PyResult<(&'static str, Vec<PathBuf>)> {
    let contents = Contents::of(&dir).map_err(of_library)?;
    let kind = match contents {
        Contents::Run => match Manifest::read(&dir).map_err(of_library)?.format() {
            Format::SelfPlay => "selfplay",
            _ => "run",
        },
        Contents::Variants(_) => "comparison",
        Contents::Tune => "tune",
        Contents::Sweep(_) => "sweep",
        Contents::Solve => "solve",
        Contents::Problems => "problems",
    };
    Ok((kind, begun_members(&contents)))
}

/// Work that was interrupted has not started them all.
fn begun_members(contents: &Contents) -> Vec<PathBuf> {
    contents.members().iter().filter(|dir| dir.join(MANIFEST).exists()).cloned().collect()
}

/// The file that holds a tune's or a training's result.
#[pyfunction]
pub(crate) fn result_file(dir: PathBuf) -> PyResult<PathBuf> {
    Ok(dir.join(Tuned::read(&dir).map_err(of_library)?.file_name()))
}

enum Findings {
    Run(Box<Report>),
    Comparison(Box<ComparisonReport>),
    Sweep(Box<SweepReport>),
    /// Those whose report is a page alone.
    Page(Box<Page>),
}

impl Findings {
    fn read(dir: &Path, anchor: Option<&str>, registry: &Registry) -> Result<Self> {
        let contents = Contents::of(dir)?;
        Ok(match contents {
            Contents::Run => Self::Run(loa_runner::report(dir, anchor)?.into()),
            Contents::Variants(_) => {
                Self::Comparison(ComparisonReport::read(&begun_members(&contents))?.into())
            }
            Contents::Sweep(_) => {
                Self::Sweep(SweepReport::read(&[dir.to_owned()], registry)?.into())
            }
            Contents::Tune => Self::Page(Tuned::read(dir)?.page().into()),
            Contents::Problems => Self::Page(Answers::read(dir)?.page().into()),
            Contents::Solve => {
                refuse!("{} holds a solve, whose results are in solutions.csv", dir.display())
            }
        })
    }

    fn page(&self) -> Page {
        match self {
            Self::Run(report) => report.page(),
            Self::Comparison(report) => report.page(),
            Self::Sweep(report) => report.page(),
            Self::Page(page) => (**page).clone(),
        }
    }

    /// Writes the tables, the charts and the page, and returns warnings.
    fn write(&self, out: &Path, font: &Font) -> PyResult<Vec<String>> {
        Ok(match self {
            Self::Run(report) => report.write(out, font)?,
            Self::Comparison(report) => report.write(out, font).map_err(of_library)?,
            Self::Sweep(report) => report.write(out, font)?,
            Self::Page(page) => page.write(out, font)?,
        })
    }
}

/// The report on one folder as it stands now, or on several runs together.
#[pyclass(module = "loa._loa", frozen)]
pub(crate) struct FolderReport {
    findings: Findings,
    /// The one folder that it is of.
    dir: Option<PathBuf>,
}

/// What `loa.Run` and `loa.JointRuns` are made from.
#[derive(IntoPyObject)]
struct Ratings {
    /// As CSV.
    standings: Vec<u8>,
    pairings: Vec<u8>,
    sprt: Option<SprtFields>,
}

/// The fields of `loa.Sprt`.
#[derive(IntoPyObject)]
struct SprtFields {
    agent: String,
    model: String,
    elo0: f64,
    elo1: f64,
    games: u64,
    llr: f64,
    lower: f64,
    upper: f64,
    verdict: String,
}

impl From<SprtResult> for SprtFields {
    fn from(SprtResult { test, agent, games, llr, verdict, .. }: SprtResult) -> Self {
        let (model, (lower, upper)) = (test.model().to_string(), test.bounds());
        let (elo0, elo1) = (test.elo0(), test.elo1());
        Self { agent, model, elo0, elo1, games, llr, lower, upper, verdict }
    }
}

/// The attributes of `loa._reports._Paper`.
#[derive(FromPyObject)]
struct Paper {
    width: f64,
    font_size: Option<f64>,
    outline: bool,
}

#[pymethods]
impl FolderReport {
    #[new]
    fn new(py: Python<'_>, dirs: Vec<PathBuf>, anchor: Option<&str>) -> PyResult<Self> {
        let registry = Runtime::new(py, Vec::new()).registry;
        if let [dir] = dirs.as_slice() {
            let findings =
                py.detach(|| Findings::read(dir, anchor, &registry)).map_err(of_library)?;
            return Ok(Self { findings, dir: Some(dir.clone()) });
        }
        let report = py.detach(|| loa_runner::joint_report(&dirs, anchor, &registry));
        Ok(Self { findings: Findings::Run(report.map_err(of_library)?.into()), dir: None })
    }

    fn ratings(&self) -> PyResult<Ratings> {
        let Findings::Run(report) = &self.findings else {
            return Err(bad_value("only a run rates its agents"));
        };
        Ok(Ratings {
            standings: report.standings_csv()?,
            pairings: report.pairings_csv()?,
            sprt: report.sprt_result().map(SprtFields::from),
        })
    }

    /// The title, and the paragraphs of the answer.
    fn answer(&self, py: Python<'_>) -> (String, Vec<String>) {
        let page = py.detach(|| self.findings.page());
        (page.title().to_owned(), page.answers())
    }

    fn main_chart(&self, py: Python<'_>) -> PyResult<Option<String>> {
        Ok(py.detach(|| self.findings.page().main_chart(&Font::default()))?)
    }

    /// Writes the tables that are worked out from the games.
    fn write_tables(&self, out: PathBuf) -> PyResult<()> {
        match &self.findings {
            Findings::Run(report) => Ok(report.write_tables(&out)?),
            Findings::Comparison(report) => report.write_tables(&out).map_err(of_library),
            Findings::Sweep(report) => Ok(report.write_tables(&out).map(drop)?),
            Findings::Page(_) => Ok(()),
        }
    }

    /// Writes it, with the files for a paper if they are asked for, and returns warnings.
    fn write(
        &self,
        py: Python<'_>,
        out: PathBuf,
        font: Option<PathBuf>,
        paper: Option<Paper>,
    ) -> PyResult<Vec<String>> {
        let font = font.as_deref().map_or_else(|| Ok(Font::default()), Font::load);
        let font = font.map_err(bad_value)?;
        let style = paper.map(|it| PaperStyle::new(it.width, it.font_size, it.outline));
        let style = style.transpose().map_err(bad_value)?;
        if let Some(obstacle) = obstacle_to_report(&out, self.dir.as_deref(), style.is_some()) {
            return Err(bad_value(format!("{obstacle}; pass another `out`")));
        }
        py.detach(|| {
            let mut warnings = self.findings.write(&out, &font)?;
            if let Some(style) = style {
                warnings.extend(self.findings.page().write_paper(&out, &font, style)?);
            }
            Ok(warnings)
        })
    }
}
