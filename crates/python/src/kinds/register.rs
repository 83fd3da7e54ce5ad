//! Giving each `Player` and `Mcts` of a call a kind of its own.

use std::sync::Arc;

use loa_agents::Registry;

use super::{player::PlayerKind, search::SearchKind, user_code::UserCode};
use crate::{batching::Demand, host::Host};

pub(super) fn register(
    mut registry: Registry,
    code: Vec<UserCode>,
    host: &Host,
    demand: &Arc<Demand>,
) -> Registry {
    for code in code {
        registry = match code.batch {
            Some(most_rows) => registry.with(SearchKind::new(code, most_rows, host, demand)),
            None => registry.with(PlayerKind::new(code, host)),
        };
    }
    registry
}
