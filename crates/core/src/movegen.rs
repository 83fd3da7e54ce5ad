//! Move generation.

use crate::{
    Bitboard, Move, MoveList, Position, Square,
    cpu::Cpu,
    lines::{self, STEPS},
};

/// The squares that some pieces can land on, for each of the eight directions.
///
/// A landing square and a direction identify a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Landings([u64; 8]);

impl Landings {
    /// The number of moves.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.count_onto(!Bitboard::EMPTY)
    }

    /// The number of moves that land in `area`.
    #[inline(always)]
    pub fn count_onto(&self, area: Bitboard) -> u32 {
        let mut count = 0;
        for squares in self.0 {
            count += (squares & area.0).count_ones();
        }
        count
    }

    /// The number of moves along ranks that land in `rank_area`, and along files in `file_area`.
    #[inline(always)]
    pub fn count_straight(&self, rank_area: Bitboard, file_area: Bitboard) -> u32 {
        let onto = |direction: usize, area: Bitboard| (self.0[direction] & area.0).count_ones();
        onto(0, rank_area) + onto(4, rank_area) + onto(1, file_area) + onto(5, file_area)
    }

    /// Every square that some move lands on.
    #[inline(always)]
    pub fn squares(&self) -> Bitboard {
        let [a, b, c, d, e, f, g, h] = self.0;
        Bitboard(a | b | c | d | e | f | g | h)
    }

    /// Whether there is no move.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.squares().is_empty()
    }

    /// The moves that land in `area`.
    #[inline(always)]
    pub fn onto(self, area: Bitboard) -> Self {
        Self(std::array::from_fn(|direction| self.0[direction] & area.0))
    }

    #[inline(always)]
    pub(crate) fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|direction| self.0[direction] | other.0[direction]))
    }
}

impl Position {
    /// The moves of the side to move, whether or not the game is over. It never holds the pass,
    /// which depends on the rules: see [`Game::legal_moves`](crate::Game::legal_moves).
    pub fn moves(&self) -> MoveList {
        crate::with_cpu!(|cpu| self.moves_onto(&self.landings(cpu), !Bitboard::EMPTY))
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn landings<C: Cpu>(&self, cpu: C) -> Landings {
        self.landings_of(cpu, self.us(), self.us(), self.them())
    }

    /// The landings of `movers`, which are some of `own`, as if it were their turn.
    #[doc(hidden)]
    #[inline(always)]
    pub fn landings_of<C: Cpu>(
        &self,
        cpu: C,
        movers: Bitboard,
        own: Bitboard,
        enemy: Bitboard,
    ) -> Landings {
        // A path that leaves a small board cannot come back, so only the landing is masked by it.
        let (passable, landable) = (!enemy.0, self.squares().0 & !own.0);
        let [a, b, c, d] = self.counts.slide::<C, true>(cpu, [movers.0; 4], passable, landable);
        let [e, f, g, h] = self.counts.slide::<C, false>(cpu, [movers.0; 4], passable, landable);
        Landings([a, b, c, d, e, f, g, h])
    }

    /// The mover's moves that land in `area`, by direction and then by landing square.
    #[doc(hidden)]
    #[inline(always)]
    pub fn moves_onto(&self, landings: &Landings, area: Bitboard) -> MoveList {
        let mut list = MoveList::default();
        self.each_move_onto(
            landings,
            area,
            #[inline(always)]
            |mv| list.0.push(mv),
        );
        list
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn each_move_onto(&self, landings: &Landings, area: Bitboard, mut visit: impl FnMut(Move)) {
        for direction in 0..8 {
            for to in Bitboard(landings.0[direction]) & area {
                visit(self.move_landing(direction, to));
            }
        }
    }

    /// For each direction of an [`Action`](crate::Action), the mover's pieces that can go that way.
    #[doc(hidden)]
    #[inline(always)]
    pub fn origins<C: Cpu>(&self, cpu: C) -> [u64; 8] {
        // A line's count is the same all along it, so sliding back finds where a move began.
        let Landings([a, b, c, d, e, f, g, h]) = self.landings(cpu);
        let [east, north, north_east, north_west] =
            self.counts.slide::<C, false>(cpu, [a, b, c, d], !0, !0);
        let [west, south, south_west, south_east] =
            self.counts.slide::<C, true>(cpu, [e, f, g, h], !0, !0);
        [north, north_east, east, south_east, south, south_west, west, north_west]
    }

    /// Entry `n` of the move list, without making the list.
    #[doc(hidden)]
    #[inline(always)]
    pub fn nth_move<C: Cpu>(&self, cpu: C, landings: &Landings, n: u32) -> Move {
        let (mut skipped, mut total, mut direction) = ([0; 8], 0, 0);
        for (earlier, skipped) in skipped[1..].iter_mut().enumerate() {
            total += landings.0[earlier].count_ones();
            *skipped = total;
            direction += usize::from(total <= n);
        }
        let direction = direction & 7;
        let to = cpu.nth_bit(landings.0[direction], n - skipped[direction]);
        self.move_landing(direction, Square::from_index(to))
    }

    #[inline(always)]
    fn move_landing(&self, direction: usize, to: Square) -> Move {
        const BACK_STEPS: [i32; 8] = {
            let [a, b, c, d] = [STEPS[0] as i32, STEPS[1] as i32, STEPS[2] as i32, STEPS[3] as i32];
            [-a, -b, -c, -d, a, b, c, d]
        };
        let length = (self.occupied().0 & lines::through(to)[direction & 3]).count_ones();
        let from = to.index() as i32 + length as i32 * BACK_STEPS[direction];
        Move::new(Square::from_index(from as u32), to, self.them().contains(to))
    }
}
