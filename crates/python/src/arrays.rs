//! Positions as a network's observations and action masks.

use loa_core::{Action, Bitboard, Color, Position, Symmetry, fast::Cpu, with_cpu};
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::{
    buffer_pool::{Buffer, BufferPool},
    error::bad_value,
};

/// The mover's pieces, and the other side's.
pub(crate) const PLANES: usize = 2;

pub(crate) type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

pub(crate) fn array<'py, T: Element>(
    py: Python<'py>,
    items: Vec<T>,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    PyArray1::from_vec(py, items).reshape(shape)
}

pub(crate) type Observations<'py> = (Array<'py, f32>, Array<'py, bool>);

/// The observations and masks of positions on one board, written without the GIL.
pub(crate) struct Encoded {
    rows: usize,
    size: usize,
    observations: Buffer<f32>,
    masks: Buffer<bool>,
}

impl Encoded {
    pub(crate) fn of<'a>(size: u8, positions: impl ExactSizeIterator<Item = &'a Position>) -> Self {
        static OBSERVATIONS: BufferPool<f32> = BufferPool::new();
        static MASKS: BufferPool<bool> = BufferPool::new();
        let (rows, size) = (positions.len(), usize::from(size));
        let cells = PLANES * size * size;
        let mut observations = OBSERVATIONS.take(rows * cells);
        let mut masks = MASKS.take(rows * Action::COUNT);
        let planes = observations.as_mut_slice().chunks_exact_mut(cells);
        let targets = planes.zip(masks.as_mut_slice().as_chunks_mut().0);
        with_cpu!(|cpu| for (position, (planes, mask)) in positions.zip(targets) {
            write_row(cpu, position, planes, mask);
        });
        Self { rows, size, observations, masks }
    }

    pub(crate) fn into_arrays(self, py: Python<'_>) -> PyResult<Observations<'_>> {
        let Self { rows, size, observations, masks } = self;
        Ok((
            observations.into_array(py, &[rows, PLANES, size, size])?,
            masks.into_array(py, &[rows, Action::COUNT])?,
        ))
    }
}

/// The observations and masks of unfinished positions on one board.
pub(crate) fn observe<'py, 'a>(
    py: Python<'py>,
    size: u8,
    positions: impl ExactSizeIterator<Item = &'a Position> + Send,
) -> PyResult<Observations<'py>> {
    py.detach(|| Encoded::of(size, positions)).into_arrays(py)
}

#[inline(always)]
fn write_row<C: Cpu>(
    cpu: C,
    position: &Position,
    planes: &mut [f32],
    mask: &mut [bool; Action::COUNT],
) {
    static RANKS: [[f32; 8]; 256] = {
        let (mut table, mut index) = ([[0.0; 8]; 256], 0);
        while index < 256 * 8 {
            table[index / 8][index % 8] = ((index / 8) >> (index % 8) & 1) as f32;
            index += 1;
        }
        table
    };
    #[inline(always)]
    fn write_planes<const SIZE: usize>(position: &Position, planes: &mut [f32]) {
        let planes = planes.as_chunks_mut::<SIZE>().0.as_chunks_mut::<SIZE>().0;
        for (plane, pieces) in planes.iter_mut().zip([position.us(), position.them()]) {
            for (rank, bits) in plane.iter_mut().zip(pieces.0.to_le_bytes()) {
                rank.copy_from_slice(&RANKS[usize::from(bits)][..SIZE]);
            }
        }
    }
    match position.size() {
        4 => write_planes::<4>(position, planes),
        5 => write_planes::<5>(position, planes),
        6 => write_planes::<6>(position, planes),
        7 => write_planes::<7>(position, planes),
        _ => write_planes::<8>(position, planes),
    }

    // Transposing the bytes gives a word for each rank, with a byte for each direction. A square's
    // eight actions are then one bit of each byte, and no branch depends on the position.
    let mut words = position.origins(cpu);
    mask[Action::PASS.index()] = words == [0; 8];
    for (step, kept) in
        [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)]
    {
        for low in (0..8).filter(|low| low & step == 0) {
            let swapped = (words[low] >> (8 * step) ^ words[low + step]) & kept;
            words[low] ^= swapped << (8 * step);
            words[low + step] ^= swapped;
        }
    }
    for (rank, word) in mask.as_chunks_mut::<64>().0.iter_mut().zip(words) {
        for (file, actions) in rank.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let bytes = (word >> file & 0x0101_0101_0101_0101).to_le_bytes();
            // SAFETY: each byte is 0 or 1. Comparing them one by one takes a third of a step's time.
            #[allow(unsafe_code)]
            let legal = unsafe { std::mem::transmute::<[u8; 8], [bool; 8]>(bytes) };
            *actions = legal;
        }
    }
}

/// The positions that these bitboards describe, each with `us` to move.
pub(crate) fn positions(
    us: &PyReadonlyArray1<u64>,
    them: &PyReadonlyArray1<u64>,
    size: u8,
) -> PyResult<Vec<Position>> {
    let position = |(row, (&us, &them))| {
        let position = Position::new(size, Bitboard(us), Bitboard(them), Color::Black);
        position.map_err(|error| bad_value(format!("row {row}: {error}")))
    };
    us.as_array().iter().zip(them.as_array()).enumerate().map(position).collect()
}

/// The observations and masks of unfinished positions.
#[pyfunction]
pub(crate) fn encode<'py>(
    py: Python<'py>,
    us: PyReadonlyArray1<u64>,
    them: PyReadonlyArray1<u64>,
    size: u8,
) -> PyResult<Observations<'py>> {
    observe(py, size, positions(&us, &them, size)?.iter())
}

pub(crate) fn symmetry(number: i64) -> PyResult<Symmetry> {
    let found = usize::try_from(number).ok().and_then(|number| Symmetry::ALL.get(number));
    found.copied().ok_or_else(|| bad_value(format!("a symmetry is from 0 to 7, not {number}")))
}

/// Where a symmetry takes each square of a plane, and each action.
#[pyfunction]
pub(crate) fn symmetry_tables(number: i64, size: u8) -> PyResult<(Vec<usize>, Vec<usize>)> {
    let (symmetry, board) = (symmetry(number)?, Position::standard(size).map_err(bad_value)?);
    let images = board.squares().into_iter().flat_map(|square| symmetry.apply(square.into(), size));
    let actions =
        (0..).map_while(Action::new).map(|action| action.transformed(symmetry, size).index());
    Ok((
        images.map(|square| usize::from(square.rank() * size + square.file())).collect(),
        actions.collect(),
    ))
}
