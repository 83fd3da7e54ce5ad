//! The answer that a report opens with: most often, who is stronger than whom and how surely.

use loa_stats::{Elo, Tally};

use super::{
    FullReport,
    phrases::{Verdict, lead_with_interval},
    tables::{los, percent},
};
use crate::{Table, counted};

const MAX_STEPS: usize = 100;

/// The gap between two agents that are neighbours in the standings.
struct Step {
    agents: [usize; 2],
    /// The first agent's lead.
    elo: Elo,
    /// Its results against the second, if they met.
    tally: Option<Tally>,
}

impl FullReport {
    /// The paragraphs that answer the question which the run's design asks.
    pub(super) fn answer(&self) -> Vec<String> {
        if let Some(result) = self.self_play_result() {
            return vec![result];
        }
        if self.summary.games() == 0 {
            return vec!["No games have been played yet.".to_owned()];
        }
        let mut paragraphs = Vec::from_iter(self.sprt_answer());
        if !self.matched.is_empty() {
            // Those results bring their own.
            return paragraphs;
        }
        match self.gauntlet_answer() {
            Some(gauntlet) => paragraphs.extend(gauntlet),
            None => paragraphs.extend(self.top_of_the_standings()),
        }
        // A match of two asks only who is stronger.
        if self.ranking.len() > 2 {
            let place = if self.is_scaling_study() { 0 } else { paragraphs.len() };
            paragraphs.splice(place..place, self.scaling_answer());
        }
        paragraphs
    }

    /// The first `most` steps down the standings. Two who met are judged by their own games, which
    /// can be decisive where the intervals of their ratings overlap.
    fn steps(&self, most: usize) -> Vec<Step> {
        let neighbours = self.ranking.windows(2).map(|both| [both[0], both[1]]);
        let neighbours = neighbours.filter(|&[a, b]| self.group(a) == self.group(b)).take(most);
        let tally = |[a, b]: [usize; 2]| Some(self.summary.pairing(a, b)?.tally);
        let unmet = neighbours.clone().filter(|&agents| tally(agents).is_none());
        let unmet: Vec<_> = unmet.map(|[a, b]| vec![(a, 1.0), (b, -1.0)]).collect();
        let mut joint = self.summary.results.contrasts(&unmet).into_iter();
        let step = |agents| {
            let tally = tally(agents);
            let elo = tally.map(|tally| tally.elo()).or_else(|| joint.next().flatten())?;
            Some(Step { agents, elo, tally })
        };
        neighbours.filter_map(step).collect()
    }

    /// The highest rated agent against the next, if two agents have played.
    fn top_of_the_standings(&self) -> Option<String> {
        let mut step = self.steps(1).pop()?;
        let [top, next] = step.agents.map(|agent| self.quoted(agent));
        let place = match (self.ranking.len(), self.has_groups()) {
            (2, _) => String::new(),
            (_, true) => format!("In the first group, {top} is rated highest, then {next}. "),
            (agents, false) => format!("Of {agents} agents, {top} is rated highest, then {next}. "),
        };
        if let Some(tally) = step.tally.filter(|_| step.elo.value() < 0.0).map(Tally::reversed) {
            let agents = [step.agents[1], step.agents[0]];
            step = Step { agents, elo: tally.elo(), tally: Some(tally) };
        }
        let [ahead, behind] = step.agents.map(|agent| self.quoted(agent));
        let lead = lead_with_interval(step.elo);
        let finding = match (Verdict::of_elo(step.elo), step.elo.low().zip(step.elo.high())) {
            (Verdict::Stronger, _) => format!("{ahead} is stronger than {behind} by {lead}"),
            (_, Some(_)) if step.elo.value() >= 0.5 => {
                format!("{ahead} leads {behind} by {lead}, which may be chance")
            }
            (_, Some(_)) => {
                format!("The games do not tell {ahead} and {behind} apart: the gap is {lead}")
            }
            (_, None) => format!("The games are too few to tell {ahead} and {behind} apart"),
        };
        let evidence = match step.tally {
            Some(tally) => format!(
                "{ahead} scored {} in their {}, and its likelihood of superiority is {}.",
                percent(tally.score().value()),
                counted(tally.games(), "game"),
                los(tally.los()),
            ),
            None => "They never met, so this rests on their games against others.".to_owned(),
        };
        Some(format!("{place}{finding}. {evidence}"))
    }

    /// Each agent against the next in the standings. With two agents, the answer has said it.
    pub(super) fn steps_table(&self) -> Option<Table> {
        let steps =
            Some(self.ranking.len()).filter(|&agents| agents > 2).map(|_| self.steps(MAX_STEPS))?;
        let rows = steps.iter().map(|step| {
            let verdict = Verdict::of_elo(step.elo).word();
            let [agent, next] = step.agents.map(|agent| self.name(agent));
            let basis = step.tally.map_or("joint ratings".into(), |t| counted(t.games(), "game"));
            vec![agent, next, format!("{:.0}", step.elo), basis, verdict.to_owned()]
        });
        let table = Table::new(&["Agent", "Next below", "Elo ahead", "From", "Verdict"], 2, rows);
        let links = steps.iter().map(|Step { agents: [agent, next], tally, .. }| {
            tally.and_then(|_| self.link(*agent, Some(*next)))
        });
        Some(table.linking(3, links).dispensing_with(&["From", "Verdict"]))
    }
}
