//! What a tune found.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use loa_agents::{NETWORK, PreparedAgent};
use loa_runner::Error;

use crate::{
    ClosingMatch, Result,
    plan::{Method, Plan, WEIGHTS},
    state::State,
    train::NETWORK_FILE,
};

pub(crate) const HISTORY: &str = "history.csv";
/// These are estimates from the stored results, which a later release may correct.
pub(crate) const ELO_COLUMNS: [&str; 3] = ["elo", "elo_low", "elo_high"];

/// A tune's history and closing matches.
#[derive(Clone, Debug)]
pub struct Tuned {
    pub(crate) plan: Plan,
    pub(crate) state: State,
    moved_aside: Option<PathBuf>,
}

impl Tuned {
    pub(crate) fn new(plan: Plan, state: State, moved_aside: Option<&Path>) -> Self {
        Self { plan, state, moved_aside: moved_aside.map(Path::to_owned) }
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

    /// The closing matches, the first of them against the starting point.
    pub fn matches(&self) -> &[ClosingMatch] {
        &self.state.matches
    }

    /// Whether the result beat its starting point, or a training's opponent, in a plain sentence.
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
        let opponent = if self.is_training() { closing.opponent() } else { "its starting point" };
        format!(
            "The result {finding} {opponent}: {elo:.0} Elo over {games} games on unseen openings."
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
        for closing in self.matches().iter().filter(|closing| closing.forfeits > 0) {
            warnings.push(format!(
                "{} of the {} closing games against {} were forfeited, and count as losses",
                closing.forfeits,
                closing.tally().games(),
                closing.opponent
            ));
        }
        if self.matches().len() < self.plan.opponents().len() {
            warnings.push("the tune is unfinished".to_owned());
        }
        if let Some(first) = self.state.forfeits.first() {
            let (stage, reason) = (&first.stage, &first.reason);
            warnings.push(format!(
                "state.toml keeps the reason for each forfeit; the first ({stage}): {reason}"
            ));
        }
        let pooled = |change| format!("a file changed while it ran ({change})");
        warnings.extend(self.plan.changed_files.iter().map(pooled));
        let played = self.matches().first().map(|closing| closing.tally().games());
        if let Some(games) = played.filter(|&games| games < self.plan.closing.games) {
            warnings.push(format!("there were unseen openings for only {games} closing games"));
        }
        warnings
    }

    /// The file that holds the result: `weights.toml`, `agent.toml` or `network.safetensors`.
    pub fn file_name(&self) -> &'static str {
        if self.is_training() { NETWORK_FILE } else { self.text_file_name() }
    }

    pub(crate) fn text_file_name(&self) -> &'static str {
        if self.is_fit() { "weights.toml" } else { "agent.toml" }
    }

    pub(crate) fn is_training(&self) -> bool {
        matches!(self.plan.method, Method::Train(_))
    }

    fn is_fit(&self) -> bool {
        matches!(self.plan.method, Method::Fit(_))
    }

    /// The result as a file in `dir`.
    pub(crate) fn file_text(&self, player: &PreparedAgent, dir: &Path) -> Result<String> {
        let values = &self.state.last().values;
        if self.is_fit() {
            let advice = "# Fitted by `loa tune`. Use it as weights = \"path/to/weights.toml\".";
            return Ok(format!("{advice}\n{}", self.plan.weights_at(values)?.to_toml()));
        }
        // A parameter that the kind has gained since is written only if its default will not do.
        let by_default = player.with_spec(&self.plan.agent).map_err(Error::failed)?;
        let needed = player
            .spec()
            .settings()
            .filter(|&(key, value)| by_default.spec().get(key) != Some(value));
        let agent = needed
            .fold(self.plan.agent.clone(), |spec, (key, value)| spec.with(key, value.clone()));
        let mut agent = self.plan.agent_at(&agent, values)?;
        if self.is_training() {
            agent = agent.without(WEIGHTS).without("nodes").with(NETWORK, NETWORK_FILE);
        }
        if player.is_external() || !self.plan.files.is_empty() {
            let real = |dir: &Path| Path::new(".").join(dir).canonicalize().map_err(Error::failed);
            let (base, dir) = (real(player.base_dir())?, real(dir)?);
            let base = pathdiff::diff_paths(&base, dir).unwrap_or(base);
            agent = agent.with("base_dir", loa_files::portable(&base).as_str());
        }
        let advice = match self.is_training() {
            true => {
                "# Trained by `loa train`. Load it with file = \"...\"; its network is beside it."
            }
            false => {
                "# Tuned by `loa tune`. Paste it into an experiment, or load it with file = \"...\"."
            }
        };
        let caveat = if agent.get("base_dir").is_some() {
            " Its base_dir is relative to this file."
        } else {
            ""
        };
        Ok(format!(
            "{advice}{caveat}\n{}",
            loa_files::to_toml(&BTreeMap::from([("agents", [agent])]))
        ))
    }

    pub(crate) fn history_csv(&self) -> Vec<u8> {
        let fixed = |value: Option<f64>, places: usize| {
            value.map_or(String::new(), |v| format!("{v:.places$}"))
        };
        let fit_columns = [["positions", "training_loss", "validation_loss"], ELO_COLUMNS].concat();
        let columns = [
            &fit_columns[..],
            &["training_policy_loss", "validation_policy_loss", "network_sha256"],
        ]
        .concat();
        let extra = match self.plan.method {
            Method::Fit(_) => fit_columns.len(),
            Method::Spsa(_) => 0,
            Method::Train(_) => columns.len(),
        };
        let header = [self.plan.step_unit()].into_iter().chain(columns.into_iter().take(extra));
        let mut rows = vec![header.map(String::from).chain(self.plan.names()).collect::<Vec<_>>()];
        for step in &self.state.steps {
            let elo = step.tally().map(|tally| tally.elo());
            let figures = [
                fixed(step.positions.map(|count| count as f64), 0),
                fixed(step.training_loss, 6),
                fixed(step.validation_loss, 6),
                fixed(elo.map(|elo| elo.value()), 2),
                fixed(elo.and_then(|elo| elo.low()), 2),
                fixed(elo.and_then(|elo| elo.high()), 2),
                fixed(step.training_policy_loss, 6),
                fixed(step.validation_policy_loss, 6),
                step.network.clone().unwrap_or_default(),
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
