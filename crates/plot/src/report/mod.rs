//! A run's tables, charts and page.

mod answer;
mod caveats;
mod charts;
mod checkpoints;
mod csv_files;
mod gauntlet;
mod notes;
mod phrases;
mod scaling;
mod self_play;
mod sprt;
mod sweeps;
mod tables;

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

pub(crate) use csv_files::{elo_cells, push_value, score_cells};
use loa_core::did_you_mean;
use loa_files::{Draft, write_atomically};
use loa_stats::{Elo, Ratings, Score};
pub(crate) use phrases::Verdict;
pub use scaling::Effort;
pub use sprt::{SprtResult, SprtStatus};
pub(crate) use tables::percent;

use crate::{
    Font, MatchedResults, Page, Provenance, Recipes, Summary, counted, draw::printable, quoted,
    summary::openings, viewer::games_link,
};

const OPENINGS: &str = "openings.csv";

/// An anchor that is not one of the agents.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownAnchor(String);

/// All that a [`Report`](crate::Report) can be told and asked. Unlike that, it may change in any
/// release.
#[derive(Clone, Debug)]
pub struct FullReport {
    title: String,
    summary: Arc<Summary>,
    ratings: Ratings,
    anchor: Option<usize>,
    /// The agents' places, group by group, strongest first.
    ranking: Vec<usize>,
    scores: Vec<Score>,
    caveats: Vec<String>,
    sprt: Option<sprt::Test>,
    scheduled_games: Option<u64>,
    sweeps: Vec<sweeps::Sweep>,
    efforts: Vec<Effort>,
    families: Vec<scaling::Family>,
    matched: MatchedResults,
    provenance: Option<Provenance>,
    added_warnings: Vec<String>,
}

impl FullReport {
    /// Rates the agents. Ratings average zero unless `anchor` names the agent that is zero.
    pub fn new(title: &str, summary: Summary, anchor: Option<&str>) -> Result<Self, UnknownAnchor> {
        let find = |name: &str| {
            loa_files::find_name(name, summary.agents())
                .ok_or_else(|| unknown_anchor(name, &summary))
        };
        let anchor = anchor.map(find).transpose()?;
        let ratings = summary.results.ratings(anchor);
        // Rounded as printed, so that equal ratings are in order of name however the rows were sorted.
        let rank = |&index: &usize| {
            (-(ratings.elos()[index].value() * 100.0).round() as i64, &summary.agents[index].name)
        };
        let mut groups = ratings.groups().to_vec();
        groups.iter_mut().for_each(|group| group.sort_by_key(rank));
        Ok(Self {
            title: printable(title),
            efforts: vec![Effort::default(); summary.agents.len()],
            families: Vec::new(),
            scores: (0..summary.agents.len()).map(|agent| summary.results.score(agent)).collect(),
            caveats: Vec::new(),
            summary: Arc::new(summary),
            ratings,
            anchor,
            ranking: groups.concat(),
            sprt: None,
            scheduled_games: None,
            sweeps: Vec::new(),
            matched: MatchedResults::default(),
            provenance: None,
            added_warnings: Vec::new(),
        })
    }

    /// Says how many games the run has when finished; with an SPRT, the most.
    pub fn set_scheduled_games(&mut self, games: u64) {
        self.scheduled_games = Some(games);
    }

    /// Gives the run's settings, and the commands that repeat it.
    pub fn set_provenance(&mut self, provenance: Provenance) {
        self.provenance = Some(provenance);
    }

    /// Says that agents met only at equal limits, with these results.
    pub fn set_matched(&mut self, matched: MatchedResults) {
        self.matched = matched;
    }

    /// Those results. They are empty for any other run.
    pub fn matched(&self) -> &MatchedResults {
        &self.matched
    }

    /// The counts that it was made from.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Adds to the [`warnings`](Self::warnings).
    pub fn add_warning(&mut self, warning: String) {
        self.added_warnings.push(printable(&warning));
    }

    /// Writes `standings.csv`, `pairings.csv`, `openings.csv`, `charts/` and `report.html` in `dir`, and returns
    /// warnings about the font.
    pub fn write(&self, dir: &Path, font: &Font) -> io::Result<Vec<String>> {
        self.write_tables(dir)?;
        let mut warnings = self.page().write(dir, font)?;
        if let Some(recipes) = self.recipes() {
            warnings.extend(recipes.write_tables(dir)?);
        }
        Ok(warnings)
    }

    /// Writes only the tables.
    pub fn write_tables(&self, dir: &Path) -> io::Result<()> {
        write_atomically(&dir.join("standings.csv"), &self.standings_csv()?)?;
        write_atomically(&dir.join("pairings.csv"), &self.pairings_csv()?)?;
        self.matched.write_csv(dir)?;
        // Users may have a book of that name there.
        let path = dir.join(OPENINGS);
        if !self.summary.openings.is_empty()
            && (!path.exists() || has_mark(&path, openings::HEADER) == Some(true))
        {
            let mut draft = Draft::of(&path)?;
            draft.add(|file| self.summary.openings.write(file))?;
            draft.finish()?;
        }
        Ok(())
    }

    /// The first file in `dir` that [`write`](Self::write) could replace and no report wrote.
    pub fn foreign_file_in(dir: &Path) -> Option<PathBuf> {
        // The second mark of each table is that of a problem set's report.
        let marks: [(&str, &[&str]); 4] = [
            (
                "standings.csv",
                &[
                    "agent,games,wins,draws,losses,score,elo,elo_low,",
                    "agent,nodes,solved,solved_low,",
                ],
            ),
            (
                "pairings.csv",
                &["agent,opponent,games,distinct_games,", "agent,opponent,nodes,difference,"],
            ),
            (MatchedResults::FILE, &[MatchedResults::MARK]),
            ("report.html", &[r#"<meta name="generator" content="loa">"#]),
        ];
        if marks.iter().all(|(name, _)| !dir.join(name).exists()) {
            let charts = fs::read_dir(dir.join("charts")).ok()?;
            return charts.flatten().map(|chart| chart.path()).min();
        }
        marks.into_iter().find_map(|(name, marks)| {
            let path = dir.join(name);
            marks.iter().all(|mark| has_mark(&path, mark) == Some(false)).then_some(path)
        })
    }

    /// What [`write`](Self::write) makes `report.html` and `charts/` from.
    pub fn page(&self) -> Page {
        let (None, &[_, weaker]) = (self.anchor, &self.ranking[..]) else {
            return self.lay_out(None);
        };
        // About a mean of zero, each of two ratings is only half of the gap between them.
        let anchor = Some(self.sprt.as_ref().map_or(weaker, sprt::Test::baseline));
        let anchored =
            Self { anchor, ratings: self.summary.results.ratings(anchor), ..self.clone() };
        anchored.lay_out(Some(notes::CENTRED_IN_CSV))
    }

    fn lay_out(&self, note_on_ratings: Option<&str>) -> Page {
        let (summary, self_play) = (&self.summary, self.self_play_result());
        let mut page = Page::new(&self.title);
        let recipes = self.recipes();
        for paragraph in recipes.iter().map(Recipes::verdict).chain(self.answer()) {
            page.answer(&paragraph);
        }
        page.set_caveats(&self.caveats());
        let mut legend =
            "A win is 1 point and a draw ½. Brackets and bars are 95% intervals.".to_owned();
        if self_play.is_none() {
            let agents = counted(summary.agents.len() as u64, "agent");
            let links = if summary.viewer.is_some() { notes::LINKS } else { "" };
            legend =
                format!("{} among {agents}. {legend}{links}", counted(summary.games(), "game"));
        }
        page.caveats().text(&legend);
        for warning in self.lesser_warnings() {
            page.warning(&format!("Warning: {warning}."));
        }
        if let Some(recipes) = recipes {
            recipes.add_to(&mut page);
        }
        self.matched.add_to(&mut page);
        if let Some((verdict, trace)) = self.sprt_verdict().zip(self.sprt_trace()) {
            page.heading("SPRT").text(&verdict).caveats();
            self.sprt_explanation().iter().for_each(|text| _ = page.text(text));
            page.chart("sprt", trace);
        }
        if self_play.is_none() {
            self.add_ratings(&mut page, note_on_ratings);
        }
        if summary.games() > 0 {
            page.heading("Play");
            if self_play.is_none() {
                page.chart("running-win-rate", self.running_win_rate());
            }
            page.chart("by-colour", self.by_color());
        }
        if let Some(chart) = self.lengths() {
            page.chart("game-lengths", chart);
        }
        if let Some(chart) = self.endings() {
            page.chart("endings", chart);
        }
        if let Some(viewer) = &summary.viewer {
            page.heading("Games").html(viewer.clone());
        }
        if let Some(provenance) = &self.provenance {
            page.provenance(provenance.clone());
        }
        page
    }

    fn add_ratings(&self, page: &mut Page, note_on_ratings: Option<&str>) {
        let (summary, pairings) = (&self.summary, &self.pairings_table());
        page.heading("Standings").table(&self.standings()).caveats();
        for note in self.notes().iter().map(String::as_str).chain(note_on_ratings) {
            page.text(note);
        }
        if let Some(gauntlet) = self.gauntlet_table() {
            page.table(&gauntlet);
        } else if let Some(steps) = self.steps_table().filter(|_| self.matched.is_empty()) {
            page.text(notes::STEPS).table(&steps);
        }
        page.chart("win-rates", self.win_rates()).chart("ratings", self.ratings_chart());
        if let Some(chart) = self.strength_against_time().filter(|_| self.matched.is_empty()) {
            page.chart("strength-vs-time", chart);
        }
        if let Some((table, chart)) = self.scaling_table().zip(self.scaling_chart()) {
            page.heading("Scaling").chart("scaling", chart).table(&table).text(notes::SCALING);
        }
        let sweeps = self.sweep_charts();
        if !sweeps.is_empty() {
            page.heading("Sweeps");
        }
        for (name, chart) in sweeps {
            page.chart(&name, chart);
        }

        page.heading("Pairings")
            .chart("head-to-head", self.head_to_head())
            .table(pairings)
            .caveats();
        page.text(notes::PAIRINGS);
        let shown = pairings.rows().len();
        if shown < summary.pairings().count() {
            page.text(&format!("These are the first {shown}; pairings.csv has all."));
        }
    }

    /// An agent's name as it is safe to show.
    fn name(&self, index: usize) -> String {
        printable(&self.summary.agents[index].name)
    }

    fn quoted(&self, index: usize) -> String {
        quoted(&self.summary.agents[index].name)
    }

    /// The address of an agent's games, or of a pairing's, if the page has a viewer.
    fn link(&self, agent: usize, opponent: Option<usize>) -> Option<String> {
        let name = |index: usize| self.summary.agents[index].name.as_str();
        self.summary.viewer.as_ref().map(|_| games_link(name(agent), opponent.map(name)))
    }

    fn elo(&self, index: usize) -> Elo {
        self.ratings.elos()[index]
    }

    /// Counted from 1.
    fn group(&self, index: usize) -> usize {
        1 + self.ratings.groups().iter().take_while(|group| !group.contains(&index)).count()
    }

    fn has_groups(&self) -> bool {
        self.ratings.groups().len() > 1
    }
}

/// Whether a file that can be read has `mark` near its start.
fn has_mark(path: &Path, mark: &str) -> Option<bool> {
    let mut head = Vec::new();
    File::open(path).ok()?.take(1024).read_to_end(&mut head).ok()?;
    Some(String::from_utf8_lossy(&head).contains(mark))
}

fn unknown_anchor(name: &str, summary: &Summary) -> UnknownAnchor {
    let hint = did_you_mean(name, summary.agents());
    UnknownAnchor(printable(&format!("the anchor `{name}` played in none of the games{hint}")))
}
