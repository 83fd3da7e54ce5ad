//! Moves as numbers, for the policy of a network.

use std::{cmp::Ordering, fmt};

use crate::{Move, MoveError, Position, Square};

/// Each direction's step in files and ranks, clockwise from north.
const STEPS: [(i8, i8); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
const NAMES: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

/// A move's number: `8 × origin + direction`, or 512 for the pass.
///
/// Squares count from a1 = 0 with 8 to a rank, on every board. The directions are N, NE, E, SE, S,
/// SW, W and NW. The pieces on the line give the distance.
///
/// ```
/// use loa_core::Position;
///
/// let start = Position::start();
/// let mv = start.parse_move("b1-h1")?;
/// assert_eq!(mv.action().index(), 8 * 1 + 2);
/// assert_eq!(start.move_for(mv.action())?, mv);
/// # Ok::<(), loa_core::MoveError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Action(u16);

impl Action {
    /// How many there are.
    pub const COUNT: usize = 513;
    /// The pass.
    pub const PASS: Self = Self(512);

    /// The action with this number, or `None` from [`COUNT`](Self::COUNT) on.
    #[inline]
    pub const fn new(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u16)) } else { None }
    }

    /// Its number.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(crate) fn from_step(origin: Square, (files, ranks): (i8, i8)) -> Self {
        // The inverse of `STEPS`, by rank and then by file.
        const DIRECTIONS: [u16; 9] = [5, 4, 3, 6, 0, 2, 7, 0, 1];
        Self(8 * origin.index() as u16 + DIRECTIONS[(3 * ranks + files + 4) as usize])
    }

    /// The origin and one step from it, or `None` for the pass.
    pub(crate) fn step(self) -> Option<(Square, (i8, i8))> {
        let origin = Square::from_index(u32::from(self.0 / 8));
        (self != Self::PASS).then_some((origin, STEPS[self.index() % 8]))
    }
}

/// Writes `b1 NE` or `pass`.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step() {
            Some((origin, _)) => f.pad(&format!("{origin} {}", NAMES[self.index() % 8])),
            None => f.pad("pass"),
        }
    }
}

impl Move {
    /// This move's number.
    #[inline(always)]
    pub fn action(self) -> Action {
        let Some((from, to)) = self.squares() else { return Action::PASS };
        let sign = |order: Ordering| order as i8;
        let step = (sign(to.file().cmp(&from.file())), sign(to.rank().cmp(&from.rank())));
        Action::from_step(from, step)
    }
}

impl Position {
    /// The legal move that `action` stands for here, or why there is none.
    pub fn move_for(&self, action: Action) -> Result<Move, MoveError> {
        let Some((from, (files, ranks))) = action.step() else {
            return self.check(Move::PASS).map(|()| Move::PASS);
        };
        self.check_origin(from)?;
        let after = |steps: i8| {
            let file = from.file().checked_add_signed(steps * files)?;
            let rank = from.rank().checked_add_signed(steps * ranks)?;
            Square::new(file, rank).filter(|&square| self.squares().contains(square))
        };
        let line = after(1).and_then(|next| self.line(from, next));
        let to = line.and_then(|line| after((line & self.occupied()).len() as i8));
        self.find_move(from, to.ok_or(MoveError::LeavesBoard(from))?)
    }
}
