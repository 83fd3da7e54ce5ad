//! What each agent spends on a move, and which agents differ in nothing else.

use std::{collections::BTreeMap, path::Path, time::Duration};

use loa_agents::{AgentSpec, Value};
use loa_plot::{Effort, Report};

use crate::{
    ManifestAgent, Result,
    folder::timings::{Timing, Timings},
};

/// The keys that limit a search. Of several, the first is taken to be the one that binds.
const LIMITS: [&str; 4] = ["tc", "movetime", "nodes", "depth"];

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
    let mut families: Vec<((&str, AgentSpec), Vec<&ManifestAgent>)> = Vec::new();
    for &agent in agents {
        let (spec, used) =
            (agent.stored.spec(), totals.get(agent.name()).copied().unwrap_or_default());
        let limit = limit_of(agent, &spec);
        let node_limit = match (limit, spec.get("nodes")) {
            (Some("nodes"), Some(&Value::Integer(nodes))) => Some(nodes as f64),
            _ => None,
        };
        let effort = Effort {
            time: Duration::try_from_secs_f64(used.seconds / used.moves).ok(),
            nodes: (used.counted_moves > 0.0).then(|| used.nodes / used.counted_moves),
            node_limit,
            counts_simulations: spec.kind().ends_with("mcts"),
        };
        report.set_effort(agent.name(), effort);
        let Some(traits) = limit.map(|limit| (limit, spec.without(limit))) else { continue };
        let is_kin = |first: &ManifestAgent| first.stored.files() == agent.stored.files();
        match families.iter_mut().find(|(its, members)| *its == traits && is_kin(members[0])) {
            Some((_, members)) => members.push(agent),
            None => families.push((traits, vec![agent])),
        }
    }
    for ((limit, _), members) in families {
        let names: Vec<_> = members.iter().map(|agent| agent.name()).collect();
        report.add_family(&family_name(&names, limit), &names);
    }
}

/// The limit that was swept, or else the first that is set.
fn limit_of(agent: &ManifestAgent, spec: &AgentSpec) -> Option<&'static str> {
    let is_swept = |limit: &&str| agent.sweep.iter().flat_map(|s| &s.at).any(|at| at.0 == *limit);
    let mut set = LIMITS.into_iter().filter(|limit| spec.get(limit).is_some());
    set.clone().find(is_swept).or_else(|| set.next())
}

/// A member's name without its limit, or else the first and last names.
fn family_name(names: &[&str], limit: &str) -> String {
    let without_limit = names.iter().find_map(|name| {
        let (base, settings) = name.split_once(':')?;
        let is_limit = |setting: &&str| setting.split('=').next() == Some(limit);
        let (limits, rest): (Vec<_>, Vec<_>) = settings.split(',').partition(is_limit);
        let colon = if rest.is_empty() { "" } else { ":" };
        (!limits.is_empty()).then(|| format!("{base}{colon}{}", rest.join(",")))
    });
    without_limit.unwrap_or_else(|| format!("{} to {}", names[0], names[names.len() - 1]))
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
