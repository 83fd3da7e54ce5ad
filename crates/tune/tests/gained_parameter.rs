//! A kind gains a parameter that is on by default, and the folders from before go on as they were.

use std::{fs, path::Path};

use loa_agents::{
    Agent, AgentError, AgentKind, Choice, ConfigError, Limits, Param, Registry, Settings, Spawner,
};
use loa_core::Game;
use loa_runner::{Error, Experiment, ReproduceOptions, Reproduction, Run, RunOptions, Workers};
use loa_tune::Tune;
use tempfile::tempdir;

/// Plays the move at a fixed place in the list; in its later version, counted from the end.
struct Picker {
    is_later: bool,
}

struct Player(usize, bool);

impl AgentKind for Picker {
    fn name(&self) -> &str {
        "picker"
    }

    fn summary(&self) -> &str {
        ""
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        let gained =
            self.is_later.then(|| Param::switch(true).formerly(false).named("reverse", ""));
        [Param::integer(5, 0..=20).named("place", "")].into_iter().chain(gained).collect()
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        let (place, reverse) = (settings.get("place")?, self.is_later && settings.get("reverse")?);
        Ok(Spawner::new(move |_| Player(place, reverse)))
    }
}

impl Agent for Player {
    fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, AgentError> {
        let moves = game.legal_moves();
        let place = (self.0 + game.moves().len()) % moves.len();
        Ok(moves[if self.1 { moves.len() - 1 - place } else { place }].into())
    }
}

fn registry(is_later: bool) -> Registry {
    Registry::builtin().with(Picker { is_later })
}

fn run(dir: &Path, agent: &str, games: u64, registry: &Registry) -> Result<String, Error> {
    let experiment = Experiment::new()
        .with_games(games)
        .with_agent(agent, registry)?
        .with_agent("random", registry)?;
    Run::open(&experiment, dir, registry, &RunOptions::default())?.play(|_| {})?;
    Ok(fs::read_to_string(dir.join("games.csv")).unwrap())
}

#[test]
fn a_run_reproduces_and_extends_again_and_again() {
    let (scratch, [earlier, later]) = (tempdir().unwrap(), [false, true].map(registry));
    let [old, whole, new] = ["old", "whole", "new"].map(|name| scratch.path().join(name));
    let agent = "picker:name=p";
    run(&old, agent, 2, &earlier).unwrap();
    run(&old, agent, 4, &later).unwrap();
    let extended = run(&old, agent, 6, &later).unwrap();
    assert_eq!(extended, run(&whole, agent, 6, &earlier).unwrap());
    assert_ne!(extended, run(&new, agent, 6, &later).unwrap());
    let again = Reproduction::open(&old, &later, &ReproduceOptions::default()).unwrap();
    assert_eq!(again.check(|_| {}).unwrap().identical, 6);

    let refusal = run(&old, "picker:name=p,reverse=true", 8, &later).unwrap_err().to_string();
    assert!(refusal.contains("agents.p.params.reverse: false -> true"), "{refusal}");
}

#[test]
fn a_tune_reproduces_and_resumes() {
    let (scratch, [earlier, later]) = (tempdir().unwrap(), [false, true].map(registry));
    let [file, old, new] = ["t.toml", "old", "new"].map(|name| scratch.path().join(name));
    let settings = "layout = '5x5'\nagent = 'picker'\nmatch.games = 20\n\
                    spsa = { pairs = 24, batch = 4, rate = 0.5, parameters = ['place'] }";
    fs::write(&file, settings).unwrap();
    let tune = |dir: &Path, registry| {
        Tune::load(&file, registry).unwrap().run(dir, registry, &Workers::new(1), |_| {}).unwrap();
        fs::read_to_string(dir.join("state.toml")).unwrap()
    };
    let reproduce =
        || loa_tune::reproduce(&old, None, &later, &Default::default(), |_| {}).unwrap();
    let state = tune(&old, &earlier);
    assert_eq!(reproduce().steps, 6);

    let third_step = state.match_indices("[[steps]]").nth(2).unwrap().0;
    fs::write(old.join("state.toml"), &state[..third_step]).unwrap();
    assert_eq!(tune(&old, &later), state);
    assert_ne!(tune(&new, &later), state);
    assert_eq!(reproduce().matches, 1);
    assert!(fs::read_to_string(old.join("agent.toml")).unwrap().contains("reverse = false"));
}
