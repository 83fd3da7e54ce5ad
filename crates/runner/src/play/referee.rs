//! One game between two agents, with every move checked.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    thread,
    time::Duration,
};

use loa_agents::{Agent, AgentError, Choice, Forfeit, Limits, PreparedAgent, Score};
use loa_core::{Color, Game};
use loa_records::{Marks, MoveNote, PositionRow, Termination, Verdict, position_rows};

use super::{
    adjudication::{Adjudication, Adjudicator},
    seed::seat_rng,
    stopwatch::Stopwatch,
};
use crate::{Cancel, Error, Result};

/// Reading the clock twice costs as much as a random move. So after a move this quick, an agent
/// that has no limits is charged the same for its next few moves without being timed.
const QUICK_MOVE: Duration = Duration::from_micros(2);
const UNTIMED_MOVES: u32 = 31;
/// A signal that stops a run may reach an engine first. That is no forfeit, so wait and see.
const SIGNAL_DELAY: Duration = Duration::from_millis(50);

/// Plays games between two agents.
///
/// Any agent can lose on time, and an outside engine that misbehaves forfeits the game. Any other
/// fault is an error, since a bug must not turn into Elo.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Referee<'a> {
    agents: [&'a PreparedAgent; 2],
    cancel: Option<&'a Cancel>,
    takes_notes: bool,
    time_margin: Duration,
    adjudication: Option<Adjudication>,
}

/// What one side used in one game, the opening aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The moves that it chose.
    pub moves: u64,
    /// The time that it took.
    pub time: Duration,
    /// The nodes that it searched, if it said.
    pub nodes: Option<u64>,
}

/// A finished game.
#[derive(Clone, Debug)]
pub struct PlayedGame {
    pub(crate) game: Game,
    pub(crate) verdict: Verdict,
    pub(crate) seed: u64,
    pub(crate) usage: [Usage; 2],
    /// What the loser did to forfeit.
    pub(crate) complaint: Option<String>,
    /// One for each move that an agent played, if they were asked for.
    pub(crate) notes: Vec<MoveNote>,
}

impl PlayedGame {
    /// Its moves, the opening included.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Who won, and how.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// What the loser did, if it forfeited.
    pub fn forfeit_reason(&self) -> Option<&str> {
        self.complaint.as_deref()
    }

    /// What one side used.
    pub fn usage(&self, color: Color) -> Usage {
        self.usage[color.index()]
    }

    /// A row for each move after the opening, which takes that move's note.
    pub(crate) fn take_positions(&mut self, number: u32, opening_plies: usize) -> Vec<PositionRow> {
        let notes = std::mem::take(&mut self.notes);
        position_rows(number, &self.game, Some(self.verdict), opening_plies, notes)
    }
}

impl Cancel {
    /// A referee that gives up its game, even in mid-search, when this job is cancelled.
    pub fn referee<'a>(
        &'a self,
        black: &'a PreparedAgent,
        white: &'a PreparedAgent,
    ) -> Referee<'a> {
        Referee { cancel: Some(self), ..Referee::new(black, white) }
    }
}

impl<'a> Referee<'a> {
    /// A referee for these seats.
    pub fn new(black: &'a PreparedAgent, white: &'a PreparedAgent) -> Self {
        Self {
            agents: [black, white],
            cancel: None,
            takes_notes: false,
            time_margin: Duration::ZERO,
            adjudication: None,
        }
    }

    /// Keeps what the agents say of each move, and times every one.
    pub(crate) fn take_notes(self, takes_notes: bool) -> Self {
        Self { takes_notes, ..self }
    }

    /// Sets how a game may end off the board.
    pub(crate) fn ending_by(
        self,
        time_margin: Duration,
        adjudication: Option<Adjudication>,
    ) -> Self {
        Self { time_margin, adjudication, ..self }
    }

    /// Plays on from `opening` to the end. `seed` gives both agents their generators.
    pub fn play(&self, opening: Game, seed: u64) -> Result<PlayedGame> {
        self.play_observed(opening, seed, |_, _| {})
    }

    /// As [`play`](Self::play), and returns the rows that self-play stores for game `number`.
    pub fn play_for_positions(
        &self,
        opening: Game,
        seed: u64,
        number: u32,
    ) -> Result<(PlayedGame, Vec<PositionRow>)> {
        let opening_plies = opening.moves().len();
        let mut played = self.take_notes(true).play(opening, seed)?;
        let positions = played.take_positions(number, opening_plies);
        Ok((played, positions))
    }

    /// As [`play`](Self::play), and shows `observe` each choice with the game before that move.
    pub fn play_observed(
        &self,
        opening: Game,
        seed: u64,
        mut observe: impl FnMut(&Game, &Choice),
    ) -> Result<PlayedGame> {
        let (mut game, mut notes) = (opening, Vec::new());
        let mut seats =
            self.agents.map(|prepared| Seat::new(prepared, self.cancel, self.time_margin));
        let (mut adjudicator, mut called) = (self.adjudication.map(Adjudicator::new), None);
        let ending = catch_unwind(AssertUnwindSafe(|| {
            loop {
                if let Some(verdict) = game.outcome().map(Verdict::from).or(called) {
                    return Ok(Some((verdict, None)));
                }
                if let Some(clock) = seats[(!game.turn()).index()].limits.clock {
                    seats[game.turn().index()].limits.opponent_clock = Some(clock);
                }
                let seat = &mut seats[game.turn().index()];
                let agent = match &mut seat.agent {
                    Some(agent) => agent,
                    empty => empty.insert(seat.prepared.spawn(seat_rng(seed, game.turn()))?),
                };
                let began = (seat.untimed_moves == 0).then(Stopwatch::start);
                // It is read where it lies, since moving it adds a tenth to a random game's time.
                let mut answer = agent.choose(&game, &seat.limits);
                let Ok(choice) = &mut answer else { return answer.map(|_| None) };
                seat.charge(began, choice.nodes);
                // A search that was stopped gives a move that it would not have played.
                if self.is_cancelled() {
                    return Ok(None);
                }
                if let Err(complaint) = seat.press_clock() {
                    let verdict = Verdict::new(Some(!game.turn()), Termination::Timeout);
                    return Ok(Some((verdict, Some(complaint))));
                }
                observe(&game, choice);
                game.play(choice.mv).map_err(|why| {
                    AgentError::Forfeit(Forfeit::IllegalMove, format!("its move is illegal: {why}"))
                })?;
                called = adjudicator.as_mut().and_then(|it| it.judge(&game, choice.score));
                if self.takes_notes {
                    notes.push(note(game.moves().len() - 1, choice, seat.last_time));
                    seat.untimed_moves = 0;
                }
            }
        }));
        let mover = game.turn();
        let fault = |what: String| {
            let (kind, ply) = (self.agents[mover.index()].spec().kind(), game.moves().len() + 1);
            Error::failed(format!(
                "{mover} ({kind}) failed at ply {ply}, in {}: {what}",
                game.fen()
            ))
        };
        let (verdict, complaint) = match ending {
            Ok(Ok(Some(ending))) => ending,
            Ok(Ok(None)) => return Err(Error::interrupted()),
            Ok(Err(AgentError::Forfeit(how, what))) if self.agents[mover.index()].is_external() => {
                thread::sleep(SIGNAL_DELAY);
                (Verdict::new(Some(!mover), termination(how)), Some(what))
            }
            Ok(Err(_)) if self.is_cancelled() => return Err(Error::interrupted()),
            Ok(Err(error)) => return Err(fault(error.to_string())),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
                return Err(fault(format!("it panicked: {}", text.unwrap_or("no message"))));
            }
        };
        if self.is_cancelled() {
            return Err(Error::interrupted());
        }
        let usage = seats.map(|seat| seat.usage);
        Ok(PlayedGame { game, verdict, seed, usage, complaint, notes })
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(Cancel::is_set)
    }
}

fn note(ply: usize, choice: &mut Choice, time: Duration) -> MoveNote {
    let Choice { score, depth, nodes, .. } = *choice;
    let mut visits = std::mem::take(&mut choice.visits);
    visits.retain(|&(_, count)| count > 0);
    let mut note = MoveNote { ply, depth, nodes, time: Some(time), visits, ..MoveNote::default() };
    note.score = score.map(|score| score.expected() as f32);
    match score {
        Some(Score::Points(points)) => note.points = Some(points),
        Some(Score::WinIn(plies)) => note.win_in = Some(plies),
        Some(Score::LossIn(plies)) => note.loss_in = Some(plies),
        _ => {}
    }
    note.probabilities = std::mem::take(&mut choice.policy);
    note.probabilities.retain(|&(_, share)| share != 0.0);
    let mut marks = Marks::new(choice.best.unwrap_or(choice.mv));
    marks.is_random = choice.is_random;
    marks.is_sampled = choice.is_exploratory && !choice.is_random;
    marks.is_proven = score.is_some() && note.points.is_none();
    marks.is_stale = choice.is_score_stale;
    // As exactly as the file keeps them, so that a stored row equals a fresh one.
    marks.points = note.points.map(|points| points as f32 as i32);
    note.marks = Some(marks);
    note
}

fn termination(forfeit: Forfeit) -> Termination {
    match forfeit {
        Forfeit::Crash => Termination::Crash,
        Forfeit::Timeout => Termination::Timeout,
        Forfeit::Flood => Termination::Flood,
        Forfeit::IllegalMove => Termination::IllegalMove,
        _ => Termination::Protocol,
    }
}

struct Seat<'a> {
    prepared: &'a PreparedAgent,
    /// Spawned at its first turn, so that every fault is the mover's.
    agent: Option<Box<dyn Agent>>,
    limits: Limits,
    usage: Usage,
    last_time: Duration,
    untimed_moves: u32,
}

impl<'a> Seat<'a> {
    fn new(prepared: &'a PreparedAgent, cancel: Option<&Cancel>, time_margin: Duration) -> Self {
        let mut limits = prepared.limits().clone();
        limits.clock.iter_mut().for_each(|clock| clock.margin = time_margin);
        if let Some(cancel) = cancel {
            limits = limits.with_stop(cancel.halt.clone());
        }
        Self {
            prepared,
            agent: None,
            limits,
            usage: Usage::default(),
            last_time: Duration::ZERO,
            untimed_moves: 0,
        }
    }

    /// Charges the last move to the clock, or says how it lost on time.
    #[inline]
    fn press_clock(&mut self) -> Result<(), String> {
        if let Some(clock) = &mut self.limits.clock {
            let [spent, left] = [self.last_time, clock.left].map(|time| 1e3 * time.as_secs_f64());
            let complaint = || format!("it took {spent:.1} ms with {left:.1} ms on its clock");
            *clock = clock.after(self.last_time).ok_or_else(complaint)?;
        }
        Ok(())
    }

    /// Adds a move to the usage. One that was not timed costs what the last did.
    #[inline]
    fn charge(&mut self, began: Option<Stopwatch>, nodes: Option<u64>) {
        if let Some(began) = began {
            self.last_time = began.elapsed();
            let is_limited = self.limits.depth.is_some()
                || self.limits.nodes.is_some()
                || self.limits.is_timed();
            if self.last_time < QUICK_MOVE && !is_limited {
                self.untimed_moves = UNTIMED_MOVES;
            }
        } else {
            self.untimed_moves -= 1;
        }
        self.usage.time += self.last_time;
        self.usage.moves += 1;
        if let Some(nodes) = nodes {
            self.usage.nodes = Some(self.usage.nodes.unwrap_or(0).saturating_add(nodes));
        }
    }
}
