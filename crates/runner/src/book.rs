//! Making openings that tell agents apart.
//!
//! A lopsided opening gives its two games to the same colour whoever is stronger, so that pair says
//! nothing. This searches many random openings, and keeps the most even.

use std::{collections::BinaryHeap, ops::ControlFlow};

use loa_agents::{PreparedAgent, Rng, Score, rand::SeedableRng};
use loa_core::{Game, Position, Rules};
use loa_files::{counted, derive_seed, refuse};

use crate::{Cancel, Error, Openings, Result, Workers, limits};

const MOST_CANDIDATES: u64 = 5_000_000;

/// How to make a [`Book`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BookOptions {
    /// The openings wanted.
    pub count: u64,
    /// How many are searched for each one kept.
    pub candidates: u64,
    /// The plies of each.
    pub plies: u32,
    /// The position that they start from.
    pub layout: Position,
    /// The rules that they are searched under.
    pub rules: Rules,
    /// Decides the candidates.
    pub seed: u64,
    /// The threads and the stop flag.
    pub workers: Workers,
}

impl Default for BookOptions {
    fn default() -> Self {
        let (layout, rules, workers) = Default::default();
        Self { count: 1000, candidates: 10, plies: 4, layout, rules, seed: 0, workers }
    }
}

/// Even openings, distinct up to symmetry and in random order, so that any part is a fair sample.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Book {
    /// The openings.
    pub openings: Openings,
    /// How many were searched.
    pub searched: u64,
    /// The largest lead that any of them gives a side, in points.
    pub largest_lead: u32,
}

impl Book {
    /// Has `agent` judge each candidate. It tells `report` how many are done, how many are due, and
    /// the largest lead among those kept so far.
    pub fn search(
        agent: &PreparedAgent,
        options: &BookOptions,
        mut report: impl FnMut(u64, u64, u32) + Send,
    ) -> Result<Self> {
        let &BookOptions { count, candidates, plies, layout, rules, seed, .. } = options;
        if !(1..=limits::BOOK_OPENINGS as u64).contains(&count) {
            refuse!("a book holds from 1 to {} openings, not {count}", limits::BOOK_OPENINGS);
        }
        let wanted = count.saturating_mul(candidates);
        if !(1..=MOST_CANDIDATES).contains(&wanted) {
            refuse!("that makes {wanted} candidates, and there may be from 1 to {MOST_CANDIDATES}");
        }
        // A stream of its own, so that a run with the same seed and random openings has other ones.
        let all = Openings::random(layout, rules, plies, derive_seed(seed, &["book"], 0), wanted)?;
        let (searched, mut leads) = (all.count(), BinaryHeap::new());
        options.workers.for_agents([agent])?.in_order(
            0..searched,
            |number, cancel| {
                let seed = derive_seed(seed, &["book", "search"], number);
                Ok((number, lead_in(&all.game(number), agent, seed, cancel)?))
            },
            |(number, lead)| {
                leads.extend(lead.map(|lead| (lead, number)));
                if leads.len() as u64 > count {
                    leads.pop();
                }
                report(number + 1, searched, leads.peek().map_or(0, |&(lead, _)| lead));
                Ok(ControlFlow::Continue(()))
            },
        )?;
        if (leads.len() as u64) < count {
            let found = counted(leads.len() as u64, "opening");
            refuse!(
                "there are only {found} of {plies} plies that are not proved won; take more plies, or fewer openings"
            );
        }
        let mut leads = leads.into_sorted_vec();
        let largest_lead = leads.last().map_or(0, |&(lead, _)| lead);
        leads.sort_unstable_by_key(|&(_, number)| number);
        let openings = Openings::book(rules, leads.iter().map(|&(_, number)| all.game(number)))?;
        Ok(Self { openings, searched, largest_lead })
    }
}

/// How far either side is ahead, in points. There is none if the game is proved won.
fn lead_in(game: &Game, agent: &PreparedAgent, seed: u64, cancel: &Cancel) -> Result<Option<u32>> {
    let mut player = agent.spawn(Rng::seed_from_u64(seed)).map_err(Error::failed)?;
    let choice = player.choose(game, &cancel.stopping(agent.limits())).map_err(Error::failed)?;
    match choice.score {
        Some(Score::Points(points)) => Ok(Some(points.unsigned_abs())),
        Some(_) => Ok(None),
        None => refuse!("{} gives no scores, so it cannot judge openings", agent.spec().kind()),
    }
}
