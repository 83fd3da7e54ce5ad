//! Preparing a folder's agents to do its work again.

use loa_agents::{PreparedAgent, Registry, StoredAgent};
use loa_files::{Differences, Error, ErrorKind, Result};

use crate::kind::{FolderKind, NamedAgent};

/// Where the agents that play again come from.
#[derive(Clone, Copy)]
pub struct AgentSources<'a> {
    /// The kinds that a manifest may name.
    pub registry: &'a Registry,
    /// Whether to start the outside programs that it names. A manifest may be anyone's.
    pub allow_external: bool,
    /// The caller's own agents, each of which plays in place of the stored one of its name.
    pub own: &'a [(String, PreparedAgent)],
}

/// The agents of a stored manifest that can repeat their play, and what may keep them from it.
#[derive(Debug)]
pub struct Rerun {
    /// In the manifest's order. `None` stands for one that cannot play again, or is not needed.
    pub agents: Vec<Option<PreparedAgent>>,
    /// For each needed agent that cannot play again, a clause that names it and says why.
    pub skipped: Vec<String>,
    /// Such as `loa 0.1.0 made the experiment`.
    made_by: String,
    changes: Vec<String>,
}

impl Rerun {
    /// Prepares each agent whose place in the manifest `is_needed`.
    pub fn new(
        manifest: &impl FolderKind,
        sources: AgentSources<'_>,
        is_needed: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let made_by =
            format!("loa {} made the {}", manifest.versions().program_version, manifest.noun());
        let mut rerun =
            Self { agents: Vec::new(), skipped: Vec::new(), made_by, changes: Vec::new() };
        for (index, agent) in manifest.stored_agents().iter().enumerate() {
            let prepared = if is_needed(index) { rerun.prepare(agent, sources)? } else { None };
            rerun.agents.push(prepared);
        }
        Ok(rerun)
    }

    fn prepare(
        &mut self,
        NamedAgent { name, stored }: &NamedAgent,
        sources: AgentSources<'_>,
    ) -> Result<Option<PreparedAgent>> {
        let AgentSources { registry, allow_external, own } = sources;
        if let Some((_, agent)) = own.iter().find(|(own_name, _)| own_name == name)
            && !agent.limits().is_timed()
            && agent.threads() == 1
        {
            let now = StoredAgent::of(agent).map_err(Error::bad_input)?;
            let mut changes = Differences::between(&stored.spec(), &now.spec(), &[]).0;
            changes.extend(stored.changed_files(&now));
            self.changes.extend(changes.iter().map(|it| format!("agent {name} has changed: {it}")));
            return Ok(Some(agent.clone()));
        }
        let agent = stored.for_reproduction(registry, allow_external, &mut self.changes);
        let agent = agent.map_err(|error| {
            Error::failed(format!("agent {name} cannot play again: {error}; {}", self.made_by))
        })?;
        if agent.is_none() {
            self.skipped.push(format!("{name} {}", reason_to_skip(stored, allow_external)));
        }
        Ok(agent)
    }

    /// Adds to what has changed since the folder was made, such as the revision of a method.
    pub fn note_change(&mut self, change: String) {
        self.changes.push(change);
    }

    /// What has changed since the folder was made, and might make the results differ.
    pub fn changes(&self) -> Vec<String> {
        self.changes.iter().map(|change| format!("since {}, {change}", self.made_by)).collect()
    }

    /// Adds whatever may have caused it to the error that reports a difference.
    pub fn explain(&self, difference: Error) -> Error {
        if difference.kind() != ErrorKind::Failed {
            return difference;
        }
        let causes: String = self.changes().iter().map(|change| format!("\n{change}")).collect();
        Error::failed(format!("{difference}{causes}"))
    }
}

fn reason_to_skip(agent: &StoredAgent, allow_external: bool) -> &'static str {
    let spec = agent.spec();
    if agent.is_external() && !allow_external {
        "is an outside program, which is started only on request"
    } else if spec.get("movetime").is_some() || spec.get("tc").is_some() {
        "is limited by the clock and so not reproducible"
    } else if spec.get("threads").and_then(|threads| threads.as_number()) > Some(1.0) {
        "searches on several threads and so is not reproducible"
    } else {
        "plays by code that the folder does not hold"
    }
}
