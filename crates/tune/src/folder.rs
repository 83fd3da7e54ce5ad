//! A tune's folder, as the place where its steps go.

use std::{fs, path::Path};

use loa_agents::PreparedAgent;
use loa_files::{Error, Folder, Result, refuse, to_toml};

use crate::{
    examples::digest,
    history::HISTORY,
    method::Outcome,
    plan::Plan,
    session::Checkpoints,
    state::{STATE, State},
};

pub(crate) const IMPORTED: &str = "imported-positions.bin";

/// The imported positions as the folder has them.
pub(crate) fn read_imported(dir: &Path, plan: &Plan) -> Result<Vec<u8>> {
    let path = dir.join(IMPORTED);
    let bytes = match fs::read(&path) {
        Ok(bytes) => bytes,
        Err(error) => refuse!("cannot read {}: {error}", path.display()),
    };
    if plan.method().imported().is_none_or(|imported| imported.sha256 != digest(&bytes)) {
        refuse!("cannot read {}: it is damaged", path.display());
    }
    Ok(bytes)
}

pub(crate) struct OnDisk<'a> {
    pub(crate) folder: &'a Folder,
    pub(crate) plan: &'a Plan,
    pub(crate) learner: &'a PreparedAgent,
}

impl Checkpoints for OnDisk<'_> {
    fn record(&mut self, state: &State) -> Result<()> {
        self.folder.write(STATE, to_toml(state))
    }

    fn publish(&mut self, state: &State) -> Result<()> {
        let method = self.plan.method();
        let outcome =
            Outcome { setup: &self.plan.setup, step: state.last(), dir: self.folder.path() };
        let text = method.result_text(&outcome, self.learner)?;
        self.folder.write(method.vocabulary().text_file, text)?;
        // It comes last, so that whoever sees a row finds that row's agent.
        self.folder.write(HISTORY, self.plan.history_csv(state))
    }

    fn keep(&mut self, name: &str, content: &[u8]) -> Result<()> {
        self.folder.write(name, content)
    }

    fn kept(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.folder.path().join(name)).ok()
    }

    fn discard(&mut self, name: &str) {
        // Most are gone already, and one that stays does no harm.
        let _ = fs::remove_file(self.folder.path().join(name));
    }

    fn imported(&self) -> Result<Vec<u8>> {
        read_imported(self.folder.path(), self.plan).map_err(Error::in_earlier_results)
    }
}
