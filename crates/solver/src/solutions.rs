//! solutions.csv, and where the proofs of its rows are.

use std::{fmt, path::Path};

use loa_core::Game;
use loa_files::{Result, Rows, refuse};
use loa_proof::Value;
use serde::{Deserialize, Serialize};

use crate::solution::Solution;

pub(crate) const SOLUTIONS: &str = "solutions.csv";
pub(crate) const PROOFS: &str = "proofs";

/// From the folder, the path of the proof of the position with this number.
pub(crate) fn proof_name(position: u64) -> String {
    format!("{PROOFS}/{position}.proof.gz")
}

/// A position's value to the side to move, if it has been proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Finding {
    /// It can force a win.
    Win,
    /// The other side can.
    Loss,
    /// Neither can.
    Draw,
    /// There is no proof.
    Unknown,
}

impl Finding {
    /// The value, unless it is unknown.
    pub fn proved(self) -> Option<Value> {
        match self {
            Self::Win => Some(Value::Win),
            Self::Loss => Some(Value::Loss),
            Self::Draw => Some(Value::Draw),
            Self::Unknown => None,
        }
    }
}

impl From<Value> for Finding {
    fn from(value: Value) -> Self {
        match value {
            Value::Win => Self::Win,
            Value::Loss => Self::Loss,
            Value::Draw => Self::Draw,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.proved() {
            Some(value) => value.fmt(f),
            None => f.pad("unknown"),
        }
    }
}

/// A row of solutions.csv.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Its place in the input, from 1.
    pub position: u64,
    /// The position that was solved.
    pub fen: String,
    /// The plies that led to it, which count toward repetitions and the move limit.
    pub played: u64,
    /// The rules.
    pub rules: String,
    /// For the side to move.
    pub value: Finding,
    /// A move that secures a win or a draw.
    pub r#move: Option<String>,
    /// The most plies that the proof's winner needs.
    pub plies: Option<u32>,
    /// The nodes that it took.
    pub nodes: u64,
    /// Why the value is unknown.
    pub reason: Option<String>,
    /// Of the proof's file.
    pub sha256: Option<String>,
}

impl Row {
    /// Describes a solution.
    pub fn new(position: u64, game: &Game, solution: &Solution) -> Self {
        let row = Self { nodes: solution.nodes, ..Self::unsolved(position, game) };
        match &solution.proof {
            Ok(proof) => Self {
                value: proof.value().into(),
                r#move: proof.move_in(game).map(|mv| mv.to_string()),
                plies: proof.plies(),
                ..row
            },
            Err(unknown) => Self { reason: Some(unknown.to_string()), ..row },
        }
    }

    pub(crate) fn unsolved(position: u64, game: &Game) -> Self {
        Self {
            position,
            fen: game.position().short_fen(),
            played: game.moves().len() as u64,
            rules: game.rules().to_string(),
            value: Finding::Unknown,
            r#move: None,
            plies: None,
            nodes: 0,
            reason: None,
            sha256: None,
        }
    }

    /// Whether it has a value.
    pub fn is_solved(&self) -> bool {
        self.value != Finding::Unknown
    }
}

/// The rows of a folder that was asked so many `positions`, in order, however they were saved.
pub(crate) fn read_rows(dir: &Path, positions: usize) -> Result<Rows<Row>> {
    let path = dir.join(SOLUTIONS);
    let mut rows = Rows::<Row>::read(&path)?;
    rows.all.sort_by_key(|row| row.position);
    let mut last = 0;
    for &Row { position, .. } in &rows.all {
        if position == last || position > positions as u64 {
            refuse!(
                "{} has a row too many for position {position}: \
                 there is one for each from 1 to {positions}",
                path.display()
            );
        }
        last = position;
    }
    Ok(rows)
}
