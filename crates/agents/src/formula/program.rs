//! A formula as a list of steps, each of which works on a whole column of numbers.
//!
//! The arithmetic is IEEE's in single precision, with `libm` for the rest, so every processor
//! gives the same bits. No step turns a NaN into a number.

use super::syntax::{Binary, Expression, Formula, Name, Unary};

const MOST_ROWS: usize = 256;
const LANES: usize = 8;

type Chunk = [f32; LANES];

#[derive(Clone)]
#[repr(align(32))]
struct Column([Chunk; MOST_ROWS / LANES]);

/// What a name stands for.
pub(crate) enum Binding<S> {
    Constant(f32),
    /// A value that is the same in every row, from this source.
    Shared(S),
    /// A value for each row, from this source.
    PerRow(S),
}

/// A step's result. One that all rows share fills only its first chunk, and so is computed once.
#[derive(Clone, Copy, PartialEq)]
struct Register {
    index: usize,
    is_shared: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Unary(Unary, Register),
    Binary(Binary, Register, Register),
    /// Copies a shared value to every row.
    Spread(Register),
}

/// A formula whose inputs come from sources of type `S`.
pub(crate) struct Program<S> {
    constants: Vec<(Register, f32)>,
    inputs: Vec<(Register, S)>,
    steps: Vec<(Register, Operation)>,
    result: Register,
}

/// The working memory of one [`Program`].
pub(crate) struct Registers(Vec<Column>);

impl<S: PartialEq> Program<S> {
    pub(crate) fn compile<E>(
        formula: &Formula,
        mut bind: impl FnMut(&Name) -> Result<Binding<S>, E>,
    ) -> Result<Self, E> {
        let result = Register { index: 0, is_shared: false };
        let mut program =
            Self { constants: Vec::new(), inputs: Vec::new(), steps: Vec::new(), result };
        program.result = program.add(&formula.expression, &mut bind)?;
        if program.result.is_shared {
            program.result = program.add_step(Operation::Spread(program.result), false);
        }
        Ok(program)
    }

    fn add<E>(
        &mut self,
        expression: &Expression,
        bind: &mut impl FnMut(&Name) -> Result<Binding<S>, E>,
    ) -> Result<Register, E> {
        Ok(match expression {
            Expression::Number(number) => self.add_constant(*number),
            Expression::Name(name) => match bind(name)? {
                Binding::Constant(number) => self.add_constant(number),
                Binding::Shared(source) => self.add_input(source, true),
                Binding::PerRow(source) => self.add_input(source, false),
            },
            Expression::Unary(operator, operand) => {
                let operand = self.add(operand, bind)?;
                self.add_step(Operation::Unary(*operator, operand), operand.is_shared)
            }
            Expression::Binary(operator, left, right) => {
                let (left, right) = (self.add(left, bind)?, self.add(right, bind)?);
                let operation = Operation::Binary(*operator, left, right);
                self.add_step(operation, left.is_shared && right.is_shared)
            }
        })
    }

    fn next_register(&self, is_shared: bool) -> Register {
        Register { index: self.constants.len() + self.inputs.len() + self.steps.len(), is_shared }
    }

    fn add_constant(&mut self, number: f32) -> Register {
        let register = self.next_register(true);
        self.constants.push((register, number));
        register
    }

    fn add_input(&mut self, source: S, is_shared: bool) -> Register {
        let register = self.next_register(is_shared);
        find_or_add(&mut self.inputs, register, source)
    }

    fn add_step(&mut self, operation: Operation, is_shared: bool) -> Register {
        let register = self.next_register(is_shared);
        find_or_add(&mut self.steps, register, operation)
    }

    pub(crate) fn registers(&self) -> Registers {
        let empty = Column([[0.0; LANES]; MOST_ROWS / LANES]);
        let mut columns = vec![empty; self.next_register(false).index];
        for (register, number) in &self.constants {
            columns[register.index].0[0] = [*number; LANES];
        }
        Registers(columns)
    }

    /// The formula's value in each of `rows` rows. `read` must fill the slice that it is given
    /// from its source.
    #[inline(always)]
    pub(crate) fn evaluate<'a>(
        &self,
        registers: &'a mut Registers,
        rows: usize,
        mut read: impl FnMut(&S, &mut [f32]),
    ) -> &'a [f32] {
        for (register, source) in &self.inputs {
            let rows = if register.is_shared { LANES } else { rows };
            read(source, &mut registers.0[register.index].0.as_flattened_mut()[..rows]);
        }
        for &(register, operation) in &self.steps {
            let (earlier, later) = registers.0.split_at_mut(register.index);
            let rows = if register.is_shared { 1 } else { rows };
            let result = &mut later[0];
            perform(operation, earlier, result, rows);
            if register.is_shared {
                result.0[0] = [result.0[0][0]; LANES];
            }
        }
        &registers.0[self.result.index].0.as_flattened()[..rows]
    }

    /// Each source with its value in `row`, in the last evaluation.
    pub(crate) fn inputs_in<'a>(
        &'a self,
        registers: &'a Registers,
        row: usize,
    ) -> impl Iterator<Item = (&'a S, f32)> {
        self.inputs.iter().map(move |&(register, ref source)| {
            (source, Operand::of(register, &registers.0).row(row))
        })
    }
}

/// What a formula says twice is computed once.
fn find_or_add<T: PartialEq>(list: &mut Vec<(Register, T)>, next: Register, item: T) -> Register {
    if let Some((register, _)) = list.iter().find(|(_, known)| *known == item) {
        return *register;
    }
    list.push((next, item));
    next
}

#[derive(Clone, Copy)]
struct Operand<'a> {
    column: &'a Column,
    /// Takes every chunk's index to 0 if the value is shared.
    mask: usize,
}

impl<'a> Operand<'a> {
    #[inline(always)]
    fn of(register: Register, columns: &'a [Column]) -> Self {
        let mask = if register.is_shared { 0 } else { usize::MAX };
        Self { column: &columns[register.index], mask }
    }

    #[inline(always)]
    fn chunk(self, index: usize) -> Chunk {
        self.column.0[(index & self.mask) % (MOST_ROWS / LANES)]
    }

    #[inline(always)]
    fn row(self, row: usize) -> f32 {
        self.chunk(row / LANES)[row % LANES]
    }
}

#[inline(always)]
fn perform(operation: Operation, earlier: &[Column], result: &mut Column, rows: usize) {
    let (left, right) = match operation {
        Operation::Unary(_, only) | Operation::Spread(only) => (only, only),
        Operation::Binary(_, left, right) => (left, right),
    };
    let operands = [Operand::of(left, earlier), Operand::of(right, earlier)];
    let step = Step { operands, result, rows };
    match operation {
        Operation::Spread(_) => step.by_chunk(|a, _| a),
        Operation::Unary(Unary::Negate, _) => step.by_chunk(|a, _| -a),
        Operation::Unary(Unary::Sqrt, _) => step.by_chunk(|a, _| a.sqrt()),
        Operation::Unary(Unary::Abs, _) => step.by_chunk(|a, _| a.abs()),
        Operation::Unary(Unary::Ln, _) => step.by_row(|a, _| libm::logf(a)),
        Operation::Unary(Unary::Exp, _) => step.by_row(|a, _| libm::expf(a)),
        Operation::Binary(Binary::Add, ..) => step.by_chunk(|a, b| a + b),
        Operation::Binary(Binary::Subtract, ..) => step.by_chunk(|a, b| a - b),
        Operation::Binary(Binary::Multiply, ..) => step.by_chunk(|a, b| a * b),
        Operation::Binary(Binary::Divide, ..) => step.by_chunk(|a, b| a / b),
        Operation::Binary(Binary::Min, ..) => step.by_chunk(min),
        Operation::Binary(Binary::Max, ..) => step.by_chunk(max),
        Operation::Binary(Binary::Power, ..) => step.by_row(power),
    }
}

struct Step<'a> {
    operands: [Operand<'a>; 2],
    result: &'a mut Column,
    rows: usize,
}

impl Step<'_> {
    /// For what the processor does to a chunk at once. The spare rows of the last are ignored.
    #[inline(always)]
    fn by_chunk(self, function: impl Fn(f32, f32) -> f32) {
        let chunks = &mut self.result.0[..self.rows.div_ceil(LANES)];
        for (index, chunk) in chunks.iter_mut().enumerate() {
            let (left, right) = (self.operands[0].chunk(index), self.operands[1].chunk(index));
            let mut values = [0.0; LANES];
            for lane in 0..LANES {
                values[lane] = function(left[lane], right[lane]);
            }
            *chunk = values;
        }
    }

    #[inline(always)]
    fn by_row(self, function: impl Fn(f32, f32) -> f32) {
        let values = &mut self.result.0.as_flattened_mut()[..self.rows];
        for (row, value) in values.iter_mut().enumerate() {
            *value = function(self.operands[0].row(row), self.operands[1].row(row));
        }
    }
}

#[inline(always)]
fn min(a: f32, b: f32) -> f32 {
    if a < b || a.is_nan() { a } else { b }
}

#[inline(always)]
fn max(a: f32, b: f32) -> f32 {
    if a > b || a.is_nan() { a } else { b }
}

#[inline(always)]
fn power(base: f32, exponent: f32) -> f32 {
    if exponent == 2.0 {
        base * base
    } else if base.is_nan() || exponent.is_nan() {
        f32::NAN
    } else {
        libm::powf(base, exponent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The formula in eleven rows, where `x` is the row's number and `s` is 3.
    fn values(text: &str) -> Vec<f32> {
        let bind = |name: &Name| match name.text.as_str() {
            "x" => Ok::<_, ()>(Binding::PerRow('x')),
            "s" => Ok(Binding::Shared('s')),
            _ => Ok(Binding::Constant(0.5)),
        };
        let program = Program::compile(&Formula::parse(text).unwrap(), bind).unwrap();
        let read = |source: &char, values: &mut [f32]| {
            for (row, value) in values.iter_mut().enumerate() {
                *value = if *source == 'x' { row as f32 } else { 3.0 };
            }
        };
        program.evaluate(&mut program.registers(), 11, read).to_vec()
    }

    #[test]
    fn a_formula_means_what_it_would_in_print() {
        type Meaning = fn(f32) -> f32;
        let cases: [(&str, Meaning); 12] = [
            ("1 + 2 * x - 4 - S", |x| 1.0 + 2.0 * x - 4.0 - 3.0),
            ("x / 2 / s * half", |x| x / 2.0 / 3.0 * 0.5),
            ("-x^2", |x| -(x * x)),
            ("2^-x * 3", |x| libm::powf(2.0, -x) * 3.0),
            ("2^s^2 + x", |x| 512.0 + x),
            ("x * -s - -x", |x| x * -3.0 + x),
            (" ( x+1 )*( x+1 ) ", |x| (x + 1.0) * (x + 1.0)),
            ("sqrt(ln(s) / (x + 1))", |x| (libm::logf(3.0) / (x + 1.0)).sqrt()),
            ("exp(-abs (x - 4))", |x| libm::expf(-(x - 4.0).abs())),
            ("min(x, 7, 2 * s) + MAX(x, s)", |x| x.min(6.0) + x.max(3.0)),
            ("1e-1 + .5 + 2. + 1E+1", |_| 0.1 + 0.5 + 2.0 + 10.0),
            ("s", |_| 3.0),
        ];
        for (text, meaning) in cases {
            assert_eq!(values(text), Vec::from_iter((0..11).map(|x| meaning(x as f32))), "{text}");
        }
    }

    #[test]
    fn no_step_hides_a_nan() {
        for text in ["min(#, 1)", "min(1, #)", "max(#, 1)", "max(1, #)", "#^0", "1^#", "0 * #"] {
            assert!(values(&text.replace('#', "(x / x)"))[0].is_nan(), "{text}");
        }
    }

    #[test]
    fn the_deepest_formulas_that_are_allowed_are_read() {
        assert_eq!(values(&format!("{}x{}", "(".repeat(499), ")".repeat(499)))[2], 2.0);
        assert_eq!(values(&format!("{}x", "-".repeat(999)))[2], -2.0);
    }
}
