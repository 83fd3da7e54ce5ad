//! Agents that search on several threads.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    thread::{self, ThreadId},
    time::Duration,
};

use loa_agents::{
    Agent, AgentError, AgentKind, Choice, ConfigError, Limits, Param, Registry, Settings, Spawner,
};
use loa_core::Game;
use loa_runner::{Experiment, Run, RunOptions, Workers};

/// Claims three threads, and notes which of the runner's it is called on.
#[derive(Clone, Default)]
struct Wide(Arc<Mutex<HashSet<ThreadId>>>);

impl AgentKind for Wide {
    fn name(&self) -> &str {
        "wide"
    }

    fn summary(&self) -> &str {
        "Claims three threads"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        Vec::new()
    }

    fn prepare(&self, _: &Settings) -> Result<Spawner, ConfigError> {
        let this = self.clone();
        Ok(Spawner::new(move |_| this.clone()))
    }

    fn threads(&self, _: &Settings) -> usize {
        3
    }
}

impl Agent for Wide {
    fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, AgentError> {
        // A pause at first, so that every worker gets a game.
        if self.0.lock().unwrap().insert(thread::current().id()) {
            thread::sleep(Duration::from_millis(50));
        }
        Ok(game.legal_moves()[0].into())
    }
}

#[test]
fn a_run_puts_no_more_threads_to_work_than_it_has() {
    let (wide, dir) = (Wide::default(), tempfile::tempdir().unwrap());
    let registry = Registry::builtin().with(wide.clone());
    let file = dir.path().join("e.toml");
    std::fs::write(&file, "games = 40\nlayout = '5x5'\nagents = ['wide', 'random']").unwrap();
    let experiment = Experiment::load(&file, &registry).unwrap().remove(0);
    let open = |threads| {
        let mut options = RunOptions::default();
        options.workers = Workers::new(threads);
        Run::open(&experiment, &dir.path().join("run"), &registry, &options)
    };
    let refusal = open(2).unwrap_err().to_string();
    assert!(refusal.contains("on 3 threads, but there are only 2"), "{refusal}");
    assert!(!dir.path().join("run").exists());

    let mut run = open(8).unwrap();
    assert_eq!(run.play(|_| {}).unwrap().games, 40);
    assert!(wide.0.lock().unwrap().len() <= 2 && !run.manifest().is_reproducible());
}
