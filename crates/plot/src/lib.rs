//! Tables, charts and HTML reports from Lines of Action results.
//!
//! A [`Summary`] reads a file of games in one pass, and a [`Report`] turns it into tables, charts
//! and a page. A [`Diagram`] draws a position.
//!
//! ```
//! use loa_plot::{Font, Report, Summary};
//!
//! let folder = tempfile::tempdir()?;
//! let games = folder.path().join("games.csv");
//! std::fs::write(&games, "black,white,winner\nAda,Grace,black\nGrace,Ada,draw\n")?;
//! let report = Report::new("A friendly match", Summary::read(&games)?, Some("Grace"))?;
//! report.write(folder.path(), &Font::default())?;
//! assert_eq!(report.standings().rows()[0][0], "Ada");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chart;
mod destination;
mod diagram;
mod draw;
mod matched;
mod page;
mod public_report;
mod recipes;
mod report;
mod summary;
mod viewer;

pub use diagram::Diagram;
pub use draw::Font;
use loa_files::{counted, grouped};
pub use page::Table;
pub use public_report::Report;
pub use report::UnknownAnchor;
pub use summary::Summary;
// Hidden items join this workspace's crates to each other, and may change in any release.
#[doc(hidden)]
pub use {
    chart::{Chart, IntervalChart, LineChart, Panels, Series},
    destination::obstacle_to_report,
    matched::{Budget, Contender, MatchedResults, Meeting},
    page::{Page, PaperStyle, Provenance, caveat_sentence, listed, quoted},
    recipes::{Measurement, Recipe, Recipes, Trial},
    report::{Effort, FullReport, SprtResult, SprtStatus},
    viewer::{BOARD_FILES, Scores, ShownGame, Viewer, connected_sides},
};
