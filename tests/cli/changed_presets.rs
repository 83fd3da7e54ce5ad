//! A later release gives a preset another meaning, and release 2's folder goes on as it was.

use loa_agents::{AgentKind, ConfigError, Param, Registry, Settings, Spawner};
use loa_runner::{Error, Experiment, Extension, Run, RunOptions};

use crate::{experiments::words, releases::stored, support::Sandbox};

/// A built-in kind whose `strongest` no longer sets one key, and that has gained another.
struct Later {
    builtin: Registry,
    name: &'static str,
    replaced: Param,
}

impl Later {
    fn kind(&self) -> &dyn AgentKind {
        self.builtin.kind(self.name).unwrap()
    }
}

impl AgentKind for Later {
    fn name(&self) -> &str {
        self.name
    }

    fn summary(&self) -> &str {
        ""
    }

    fn revision(&self) -> u32 {
        self.kind().revision()
    }

    fn params(&self) -> Vec<Param> {
        let mut params = self.kind().params();
        params.retain(|param| param.name() != self.replaced.name());
        params.push(self.replaced.clone());
        params.push(Param::switch(true).formerly(false).named("gained", ""));
        params
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        self.kind().prepare(settings)
    }

    fn is_deterministic(&self, settings: &Settings) -> bool {
        self.kind().is_deterministic(settings)
    }
}

fn later_release() -> Registry {
    let later = |name, replaced| Later { builtin: Registry::builtin(), name, replaced };
    Registry::builtin()
        .with(later("alphabeta", Param::network("none").named("network", "")))
        .with(later("mcts", Param::number(3.0, 0.0..=10.0).named("exploration", "")))
}

const ALPHABETA: &str = "alphabeta:preset=strongest,nodes=20";
const MCTS: &str = "mcts:preset=strongest,nodes=10,minimax=0.5";

fn play(sandbox: &Sandbox, dir: &str, mcts: &str, games: u64) -> Result<String, Error> {
    let registry = later_release();
    let experiment = Experiment::new()
        .with_layout(loa_core::Position::standard(5).unwrap())
        .with_games(games)
        .with_agent(ALPHABETA, &registry)?
        .with_agent(mcts, &registry)?;
    Run::open(&experiment, &sandbox.path(dir), &registry, &RunOptions::default())?.play(|_| {})?;
    Ok(sandbox.read(&format!("{dir}/games.csv")))
}

#[test]
fn the_same_command_goes_on_with_the_agents_that_were_stored() {
    let sandbox = stored("release-2");
    let agents_of = |manifest: String| manifest.split_once("[[agents]]").unwrap().1.to_owned();
    let before = agents_of(sandbox.read("strongest/manifest.toml"));
    play(&sandbox, "strongest", MCTS, 4).unwrap();

    // Extending from the folder alone must leave it fit for the first command too.
    let (dir, registry) = (sandbox.path("strongest"), later_release());
    let extension =
        Extension { games: Some(6), agents: vec![MCTS.to_owned()], allow_external: false };
    let extension = extension.of(&dir, &registry).unwrap();
    Run::open(&extension, &dir, &registry, &RunOptions::default()).unwrap().play(|_| {}).unwrap();
    let extended = play(&sandbox, "strongest", MCTS, 8).unwrap();

    assert_eq!(agents_of(sandbox.read("strongest/manifest.toml")), before);
    assert!(sandbox.ok(&words("reproduce strongest")).contains("all 8 games are identical"));
    assert_ne!(extended, play(&sandbox, "new", MCTS, 8).unwrap());
}

#[test]
fn a_key_that_the_user_drops_or_adds_is_still_a_difference() {
    let sandbox = stored("release-2");
    for (keys, difference) in [
        ("", "minimax: 0.5 -> "),
        (",minimax=0.5,exploration=3", "exploration: 0.37 -> 3.0"),
        (",minimax=0.5,gained=true", "gained: false -> true"),
    ] {
        let stored_name = "mcts:minimax=0.5,nodes=10,preset=strongest";
        let mcts = format!("mcts:preset=strongest,nodes=10{keys},name=\"{stored_name}\"");
        let refusal = play(&sandbox, "strongest", &mcts, 2).unwrap_err().to_string();
        assert!(refusal.contains(difference), "{refusal}");
    }
}
