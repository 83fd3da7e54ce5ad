//! What a tune found.

use std::path::{Path, PathBuf};

use loa_agents::AgentSpec;
use loa_runner::{Error, support::read_manifest};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use crate::{
    ClosingMatch, Result, Step,
    plan::{Method, Plan, START},
    state::State,
};

/// A tune's history and closing matches.
#[derive(Clone, Debug)]
pub struct Tuned {
    plan: Plan,
    state: State,
    moved_aside: Option<PathBuf>,
}

impl Tuned {
    pub(crate) fn new(plan: Plan, state: State, moved_aside: Option<&Path>) -> Self {
        Self { plan, state, moved_aside: moved_aside.map(Path::to_owned) }
    }

    /// Whether `dir` is a tune's folder.
    #[doc(hidden)]
    pub fn is_in(dir: &Path) -> bool {
        #[derive(Deserialize)]
        struct Outline {
            tune: Option<IgnoredAny>,
        }
        read_manifest::<Outline>(dir).is_ok_and(|outline| outline.tune.is_some())
    }

    /// Reads a tune's folder, finished or not.
    pub fn read(dir: &Path) -> Result<Self> {
        let plan = Plan::read(dir)?.tune;
        let state = State::read(dir, &plan)?;
        Ok(Self::new(plan, state, None))
    }

    /// The tune's name.
    pub fn name(&self) -> &str {
        &self.plan.name
    }

    /// Where a fresh start put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.moved_aside.as_deref()
    }

    /// What a step's number counts: `round` or `pairs`.
    #[doc(hidden)]
    pub fn step_unit(&self) -> &'static str {
        if self.is_fit() { "round" } else { "pairs" }
    }

    /// The names of the weights or parameters that were tuned.
    #[doc(hidden)]
    pub fn names(&self) -> Vec<String> {
        self.plan.names()
    }

    /// What an agent is given at this step, in the order of `names`.
    #[doc(hidden)]
    pub fn values_at(&self, step: &Step) -> Vec<String> {
        match &self.plan.method {
            Method::Fit(_) => step.values.iter().map(f64::to_string).collect(),
            Method::Spsa(spsa) => (spsa.parameters.iter().zip(&step.values))
                .map(|(knob, &theta)| knob.value(theta).to_string())
                .collect(),
        }
    }

    /// The history, from the starting point on.
    #[doc(hidden)]
    pub fn steps(&self) -> &[Step] {
        &self.state.steps
    }

    /// The opponent of each round's match: the first baseline, or else the starting point.
    #[doc(hidden)]
    pub fn reference(&self) -> &str {
        self.plan.closing.baselines.first().map_or(START, |baseline| &baseline.name)
    }

    /// The closing matches, the first of them against the starting point.
    pub fn matches(&self) -> &[ClosingMatch] {
        &self.state.matches
    }

    /// Whether the result beat its starting point, in a plain sentence.
    pub fn verdict(&self) -> String {
        let Some(closing) = self.matches().first() else {
            return "The tune is unfinished, so its result is untested.".to_owned();
        };
        let (elo, games) = (closing.tally().elo(), closing.tally().games());
        let finding = match (elo.low(), elo.high()) {
            (Some(low), _) if low > 0.0 => "is better than",
            (_, Some(high)) if high < 0.0 => "is WORSE than",
            _ => "is not shown to be any better than",
        };
        format!(
            "The result {finding} its starting point: {elo:.0} Elo over {games} games on unseen openings."
        )
    }

    /// What casts doubt on the result.
    pub fn warnings(&self) -> Vec<String> {
        let (last, mut warnings) = (self.state.last(), Vec::new());
        if last.idle_pairs > last.number / 2 {
            warnings.push(format!(
                "in {} of {} pairs both players chose the same moves throughout: \
                 the steps are too small to change the agent",
                last.idle_pairs, last.number
            ));
        }
        if last.forfeits > 0 {
            let (forfeits, games) = (last.forfeits, 2 * last.number);
            warnings
                .push(format!("{forfeits} of {games} games were forfeited, and count as losses"));
        }
        let played = self.matches().first().map(|closing| closing.tally().games());
        if let Some(games) = played.filter(|&games| games < self.plan.closing.games) {
            warnings.push(format!("there were unseen openings for only {games} closing games"));
        }
        warnings
    }

    /// Every setting, as the manifest has them.
    #[doc(hidden)]
    pub fn settings(&self) -> String {
        self.plan.to_toml()
    }

    /// The file that holds the result: `weights.toml` or `agent.toml`.
    pub fn file_name(&self) -> &'static str {
        if self.is_fit() { "weights.toml" } else { "agent.toml" }
    }

    fn is_fit(&self) -> bool {
        matches!(self.plan.method, Method::Fit(_))
    }

    pub(crate) fn file_text(&self) -> Result<String> {
        #[derive(Serialize)]
        struct Entry {
            agents: [AgentSpec; 1],
        }
        let values = &self.state.last().values;
        if self.is_fit() {
            let advice = "# Fitted by `loa tune`. Use it as weights = \"path/to/weights.toml\".";
            return Ok(format!("{advice}\n{}", self.plan.weights_at(values)?.to_toml()));
        }
        let advice =
            "# Tuned by `loa tune`. Paste it into an experiment, or load it with file = \"...\".";
        let entry = Entry { agents: [self.plan.agent_at(&self.plan.agent, values)?] };
        Ok(format!("{advice}\n{}", toml::to_string(&entry).map_err(Error::failed)?))
    }

    pub(crate) fn history_csv(&self) -> Vec<u8> {
        let fixed = |value: Option<f64>, places: usize| {
            value.map_or(String::new(), |v| format!("{v:.places$}"))
        };
        let fit_columns =
            ["positions", "training_loss", "validation_loss", "elo", "elo_low", "elo_high"];
        let extra = if self.is_fit() { fit_columns.len() } else { 0 };
        let header = [self.step_unit()].into_iter().chain(fit_columns.into_iter().take(extra));
        let mut rows = vec![header.map(String::from).chain(self.names()).collect::<Vec<_>>()];
        for step in self.steps() {
            let elo = step.tally().map(|tally| tally.elo());
            let figures = [
                fixed(step.positions.map(|count| count as f64), 0),
                fixed(step.training_loss, 6),
                fixed(step.validation_loss, 6),
                fixed(elo.map(|elo| elo.value()), 2),
                fixed(elo.and_then(|elo| elo.low()), 2),
                fixed(elo.and_then(|elo| elo.high()), 2),
            ];
            let lead = [step.number.to_string()].into_iter().chain(figures.into_iter().take(extra));
            rows.push(lead.chain(step.values.iter().map(f64::to_string)).collect());
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        rows.iter()
            .try_for_each(|row| writer.write_record(row))
            .expect("the rows are equally long");
        writer.into_inner().expect("writing to memory cannot fail")
    }
}
