//! agent.toml: a tuned or trained agent, as an entry for an experiment.

use std::{collections::BTreeMap, path::Path};

use loa_agents::{AgentSpec, PreparedAgent};
use loa_files::{Error, Result};

use crate::method::Outcome;

pub(crate) const AGENT_FILE: &str = "agent.toml";

/// The starting point as the file must give it. A parameter that its kind has gained since the
/// folder began is written only if its default will not do.
pub(crate) fn starting_point(outcome: &Outcome<'_>, learner: &PreparedAgent) -> Result<AgentSpec> {
    let mut agent = outcome.setup.agent.clone();
    let by_default = learner.with_spec(&agent).map_err(Error::failed)?;
    for (key, value) in learner.spec().settings() {
        if by_default.spec().get(key) != Some(value) {
            agent = agent.with(key, value.clone());
        }
    }
    Ok(agent)
}

/// The file's text, with `advice` as its first line.
pub(crate) fn text(
    advice: &str,
    mut agent: AgentSpec,
    outcome: &Outcome<'_>,
    learner: &PreparedAgent,
) -> Result<String> {
    let mut advice = advice.to_owned();
    if learner.is_external() || !outcome.setup.files.is_empty() {
        let real = |dir: &Path| Path::new(".").join(dir).canonicalize().map_err(Error::failed);
        let base = real(learner.settings().base_dir())?;
        let base = pathdiff::diff_paths(&base, real(outcome.dir)?).unwrap_or(base);
        agent = agent.with("base_dir", loa_files::portable(&base).as_str());
        advice += " Its base_dir is relative to this file.";
    }
    let entry = loa_files::to_toml(&BTreeMap::from([("agents", [agent])]));
    Ok(format!("# {advice}\n{entry}"))
}
