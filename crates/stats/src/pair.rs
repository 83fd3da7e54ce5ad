//! Pairs of games, and the one rule that says which of them are repeats.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    num::NonZeroU64,
};

use crate::{GameResult, Tally};

/// Stands for a game or an opening. Among ten million, the chance that any two collide is below 1
/// in 100,000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(NonZeroU64);

impl Fingerprint {
    /// Equal values have equal fingerprints.
    pub fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(NonZeroU64::new(hasher.finish()).unwrap_or(NonZeroU64::MIN))
    }
}

/// One game of a [`Pair`].
#[derive(Clone, Copy, Debug)]
pub struct PairedGame {
    /// How it went for Black.
    pub for_black: GameResult,
    /// Of its start, moves and result but not of its players' names. None if they are not on record.
    pub fingerprint: Option<Fingerprint>,
    /// Whether it was lost by a fault, and so says nothing of how the players choose their moves.
    pub is_forfeit: bool,
}

/// The games that two players had from one opening with colours swapped. Either may be missing.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    // Arrays of fields, since a million games are held this way and a `PairedGame` is half padding.
    pub(crate) opening: Option<Fingerprint>,
    pub(crate) for_black: [Option<GameResult>; 2],
    pub(crate) fingerprints: [Option<Fingerprint>; 2],
    forfeits: [bool; 2],
    pub(crate) is_twin: bool,
    pub(crate) is_repeat: bool,
}

impl Pair {
    /// The first player has Black in the first game. `opening` is None if it is not on record.
    pub fn new(opening: Option<Fingerprint>, games: [Option<PairedGame>; 2]) -> Self {
        Self {
            opening,
            for_black: games.map(|game| Some(game?.for_black)),
            fingerprints: games.map(|game| game?.fingerprint),
            forfeits: games.map(|game| game.is_some_and(|game| game.is_forfeit)),
            is_twin: false,
            is_repeat: false,
        }
    }

    /// The same games with no word of their opening, so that equal games are always repeats.
    #[must_use]
    pub fn without_opening(self) -> Self {
        Self { opening: None, ..self }
    }

    /// Says whether an earlier pair had the same players, seeds and opening, under other rules.
    /// Then it is a repeat however it went, and no sign that the players use chance.
    #[must_use]
    pub fn twin_if(self, is_twin: bool) -> Self {
        Self { is_twin, ..self }
    }

    /// The same games with the second player first.
    pub(crate) fn reversed(mut self) -> Self {
        self.for_black.reverse();
        self.fingerprints.reverse();
        self.forfeits.reverse();
        self
    }

    /// The first player's results.
    pub(crate) fn results(&self) -> [Option<GameResult>; 2] {
        [self.for_black[0], self.for_black[1].map(GameResult::reversed)]
    }

    /// What deterministic players' repeats have in common. None if repeats cannot be told.
    pub(crate) fn repeat_key(&self) -> Option<Fingerprint> {
        let has_moves =
            |game: usize| self.for_black[game].is_none() || self.fingerprints[game].is_some();
        (has_moves(0) && has_moves(1))
            .then(|| self.opening.unwrap_or_else(|| Fingerprint::of(self.fingerprints)))
    }
}

/// Counts the pairs of two players as they come.
///
/// So long as each opening has always led to the same games, the players pass for deterministic,
/// and an opening that comes round again is a repeat. Once one has led to different games they use
/// chance. Then every pair is an observation, for how often a game comes up is evidence too.
#[derive(Clone, Debug, Default)]
pub struct PairCounter {
    /// For each opening, its first game with each colour that was not forfeited.
    pub(crate) first_games: HashMap<Fingerprint, [Option<Fingerprint>; 2]>,
    pub(crate) uses_chance: bool,
    if_deterministic: Tally,
    if_stochastic: Tally,
}

impl PairCounter {
    /// Counts a pair, and returns whether it is a repeat should the players prove deterministic.
    pub fn add(&mut self, pair: &Pair) -> bool {
        let mut is_repeat = false;
        if let Some(key) = pair.repeat_key().filter(|_| !self.uses_chance) {
            is_repeat = self.first_games.contains_key(&key);
            let first_games = self.first_games.entry(key).or_default();
            for (side, first) in first_games.iter_mut().enumerate() {
                if let Some(game) = pair.fingerprints[side].filter(|_| !pair.forfeits[side]) {
                    self.uses_chance |= *first.get_or_insert(game) != game;
                }
            }
        }
        self.if_deterministic.add(pair.results(), is_repeat);
        self.if_stochastic.add(pair.results(), false);
        is_repeat
    }

    /// The first player's results so far.
    pub fn tally(&self) -> Tally {
        if self.uses_chance { self.if_stochastic } else { self.if_deterministic }
    }
}
