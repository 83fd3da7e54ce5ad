//! Who is stronger than whom, by how much and how surely.

use loa_stats::{Elo, Tally};

use super::{
    Report,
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

impl Step {
    /// Which of the two the interval shows to be the stronger.
    fn stronger(&self) -> Option<usize> {
        let is_first = self.elo.low().is_some_and(|low| low > 0.0);
        let is_second = self.elo.high().is_some_and(|high| high < 0.0);
        (is_first || is_second).then(|| self.agents[usize::from(is_second)])
    }
}

impl Report {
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

    /// The result in a sentence or two, if two agents have played.
    pub(super) fn answer(&self) -> Option<String> {
        let mut step = self.steps(1).pop()?;
        let [top, next] = step.agents.map(|agent| self.name(agent));
        let place = match (self.ranking.len(), self.has_groups()) {
            (2, _) => String::new(),
            (_, true) => format!("In the first group, {top} is rated highest, then {next}. "),
            (agents, false) => format!("Of {agents} agents, {top} is rated highest, then {next}. "),
        };
        if let Some(tally) = step.tally.filter(|_| step.elo.value() < 0.0).map(Tally::reversed) {
            let agents = [step.agents[1], step.agents[0]];
            step = Step { agents, elo: tally.elo(), tally: Some(tally) };
        }
        let [ahead, behind] = step.agents.map(|agent| self.name(agent));
        let (lead, interval) = (step.elo.value().abs(), interval(step.elo));
        let finding = match step.stronger() {
            Some(_) => format!("{ahead} is stronger than {behind} by {lead:.0} Elo"),
            None if lead < 0.5 => format!("The games do not tell {ahead} and {behind} apart"),
            None => format!("{ahead} leads {behind} by {lead:.0} Elo, which may be chance"),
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
        Some(format!("{place}{finding} ({interval}). {evidence}"))
    }

    /// Each agent against the next in the standings. With two agents, the answer has said it.
    pub(super) fn steps_table(&self) -> Option<Table> {
        let steps =
            Some(self.ranking.len()).filter(|&agents| agents > 2).map(|_| self.steps(MAX_STEPS))?;
        let rows = steps.iter().map(|step| {
            let verdict = match step.stronger() {
                Some(agent) if agent == step.agents[0] => "stronger",
                Some(_) => "weaker",
                None => "undecided",
            };
            let [agent, next] = step.agents.map(|agent| self.name(agent));
            let basis = step.tally.map_or("joint ratings".into(), |t| counted(t.games(), "game"));
            vec![agent, next, format!("{:.0}", step.elo), basis, verdict.to_owned()]
        });
        let table = Table::new(&["Agent", "Next below", "Elo ahead", "From", "Verdict"], 2, rows);
        Some(table.dispensing_with(&["From", "Verdict"]))
    }
}

fn interval(elo: Elo) -> String {
    let whole = |end: f64| (end.round() as i64).to_string().replace('-', "−");
    match (elo.low().map(whole), elo.high().map(whole)) {
        (Some(low), Some(high)) => format!("95% interval {low} to {high}"),
        (Some(low), None) => format!("at least {low}, with 95% confidence"),
        (None, Some(high)) => format!("at most {high}, with 95% confidence"),
        (None, None) => "the games set no bounds on it".to_owned(),
    }
}
