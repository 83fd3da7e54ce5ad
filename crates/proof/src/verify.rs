//! Checking a proof against the rules.

use std::io::{BufRead, BufReader, Read};

use flate2::read::MultiGzDecoder;
use loa_core::Move;
use rustc_hash::FxHashMap;

use crate::{
    Claim, Flaw, Goal, Line, NodeKey, Status,
    word::{Kind, Word},
};

/// A proof that holds.
#[derive(Clone, Debug)]
pub struct Verified {
    /// What it proves.
    pub claim: Claim,
    /// The moves that it lists.
    pub moves: u64,
    /// For a win or a loss, the most plies that the game can last when the winner follows it.
    pub plies: Option<u32>,
}

/// A node whose moves are being read.
struct Open {
    key: Option<NodeKey>,
    is_provers: bool,
    /// Where its replies begin among those still expected.
    first_reply: usize,
    /// The longest line found from it so far.
    height: u32,
    has_had_its_last: bool,
}

/// Checks the proof in `source`. `visit` is shown each move of a prover's that has been found
/// sound, with the line before it and the most plies that it takes to win.
pub fn verify(
    source: impl Read,
    mut visit: impl FnMut(&Line, Move, u32),
) -> Result<Verified, Flaw> {
    let mut source = BufReader::new(MultiGzDecoder::new(source));
    let claim = Claim::read(&mut source)?;
    let (mut moves, mut plies) = (0, None);
    for goal in claim.goals() {
        let mut checker = Checker {
            line: Line::new(&claim.game, goal, claim.identity),
            goal,
            heights: FxHashMap::default(),
            open: Vec::new(),
            expected: Vec::new(),
            plies_left: claim.game.plies_left(),
            moves: 0,
        };
        let height = checker.run(&mut source, &mut visit)?;
        (moves, plies) = (moves + checker.moves, goal.is_win.then_some(height));
    }
    // Reading on to the end is also what checks gzip's checksum.
    if !source.fill_buf()?.is_empty() {
        return Err(std::io::Error::other("more follows its last move").into());
    }
    Ok(Verified { claim, moves, plies })
}

struct Checker {
    line: Line,
    goal: Goal,
    /// Of each node that may be shared, or `UNFINISHED`.
    heights: FxHashMap<NodeKey, u32>,
    open: Vec<Open>,
    /// The replies still to come, of all open nodes, the next one last.
    expected: Vec<Move>,
    /// At the root.
    plies_left: u32,
    moves: u64,
}

const UNFINISHED: u32 = u32::MAX;

impl Checker {
    fn flaw(&self, problem: impl Into<String>) -> Flaw {
        Flaw::Step { place: self.line.place(), problem: problem.into() }
    }

    fn read(&self, source: &mut impl Read) -> Result<Word, Flaw> {
        let mut bytes = [0; 2];
        source.read_exact(&mut bytes)?;
        Word::from_bytes(bytes).ok_or_else(|| self.flaw("a word stands for no move"))
    }

    /// Checks one strategy, and returns its height. It keeps its own stack, since the lines of a
    /// draw can be as long as its proof.
    fn run(
        &mut self,
        source: &mut impl Read,
        mut visit: impl FnMut(&Line, Move, u32),
    ) -> Result<u32, Flaw> {
        let root = self.read(source)?;
        if root.action != Move::PASS.action() || !root.is_last {
            return Err(self.flaw("the root's word is not a last move that passes"));
        }
        let mut closed = self.arrive(root.kind)?;
        loop {
            let Some(node) = self.open.last_mut() else { return Ok(closed.unwrap_or_default()) };
            if let Some(height) = closed {
                node.height = node.height.max(height.saturating_add(1));
                let mv = self.line.pop();
                if node.is_provers {
                    visit(&self.line, mv, node.height);
                }
            }
            if node.has_had_its_last {
                closed = Some(self.close()?);
                continue;
            }
            let (is_provers, first_reply) = (node.is_provers, node.first_reply);
            let word = self.read(source)?;
            let mv = (self.line.position().move_for(word.action))
                .map_err(|error| self.flaw(format!("illegal move {}: {error}", word.action)))?;
            if is_provers && !word.is_last {
                return Err(self.flaw("the prover has more than one move"));
            } else if !is_provers {
                self.take_reply(mv, first_reply)?;
            }
            if let Some(node) = self.open.last_mut() {
                node.has_had_its_last = word.is_last;
            }
            self.moves += 1;
            self.line.push(mv);
            closed = self.arrive(word.kind)?;
        }
    }

    fn take_reply(&mut self, reply: Move, first_reply: usize) -> Result<(), Flaw> {
        if !self.expected[first_reply..].contains(&reply) {
            return Err(self.flaw(format!("the reply {reply} is listed twice, or needs no answer")));
        }
        self.expected
            .pop()
            .filter(|&next| next != reply)
            .map_or(Ok(()), |next| Err(self.missing(next)))
    }

    fn missing(&self, reply: Move) -> Flaw {
        self.flaw(format!("missing reply: nothing answers {reply}"))
    }

    /// Checks what is said of the position just reached. Its height is known unless it opens a node.
    fn arrive(&mut self, kind: Kind) -> Result<Option<u32>, Flaw> {
        let height = self.check_kind(kind)?;
        let (plies, left) = (self.line.ply() as u32 + height.unwrap_or(0), self.plies_left);
        if self.goal.is_win && plies > left {
            return Err(
                self.flaw(format!("a line takes {plies} plies, and the move limit leaves {left}"))
            );
        }
        Ok(height)
    }

    fn check_kind(&mut self, kind: Kind) -> Result<Option<u32>, Flaw> {
        let first_reply = self.expected.len();
        let status = self.line.status(&mut self.expected);
        match (status, kind) {
            (Status::Leaf(height), Kind::Leaf) => return Ok(Some(height)),
            (Status::Leaf(_), _) => return Err(self.flaw("it goes on past a leaf")),
            (Status::Failed(outcome), _) => {
                return Err(self.flaw(format!("false leaf: the game ends otherwise ({outcome})")));
            }
            (_, Kind::Leaf) => return Err(self.flaw("false leaf: the game is not decided")),
            _ => {}
        }
        let key = self.line.key();
        match (key.and_then(|key| self.heights.get(&key).copied()), kind) {
            (Some(UNFINISHED), _) if self.goal.is_win => {
                Err(self.flaw("cycle: the line returns to one of its own positions"))
            }
            (Some(height), Kind::Seen) => {
                self.expected.truncate(first_reply);
                Ok(Some(if height == UNFINISHED { 0 } else { height }))
            }
            (None, Kind::Seen) => Err(self.flaw("false leaf: no earlier node is the same")),
            // With two moves for one position, a line could come back to it unnoticed.
            (Some(_), _) => Err(self.flaw("a node is given twice")),
            (None, _) => {
                self.heights.try_reserve(1).map_err(std::io::Error::other)?;
                self.heights.extend(key.map(|key| (key, UNFINISHED)));
                let is_provers = status == Status::Choice;
                // Replies that are not listed take two plies at most, so they never set the height.
                self.open.push(Open {
                    key,
                    is_provers,
                    first_reply,
                    height: 0,
                    has_had_its_last: false,
                });
                Ok(None)
            }
        }
    }

    fn close(&mut self) -> Result<u32, Flaw> {
        let Some(Open { key, first_reply, height, .. }) = self.open.pop() else { return Ok(0) };
        if let Some(&reply) = self.expected[first_reply..].last() {
            return Err(self.missing(reply));
        }
        self.heights.extend(key.map(|key| (key, height)));
        Ok(height)
    }
}
