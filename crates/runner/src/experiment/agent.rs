//! An agent in a run's manifest.

use loa_agents::{StoredAgent, SweepPoint};
use serde::{Deserialize, Serialize};

/// One agent of a run, after sweeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ManifestAgent {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) stored: StoredAgent,
    pub(crate) sweep: Option<SweepPoint>,
}

impl ManifestAgent {
    /// Its name in games.csv.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its kind.
    pub fn kind(&self) -> &str {
        self.stored.kind()
    }

    /// Whether it is an outside program or a script, which a folder starts only on request.
    pub fn is_external(&self) -> bool {
        self.stored.is_external()
    }
}
