//! How many pieces stand on each line, in a form that lets all pieces move at once.
//!
//! The four kinds of line are four lanes: ranks, files, diagonals and antidiagonals.

use crate::{
    Square,
    bitboard::{FILE_A, FILE_H},
    cpu::Cpu,
};

/// The rise in a square's index with one step along each kind of line.
pub(crate) const STEPS: [u64; 4] = [1, 8, 9, 7];

#[repr(align(32))]
struct LineTable([[u64; 4]; 64]);

static LINES: LineTable = {
    let mut lines = [[0; 4]; 64];
    let mut square = 0;
    while square < 64 {
        let (file, rank) = (square % 8, square / 8);
        let mut other = 0;
        while other < 64 {
            let (other_file, other_rank) = (other % 8, other / 8);
            let kinds = [
                rank == other_rank,
                file == other_file,
                file + other_rank == other_file + rank,
                file + rank == other_file + other_rank,
            ];
            let mut kind = 0;
            while kind < 4 {
                lines[square][kind] |= (kinds[kind] as u64) << other;
                kind += 1;
            }
            other += 1;
        }
        square += 1;
    }
    LineTable(lines)
};

/// The four lines through a square.
#[inline(always)]
pub(crate) fn through(square: Square) -> &'static [u64; 4] {
    &LINES.0[square.index()]
}

/// On every square, the three bits of (pieces on its line − 1), modulo 8.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct LineCounts([[u64; 4]; 3]);

impl LineCounts {
    pub(crate) const EMPTY: Self = Self([[!0; 4]; 3]);

    /// Takes one from the lines through `square`.
    #[inline(always)]
    pub(crate) fn lift<C: Cpu>(&self, cpu: C, square: Square) -> Self {
        let [ones, twos, fours] = self.load(cpu);
        let borrow_1 = cpu.load(*through(square));
        let borrow_2 = cpu.and_not(borrow_1, ones);
        let borrow_4 = cpu.and_not(borrow_2, twos);
        Self::store(cpu, cpu.xor(ones, borrow_1), cpu.xor(twos, borrow_2), cpu.xor(fours, borrow_4))
    }

    /// Adds one to the lines through `square`, unless the piece replaces a captured one.
    #[inline(always)]
    pub(crate) fn place<C: Cpu>(&self, cpu: C, square: Square, captures: bool) -> Self {
        let [ones, twos, fours] = self.load(cpu);
        // A mask, since a branch on captures would often be mispredicted.
        let added = cpu.load([u64::from(captures).wrapping_sub(1); 4]);
        let carry_1 = cpu.and(cpu.load(*through(square)), added);
        let carry_2 = cpu.and(carry_1, ones);
        let carry_4 = cpu.and(carry_2, twos);
        Self::store(cpu, cpu.xor(ones, carry_1), cpu.xor(twos, carry_2), cpu.xor(fours, carry_4))
    }

    /// Where `movers` land in the four directions toward h8 if `UP`, or else toward a1.
    ///
    /// Pieces on one line all travel equally far, so they never collide. They pass through a
    /// barrel shifter, by 1, 2 and 4 steps where that bit of their line is set, then step once more.
    #[inline(always)]
    pub(crate) fn slide<C: Cpu, const UP: bool>(
        &self,
        cpu: C,
        movers: [u64; 4],
        passable: u64,
        landable: u64,
    ) -> [u64; 4] {
        let unwrapped = cpu.load(match UP {
            true => [!FILE_A, !0, !FILE_A, !FILE_H],
            false => [!FILE_H, !0, !FILE_H, !FILE_A],
        });
        let mut clear = cpu.and(cpu.load([passable; 4]), unwrapped);
        let mut pieces = cpu.load(movers);
        let mut stride = STEPS;
        for bit in self.load(cpu) {
            let arrived = cpu.and(cpu.shift::<UP>(pieces, stride), cpu.and(clear, bit));
            pieces = cpu.or(arrived, cpu.and_not(pieces, bit));
            clear = cpu.and(clear, cpu.shift::<UP>(clear, stride));
            stride = [2 * stride[0], 2 * stride[1], 2 * stride[2], 2 * stride[3]];
        }
        let landable = cpu.and(cpu.load([landable; 4]), unwrapped);
        cpu.store(cpu.and(cpu.shift::<UP>(pieces, STEPS), landable))
    }

    #[inline(always)]
    fn load<C: Cpu>(&self, cpu: C) -> [C::Lanes; 3] {
        [cpu.load(self.0[0]), cpu.load(self.0[1]), cpu.load(self.0[2])]
    }

    #[inline(always)]
    fn store<C: Cpu>(cpu: C, ones: C::Lanes, twos: C::Lanes, fours: C::Lanes) -> Self {
        Self([cpu.store(ones), cpu.store(twos), cpu.store(fours)])
    }
}
