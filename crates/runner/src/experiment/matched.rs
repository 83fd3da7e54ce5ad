//! Matched experiments, in which agents meet only at equal limits.

use loa_agents::Value;
use loa_files::refuse;
use loa_plot::Budget;

use crate::{Format, ManifestAgent, Result};

impl ManifestAgent {
    /// Its limits.
    pub(crate) fn budget(&self) -> Budget {
        let spec = self.stored.spec();
        let whole = |key| spec.get(key).and_then(Value::as_number).map(|limit| limit as u64);
        Budget {
            tc: spec.get("tc").map(Value::to_string),
            movetime: whole("movetime"),
            nodes: whole("nodes"),
            depth: whole("depth"),
        }
    }

    /// Whether its nodes are a tree search's simulations.
    pub(crate) fn counts_simulations(&self) -> bool {
        self.kind().ends_with("mcts")
    }
}

/// The pairings that `format` gives among each set of agents with equal limits. As in any run,
/// adding an agent leaves the others in the same order.
pub(super) fn pairings(format: Format, agents: &[ManifestAgent]) -> Vec<[usize; 2]> {
    let budgets = Vec::from_iter(agents.iter().map(ManifestAgent::budget));
    let is_host =
        |agent: usize| format != Format::Gauntlet || !budgets[..agent].contains(&budgets[agent]);
    let mut pairings = Format::RoundRobin.pairings(agents.len());
    pairings.retain(|&[first, second]| budgets[first] == budgets[second] && is_host(first));
    pairings
}

/// Refuses a matched experiment in which some agent would not play, or would meet the wrong one.
pub(super) fn check(format: Format, agents: &[ManifestAgent]) -> Result<()> {
    match format {
        Format::RoundRobin | Format::Gauntlet => {}
        Format::SelfPlay => refuse!("self-play has one agent, so it has no limits to match"),
        Format::Adaptive => {
            refuse!("an adaptive schedule needs every two agents to meet, so it cannot be matched")
        }
    }
    let pairings = pairings(format, agents);
    let idle = (0..agents.len()).find(|agent| pairings.iter().all(|both| !both.contains(agent)));
    if let Some(agent) = idle.map(|index| &agents[index]) {
        refuse!(
            "matched agents meet only at equal limits, and none but {} has {}",
            agent.name,
            agent.budget()
        );
    }
    let mut hosts = pairings.iter().map(|&[host, _]| &agents[host]);
    if format == Format::Gauntlet
        && let Some(host) = hosts.find(|host| !differ_only_in_limits(&agents[0], host))
    {
        refuse!(
            "in a matched gauntlet the first agent meets the others at each of their limits, but \
             the first with {} is {}, which differs from {} in more than its limits; \
             list the first agent with those limits too, before the others",
            host.budget(),
            host.name,
            agents[0].name
        );
    }
    Ok(())
}

/// A parameter that only one has does not count, since the kind may have gained it in between.
fn differ_only_in_limits(a: &ManifestAgent, b: &ManifestAgent) -> bool {
    let [a, b] = [a, b].map(|agent| agent.stored.spec());
    let agrees = |(key, value): (&str, &Value)| {
        Budget::KEYS.contains(&key) || b.get(key).is_none_or(|other| other == value)
    };
    a.kind() == b.kind() && a.settings().all(agrees)
}
