//! From pairs in any order to pairings and clusters.

use super::{Entry, Pairing, Results};
use crate::{Fingerprint, Pair, PairCounter, Tally};

/// Gathers the pairs of a tournament, in 40 bytes each.
#[derive(Debug, Default)]
pub struct ResultsBuilder {
    entries: Vec<Entry>,
}

impl ResultsBuilder {
    /// Adds a pair, in which the first of `players` has Black first. Players are numbered from 0,
    /// and None stands for games with one name on both sides, which count only by colour.
    ///
    /// `number` is the pair's place in the order of play.
    pub fn add(&mut self, players: Option<[u16; 2]>, number: u64, pair: Pair) {
        let [a, b] = players.unwrap_or([u16::MAX; 2]);
        self.entries.push(Entry {
            pair: if a > b { pair.reversed() } else { pair },
            pairing: u32::from(a.min(b)) << 16 | u32::from(a.max(b)),
            number: number.try_into().unwrap_or(u32::MAX),
        });
    }

    /// Finds the repeats and the clusters. Every player must be below `players`.
    pub fn finish(self, players: usize) -> Results {
        let mut entries = self.entries;
        entries.sort_unstable_by_key(|e| {
            (e.pairing, e.pair.opening, e.pair.repeat_key(), e.number, e.pair.fingerprints)
        });
        let mut pairings = Vec::new();
        for entries in entries.chunk_by_mut(|a, b| a.pairing == b.pairing) {
            let key = entries[0].pairing as usize;
            entries.iter_mut().for_each(|entry| entry.pairing = pairings.len() as u32);
            mark_repeats(entries);
            let players = [key >> 16, key & 0xffff];
            pairings.push(Pairing::of((key != u32::MAX as usize).then_some(players), entries));
            assign_clusters(entries);
        }
        entries.sort_unstable_by_key(|entry| (entry.cluster(), entry.pairing, entry.number));
        let mut by_player = vec![Vec::new(); players];
        for (index, entry) in (0..).zip(&entries) {
            for player in pairings[entry.pairing as usize].players.into_iter().flatten() {
                by_player[player].push(index);
            }
        }
        Results { entries, pairings, by_player }
    }
}

fn is_replay(a: &Entry, b: &Entry) -> bool {
    a.pair.repeat_key().is_some_and(|key| b.pair.repeat_key() == Some(key))
}

/// Marks the repeats of one pairing. Each comes right after the pair that it repeats.
fn mark_repeats(entries: &mut [Entry]) {
    let mut counter = PairCounter::default();
    for replays in entries.chunk_by_mut(is_replay) {
        // No opening comes up again, so the counter need not grow.
        counter.first_games.clear();
        for Entry { pair, .. } in replays {
            pair.is_repeat = pair.is_twin || counter.add(pair);
        }
    }
    if counter.uses_chance {
        // The same games under the same number were not played twice: the file holds them twice.
        let mut previous: Option<Entry> = None;
        for entry in entries {
            entry.pair.is_repeat = entry.pair.is_twin
                || previous.is_some_and(|previous| {
                    is_replay(&previous, entry)
                        && (previous.number, previous.pair.fingerprints)
                            == (entry.number, entry.pair.fingerprints)
                });
            previous = Some(*entry);
        }
    }
}

/// Puts each pair's cluster in place of its opening. A repeat joins the pair that it repeats.
fn assign_clusters(entries: &mut [Entry]) {
    let mut observations: Vec<_> = entries.chunk_by_mut(|_, next| next.pair.is_repeat).collect();
    observations.sort_unstable_by_key(|group| (group[0].pair.opening, group[0].number));
    let mut previous = None;
    for group in observations {
        let Entry { pair, pairing, number } = group[0];
        // Each pass through the openings is a new draw for those who use chance. Pairs that name no
        // opening are taken to follow one list, which costs little precision if they do not.
        let pass = match previous {
            Some((opening, pass)) if opening == pair.opening => pass + 1,
            _ => 0_u32,
        };
        previous = Some((pair.opening, pass));
        let cluster = match pair.opening.is_none() && pair.for_black.contains(&None) {
            true => Fingerprint::of((pairing, pass, number)),
            false => Fingerprint::of((pair.opening, pass)),
        };
        group.iter_mut().for_each(|entry| entry.pair.opening = Some(cluster));
    }
}

impl Pairing {
    fn of(players: Option<[usize; 2]>, entries: &[Entry]) -> Self {
        let (mut tally, mut games) = (Tally::new(), Vec::new());
        let mut mirrored_pairs = 0;
        for Entry { pair, .. } in entries {
            tally.add(pair.results(), pair.is_repeat);
            games.extend(pair.fingerprints.into_iter().flatten());
            mirrored_pairs += u64::from(matches!(pair.fingerprints, [Some(a), Some(b)] if a == b));
        }
        let recorded = games.len();
        games.sort_unstable();
        games.dedup();
        let distinct_games = tally.games() - (recorded - games.len()) as u64;
        let openings = entries.chunk_by(|a, b| a.pair.opening == b.pair.opening).count();
        // Those that name none are sorted first.
        let are_reused = entries[0].pair.opening.is_some() && openings < entries.len();
        let reused_openings = are_reused.then_some(openings as u64);
        Self { players, tally, distinct_games, mirrored_pairs, reused_openings }
    }
}
