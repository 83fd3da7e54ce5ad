//! Every `loa` command, with four more kinds of agent.

mod gatherer;
mod huddle;
mod hunter;
mod recent;
mod sociable;

use loa_agents::Mcts;
use recent::Recent;
use sociable::Sociable;

fn main() -> std::process::ExitCode {
    let search = Mcts::new("lab", "Tree search with one more statistic and playout", 1)
        .with_statistic(Recent::params(), Recent::read)
        .with_playout("sociable", "Land beside a friend", Sociable::params(), Sociable::read);
    let registry = loa::registry().with(hunter::HunterKind).with(huddle::kind());
    loa::run(registry.with(gatherer::kind()).with(search))
}
