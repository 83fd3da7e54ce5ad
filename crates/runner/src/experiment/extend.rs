//! An experiment from its folder alone.

use std::path::Path;

use loa_agents::{Registry, StoredAgent};
use loa_files::{Differences, refuse};

use crate::{Error, Experiment, Format, Manifest, ManifestAgent, Result};

/// What is to be added to a finished or unfinished run.
#[derive(Clone, Debug, Default)]
pub struct Extension {
    /// The games of each pairing, if there are to be more.
    pub games: Option<u64>,
    /// Further agents, as on the command line.
    pub agents: Vec<String>,
    /// A manifest may be anyone's, so one that names an outside program is refused without this.
    pub allow_external: bool,
}

impl Extension {
    /// The experiment of the run in `dir`, extended. Opened as a [`Run`](crate::Run) there, it plays
    /// only what is new.
    pub fn of(&self, dir: &Path, registry: &Registry) -> Result<Experiment> {
        let mut experiment =
            Experiment::from_folder(dir, self.games, registry, self.allow_external)?;
        for agent in &self.agents {
            experiment = experiment.with_agent_if_new(agent, registry)?;
        }
        Ok(experiment)
    }
}

impl Experiment {
    fn from_folder(
        dir: &Path,
        games: Option<u64>,
        registry: &Registry,
        allow_external: bool,
    ) -> Result<Self> {
        let old = Manifest::read(dir)?;
        if let Some(games) = games.filter(|&games| games < old.games) {
            refuse!(
                "{} has {} games a pairing already, so {games} would not extend it",
                dir.display(),
                old.games
            );
        }
        if games.is_some_and(|games| games > old.games)
            && old.openings.may_be_cut(old.most_openings())
        {
            let longer = Manifest { games: games.unwrap_or(old.games), ..old.clone() };
            if !old.openings.may_be_cut(longer.most_openings()) {
                refuse!(
                    "{} keeps only the head of its long book; extend it from its experiment's file",
                    dir.display()
                );
            }
        }
        let prepare = |entry: &ManifestAgent| {
            let failure =
                |error| Error::bad_input(format!("agent {} cannot play on: {error}", entry.name));
            let agent = entry.stored.prepare(registry).map_err(failure)?;
            if agent.is_external() && !allow_external {
                let problem = format!(
                    "agent {} is an outside program, which is started only on request",
                    entry.name
                );
                return Err(Error::bad_input(problem).with_remedy(crate::Remedy::AllowExternal));
            }
            let now = StoredAgent::of(&agent).map_err(failure)?;
            let (agent, stored) =
                entry.stored.continued_by(&agent, &now, registry).map_err(failure)?;
            Ok((ManifestAgent { stored, ..entry.clone() }, agent))
        };
        Ok(Self {
            name: (!old.is_named_after_agents()).then_some(old.name),
            variant: None,
            seed: old.seed,
            games: games.or(Some(old.games)),
            format: old.format,
            matched: old.matched,
            rules: old.rules,
            layout: old.layout,
            // The manifest has a book in the order of play.
            is_shuffled: false,
            time_margin: old.time_margin,
            adjudication: old.adjudication,
            record_moves: old.record_moves,
            random_moves: old.random_moves,
            sprt: old.sprt,
            shard: old.shard,
            agents: old.agents.iter().map(prepare).collect::<Result<_>>()?,
            anchor: old.anchor,
            openings: Some(old.openings),
        })
    }

    /// As [`with_agent`](Self::with_agent), but passes over an agent that it has already under that
    /// name, so that an extension that was interrupted can be asked for again.
    fn with_agent_if_new(mut self, text: &str, registry: &Registry) -> Result<Self> {
        let within = |error: Error| error.within(format!("agent {text:?}"));
        let added = Self::new().with_agent(text, registry)?.agents;
        for (entry, agent) in added {
            let Some((known, _)) = self.agents.iter().find(|(known, _)| known.name == entry.name)
            else {
                if self.format == Format::Adaptive {
                    refuse!(
                        "an adaptive run takes no more agents, which would change all of its rounds; play them in another run, and report on both together"
                    );
                }
                self.agents.push((entry, agent));
                continue;
            };
            let continued = known.stored.continued_by(&agent, &entry.stored, registry);
            let (_, added) = continued.map_err(|error| within(Error::bad_input(error)))?;
            let differences = Differences::between(
                &known.stored.comparable(registry),
                &added.comparable(registry),
                &[],
            );
            if !differences.0.is_empty() {
                return Err(within(Error::bad_input(format!(
                    "the run has another agent named {:?}:{differences}",
                    entry.name
                ))));
            }
        }
        Ok(self)
    }
}
