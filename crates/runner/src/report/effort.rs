//! What each agent spends on a move, and which agents differ in nothing else.

use std::{collections::BTreeMap, path::Path, time::Duration};

use loa_agents::AgentSpec;
use loa_plot::{Budget, Effort, Report};

use super::kin::{self, Series};
use crate::{
    ManifestAgent, Result,
    folder::timings::{Timing, Timings},
};

#[derive(Clone, Copy, Default)]
struct Totals {
    seconds: f64,
    moves: f64,
    nodes: f64,
    /// The moves of the games in which nodes were counted.
    counted_moves: f64,
}

pub(super) fn describe<'a>(
    report: &mut Report,
    agents: &[&ManifestAgent],
    dirs: impl Iterator<Item = &'a Path>,
) {
    let totals = totals(dirs).unwrap_or_else(|error| {
        report.add_warning(format!("there is no chart of strength against time: {error}"));
        BTreeMap::new()
    });
    for &agent in agents {
        let used = totals.get(agent.name()).copied().unwrap_or_default();
        let node_limit = agent.budget().nodes.filter(|_| limit_of(agent) == Some("nodes"));
        let effort = Effort {
            time: Duration::try_from_secs_f64(used.seconds / used.moves).ok(),
            nodes: (used.counted_moves > 0.0).then(|| used.nodes / used.counted_moves),
            node_limit: node_limit.map(|nodes| nodes as f64),
            counts_simulations: agent.counts_simulations(),
        };
        report.set_effort(agent.name(), effort);
    }
    for series in kin::series(agents) {
        add_families(report, &series);
    }
}

/// A family is those of a series that differ in one limit alone.
fn add_families(report: &mut Report, series: &Series<'_>) {
    let mut families: Vec<((&str, AgentSpec), Series<'_>)> = Vec::new();
    for &agent in &series.members {
        let Some(limit) = limit_of(agent) else { continue };
        let traits = (limit, agent.stored.spec().without(limit));
        match families.iter_mut().find(|(its, _)| *its == traits) {
            Some((_, family)) => family.members.push(agent),
            None => families.push((traits, Series { members: vec![agent] })),
        }
    }
    families.retain(|(_, family)| family.members.len() > 1);
    for ((limit, rest), family) in &families {
        let mut name = family.name();
        if families.len() > 1 {
            let fixed =
                Budget::KEYS.map(|key| rest.get(key).map(|value| format!(" at {key}={value}")));
            name += &format!(" by {limit}{}", String::from_iter(fixed.into_iter().flatten()));
        }
        report.add_family(&name, &Vec::from_iter(family.members.iter().map(|agent| agent.name())));
    }
}

/// The limit that was swept, or else the first that is set.
fn limit_of(agent: &ManifestAgent) -> Option<&'static str> {
    let is_swept = |limit: &&str| agent.sweep.iter().flat_map(|s| &s.at).any(|at| at.0 == *limit);
    let spec = agent.stored.spec();
    let mut set = Budget::KEYS.into_iter().filter(|limit| spec.get(limit).is_some());
    set.clone().find(is_swept).or_else(|| set.next())
}

fn totals<'a>(dirs: impl Iterator<Item = &'a Path>) -> Result<BTreeMap<String, Totals>> {
    let mut totals = BTreeMap::<String, Totals>::new();
    for timing in dirs.map(Timings::open).collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
        let Timing { agent, usage, .. } = timing?;
        let total = totals.entry(agent).or_default();
        total.seconds += usage.time.as_secs_f64();
        total.moves += usage.moves as f64;
        if let Some(nodes) = usage.nodes {
            total.nodes += nodes as f64;
            total.counted_moves += usage.moves as f64;
        }
    }
    Ok(totals)
}
