//! The agents that the command named. The page picks among them, and can name no other.

use loa_agents::{Choice, Limits, Param, PreparedAgent, Registry, Rng, rand::SeedableRng};
use loa_core::Game;
use loa_files::excerpt;
use serde::Serialize;

use crate::Result;

/// An agent as the page lists it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NamedAgent {
    name: String,
    about: String,
    /// Whether it can be asked for any number of nodes. An outside engine might never answer.
    pub(crate) takes_nodes: bool,
    #[serde(skip)]
    pub(crate) agent: PreparedAgent,
}

impl NamedAgent {
    /// `about` is a few words on how it plays, and may be empty.
    pub fn new(name: &str, about: &str, agent: PreparedAgent, registry: &Registry) -> Self {
        let params = registry.params(agent.spec().kind()).unwrap_or_default();
        let has_nodes = params.iter().map(Param::name).any(|name| name == "nodes");
        let takes_nodes = has_nodes && !agent.is_external();
        Self { name: name.to_owned(), about: about.to_owned(), takes_nodes, agent }
    }

    /// A legal choice from a fresh player, so that no answer depends on an earlier question.
    pub(crate) fn choose(&self, game: &Game, limits: &Limits, seed: u64) -> Result<Choice> {
        let name = &self.name;
        let player = self.agent.spawn(Rng::seed_from_u64(seed));
        let choice = player.and_then(|mut player| player.choose(game, limits));
        let choice = choice.map_err(|error| format!("{name} failed: {error}"))?;
        match game.clone().play(choice.mv) {
            Ok(()) => Ok(choice),
            Err(error) => Err(format!("{name} chose {}, but {error}", choice.mv)),
        }
    }
}

/// Everyone who can play or think on the board.
#[derive(Clone, Debug, Serialize)]
pub struct Agents {
    /// Opponents for people, the weakest first.
    pub levels: Vec<NamedAgent>,
    /// Those that analyse, and that can be played against too.
    pub analysts: Vec<NamedAgent>,
    /// The one that gives hints.
    #[serde(skip)]
    pub adviser: NamedAgent,
    /// The name of the opponent that a first game has.
    pub opponent: String,
}

impl Agents {
    pub(crate) fn find(&self, name: &str) -> Result<NamedAgent> {
        let found = self.levels.iter().chain(&self.analysts).find(|agent| agent.name == name);
        found.cloned().ok_or_else(|| {
            let name = excerpt(name);
            format!("this board has no agent {name}; only `loa board --agent` can name one")
        })
    }
}
