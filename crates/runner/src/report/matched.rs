//! The pairings of a matched run, as its report's table shows them.

use std::collections::HashMap;

use loa_plot::{Contender, Meeting};

use super::kin;
use crate::{Format, Manifest, ManifestAgent, layout_name};

/// The pairings of these runs, each once. `agents` are those of all the runs in the report.
pub(super) fn meetings(runs: &[&Manifest], agents: &[&ManifestAgent]) -> Vec<Meeting> {
    let series = series_by_agent(agents);
    let contender = |agent: &ManifestAgent| Contender {
        name: agent.name.clone(),
        series: series[agent.name()].1.clone(),
        counts_simulations: agent.counts_simulations(),
    };
    let mut meetings: Vec<Meeting> = Vec::new();
    for run in runs {
        let earlier = meetings.len();
        for pairing in run.pairing_indices() {
            let mut sides = pairing.map(|index| &run.agents[index]);
            if run.format == Format::Gauntlet {
                // The question is how each of the others does against the first.
                sides.reverse();
            } else {
                // Two agents face the same way at every budget, in whatever order they were listed.
                sides.sort_by_key(|agent| series[agent.name()].0);
            }
            let is_one_of_them = |side: &Contender| sides.iter().any(|it| it.name == side.name);
            if meetings[..earlier].iter().all(|it| !it.sides.iter().all(is_one_of_them)) {
                meetings.push(Meeting {
                    sides: sides.map(contender),
                    budget: sides[0].budget(),
                    layout: layout_name(&run.layout),
                    rules: run.rules.to_string(),
                });
            }
        }
    }
    meetings
}

/// For each agent, the place of its series and a name that no other series has.
fn series_by_agent<'a>(agents: &[&'a ManifestAgent]) -> HashMap<&'a str, (usize, String)> {
    let (mut by_agent, mut names) = (HashMap::new(), Vec::new());
    for (place, series) in kin::series(agents).into_iter().enumerate() {
        let name = series.name();
        let namesakes = names.iter().filter(|&other| *other == name).count();
        let unique =
            if namesakes == 0 { name.clone() } else { format!("{name}#{}", namesakes + 1) };
        names.push(name);
        by_agent.extend(series.members.iter().map(|agent| (agent.name(), (place, unique.clone()))));
    }
    by_agent
}
