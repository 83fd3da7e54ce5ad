//! A manifest made ready to play or to check games against.

use std::{iter, path::Path, time::Duration};

use loa_agents::PreparedAgent;
use loa_files::{counted, refuse};
use loa_records::NewRow;
use loa_stats::Pair;

use super::{
    forfeits::write_forfeit,
    log::Rows,
    positions::GamePositions,
    stored::{StoredGame, StoredGames, expect},
    timings::write_timing,
};
use crate::{
    Cancel, Error, ErrorKind, Manifest, Openings, PlayedGame, Result, Usage,
    experiment::schedule::{Fixture, Schedule},
    play::score::{pair_of, points_of},
};

/// Enough to learn whether short openings run out, and few enough for any run to start at once.
const PLIES_DRAWN_AHEAD: u64 = 2_000_000;

#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) manifest: Manifest,
    pub(crate) schedule: Schedule,
    pub(crate) openings: Openings,
}

impl Plan {
    pub(crate) fn new(manifest: Manifest) -> Result<Self> {
        let Manifest { layout, rules, seed, .. } = manifest;
        let openings = manifest.openings.openings(layout, rules, seed, manifest.most_openings())?;
        Ok(Self { schedule: manifest.schedule(), manifest, openings })
    }

    /// Brings an adaptive schedule as far as the folder's games decide it. They are checked later.
    pub(crate) fn following(mut self, dir: &Path) -> Result<Self> {
        if self.schedule.adaptive.is_some() {
            let mut games = StoredGames::open(dir)?.whole_lines_only();
            while let Some(Ok(pair)) = games.next_pair(2) {
                self.schedule.record(points_of(pair.iter().map(|game| game.verdict)));
            }
        }
        Ok(self)
    }

    /// Refuses self-play that is bound to repeat its games.
    pub(crate) fn check_variety(&self) -> Result<()> {
        let Manifest { agents, random_moves, games, .. } = &self.manifest;
        if self.manifest.is_self_play()
            && agents[0].stored.is_deterministic()
            && random_moves.is_none()
        {
            let exist = self.openings.count_up_to(*games);
            if exist < *games {
                refuse!(
                    "{} plays deterministically, so after the {} that there are, its games would be \
                     repeats; play no more games than that, or take more openings or some random moves",
                    agents[0].name,
                    counted(exist, "distinct opening")
                );
            }
        }
        Ok(())
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let wanted = self.schedule.openings;
        let counted = wanted.min(PLIES_DRAWN_AHEAD / self.openings.get(0).1.len().max(1) as u64);
        let (exist, mut warnings) = (self.openings.count_up_to(counted), Vec::new());
        if exist < counted {
            let effect = match self.manifest.is_self_play() {
                true => "only chance will keep the games from one opening apart",
                false => "deterministic agents will repeat their games, which adds no evidence",
            };
            warnings.push(format!(
                "{} games need {wanted} openings and there are only {exist}, so they go round \
                 again; {effect}",
                self.manifest.games
            ));
        }
        warnings.extend(self.manifest.openings.warning_on_order(wanted));
        if self.schedule.games() == 0 {
            warnings
                .push(format!("this shard is empty: there are only {wanted} openings to share"));
        }
        warnings
    }

    /// The games of pair `pair` of this share.
    pub(crate) fn pair(&self, pair: u64) -> impl Iterator<Item = Fixture> {
        self.schedule.rows_of(pair).map(|row| self.schedule.fixture(row))
    }

    /// The games of pair `pair`, if there is a test to give them to.
    pub(crate) fn for_sprt(&self, pair: u64, games: &[PlayedGame]) -> Option<Pair> {
        let first = self.manifest.sprt.and_then(|_| self.pair(pair).next())?;
        Some(pair_of(self.openings.get(first.opening), games.try_into().ok()?))
    }

    pub(crate) fn play(
        &self,
        fixture: Fixture,
        agents: [&PreparedAgent; 2],
        cancel: &Cancel,
    ) -> Result<PlayedGame> {
        let Manifest { random_moves, record_moves, .. } = self.manifest;
        let explorers = random_moves.map(|chance| agents.map(|it| it.with_random_moves(chance)));
        let [black, white] = explorers.as_ref().map_or(agents, <[_; 2]>::each_ref);
        let margin = Duration::from_millis(self.manifest.time_margin.unwrap_or(0));
        let referee = cancel.referee(black, white).ending_by(margin, self.manifest.adjudication);
        let referee = referee.take_notes(record_moves || self.manifest.is_self_play());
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
            .pair(self.schedule.pair_of(fixture))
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
        for note in played.notes.iter().filter(|_| self.manifest.record_moves) {
            note.write_to(&mut rows.moves, fixture.game, &played.game);
        }
    }

    /// How many moves the agents played.
    pub(crate) fn moves_in(&self, fixture: Fixture, played: &PlayedGame) -> u64 {
        (played.game.moves().len() - self.openings.get(fixture.opening).1.len()) as u64
    }

    /// The positions of the game in row `row`, which take its notes.
    pub(crate) fn positions(&self, row: u64, played: &mut PlayedGame) -> GamePositions {
        let Fixture { game: number, opening, .. } = self.schedule.fixture(row);
        let positions = played.take_positions(number as u32, self.openings.get(opening).1.len());
        GamePositions { row, number, positions }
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
        let game = stored
            .replay(rules, |game| self.manifest.off_the_board(fixture, game, stored.verdict))?;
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
            notes: Vec::new(),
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
        expect("pair", stored.pair, self.schedule.pair_of(fixture))?;
        expect("black", stored.names[0].as_str(), black)?;
        expect("white", stored.names[1].as_str(), white)?;
        expect("seed", stored.seed, self.schedule.seed_of(fixture))?;
        Ok(fixture)
    }
}

pub(crate) fn damaged(path: &Path, stored: &StoredGame, fault: &str) -> Error {
    let (path, StoredGame { line, number, .. }) = (path.display(), stored);
    Error::bad_input(format!("{path}, line {line}, game {number}: {fault}"))
}
