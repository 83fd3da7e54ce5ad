//! What a reader must know before trusting the numbers.

use std::collections::HashMap;

use loa_stats::SprtDecision;
use unicode_normalization::UnicodeNormalization;

use super::Report;
use crate::{counted, grouped};

pub(super) const PAIRINGS: &str = "Pairs counts the distinct colour-swapped pairs in which the agent \
    scored 0, ½, 1, 1½ and 2 points. The intervals (Wilson–Wilks) and the likelihood of superiority \
    (LOS) take each pair as one observation. The Elo of a perfect score counts one extra, drawn game.";

impl Report {
    /// How the figures were reached, in sentences.
    pub fn notes(&self) -> Vec<String> {
        let summary = &self.summary;
        let mut notes =
            vec![format!("Elo is a joint Bradley–Terry rating, {}.", self.zero_point())];
        if self.ratings.used_virtual_draws() {
            notes.push(
                "Some agents took every point from others, so maximum likelihood is infinite. \
                 The pairings across each such gap share one virtual draw; the true \
                 gap may be any amount wider."
                    .to_owned(),
            );
        }
        if summary.games() > 0 && summary.black.tally.pairs() == [0; 5] {
            notes.push(
                "No games form colour-swapped pairs, so each is taken as independent.".into(),
            );
        }
        if summary.games_without_moves > 0 {
            let games = counted(summary.games_without_moves, "game");
            notes.push(format!("No moves are given for {games}, so repeats there go unnoticed."));
        }
        notes
    }

    /// What may make the figures mislead, as clauses to follow `warning: `.
    pub fn warnings(&self) -> Vec<String> {
        let summary = &self.summary;
        let mut warnings = self.added_warnings.clone();
        if let Some(scheduled) = self.scheduled_games.filter(|_| self.is_unfinished()) {
            let (games, scheduled) = (grouped(summary.games()), counted(scheduled, "game"));
            let most = if self.sprt.is_some() { "at most " } else { "" };
            warnings.push(format!("the run is unfinished, with {games} of {most}{scheduled}"));
        }
        if let Some(line) = summary.torn_line {
            warnings.push(format!("the last row, on line {line}, is cut short and is left out"));
        }
        warnings.extend(self.repeats());
        if self.has_groups() {
            warnings.push(format!(
                "the agents form {} groups that never met; ratings compare only within a group",
                self.ratings.groups().len()
            ));
        }
        let forfeits = summary.agents.iter().map(|agent| agent.forfeits).sum();
        if forfeits > 0 {
            warnings.push(format!(
                "{} ended in a forfeit, counted as a loss",
                counted(forfeits, "game")
            ));
        }
        if summary.self_play_games > 0 {
            let games = counted(summary.self_play_games, "game");
            warnings.push(format!("the standings leave out {games} with one name on both sides"));
        }
        warnings.extend(self.lookalikes());
        warnings
    }

    /// The test's settings and where it stands, if the run is an SPRT.
    #[doc(hidden)]
    pub fn sprt_verdict(&self) -> Option<String> {
        let (test, agent) = self.sprt?;
        let tally = self.summary.agents[agent].record.tally;
        let verdict = match self.sprt_decision() {
            Some(decision) => decision.to_string(),
            None if self.is_unfinished() => "undecided so far".to_owned(),
            None => "inconclusive".to_owned(),
        };
        let (lower, upper) = test.bounds();
        Some(format!(
            "{test}, for {}: {verdict} after {}, LLR {:.2} (bounds {lower:.2}, {upper:.2}).",
            self.name(agent),
            counted(tally.games(), "game"),
            test.llr(&tally),
        ))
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

    fn sprt_decision(&self) -> Option<SprtDecision> {
        let (test, agent) = self.sprt?;
        test.decide(test.llr(&self.summary.agents[agent].record.tally))
    }

    fn is_unfinished(&self) -> bool {
        self.scheduled_games.is_some_and(|games| self.summary.games() < games)
            && self.sprt_decision().is_none()
    }

    fn repeats(&self) -> Option<String> {
        let repeating = || self.summary.pairings.iter().filter(|(_, record)| record.repeats > 0);
        let (&(a, b), worst) = repeating().max_by_key(|(_, record)| record.repeats)?;
        let others = match repeating().count() as u64 - 1 {
            0 => String::new(),
            others => format!(", and there are repeats in {}", counted(others, "more pairing")),
        };
        Some(format!(
            "{} against {} has only {} among {}{others}. Repeated games narrow no interval; \
             use more opening plies or a larger book",
            self.name(a),
            self.name(b),
            counted(worst.distinct_games(), "distinct game"),
            grouped(worst.games()),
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
