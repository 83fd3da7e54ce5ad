//! Solving one position: searching for each side in turn, and gathering the proof.

use std::time::Instant;

use loa_agents::Limits;
use loa_core::{Color, Game, Move, Position, Repetition};
use loa_proof::{Claim, Goal, Identity, Line, Value};

use crate::{
    Checkpoint, Observer, Progress, Proof, Unknown,
    dfpn::{Engine, Numbers, Root},
    gather,
    strategy::Strategy,
};

pub(crate) const BASE_SALT: u64 = 0x2545_f491_4f6c_dd1d;
/// The least nodes between checkpoints: about a second's.
const CHECKPOINT_NODES: u64 = 1 << 22;

pub(crate) struct Attempt<'a> {
    pub(crate) game: &'a Game,
    /// The positions that the game's history makes drawn.
    pub(crate) avoided: &'a [Position],
    pub(crate) engine: Engine,
    pub(crate) counts_plies: bool,
    pub(crate) limits: &'a Limits,
    pub(crate) deadline: Option<Instant>,
    pub(crate) memory: usize,
    pub(crate) observer: &'a dyn Observer,
    pub(crate) progress: Progress,
    /// The most promising move yet.
    pub(crate) guess: Option<Move>,
}

/// The earlier positions to which one more return draws.
pub(crate) fn drawn_by_history(game: &Game) -> Vec<Position> {
    let played = game.moves().iter().scan(*game.start(), |position, &mv| {
        Some(std::mem::replace(position, position.play_unchecked(mv)))
    });
    let earlier = Vec::from_iter(played.skip(game.moves().len() - game.repeatable_boards().len()));
    let has_come_twice =
        |&position: &Position| earlier.iter().filter(|&&it| it == position).count() > 1;
    match game.rules().repetition() {
        Repetition::Off => Vec::new(),
        Repetition::Threefold => earlier.iter().copied().filter(has_come_twice).collect(),
        _ => earlier.iter().flat_map(|position| [*position, position.passed()]).collect(),
    }
}

impl<'a> Attempt<'a> {
    /// Proves the game's value, trying first whether `favourite` wins.
    pub(crate) fn prove(&mut self, favourite: Color) -> Result<Proof, Unknown> {
        let game = self.game;
        if let Some(outcome) = game.outcome() {
            return match outcome.winner() {
                Some(winner) => self.win(winner),
                None => Ok(self.draw(Strategy::default())),
            };
        } else if game.position().winning_move(game.rules()).is_some() {
            return self.win(game.turn());
        }
        for attacker in [favourite, !favourite] {
            if let Some(winner) = self.attack(attacker)? {
                return self.win(winner);
            }
        }
        // A result that was held by a repetition is wrong if the repeated position was later won.
        // Each new attack keeps those wins, so in the end none is wrong.
        let (identity, mut both) = (self.identity(false), Strategy::default());
        for attacker in [favourite, !favourite] {
            both.absorb(loop {
                if let Some(winner) = self.attack(attacker)? {
                    return self.win(winner);
                } else if let Some(strategy) = gather::hold(self, !attacker, identity)? {
                    break strategy;
                }
            });
        }
        Ok(self.draw(both))
    }

    fn identity(&self, is_win: bool) -> Identity {
        Identity::loosest(self.game, is_win, self.counts_plies)
    }

    fn draw(&self, strategy: Strategy) -> Proof {
        let claim =
            Claim { game: self.game.clone(), value: Value::Draw, identity: self.identity(false) };
        Proof { claim, strategy, plies: None }
    }

    fn win(&mut self, winner: Color) -> Result<Proof, Unknown> {
        let identity = self.identity(true);
        let gathered = gather::win(self, winner, identity)?;
        let Some((strategy, plies)) = gathered else {
            // A limit may have cut short the search for another move.
            return self.check_limits().and(Err(Unknown::Repetition));
        };
        if plies > self.game.plies_left() {
            return Err(Unknown::MoveLimit);
        }
        let value = if winner == self.game.turn() { Value::Win } else { Value::Loss };
        Ok(Proof {
            claim: Claim { game: self.game.clone(), value, identity },
            strategy,
            plies: Some(plies),
        })
    }

    /// Searches the game's own position, with checkpoints, and returns the side that wins, if either.
    fn attack(&mut self, attacker: Color) -> Result<Option<Color>, Unknown> {
        self.engine.table.begin_epoch();
        let line =
            Line::new(self.game, Goal { prover: attacker, is_win: true }, self.identity(true));
        let (root, mover) = (self.root(&line, attacker), self.game.turn());
        loop {
            // Counted in nodes, so that a solve repeats exactly, however fast it runs.
            let until = self.engine.nodes + CHECKPOINT_NODES.max(self.engine.nodes / 8);
            let (numbers, mv) = self.run(&root, until);
            self.guess = Some(mv).filter(|mv| self.game.legal_moves().contains(mv));
            if !numbers.is_solved() || self.engine.nodes >= CHECKPOINT_NODES {
                self.observer.checkpoint(&Checkpoint(&self.engine));
            }
            if numbers.is_solved() {
                return Ok(numbers.is_decisive().then_some(if numbers.succeeds() {
                    mover
                } else {
                    !mover
                }));
            }
            self.check_limits()?;
            self.progress.attempt = self.guess.filter(|_| attacker == mover);
            self.progress.refuted = self.engine.refuted(&root, mv);
        }
    }

    pub(crate) fn root(&self, line: &Line, attacker: Color) -> Root<'a> {
        Root {
            position: *line.position(),
            attacker,
            plies_left: line.plies_left(),
            avoided: self.avoided,
            excluded: &[],
            salt: BASE_SALT,
        }
    }

    /// The move by which the side to move at the end of `line` reaches its aim, if it has one.
    pub(crate) fn best_move(
        &mut self,
        line: &Line,
        attacker: Color,
    ) -> Result<Option<Move>, Unknown> {
        let root = self.root(line, attacker);
        if let Some(mv) = self.engine.recall(&root) {
            self.engine.nodes += 1;
            return Ok(Some(mv));
        }
        let (numbers, mv) = self.search(&root, u64::MAX)?;
        Ok(numbers.succeeds().then_some(mv))
    }

    pub(crate) fn search(&mut self, root: &Root, until: u64) -> Result<(Numbers, Move), Unknown> {
        let (numbers, mv) = self.run(root, until);
        if !numbers.is_solved() {
            self.check_limits()?;
        }
        Ok((numbers, mv))
    }

    fn run(&mut self, root: &Root, until: u64) -> (Numbers, Move) {
        let Self { limits, deadline, observer, progress, .. } = *self;
        let watch = |nodes| {
            observer.progress(Progress { nodes, ..progress });
            limits.is_stopped() || deadline.is_some_and(|end| Instant::now() >= end)
        };
        self.engine.search(root, until.min(limits.nodes.unwrap_or(u64::MAX)), &watch)
    }

    fn check_limits(&self) -> Result<(), Unknown> {
        if self.limits.is_stopped() {
            Err(Unknown::Stopped)
        } else if self.deadline.is_some_and(|end| Instant::now() >= end) {
            Err(Unknown::Time)
        } else if self.limits.nodes.is_some_and(|most| self.engine.nodes >= most) {
            Err(Unknown::Nodes)
        } else {
            Ok(())
        }
    }

    /// Counts a move that `strategy` has gained. All that is being gathered takes `copies` of its room.
    pub(crate) fn gathered(&mut self, strategy: &Strategy, copies: usize) -> Result<(), Unknown> {
        self.progress.gathered += 1;
        let left = self.memory.saturating_sub(copies * strategy.most_bytes());
        self.engine.room = self.engine.room.min(left);
        if self.engine.table.bytes() > left {
            return Err(Unknown::Memory);
        } else if self.progress.gathered.is_multiple_of(1024) {
            self.observer.progress(Progress { nodes: self.engine.nodes, ..self.progress });
            self.check_limits()?;
        }
        Ok(())
    }
}
