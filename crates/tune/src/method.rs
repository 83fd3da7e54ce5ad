//! The interface of a method of learning. Fitting, SPSA and training each implement it.

use std::path::{Path, PathBuf};

use loa_agents::{AgentSpec, PreparedAgent};
use loa_files::Result;

use crate::{
    history::Column,
    openings::HeldBack,
    progress::Costs,
    session::{Checkpoints, Session},
    setup::{Closing, Imported, START, Setup},
    state::{State, Step},
};

/// The words and files by which users know a method.
pub(crate) struct Vocabulary {
    /// What messages call the whole work.
    pub(crate) noun: &'static str,
    /// What a step's number counts, as history.csv and a chart's axis name it.
    pub(crate) step_column: &'static str,
    pub(crate) step_axis: &'static str,
    /// What the tuned values are.
    pub(crate) values: &'static str,
    /// The file that holds the result.
    pub(crate) result_file: &'static str,
    /// The file that [`Method::result_text`] fills.
    pub(crate) text_file: &'static str,
    /// The columns of history.csv between a step's number and its values.
    pub(crate) columns: &'static [&'static [Column]],
}

/// How long a method runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    /// The number of the step that ends the learning.
    pub(crate) last_step: u64,
    /// The rounds or pairs from one step to the next.
    pub(crate) stride: u64,
    /// The openings that its own games could use.
    pub(crate) openings: u64,
    /// The games of the match after each step.
    pub(crate) round_games: u64,
}

/// The tuned values so far, and where they are to be written.
pub(crate) struct Outcome<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) step: &'a Step,
    pub(crate) dir: &'a Path,
}

pub(crate) trait Method {
    fn vocabulary(&self) -> &'static Vocabulary;

    fn schedule(&self) -> Schedule;

    /// The games played to learn from, up to a step that is not beyond the last.
    fn training_games(&self, step: u64) -> u64;

    /// For the progress bar. By default all games cost the same, and the learning nothing.
    fn costs(&self, _step: u64) -> Costs {
        Costs { training_game: 1.0, learning: 0.0, match_game: 1.0 }
    }

    /// What a step's learning cost, as the nodes that could have been searched in that time.
    fn learning_in_nodes(&self, _step: &Step) -> f64 {
        0.0
    }

    /// Refuses a stored setting that is out of range.
    fn check(&self) -> Result<()>;

    /// What is worth knowing before it runs, if there are this many `openings` to learn from.
    fn warnings(&self, setup: &Setup, learner: &PreparedAgent, openings: u64) -> Vec<String>;

    /// Leaves only what bears on the first `steps`, in the form in which two folders are compared.
    fn make_comparable(&mut self, _setup: &Setup, _steps: u64) {}

    /// The names of the tuned values, in the order of a step's.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn starting_values(&self, _setup: &Setup) -> Vec<f64> {
        Vec::new()
    }

    /// The value at `index` as the agent gets it.
    fn value_text(&self, _index: usize, value: f64) -> String {
        value.to_string()
    }

    /// `base` with the tuned values set to `values`.
    fn agent_at(&self, _setup: &Setup, base: &AgentSpec, _values: &[f64]) -> Result<AgentSpec> {
        Ok(base.clone())
    }

    /// The records that stand in for the first round's self-play.
    fn imported(&self) -> Option<&Imported> {
        None
    }

    /// Reads such records, notes them, and returns their positions as the folder is to keep them.
    fn import(&mut self, _files: &[PathBuf], _setup: &Setup, _held: HeldBack) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    /// Adds steps to `state` for as long as `checkpoints` wants more, and returns the result as it
    /// plays the closing matches.
    fn learn(
        &self,
        session: &Session<'_>,
        state: &mut State,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<PreparedAgent>;

    /// The name of each closing match's opponent.
    fn opponents(&self, _closing: &Closing) -> Vec<String> {
        vec![START.to_owned()]
    }

    /// Which of them the match after each round is against.
    fn round_opponent(&self, _closing: &Closing) -> usize {
        0
    }

    /// The opponent at `index`, as it plays the closing match.
    fn opponent(&self, session: &Session<'_>, index: usize) -> Result<PreparedAgent>;

    /// The content of the [text file](Vocabulary::text_file).
    fn result_text(&self, outcome: &Outcome<'_>, learner: &PreparedAgent) -> Result<String>;

    /// Whether the [result's file](Vocabulary::result_file) holds this outcome.
    fn holds_result(&self, outcome: &Outcome<'_>) -> Result<bool>;
}

/// `base` with the tuned values set to `values`, ready to play.
pub(crate) fn prepare_at(
    method: &dyn Method,
    setup: &Setup,
    base: &PreparedAgent,
    values: &[f64],
) -> Result<PreparedAgent> {
    let spec = method.agent_at(setup, base.spec(), values)?;
    base.with_spec(&spec).map_err(loa_files::Error::bad_input)
}
