//! answers.csv: what each agent made of each problem.

use std::{
    fmt::{self, Display},
    path::Path,
};

use loa_files::{Result, Rows, refuse};
use loa_proof::Value;
use loa_records::guard_cell;
use serde::{Deserialize, Serialize};

use crate::manifest::Manifest;

pub(crate) const ANSWERS: &str = "answers.csv";

/// What became of one problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Solved,
    Failed,
    /// The move is not known to be right, or to be wrong.
    Unsettled,
    Forfeit,
    /// The position is lost, so no move is right or wrong.
    Lost,
}

/// A row of answers.csv. Release 2 wrote neither `value` nor `score`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) problem: String,
    pub(crate) agent: String,
    pub(crate) nodes: u64,
    pub(crate) r#move: Option<String>,
    pub(crate) verdict: Verdict,
    /// Whether the agent also announced a forced win.
    pub(crate) proved: bool,
    /// The position's, for the side to move.
    #[serde(default = "win", with = "ValueInCell")]
    pub(crate) value: Value,
    /// The result that the agent expected, from 0 to 1.
    #[serde(default)]
    pub(crate) score: Option<f64>,
}

fn win() -> Value {
    Value::Win
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Value", rename_all = "lowercase")]
enum ValueInCell {
    Win,
    Loss,
    Draw,
}

/// Such as `b1-b3 (solved, proved, score 1)`.
impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = format!("{:?}", self.verdict).to_lowercase();
        let mv = self.r#move.as_deref().unwrap_or("no move");
        write!(f, "{} in a {} ({verdict}", loa_files::excerpt(mv), self.value)?;
        if self.proved {
            f.write_str(", proved")?;
        }
        if let Some(score) = self.score {
            write!(f, ", score {score}")?;
        }
        f.write_str(")")
    }
}

/// The answers in a folder: by problem, then agent, then nodes.
pub struct Answers {
    pub(crate) manifest: Manifest,
    pub(crate) rows: Rows<Answer>,
}

impl Answers {
    /// Reads a folder, finished or not.
    pub fn read(dir: &Path) -> Result<Self> {
        let manifest: Manifest = loa_folders::read(dir)?;
        let (plan, path) = (&manifest.plan, dir.join(ANSWERS));
        let rows = Rows::<Answer>::read(&path)?;
        if rows.all.len() > plan.answers_due() {
            refuse!(
                "{} has more than the {} rows that are due",
                path.display(),
                plan.answers_due()
            );
        }
        for (index, row) in rows.all.iter().enumerate() {
            let question = plan.question(index);
            let first_of_problem = &rows.all[question.problem * plan.answers_per_problem()];
            if row.agent != guard_cell(&plan.agents[question.agent].name)
                || row.nodes != question.nodes
                || (&row.problem, row.value) != (&first_of_problem.problem, first_of_problem.value)
            {
                refuse!(
                    "the rows of {} are not in the order in which they were written",
                    path.display()
                );
            }
            if let Some(score) = row.score.filter(|score| !(0.0..=1.0).contains(score)) {
                refuse!(
                    "{}, line {}: the score {score} is not from 0 to 1",
                    path.display(),
                    index + 2
                );
            }
        }
        Ok(Self { manifest, rows })
    }
}
