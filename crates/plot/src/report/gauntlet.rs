//! The answer of a gauntlet, such as an ablation: who does better or worse than the one that all met.

use loa_stats::Tally;

use super::{
    FullReport,
    phrases::{Verdict, lead},
    tables::percent,
};
use crate::{Table, grouped, listed};

/// How many agents the answer names on each side.
const MAX_NAMED: usize = 5;

impl FullReport {
    /// The agent that is in every pairing, if it has several opponents.
    fn host(&self) -> Option<usize> {
        let pairings = Vec::from_iter(self.summary.pairings());
        let [first, second, ..] = pairings[..] else { return None };
        // Any two linked pairings have an agent in common, but a gauntlet's are also of one size.
        if pairings.len() == 2 && first.tally.games().abs_diff(second.tally.games()) > 2 {
            return None;
        }
        let meets_all =
            |&host: &usize| pairings.iter().all(|p| p.agent == host || p.opponent == host);
        [first.agent, first.opponent].into_iter().find(meets_all)
    }

    /// Each other agent with its results against `host`, from the best.
    fn challengers(&self, host: usize) -> Vec<(usize, Tally)> {
        let result = |&agent: &usize| Some((agent, self.summary.pairing(agent, host)?.tally));
        self.ranking.iter().filter_map(result).collect()
    }

    /// A paragraph for those that are stronger, those that are weaker, and the rest.
    pub(super) fn gauntlet_answer(&self) -> Option<Vec<String>> {
        let host = self.host()?;
        let (challengers, host) = (self.challengers(host), self.quoted(host));
        let those = |verdict| {
            Vec::from_iter(challengers.iter().filter(|it| Verdict::of_elo(it.1.elo()) == verdict))
        };
        let (stronger, mut weaker) = (those(Verdict::Stronger), those(Verdict::Weaker));
        weaker.reverse();
        let all = challengers.len();
        let paragraph = |agents: &[&(usize, Tally)], how: &str| {
            let gaps = agents.iter().map(|&&(agent, tally)| {
                let winner = if tally.score().value() > 0.5 { tally } else { tally.reversed() };
                format!("{} by {}", self.quoted(agent), lead(winner.elo()))
            });
            let verb = if agents.len() == 1 { "is" } else { "are" };
            let (count, gaps) = (agents.len(), listed(gaps, MAX_NAMED));
            (count > 0)
                .then(|| format!("{count} of {all} agents {verb} {how} than {host}: {gaps}."))
        };
        let mut paragraphs = Vec::from_iter(
            paragraph(&stronger, "stronger").into_iter().chain(paragraph(&weaker, "weaker")),
        );

        let mut rest = Vec::new();
        match those(Verdict::Undecided).len() {
            0 => {}
            count if count == all => {
                rest.push(format!("The games do not tell any of the {all} agents from {host}."));
            }
            1 => rest.push("The games do not tell the other one from it.".to_owned()),
            count => rest.push(format!("The games do not tell the other {count} from it.")),
        }
        if stronger.is_empty() {
            let (best, tally) = challengers[0];
            let score = percent(tally.score().value());
            rest.push(format!("The best score against it is {score}, by {}.", self.quoted(best)));
        }
        paragraphs.extend((!rest.is_empty()).then(|| rest.join(" ")));
        Some(paragraphs)
    }

    /// Each agent against the one that all met.
    pub(super) fn gauntlet_table(&self) -> Option<Table> {
        let host = self.host()?;
        let challengers = self.challengers(host);
        let rows = challengers.iter().map(|&(agent, tally)| {
            let (score, elo) = (tally.score(), tally.elo());
            let figures = [grouped(tally.games()), score.to_string(), format!("{elo:.0}")];
            [&[self.name(agent)], &figures[..], &[Verdict::of_elo(elo).word().to_owned()]].concat()
        });
        let links = challengers.iter().map(|&(agent, _)| self.link(agent, Some(host)));
        let table = Table::new(&["Agent", "Games", "Score", "Elo", "Verdict"], 1, rows)
            .linking(1, links)
            .with_note(format!("Each agent's games against {}.", self.quoted(host)));
        Some(table.dispensing_with(&["Verdict", "Score", "Games"]))
    }
}
