//! What one variant's games come to.

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
};

use loa_core::{Color, Position};
use loa_files::derive_seed;
use loa_plot::MatchedResults;
use loa_records::Termination;
use loa_stats::{ByOpening, Fingerprint, Measure, Pair, ResultsBuilder, Score};

use crate::{Manifest, Result, folder::stored::StoredGames, play::score::paired_game};

/// How the games went in one variant.
#[derive(Clone, Debug)]
pub(super) struct VariantSummary {
    pub(super) manifest: Manifest,
    /// The address of its own report, from the comparison's.
    pub(super) page: String,
    /// The games of all pairings.
    pub(super) games: u64,
    /// The score of the side that moves first, whichever agent that was.
    pub(super) first_player: Score,
    /// What weakens these figures, as clauses.
    pub(super) caveats: Vec<String>,
    /// The drawn games.
    pub(super) draws: u64,
    /// The mean length in plies, openings included.
    pub(super) mean_plies: f64,
    /// The games that ended each way.
    pub(super) endings: BTreeMap<Termination, u64>,
    pub(super) openings: HashSet<Fingerprint>,
    /// The figures that variants are compared by, where they have games.
    pub(super) figures: Vec<(Figure, ByOpening)>,
    /// Empty unless agents met only at equal limits.
    pub(super) matched: MatchedResults,
}

impl VariantSummary {
    pub(super) fn figure(&self, wanted: &Figure) -> Option<&ByOpening> {
        self.figures.iter().find(|(figure, _)| figure == wanted).map(|(_, scores)| scores)
    }
}

/// What variants are compared by.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Figure {
    FirstPlayer,
    Draws,
    Agent(String),
}

/// `8x8`, `scrambled-eggs`, or a size with a hash of the FEN.
pub fn layout_name(layout: &Position) -> String {
    let size = layout.size();
    if *layout == Position::scrambled_eggs() {
        "scrambled-eggs".to_owned()
    } else if Position::standard(size).is_ok_and(|standard| standard == *layout) {
        format!("{size}x{size}")
    } else {
        format!("{size}x{size}-{:06x}", derive_seed(0, &[&layout.short_fen()], 0) >> 24)
    }
}

pub(super) fn summarize(dir: &Path) -> Result<VariantSummary> {
    let manifest = Manifest::read(dir)?;
    let mut stored = StoredGames::open(dir)?;
    let (mut results, mut endings) = (ResultsBuilder::default(), BTreeMap::new());
    let (mut games, mut draws, mut plies) = (0, 0, 0);
    let mut openings = HashSet::new();
    while let Some(pair) = stored.next_pair(manifest.format.games_per_pair()).transpose()? {
        // The statistics are told that Black is whoever moves first.
        let paired = [0, 1].map(|half| {
            let game = pair.get(half)?;
            *endings.entry(game.verdict.termination()).or_default() += 1;
            (games, plies) = (games + 1, plies + game.plies);
            draws += u64::from(game.verdict.winner().is_none());
            Some(paired_game(game.start.turn(), game.verdict, (game.start, &game.moves)))
        });
        let first = &pair[0];
        let opening: Vec<_> = first.moves.split_whitespace().take(first.opening_plies).collect();
        let index = |name: &String| manifest.agents.iter().position(|agent| agent.name == *name);
        let players = index(&first.names[0]).zip(index(&first.names[1])).filter(|(a, b)| a != b);
        let opening = Fingerprint::of((first.start, opening));
        openings.insert(opening);
        // With the colours' names swapped, so are the players'.
        let players =
            players.map(|(a, b)| if first.start.turn() == Color::Black { (a, b) } else { (b, a) });
        let pair = Pair::new(Some(opening), paired);
        results.add(players.map(|(a, b)| [a as u16, b as u16]), first.pair, pair);
    }
    let results = results.finish(manifest.agents.len());
    let mut measures =
        vec![(Figure::FirstPlayer, Measure::BlackScore), (Figure::Draws, Measure::Draws)];
    for (index, agent) in manifest.agents.iter().enumerate() {
        measures.push((Figure::Agent(agent.name.clone()), Measure::ScoreOf(index)));
    }
    let figures =
        measures.into_iter().filter_map(|(figure, it)| Some((figure, results.by_opening(it)?)));
    let report = crate::report(dir, None)?;
    Ok(VariantSummary {
        page: format!("{}/report.html", dir.file_name().unwrap_or_default().display()),
        games,
        first_player: results.black_score(),
        caveats: report.caveats(),
        draws,
        mean_plies: plies as f64 / games.max(1) as f64,
        endings,
        openings,
        figures: figures.collect(),
        matched: report.matched().clone(),
        manifest,
    })
}
