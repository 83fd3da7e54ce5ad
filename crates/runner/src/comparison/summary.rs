//! What one variant's games come to.

use std::{collections::BTreeMap, path::Path};

use loa_core::{Color, Position, Rules};
use loa_files::derive_seed;
use loa_records::Termination;
use loa_stats::{ByOpening, Fingerprint, Pair, ResultsBuilder, Score};

use crate::{Manifest, Result, folder::stored::StoredGames, play::score::paired_game};

/// How the games went in one variant.
#[derive(Clone, Debug)]
pub(super) struct VariantSummary {
    /// The rules.
    pub(super) rules: Rules,
    /// The position that its openings start from.
    pub(super) layout: Position,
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
}

/// The scores that variants are compared by.
#[derive(Clone, Debug, Default)]
pub(super) struct Measures {
    pub(super) first_player: ByOpening,
    pub(super) draws: ByOpening,
    /// With each one's score and its interval.
    pub(super) agents: Vec<(String, ByOpening, Score)>,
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

pub(super) fn summarize(dir: &Path) -> Result<(VariantSummary, Measures)> {
    let manifest = Manifest::read(dir)?;
    let mut stored = StoredGames::open(dir)?;
    let (mut results, mut endings) = (ResultsBuilder::default(), BTreeMap::new());
    let (mut games, mut draws, mut plies) = (0, 0, 0);
    let (mut measures, mut agents) =
        (Measures::default(), vec![ByOpening::default(); manifest.agents.len()]);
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
        for game in &pair {
            let points = |color: Color| color.points(game.verdict.winner());
            measures.first_player.add(opening, points(game.start.turn()));
            measures.draws.add(opening, game.verdict.winner().is_none().into());
            for (name, color) in game.names.iter().zip(Color::ALL) {
                index(name).into_iter().for_each(|agent| agents[agent].add(opening, points(color)));
            }
        }
        // With the colours' names swapped, so are the players'.
        let players =
            players.map(|(a, b)| if first.start.turn() == Color::Black { (a, b) } else { (b, a) });
        let pair = Pair::new(Some(opening), paired);
        results.add(players.map(|(a, b)| [a as u16, b as u16]), first.pair, pair);
    }
    let results = results.finish(manifest.agents.len());
    let scored = agents.into_iter().enumerate().filter(|_| !manifest.is_self_play());
    measures.agents = scored
        .map(|(at, scores)| (manifest.agents[at].name.clone(), scores, results.score(at)))
        .collect();
    let summary = VariantSummary {
        rules: manifest.rules(),
        layout: manifest.layout,
        games,
        first_player: results.black_score(),
        caveats: crate::report(dir, None)?.caveats(),
        draws,
        mean_plies: plies as f64 / games.max(1) as f64,
        endings,
    };
    Ok((summary, measures))
}
