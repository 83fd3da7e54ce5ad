//! A tune with every default resolved, and the manifest that keeps it.

use std::path::Path;

use loa_agents::{AgentFiles, AgentSpec, StoredAgent};
use loa_files::{Contents, Differences, Result, Versions, refuse};
use loa_folders::{FolderKind, NamedAgent};
use serde::{Deserialize, Serialize};

use crate::{
    history,
    method::Method,
    methods::AnyMethod,
    openings::{Demand, Stream},
    setup::{CLOSING_GAMES, Closing, SEED, Setup},
    state::{ClosingMatch, STATE, State},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(flatten)]
    pub(crate) versions: Versions,
    #[serde(rename = "tune")]
    pub(crate) plan: Plan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    #[serde(flatten)]
    pub(crate) setup: Setup,
    pub(crate) method: AnyMethod,
    #[serde(rename = "match")]
    pub(crate) closing: Closing,
}

impl Plan {
    pub(crate) fn method(&self) -> &dyn Method {
        self.method.get()
    }

    pub(crate) fn noun(&self) -> &'static str {
        self.method().vocabulary().noun
    }

    pub(crate) fn last_step(&self) -> u64 {
        self.method().schedule().last_step
    }

    pub(crate) fn opponents(&self) -> Vec<String> {
        self.method().opponents(&self.closing)
    }

    /// The opponent of the match after each round.
    pub(crate) fn round_opponent(&self) -> String {
        self.opponents().swap_remove(self.method().round_opponent(&self.closing))
    }

    pub(crate) fn openings(&self) -> Result<Stream> {
        let schedule = self.method().schedule();
        let demand = Demand {
            closing: self.closing.games / 2,
            rounds: schedule.round_games / 2,
            training: schedule.openings,
        };
        Stream::new(&self.setup, demand)
    }

    /// The agents of `[agent]` and of `[match]`.
    fn stored_agents(&self) -> [StoredAgent; 2] {
        let stored = |spec: &AgentSpec, files: &AgentFiles| {
            let revision = self.setup.revisions.get(spec.kind()).copied().unwrap_or_default();
            StoredAgent::from_parts(spec, revision, files.clone())
        };
        let (setup, closing) = (&self.setup, &self.closing);
        [stored(&setup.agent, &setup.files), stored(&closing.agent, &closing.files)]
    }

    pub(crate) fn set_stored_agents(&mut self, learner: &StoredAgent, of_match: &StoredAgent) {
        let revisions =
            [learner, of_match].map(|agent| (agent.kind().to_owned(), agent.revision()));
        self.setup.revisions = revisions.into();
        self.setup.agent = learner.spec();
        self.setup.files = learner.files().clone();
        self.closing.agent = of_match.spec();
        self.closing.files = of_match.files().clone();
    }

    /// Whether the seed decides its results, as far as the manifest can say.
    pub(crate) fn is_reproducible(&self) -> bool {
        let needs_no_clock = |agent: &AgentSpec| {
            agent.kind() != "ugi" && agent.get("movetime").is_none() && agent.get("tc").is_none()
        };
        let agents = [&self.setup.agent, &self.closing.agent];
        self.setup.reproducible.unwrap_or_else(|| agents.into_iter().all(needs_no_clock))
    }

    /// Only what bears on the results of the first `steps`.
    pub(crate) fn until(&self, steps: u64) -> Self {
        let mut plan = self.clone();
        plan.method.get_mut().make_comparable(&self.setup, steps);
        plan.setup.changed_files.clear();
        plan.setup.reproducible = None;
        plan
    }

    pub(crate) fn start(&self) -> State {
        State::start(self.method().starting_values(&self.setup))
    }

    /// The state stored in `dir`, or the start if there is none yet.
    pub(crate) fn read_state(&self, dir: &Path) -> Result<State> {
        let path = dir.join(STATE);
        if !path.exists() {
            return Ok(self.start());
        }
        let state = loa_files::read_toml(&path).map_err(|error| error.within("a damaged file"))?;
        if !self.could_reach(&state) {
            refuse!("{} is damaged: its steps or matches do not fit the manifest", path.display());
        }
        Ok(state)
    }

    fn could_reach(&self, state: &State) -> bool {
        if !state.steps.starts_with(&self.start().steps) {
            return false;
        }
        let schedule = self.method().schedule();
        let steps_follow = state.steps.iter().zip(&state.steps[1..]).all(|(before, step)| {
            before.number < schedule.last_step
                && step.number == schedule.last_step.min(before.number + schedule.stride)
                && step.values.len() == before.values.len()
                && step.values.iter().all(|value| value.is_finite())
        });
        let met = state.matches.iter().map(ClosingMatch::opponent);
        steps_follow
            && (state.matches.is_empty() || state.last().number == schedule.last_step)
            && met.eq(self.opponents().iter().take(state.matches.len()))
    }

    pub(crate) fn is_finished(&self, state: &State) -> bool {
        state.matches.len() == self.opponents().len()
    }

    pub(crate) fn history_csv(&self, state: &State) -> Vec<u8> {
        let words = self.method().vocabulary();
        history::to_csv(words.step_column, words.columns, self.method().names(), &state.steps)
    }
}

impl FolderKind for Manifest {
    const CONTENTS: Contents = Contents::Tune;

    fn noun(&self) -> &'static str {
        self.plan.noun()
    }

    fn versions(&self) -> &Versions {
        &self.versions
    }

    fn stored_agents(&self) -> Vec<NamedAgent> {
        let named = ["[agent]", "[match]"].into_iter().zip(self.plan.stored_agents());
        named.map(|(name, stored)| NamedAgent { name: name.to_owned(), stored }).collect()
    }

    fn set_stored_agents(&mut self, agents: Vec<StoredAgent>) {
        self.plan.set_stored_agents(&agents[0], &agents[1]);
    }

    fn check(&self) -> Result<()> {
        SEED.check(self.plan.setup.seed)?;
        CLOSING_GAMES.check(self.plan.closing.games)?;
        self.plan.method().check()
    }

    /// Rounds that have not been played may be added or changed.
    fn obstacles_to(&self, new: &Self, dir: &Path) -> Result<Differences> {
        let (old, new) = (&self.plan, &new.plan);
        let done = old.read_state(dir)?.last().number;
        let mut differences = Differences::between(&old.until(done), &new.until(done), &[]);
        let has_other_rounds = differences.0.is_empty() && old.method != new.method;
        if has_other_rounds && old.openings()?.held_back() != new.openings()?.held_back() {
            let cause = "there are too few openings to change them without moving those held back";
            differences.0.push(format!("rounds: {cause}"));
        }
        Ok(differences)
    }

    fn inherit(&mut self, stored: &Self) {
        self.plan.setup.reproducible = stored.plan.setup.reproducible;
    }

    fn changed_files_mut(&mut self) -> Option<&mut Vec<String>> {
        Some(&mut self.plan.setup.changed_files)
    }
}
