//! The pass over the rows, which matches games into pairs and spots repeats.

use std::{
    collections::{BTreeMap, HashMap, HashSet, btree_map::Entry},
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

use loa_core::Color;
use loa_records::{GameRow, GamesReader, ReadError};
use loa_stats::GameResult;

use super::{Agent, Summary, count};
use crate::Viewer;

/// Ratings take time that grows with the cube of this.
const MAX_AGENTS: usize = 500;
const MAX_NAME_BYTES: usize = 4096;

impl Summary {
    /// Reads any CSV file with `black`, `white` and `winner` columns.
    ///
    /// Two games form a pair if they have the same `pair` and the same agents in swapped colours.
    /// With a `moves` column, a pair or single game that repeats an earlier one narrows no interval.
    pub fn read(path: &Path) -> Result<Self, ReadError> {
        let mut rows = GamesReader::open(path)?;
        let mut pass = Pass::default();
        let mut viewer = Viewer::for_report();
        while let Some(row) = rows.next_row()? {
            viewer.add_row(&row);
            pass.add_row(&row)?;
        }
        for game in std::mem::take(&mut pass.awaiting_partner).into_values() {
            pass.add_single(game);
        }
        Ok(Self { torn_line: rows.torn_line(), viewer: viewer.fragment(), ..pass.summary })
    }
}

#[derive(Clone, Copy)]
struct Played {
    /// Black's place among the agents, then White's.
    players: [usize; 2],
    for_black: GameResult,
    /// None if the moves are not on record.
    fingerprint: Option<u64>,
    is_repeat: bool,
}

#[derive(Default)]
struct Pass {
    summary: Summary,
    indices: HashMap<String, usize>,
    awaiting_partner: BTreeMap<(u64, usize, usize), Played>,
    /// Fingerprints of games and of pairs.
    seen: HashSet<u64>,
}

impl Pass {
    fn add_row(&mut self, row: &GameRow<'_>) -> Result<(), ReadError> {
        let for_black = match row.winner() {
            Some(Color::Black) => GameResult::Win,
            Some(Color::White) => GameResult::Loss,
            None => GameResult::Draw,
        };
        if let Some(plies) = row.plies() {
            *self.summary.lengths.entry(plies).or_default() += 1;
        }
        if let Some(ending) = row.termination() {
            *self.summary.endings.entry((ending, row.winner().is_none())).or_default() += 1;
        }
        let moves = row.moves().filter(|moves| !moves.is_empty());
        let fingerprint = moves.map(|m| hash((row.black(), row.white(), row.fen(), m, for_black)));
        let is_repeat = fingerprint.is_some_and(|game| !self.seen.insert(game));
        self.summary.games_without_moves += u64::from(moves.is_none());
        if row.black() == row.white() {
            self.summary.self_play_games += 1;
            self.summary.black.add([(for_black, is_repeat)].into_iter(), !is_repeat);
            return Ok(());
        }

        let players @ [black, white] =
            [self.index(row.black(), row)?, self.index(row.white(), row)?];
        if let Some(winner) = row.winner()
            && row.termination().is_some_and(|ending| ending.is_forfeit())
        {
            self.summary.agents[players[(!winner).index()]].forfeits += 1;
        }
        let game = Played { players, for_black, fingerprint, is_repeat };
        let key = row.pair().map(|pair| (pair, black.min(white), black.max(white)));
        match key.map(|key| self.awaiting_partner.entry(key)) {
            Some(Entry::Vacant(entry)) => drop(entry.insert(game)),
            Some(Entry::Occupied(entry)) if entry.get().players != players => {
                let partner = entry.remove();
                self.add_pair([partner, game]);
            }
            _ => self.add_single(game),
        }
        Ok(())
    }

    fn index(&mut self, name: &str, row: &GameRow<'_>) -> Result<usize, ReadError> {
        if let Some(&index) = self.indices.get(name) {
            return Ok(index);
        }
        let index = self.indices.len();
        if index == MAX_AGENTS {
            return Err(row.error(format!("a report can rate no more than {MAX_AGENTS} agents")));
        }
        if name.len() > MAX_NAME_BYTES {
            return Err(row.error(format!("a name is longer than {MAX_NAME_BYTES} bytes")));
        }
        self.indices.insert(name.to_owned(), index);
        self.summary.agents.push(Agent { name: name.to_owned(), ..Agent::default() });
        Ok(index)
    }

    fn add_single(&mut self, game: Played) {
        self.add(&[game], !game.is_repeat);
    }

    fn add_pair(&mut self, games: [Played; 2]) {
        let fingerprints = games[0].fingerprint.zip(games[1].fingerprint);
        let is_new = fingerprints.is_none_or(|(a, b)| self.seen.insert(hash((a.min(b), a.max(b)))));
        self.add(&games, is_new);
    }

    fn add(&mut self, games: &[Played], is_new: bool) {
        let result = |game: &Played, agent: usize| match game.players[0] == agent {
            true => game.for_black,
            false => game.for_black.reversed(),
        };
        let results = |agent| games.iter().map(move |game| (result(game, agent), game.is_repeat));
        let summary = &mut self.summary;
        let players @ [a, b] = games[0].players;
        summary.pairings.entry((a.min(b), a.max(b))).or_default().add(results(a.min(b)), is_new);
        summary.black.add(games.iter().map(|game| (game.for_black, game.is_repeat)), is_new);
        for index in players {
            let agent = &mut summary.agents[index];
            agent.record.add(results(index), is_new);
            agent.history.record(agent.record.tally);
            for game in games {
                let tally = &mut agent.by_color[usize::from(game.players[1] == index)];
                count(tally, [result(game, index)].into_iter(), !game.is_repeat);
            }
        }
    }
}

/// 64 bits: among ten million games, the chance that any two collide is below 1 in 100,000.
fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
