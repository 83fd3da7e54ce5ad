//! Finding the move at which a game was really lost.

use loa_agents::Limits;
use loa_core::{Color, Game};
use loa_proof::Value;
use serde::Serialize;

use crate::{solutions::Row, solver::Solver};

/// Going back, the positions only get harder, so it stops after this many unknown in a row.
const PATIENCE: usize = 2;

/// The proved values of a game's last positions.
#[derive(Clone, Debug, Serialize)]
pub struct Postmortem {
    /// In the game's order.
    pub positions: Vec<Row>,
    /// The ply, counted from 1, after which one side is proved lost for the rest of the game.
    /// It is 0 if that side was lost from the start.
    pub lost_at: Option<u64>,
    /// Whether that side was proved not to be lost before it. If not, it may have been lost earlier.
    pub exact: bool,
}

/// What is proved of a position.
#[derive(Clone, Copy, PartialEq)]
enum Prospect {
    WonBy(Color),
    Drawn,
    Unknown,
}

impl Solver {
    /// Solves a game's positions from the last one back, with `limits` on each, and tells `report`
    /// how many are done.
    pub fn postmortem(
        &self,
        game: &Game,
        limits: &Limits,
        mut report: impl FnMut(usize),
    ) -> Postmortem {
        let mut game = game.clone();
        // Both lists run backwards from the last position.
        let (mut positions, mut prospects) = (Vec::new(), Vec::new());
        loop {
            let solution = self.solve(&game, limits, &());
            let row = Row::new(game.moves().len() as u64 + 1, &game, &solution);
            prospects.push(match row.value.proved() {
                Some(Value::Win) => Prospect::WonBy(game.turn()),
                Some(Value::Loss) => Prospect::WonBy(!game.turn()),
                Some(Value::Draw) => Prospect::Drawn,
                None => Prospect::Unknown,
            });
            positions.push(row);
            report(positions.len());
            if prospects.ends_with(&[Prospect::Unknown; PATIENCE]) || game.undo().is_none() {
                break;
            }
        }
        let first_lost = first_of_final_win(&prospects);
        let exact =
            first_lost.is_some_and(|first| prospects.get(first + 1) != Some(&Prospect::Unknown));
        let lost_at = first_lost.map(|first| positions[first].played);
        positions.reverse();
        Postmortem { positions, lost_at, exact }
    }
}

/// If the last position with a value is won, how far back the same side has been proved to win.
/// An unknown value breaks that run, since the game may have changed hands there.
fn first_of_final_win(backwards: &[Prospect]) -> Option<usize> {
    let last = backwards.iter().position(|&prospect| prospect != Prospect::Unknown)?;
    let win @ Prospect::WonBy(_) = backwards[last] else { return None };
    let length = backwards[last..].iter().take_while(|&&prospect| prospect == win).count();
    Some(last + length - 1)
}
