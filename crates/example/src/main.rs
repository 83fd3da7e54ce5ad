//! Every `loa` command, with four more kinds of agent.

mod gatherer;
mod huddle;
mod hunter;
mod recent;
mod secure;
mod sociable;

use loa_agents::Mcts;
use recent::Recent;
use secure::Secure;
use sociable::Sociable;

fn main() -> std::process::ExitCode {
    let search = Mcts::new("lab", "Tree search with one more part of each kind", 1)
        .with_statistic(Recent::params(), Recent::read)
        .with_playout("sociable", "Land beside a friend", Sociable::params(), Sociable::read)
        .with_root_policy("secure", "The best lower bound", Secure::params(), Secure::read);
    let registry = loa::registry().with(hunter::HunterKind).with(huddle::kind());
    loa::run(registry.with(gatherer::kind()).with(search))
}
