//! The limits under which an agent plays.

use std::fmt;

use crate::grouped;

/// An agent's limits. Budgets sort by their kind, with time last, and then by their size.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Budget {
    /// The game clock, such as `10+0.1`.
    pub tc: Option<String>,
    /// Milliseconds for each move.
    pub movetime: Option<u64>,
    /// Nodes or simulations for each move.
    pub nodes: Option<u64>,
    /// Plies of depth.
    pub depth: Option<u64>,
}

impl Budget {
    /// The keys that limit a search. Of several, the first is taken to be the one that binds.
    pub const KEYS: [&str; 4] = ["tc", "movetime", "nodes", "depth"];

    /// The value of each of [`KEYS`](Self::KEYS).
    pub(super) fn values(&self) -> [Option<String>; 4] {
        let [movetime, nodes, depth] =
            [self.movetime, self.nodes, self.depth].map(|limit| limit.map(|it| it.to_string()));
        [self.tc.clone(), movetime, nodes, depth]
    }

    /// Whether both have the same limits set, to whatever values.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.values().map(|it| it.is_some()) == other.values().map(|it| it.is_some())
    }

    /// Such as `1,000 simulations` or `20 ms`, where `unit` is the word for its nodes.
    pub(super) fn label(&self, unit: &str) -> String {
        let parts = [
            self.tc.as_ref().map(|clock| format!("clock {clock}")),
            self.movetime.map(|time| format!("{} ms", grouped(time))),
            self.nodes.map(|nodes| format!("{} {unit}", grouped(nodes))),
            self.depth.map(|depth| format!("depth {depth}")),
        ];
        let parts = Vec::from_iter(parts.into_iter().flatten());
        if parts.is_empty() { "no limit".to_owned() } else { parts.join(", ") }
    }
}

/// As an agent's settings, such as `nodes=1000`.
impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let setting = |(key, value): (&str, Option<String>)| Some(format!("{key}={}", value?));
        let settings =
            Vec::from_iter(Self::KEYS.into_iter().zip(self.values()).filter_map(setting));
        f.write_str(&if settings.is_empty() { "no limit".to_owned() } else { settings.join(",") })
    }
}
