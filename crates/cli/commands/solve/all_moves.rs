//! `--all-moves` and `--epd`: settling every move of each position, and writing a problem set.

use std::{
    fmt::Write,
    ops::ControlFlow,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Result;
use loa_agents::Limits;
use loa_core::{Game, Rules};
use loa_files::{Draft, Error, counted, grouped};
use loa_problems::Problem;
use loa_runner::Workers;
use loa_solver::{Row, SettledMoves, Solver};

use super::answer::{Answer, tally};
use crate::terminal::{
    output::{note, outln},
    progress,
};

/// A position with its value and, if that is known, its moves.
pub(super) struct Settled<'a> {
    game: &'a Game,
    row: Row,
    moves: Option<SettledMoves>,
}

/// What settles the moves of many positions.
pub(super) struct Settler<'a> {
    pub(super) solver: &'a Solver,
    pub(super) limits: &'a Limits,
    pub(super) workers: &'a Workers,
    pub(super) as_json: bool,
}

impl Settler<'_> {
    /// Prints a line for each game, in order. `rows` holds their values, or is empty if they are yet
    /// to be solved.
    ///
    /// Each thread takes a position of its own, so that their number changes no result.
    pub(super) fn settle<'a>(&self, games: &'a [Game], rows: &[Row]) -> Result<Vec<Settled<'a>>> {
        let mut solver = self.solver.clone();
        if games.len() > 1 {
            solver.memory /= solver.threads.min(games.len());
            solver.threads = 1;
        }
        let meter = progress::bar(0, games.len() as u64, "positions");
        let (mut all, mut unknown, mut printed) = (Vec::new(), 0, Ok(()));
        self.workers.in_order(
            games.iter().enumerate(),
            |(index, game), cancel| {
                let limits = cancel.stopping(self.limits);
                let began = Instant::now();
                let row = match rows.get(index) {
                    Some(row) => row.clone(),
                    None => Row::new(index as u64 + 1, game, &solver.solve(game, &limits, &())),
                };
                let proved_move = row.r#move.as_ref().and_then(|mv| game.parse_move(mv).ok());
                let settle = |value| solver.settle_moves(game, value, proved_move, &limits);
                let moves = row.value.proved().map(settle);
                if cancel.is_set() {
                    return Err(Error::interrupted());
                }
                Ok((Settled { game, row, moves }, began.elapsed()))
            },
            |(settled, time): (Settled, Duration)| {
                let Settled { game, row, moves } = &settled;
                let answer = Answer { game, row, moves: moves.as_ref(), time };
                let line = answer.line(self.as_json, games.len() > 1);
                printed = meter.suspend(|| outln!("{line}"));
                unknown += u64::from(moves.is_none());
                all.push(settled);
                meter.set_position(all.len() as u64);
                meter.set_message(format!("{} unknown", grouped(unknown)));
                Ok(if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            },
        )?;
        printed?;
        Ok(all)
    }
}

/// How the positions came out, and how much stayed unknown.
pub(super) fn summary(all: &[Settled]) -> String {
    let mut text = format!("{}.", tally(all.iter().map(|it| &it.row)));
    let moves = all.iter().filter_map(|it| it.moves.as_ref());
    let unsettled =
        Vec::from_iter(moves.map(|it| it.unsettled.len() as u64).filter(|&count| count > 0));
    if !unsettled.is_empty() {
        let moves = counted(unsettled.iter().sum(), "move");
        text += &format!(
            " In {} of the known ones, {moves} stayed unsettled.",
            grouped(unsettled.len() as u64)
        );
    }
    text
}

/// A problem set that is yet to be written. It is begun first, so that a bad path costs no solving.
pub(super) struct EpdFile<'a> {
    path: &'a Path,
    draft: Draft,
}

impl<'a> EpdFile<'a> {
    pub(super) fn begin(path: &'a Path) -> Result<Self> {
        Ok(Self { path, draft: Draft::of(path)? })
    }

    pub(super) fn write(mut self, all: &[Settled]) -> Result<()> {
        let problems = Vec::from_iter(all.iter().filter_map(problem));
        let path = self.path.display();
        if problems.is_empty() {
            anyhow::bail!("no unfinished position was solved, so {path} was not written");
        }
        let mut text = format!("# {}\n", summary(all));
        for problem in &problems {
            writeln!(text, "{problem:#}")?;
        }
        self.draft.add(|file| file.write_all(text.as_bytes()))?;
        self.draft.finish()?;
        note!("{} in {path}, for `loa problems`", counted(problems.len() as u64, "problem"));
        let unknown = all.iter().filter(|it| it.moves.is_none()).count();
        if unknown > 0 {
            note!(
                "warning: it leaves out {} that stayed unknown. Those are the hardest, so every agent will score too well",
                counted(unknown as u64, "position")
            );
        }
        let finished = all.len() - unknown - problems.len();
        if finished > 0 {
            note!(
                "warning: it leaves out {} in which the game is over; --sample or --ply takes earlier ones",
                counted(finished as u64, "position")
            );
        }
        Ok(())
    }
}

fn problem(Settled { game, row, moves }: &Settled) -> Option<Problem> {
    let moves = moves.as_ref().filter(|_| game.outcome().is_none())?;
    Some(Problem {
        id: row.position.to_string(),
        position: *game.position(),
        value: row.value.proved()?,
        rules: Some(*game.rules()).filter(|&rules| rules != Rules::STANDARD),
        best: moves.best.clone(),
        avoid: moves.worse.clone(),
    })
}
