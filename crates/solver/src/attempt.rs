//! The searches that one solve makes, within its limits.

use std::time::Instant;

use loa_agents::Limits;
use loa_core::{Color, Game, Move, Position, Repetition};
use loa_proof::{Goal, Identity, Line};

use crate::{
    checkpoint::Checkpoint,
    dfpn::{Engine, Root, SearchResult},
    observer::{Observer, Progress},
    solution::Unknown,
    strategy::Strategy,
};

/// Is mixed into the keys of positions whose values depend on the game's history.
pub(crate) const BASE_SALT: u64 = 0x2545_f491_4f6c_dd1d;
/// The least nodes between checkpoints: about a second's.
const CHECKPOINT_NODES: u64 = 1 << 22;

pub(crate) struct Attempt<'a> {
    pub(crate) game: &'a Game,
    /// The positions that the game's history makes drawn.
    pub(crate) avoided: &'a [Position],
    pub(crate) engine: Engine,
    /// Whether the plies left before the move limit are part of each position.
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
    let mut earlier = Vec::new();
    let mut position = *game.start();
    for &mv in game.moves() {
        earlier.push(position);
        position = position.play_unchecked(mv);
    }
    // Those before the last capture cannot return.
    let earlier = &earlier[earlier.len() - game.repeatable_boards().len()..];
    let has_come_twice =
        |&position: &Position| earlier.iter().filter(|&&it| it == position).count() > 1;
    match game.rules().repetition() {
        Repetition::Off => Vec::new(),
        Repetition::Threefold => earlier.iter().copied().filter(has_come_twice).collect(),
        _ => earlier.iter().flat_map(|position| [*position, position.passed()]).collect(),
    }
}

impl<'a> Attempt<'a> {
    /// Which nodes count as the same in the proof of a win.
    pub(crate) fn identity_in_win(&self) -> Identity {
        Identity::loosest(self.game, true, self.counts_plies)
    }

    /// Which nodes count as the same in the proof of a draw.
    pub(crate) fn identity_in_draw(&self) -> Identity {
        Identity::loosest(self.game, false, self.counts_plies)
    }

    /// Searches the game's own position, with checkpoints, and returns the side that wins, if either.
    pub(crate) fn attack(&mut self, attacker: Color) -> Result<Option<Color>, Unknown> {
        self.engine.table.begin_epoch();
        let goal = Goal { prover: attacker, is_win: true };
        let root = self.root(&Line::new(self.game, goal, self.identity_in_win()), attacker);
        let mover = self.game.turn();
        loop {
            // Checkpoints are spaced by nodes, so that a solve repeats exactly however fast it runs.
            let until = self.engine.nodes + CHECKPOINT_NODES.max(self.engine.nodes / 8);
            let SearchResult { numbers, best } = self.run(&root, until);
            self.guess = self.game.legal_moves().contains(&best).then_some(best);
            if !numbers.is_solved() || self.engine.nodes >= CHECKPOINT_NODES {
                self.observer.checkpoint(&Checkpoint(&self.engine));
            }
            if numbers.is_decisive() {
                return Ok(Some(if numbers.succeeds() { mover } else { !mover }));
            }
            if numbers.is_solved() {
                return Ok(None);
            }
            self.check_limits()?;
            let replies = self.engine.first_replies(&root, best);
            self.progress.attempt = self.guess.filter(|_| attacker == mover);
            self.progress.replies = replies.all;
            self.progress.refuted = replies.refuted;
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
        let result = self.search(&root, u64::MAX)?;
        Ok(result.numbers.succeeds().then_some(result.best))
    }

    /// Searches until `root` is solved or the nodes reach `until`. It fails if a limit comes first.
    pub(crate) fn search(&mut self, root: &Root, until: u64) -> Result<SearchResult, Unknown> {
        let result = self.run(root, until);
        if !result.numbers.is_solved() {
            self.check_limits()?;
        }
        Ok(result)
    }

    fn run(&mut self, root: &Root, until: u64) -> SearchResult {
        let Self { limits, deadline, observer, progress, .. } = *self;
        let should_stop = |nodes| {
            observer.progress(Progress { nodes, ..progress });
            limits.is_stopped() || deadline.is_some_and(|end| Instant::now() >= end)
        };
        self.engine.search(root, until.min(limits.nodes.unwrap_or(u64::MAX)), &should_stop)
    }

    pub(crate) fn check_limits(&self) -> Result<(), Unknown> {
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

    /// Counts a move that `strategy` has gained, and holds the table to the memory that is left.
    /// All that is being gathered takes `copies` times as much as `strategy`.
    pub(crate) fn count_gathered(
        &mut self,
        strategy: &Strategy,
        copies: usize,
    ) -> Result<(), Unknown> {
        self.progress.gathered += 1;
        let left = self.memory.saturating_sub(copies * strategy.most_bytes());
        self.engine.limit_table_to(left);
        if self.engine.table.bytes() > left {
            return Err(Unknown::Memory);
        }
        if self.progress.gathered.is_multiple_of(1024) {
            self.observer.progress(Progress { nodes: self.engine.nodes, ..self.progress });
            self.check_limits()?;
        }
        Ok(())
    }
}
