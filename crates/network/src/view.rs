//! How a network numbers the squares: from which side it looks at the board, and on what scale.

use crate::shape::Shape;

/// Offsets of up to five files and ranks either way.
pub(crate) const OFFSETS: usize = 11 * 11;

/// For each square, the number by which the network knows it.
pub(crate) type Numbering = [u8; 64];

/// One of the eight ways to turn or mirror the board.
#[derive(Clone, Copy)]
pub(crate) struct View(usize);

const MIRRORS_FILES: usize = 1;
const MIRRORS_RANKS: usize = 2;
const TRANSPOSES: usize = 4;

impl View {
    pub(crate) const AS_IT_LIES: Self = Self(0);

    /// The view in which our centre of mass lies between east and north-east of theirs.
    ///
    /// The eight images of a position then look the same, but for ties, so that the network need
    /// not learn each pattern eight times.
    #[inline(always)]
    pub(crate) fn standard(us: &Shape, them: &Shape) -> Self {
        let [east, north] = Self::displacement(us, them);
        Self(
            MIRRORS_FILES * usize::from(east < 0)
                + MIRRORS_RANKS * usize::from(north < 0)
                + TRANSPOSES * usize::from(north.abs() > east.abs()),
        )
    }

    /// How far east and north our centre of mass lies of theirs, times both numbers of pieces.
    #[inline(always)]
    pub(crate) fn displacement(us: &Shape, them: &Shape) -> [i32; 2] {
        [0, 1].map(|axis| {
            i32::from(us.coordinate_sums[axis]) * them.own.len() as i32
                - i32::from(them.coordinate_sums[axis]) * us.own.len() as i32
        })
    }

    /// Each square as the 8×8 square that lies as far from the nearer edges, so that boards of all
    /// sizes share their inputs.
    #[inline(always)]
    pub(crate) fn squares(self, size: u8) -> &'static Numbering {
        &SQUARES[self.0][usize::from(size)]
    }

    /// Each square as its offset from the centre of mass of `shape`.
    #[inline(always)]
    pub(crate) fn offsets(self, shape: &Shape) -> &'static Numbering {
        &OFFSETS_BY_CENTRE[self.0][shape.centre.index()]
    }

    /// The file and rank at which a square is seen, on a board of this size.
    ///
    /// This is core's `Symmetry` for one square, which cannot run while the tables are compiled.
    const fn coordinates(self, square: usize, size: usize) -> [usize; 2] {
        const fn mirrored(line: usize, size: usize, mirrors: bool) -> usize {
            if mirrors && line < size { size - 1 - line } else { line }
        }
        let file = mirrored(square % 8, size, self.0 & MIRRORS_FILES != 0);
        let rank = mirrored(square / 8, size, self.0 & MIRRORS_RANKS != 0);
        if self.0 & TRANSPOSES != 0 { [rank, file] } else { [file, rank] }
    }
}

/// By view and board size.
static SQUARES: [[Numbering; 9]; 8] = {
    const fn spread(line: usize, size: usize) -> usize {
        if 2 * line < size { line } else { (line + 8 - size) % 8 }
    }
    let (mut table, mut index) = ([[[0; 64]; 9]; 8], 0);
    while index < 8 * 9 * 64 {
        let (view, size, square) = (index / (9 * 64), index / 64 % 9, index % 64);
        let [file, rank] = View(view).coordinates(square, size);
        table[view][size][square] = (spread(file, size) + 8 * spread(rank, size)) as u8;
        index += 1;
    }
    table
};

/// By view and centre. An offset does not depend on the board's size.
static OFFSETS_BY_CENTRE: [[Numbering; 64]; 8] = {
    const fn along(centre: usize, line: usize) -> usize {
        let offset = (line + 5).saturating_sub(centre);
        if offset > 10 { 10 } else { offset }
    }
    let (mut table, mut index) = ([[[0; 64]; 64]; 8], 0);
    while index < 8 * 64 * 64 {
        let (view, centre, square) = (index / (64 * 64), index / 64 % 64, index % 64);
        let (from, to) = (View(view).coordinates(centre, 8), View(view).coordinates(square, 8));
        table[view][centre][square] = (along(from[0], to[0]) + 11 * along(from[1], to[1])) as u8;
        index += 1;
    }
    table
};
