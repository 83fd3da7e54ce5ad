//! Matched experiments, in which agents meet only at equal limits.

use loa_agents::{AgentSpec, Value};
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

    /// Its kind, and all its other parameters.
    pub(crate) fn without_limits(&self) -> AgentSpec {
        Budget::KEYS.into_iter().fold(self.stored.spec(), AgentSpec::without)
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

fn differ_only_in_limits(a: &ManifestAgent, b: &ManifestAgent) -> bool {
    let (ours, theirs) = (a.without_limits(), b.without_limits());
    // A sweep that was extended may have parameters which its kind has gained in between.
    let is_one_sweep =
        a.sweep.as_ref().zip(b.sweep.as_ref()).is_some_and(|(a, b)| a.base == b.base);
    let agrees = |(key, value): (&str, &Value)| theirs.get(key).is_none_or(|other| other == value);
    ours == theirs || is_one_sweep && ours.kind() == theirs.kind() && ours.settings().all(agrees)
}
