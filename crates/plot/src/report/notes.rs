//! What a reader must know before trusting the numbers.

use std::collections::HashMap;

use loa_stats::Pairing;
use unicode_normalization::UnicodeNormalization;

use super::FullReport;
use crate::{counted, grouped};

pub(super) const PAIRINGS: &str = "Pairs counts the colour-swapped pairs in which the agent \
    scored 0, ½, 1, 1½ and 2 points, less the repeats of deterministic agents. \
    The intervals (Wilson–Wilks) and the likelihood of superiority \
    (LOS) take each pair as one observation. The Elo of a perfect score counts one extra, drawn game.";

pub(super) const STEPS: &str = "Two ratings' intervals can overlap although one agent is surely \
    the stronger, since both hold the doubt about where zero lies. So this table sets each agent \
    against the next: by their own games, or by the joint ratings if they never met.";

pub(super) const SCALING: &str = "A family is the agents that differ only in their limit. Elo per \
    doubling is the least-squares slope of their ratings. Nodes are the limit where that is in \
    nodes, and otherwise the mean searched. For mcts they are simulations. Where an agent won or \
    lost every game, the slope has only a bound.";

pub(super) const LINKS: &str = " An underlined cell of a table, or any cell of the head-to-head chart, \
    leads to its games.";

pub(super) const CENTRED_IN_CSV: &str = "Here one rating is the whole gap between the two. \
    standings.csv and the terminal centre the two on zero, with half of the gap each.";

impl FullReport {
    /// How the figures were reached, in sentences.
    pub fn notes(&self) -> Vec<String> {
        let summary = &self.summary;
        let mut notes =
            vec![format!("Elo is a joint Bradley–Terry rating, {}.", self.zero_point())];
        if self.has_groups() && !self.matched.is_empty() {
            notes.push(
                "Agents met only at equal limits, so ratings compare only within a group."
                    .to_owned(),
            );
        }
        if self.ratings.used_virtual_draws() {
            notes.push(
                "Some agents took every point from others, so maximum likelihood is infinite. \
                 The pairings across each such gap share one virtual draw; the true \
                 gap may be any amount wider."
                    .to_owned(),
            );
        }
        let reused =
            summary.results.pairings().iter().filter_map(|pairing| pairing.reused_openings);
        if let Some(openings) = reused.max() {
            notes.push(format!(
                "Play went round {} more than once, so the figures hold for no others.",
                counted(openings, "opening")
            ));
        }
        if summary.lone_games > 0 {
            notes.push(format!(
                "With no partner and no opening on record, {} taken as independent.",
                match summary.lone_games {
                    1 => "1 game is".to_owned(),
                    games => format!("{} games are", grouped(games)),
                }
            ));
        }
        if summary.games_without_moves > 0 {
            let games = counted(summary.games_without_moves, "game");
            notes.push(format!("No moves are given for {games}, so repeats there go unnoticed."));
        }
        notes
    }

    /// What may make the figures mislead, as clauses to follow `warning: `.
    pub fn warnings(&self) -> Vec<String> {
        [self.caveats(), self.lesser_warnings()].concat()
    }

    /// Between equals, chance alone gives one colour both games of half the pairs.
    fn deciding_openings(&self) -> Option<String> {
        let [pairs, decided] = self.summary.openings.decided_pairs().map(|count| count as f64);
        // Equal agents play one game twice from any opening, which has a warning of its own.
        let mirrored: f64 =
            self.summary.results.pairings().iter().map(|it| it.mirrored_pairs as f64).sum();
        let (pairs, decided) = (pairs - mirrored, decided - mirrored);
        (pairs > 0.0 && decided / pairs > 0.6 + 1.0 / pairs.sqrt()).then(|| {
            format!(
                "the same colour won both games in {:.0}% of the pairs, so the openings decide more \
                 than the agents do; a book of even openings would tell them apart sooner",
                100.0 * decided / pairs
            )
        })
    }

    /// The warnings that weaken no verdict, or that the figures already allow for.
    pub(super) fn lesser_warnings(&self) -> Vec<String> {
        let summary = &self.summary;
        let mut warnings = self.added_warnings.clone();
        warnings.extend_from_slice(&summary.file_warnings);
        warnings.extend(self.repeats());
        warnings.extend(self.deciding_openings());
        // In a matched run they are meant not to.
        if self.has_groups() && self.matched.is_empty() {
            warnings.push(format!(
                "the agents form {} groups that never met; ratings compare only within a group",
                self.ratings.groups().len()
            ));
        }
        if summary.self_play_games > 0 && !summary.agents.is_empty() {
            let games = counted(summary.self_play_games, "game");
            warnings.push(format!("the standings leave out {games} with one name on both sides"));
        }
        warnings.extend(self.lookalikes());
        warnings
    }

    pub(super) fn zero_point(&self) -> String {
        match (self.anchor, self.has_groups()) {
            (Some(anchor), false) => format!("with {} at zero", self.name(anchor)),
            (Some(anchor), true) => {
                format!("with {} at zero, and a mean of zero in other groups", self.name(anchor))
            }
            (None, false) => "with a mean of zero".to_owned(),
            (None, true) => "with a mean of zero in each group".to_owned(),
        }
    }

    pub(super) fn is_unfinished(&self) -> bool {
        self.scheduled_games.is_some_and(|games| self.summary.games() < games)
            && !self.sprt.as_ref().is_some_and(|test| test.is_over())
    }

    fn repeats(&self) -> Option<String> {
        let copies = |pairing: &&Pairing| pairing.tally.games() - pairing.distinct_games;
        let pairings = self.summary.results.pairings().iter();
        let repeating = pairings.filter(|pairing| pairing.players.is_some() && copies(pairing) > 0);
        let worst = repeating.clone().max_by_key(copies)?;
        let others = match repeating.count() as u64 - 1 {
            0 => String::new(),
            others => format!(", and there are repeats in {}", counted(others, "more pairing")),
        };
        let cause = if worst.tally.distinct_games() < worst.tally.games() {
            "Repeated games narrow no interval; use more opening plies or a larger book".to_owned()
        } else if worst.mirrored_pairs > 0 {
            let pairs = counted(worst.mirrored_pairs, "pair");
            format!("In {pairs} the two chose the same moves, which makes one game twice")
        } else {
            "They are not shown to be deterministic, so every game counts".to_owned()
        };
        let [a, b] = worst.players?.map(|agent| self.name(agent));
        Some(format!(
            "{a} against {b} has only {} among {}{others}. {cause}",
            counted(worst.distinct_games, "distinct game"),
            grouped(worst.tally.games()),
        ))
    }

    fn lookalikes(&self) -> Option<String> {
        let mut indices = HashMap::new();
        self.summary.agents().enumerate().find_map(|(index, name)| {
            let folded = name.nfkc().collect::<String>().to_lowercase();
            let plain: String = folded.trim_end_matches('.').split_whitespace().collect();
            let (first, second) = (self.name(indices.insert(plain, index)?), self.name(index));
            Some(format!("`{first}` and `{second}` look alike, but count as two agents"))
        })
    }
}
