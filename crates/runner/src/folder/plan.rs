//! A manifest made ready to play or to check games against.

use std::{iter, ops::ControlFlow, path::Path};

use loa_agents::PreparedAgent;
use loa_files::refuse;
use loa_records::NewRow;
use loa_stats::Pair;

use super::{
    forfeits::write_forfeit,
    log::{Rows, Verbatim},
    stored::{StoredGame, StoredGames, expect},
    timings::write_timing,
};
use crate::{
    Cancel, Error, ErrorKind, Manifest, Openings, PlayedGame, Referee, Result, Usage, Workers,
    experiment::schedule::{Fixture, Schedule},
    play::score::pair_of,
    sprt::SprtState,
};

/// Enough to learn whether short openings run out, and few enough for any run to start at once.
const PLIES_DRAWN_AHEAD: u64 = 2_000_000;

#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) manifest: Manifest,
    pub(crate) schedule: Schedule,
    pub(crate) openings: Openings,
}

/// The whole pairs that a games.csv holds.
#[derive(Debug, Default)]
pub(crate) struct Verified {
    pub(crate) games: u64,
    /// Their length in the file; `None` if another program has saved it in a form of its own.
    pub(crate) bytes: Option<u64>,
    /// Kept only for an SPRT.
    pub(crate) score: SprtState,
}

impl Plan {
    pub(crate) fn new(manifest: Manifest) -> Result<Self> {
        let Manifest { layout, rules, seed, games, .. } = manifest;
        let openings = manifest.openings.openings(layout, rules, seed, games / 2)?;
        Ok(Self { schedule: manifest.schedule(), manifest, openings })
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let wanted = self.schedule.openings;
        let counted = wanted.min(PLIES_DRAWN_AHEAD / self.openings.get(0).1.len().max(1) as u64);
        let (exist, mut warnings) = (self.openings.count_up_to(counted), Vec::new());
        if exist < counted {
            warnings.push(format!(
                "{} games need {wanted} openings and there are only {exist}, so they go round \
                 again; deterministic agents will repeat their games, which adds no evidence",
                self.manifest.games
            ));
        }
        if self.schedule.games() == 0 {
            warnings
                .push(format!("this shard is empty: there are only {wanted} openings to share"));
        }
        warnings
    }

    /// The two games of pair `pair` of this share.
    pub(crate) fn pair(&self, pair: u64) -> [Fixture; 2] {
        [0, 1].map(|game| self.schedule.fixture(2 * pair + game))
    }

    /// The games of pair `pair`, if there is a test to give them to.
    pub(crate) fn for_sprt(&self, pair: u64, games: &[PlayedGame; 2]) -> Option<Pair> {
        self.manifest.sprt.map(|_| pair_of(self.openings.get(self.pair(pair)[0].opening), games))
    }

    pub(crate) fn play(
        &self,
        fixture: Fixture,
        [black, white]: [&PreparedAgent; 2],
        cancel: &Cancel,
    ) -> Result<PlayedGame> {
        let referee = Referee::new(black, white).cancel_on(cancel);
        let played =
            referee.play(self.openings.game(fixture.opening), self.schedule.seed_of(fixture));
        played.map_err(|error| match error.kind() {
            ErrorKind::Interrupted => error,
            _ => error.within(self.schedule.describe(fixture)),
        })
    }

    pub(crate) fn write(&self, fixture: Fixture, played: &PlayedGame, rows: &mut Rows) {
        let names @ [black, white] = self.schedule.names_in(fixture);
        NewRow::new(fixture.game, black, white, played.game(), played.verdict())
            .opening_plies(self.openings.get(fixture.opening).1.len())
            .seed(played.seed)
            .write_to(&mut rows.games);
        for (name, usage) in iter::zip(names, played.usage) {
            if usage != Usage::default() {
                write_timing(&mut rows.timings, fixture.game, name, usage);
            }
        }
        if let Some(reason) = &played.complaint {
            let (loser, how) = (names[played.game.turn().index()], played.verdict.termination());
            write_forfeit(&mut rows.forfeits, fixture.game, loser, how, reason);
        }
    }

    /// Whether the row is this game, under whatever number.
    pub(crate) fn is_game(&self, fixture: Fixture, stored: &StoredGame) -> bool {
        stored.names == self.schedule.names_in(fixture)
            && stored.seed == self.schedule.seed_of(fixture)
    }

    /// Requires the row to be a legal, finished game from this fixture's opening.
    pub(crate) fn replay(
        &self,
        fixture: Fixture,
        stored: &StoredGame,
    ) -> Result<PlayedGame, String> {
        let (rules, (start, opening)) = (self.manifest.rules, self.openings.get(fixture.opening));
        expect("rules", stored.rules.unwrap_or(rules), rules)?;
        expect("fen", &stored.start, start)?;
        expect("opening_plies", stored.opening_plies, opening.len())?;
        let game = stored.replay(
            rules,
            fixture.agents.map(|at| self.manifest.agents[at].stored.is_external()),
        )?;
        if let Some(ply) = (0..opening.len()).find(|&ply| game.moves().get(ply) != opening.get(ply))
        {
            return Err(format!("ply {} should be the opening's {}", ply + 1, opening[ply]));
        }
        Ok(PlayedGame {
            game,
            verdict: stored.verdict,
            seed: stored.seed,
            usage: Default::default(),
            complaint: None,
        })
    }

    /// Requires the row to carry the numbers, names and seed of row `row` of this share.
    pub(crate) fn identify(&self, row: u64, stored: &StoredGame) -> Result<Fixture, String> {
        if row >= self.schedule.games() {
            return Err(format!("the schedule ends after {} games", self.schedule.games()));
        }
        let fixture = self.schedule.fixture(row);
        let [black, white] = self.schedule.names_in(fixture);
        expect("game", stored.number, fixture.game)?;
        expect("pair", stored.pair, fixture.game / 2)?;
        expect("black", stored.names[0].as_str(), black)?;
        expect("white", stored.names[1].as_str(), white)?;
        expect("seed", stored.seed, self.schedule.seed_of(fixture))?;
        Ok(fixture)
    }

    /// Checks every game in the folder, move by move, and counts them.
    pub(crate) fn check_folder(&self, dir: &Path, workers: &Workers) -> Result<Verified> {
        let mut games = StoredGames::open(dir)?.whole_lines_only();
        let path = games.path.clone();
        if loa_records::is_compressed(&path) {
            refuse!(
                "{} is compressed; gunzip it to resume, extend or merge the run",
                path.display()
            );
        }
        let check = |row, stored: &StoredGame, rows: &mut Rows| {
            let checked = self.identify(row, stored).and_then(|fixture| {
                self.replay(fixture, stored).inspect(|played| self.write(fixture, played, rows))
            });
            checked.map_err(|fault| damaged(&path, stored, &fault))
        };
        let mut held = Verified { bytes: Some(0), ..Verified::default() };
        let mut verbatim = Verbatim::open(&path);
        workers.in_order(
            (0..).zip(iter::from_fn(|| games.next_pair())),
            |(pair, stored), _| {
                let ([first, second], mut rows) = (stored?, Rows::default());
                let played =
                    [check(2 * pair, &first, &mut rows)?, check(2 * pair + 1, &second, &mut rows)?];
                Ok((self.for_sprt(pair, &played), rows.games))
            },
            |(result, rows)| {
                (held.games, held.bytes) = (held.games + 2, verbatim.continues_with(&rows));
                result.into_iter().for_each(|result| held.score.add(&self.manifest, result));
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(held)
    }
}

pub(crate) fn damaged(path: &Path, stored: &StoredGame, fault: &str) -> Error {
    let (path, StoredGame { line, number, .. }) = (path.display(), stored);
    Error::bad_input(format!("{path}, line {line}, game {number}: {fault}"))
}
