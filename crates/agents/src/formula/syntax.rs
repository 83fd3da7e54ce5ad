//! Reading a formula.

use loa_core::did_you_mean;
use winnow::{
    Parser,
    ascii::{digit0, digit1, multispace0},
    combinator::{Infix, Prefix, alt, dispatch, expression, fail, opt, preceded},
    error::{ErrMode, ModalResult, ParserError},
    token::{any, one_of, take_while},
};

use crate::ConfigError;

const MOST_CHARACTERS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unary {
    Negate,
    Sqrt,
    Ln,
    Exp,
    Abs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
}

#[derive(Clone, Copy)]
enum Function {
    OfOne(Unary),
    /// Of two or more arguments, taken from the left.
    OfSeveral(Binary),
}

const FUNCTIONS: [(&str, Function); 6] = [
    ("sqrt", Function::OfOne(Unary::Sqrt)),
    ("ln", Function::OfOne(Unary::Ln)),
    ("exp", Function::OfOne(Unary::Exp)),
    ("abs", Function::OfOne(Unary::Abs)),
    ("min", Function::OfSeveral(Binary::Min)),
    ("max", Function::OfSeveral(Binary::Max)),
];

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Number(f32),
    Name(Name),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<Self>, Box<Self>),
}

/// A name where it stands in a formula.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    /// In lower case.
    pub(crate) text: String,
    place: Place,
}

/// A place in a formula, as the number of bytes from there to its end.
#[derive(Clone, Copy, Debug)]
struct Place(usize);

/// A formula whose syntax is sound. What its names mean is for its user to say.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    text: String,
    pub(super) expression: Expression,
}

impl Formula {
    pub(crate) fn parse(text: &str) -> Result<Self, ConfigError> {
        let text = text.trim();
        if text.chars().count() > MOST_CHARACTERS {
            let problem = format!("a formula may have at most {MOST_CHARACTERS} characters");
            return Err(ConfigError::new(problem));
        }
        match whole(&mut &*text).map_err(ErrMode::into_inner) {
            Ok(expression) => Ok(Self { text: text.to_owned(), expression }),
            Err(Ok(slip)) => Err(located(text, slip.place, &slip.problem)),
            Err(Err(_)) => unreachable!("a text is never partial"),
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Whether a formula calls a function by this name.
    pub(crate) fn is_function(name: &str) -> bool {
        FUNCTIONS.iter().any(|(function, _)| *function == name)
    }

    /// Each use of a name, from left to right.
    pub(crate) fn names(&self) -> Vec<&Name> {
        let (mut names, mut unread) = (Vec::new(), vec![&self.expression]);
        while let Some(expression) = unread.pop() {
            match expression {
                Expression::Number(_) => {}
                Expression::Name(name) => names.push(name),
                Expression::Unary(_, operand) => unread.push(operand),
                Expression::Binary(_, left, right) => unread.extend([&**right, &**left]),
            }
        }
        names
    }

    pub(crate) fn uses(&self, name: &str) -> bool {
        self.names().iter().any(|used| used.text == name)
    }

    /// A name as it was typed there.
    pub(crate) fn spelling(&self, name: &Name) -> &str {
        &self.text[self.text.len() - name.place.0..][..name.text.len()]
    }

    /// An error that points at `name`.
    pub(crate) fn error_at(&self, name: &Name, problem: &str) -> ConfigError {
        located(&self.text, name.place, problem)
    }
}

fn located(text: &str, place: Place, problem: &str) -> ConfigError {
    let before = text[..text.len() - place.0].chars().count();
    let shown = text.replace(char::is_control, " ");
    ConfigError::new(format!(
        "at character {} of the formula, {problem}\n  {shown}\n  {}^",
        before + 1,
        " ".repeat(before)
    ))
}

struct Slip {
    place: Place,
    problem: String,
}

impl ParserError<&str> for Slip {
    type Inner = Self;

    fn from_input(rest: &&str) -> Self {
        Self { place: Place(rest.len()), problem: String::new() }
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

type Parsed<T> = ModalResult<T, Slip>;

fn refuse<T>(place: Place, problem: String) -> Parsed<T> {
    Err(ErrMode::Cut(Slip { place, problem }))
}

/// Says what was wanted here, and what stands in its place.
fn expected<T>(wanted: &str, rest: &str) -> Parsed<T> {
    let found = match rest.chars().next() {
        None => "it ends".to_owned(),
        Some('*') => "there is '*'; a power is written with ^".to_owned(),
        Some(letter) => format!("there is {letter:?}"),
    };
    refuse(Place(rest.len()), format!("{wanted} should follow, but {found}"))
}

fn whole(rest: &mut &str) -> Parsed<Expression> {
    let expression = sum(rest)?;
    match rest.chars().next() {
        None => Ok(expression),
        Some(')') => refuse(Place(rest.len()), "this ')' closes nothing".to_owned()),
        Some(_) => expected("one of + - * / ^", rest),
    }
}

/// Operands and the operators between them, with any spaces after. As in print, -x^2 is -(x^2).
fn sum(rest: &mut &str) -> Parsed<Expression> {
    let prefix = dispatch! {any;
        '-' => Prefix(5, |_, operand| Ok(Expression::Unary(Unary::Negate, Box::new(operand)))),
        '+' => Prefix(5, |_, operand| Ok(operand)),
        _ => fail,
    };
    let infix = dispatch! {any;
        '+' => Infix::Left(1, |_, a, b| Ok(binary(Binary::Add, a, b))),
        '-' => Infix::Left(1, |_, a, b| Ok(binary(Binary::Subtract, a, b))),
        '*' => Infix::Left(3, |_, a, b| Ok(binary(Binary::Multiply, a, b))),
        '/' => Infix::Left(3, |_, a, b| Ok(binary(Binary::Divide, a, b))),
        '^' => Infix::Right(7, |_, a, b| Ok(binary(Binary::Power, a, b))),
        _ => fail,
    };
    let sum = expression(preceded(multispace0, operand))
        .prefix(preceded(multispace0, prefix))
        .infix(preceded(multispace0, infix))
        .parse_next(rest)?;
    *rest = rest.trim_start();
    Ok(sum)
}

fn binary(operator: Binary, left: Expression, right: Expression) -> Expression {
    Expression::Binary(operator, Box::new(left), Box::new(right))
}

fn operand(rest: &mut &str) -> Parsed<Expression> {
    match rest.chars().next() {
        // The parser of expressions goes on to try these as prefixes.
        Some('-' | '+') => fail(rest),
        Some('0'..='9' | '.') => number(rest),
        Some('a'..='z' | 'A'..='Z' | '_') => name_or_call(rest),
        Some('(') => {
            *rest = &rest[1..];
            let inner = sum(rest)?;
            close(rest).map(|()| inner)
        }
        _ => expected("a number, a name or '('", rest),
    }
}

fn close(rest: &mut &str) -> Parsed<()> {
    match opt(')').parse_next(rest)? {
        Some(_) => Ok(()),
        None => expected("')' or one of + - * / ^", rest),
    }
}

fn number(rest: &mut &str) -> Parsed<Expression> {
    let place = Place(rest.len());
    let digits = alt(((digit0, '.', digit0).void(), digit1.void()));
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    let text = (digits, opt(exponent)).take().parse_next(rest)?;
    // As a double first, so that it is the number that a constant of the same spelling is.
    match text.parse::<f64>().map(|number| number as f32) {
        Ok(number) if number.is_finite() => Ok(Expression::Number(number)),
        Ok(_) => refuse(place, format!("{text} is too large")),
        Err(_) => refuse(place, format!("{text:?} is not a number")),
    }
}

fn name_or_call(rest: &mut &str) -> Parsed<Expression> {
    let place = Place(rest.len());
    let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let text = take_while(1.., is_letter).parse_next(rest)?.to_lowercase();
    let is_call = opt((multispace0, '(')).parse_next(rest)?.is_some();
    let function = FUNCTIONS.iter().find(|(name, _)| *name == text);
    match (function, is_call) {
        (None, false) => Ok(Expression::Name(Name { text, place })),
        (Some(_), false) => refuse(place, format!("{text} is a function: write {text}(...)")),
        (Some(&(_, function)), true) => call(rest, function, &Name { text, place }),
        (None, true) => {
            let meant = if text == "log" { "ln" } else { &text };
            let hint = did_you_mean(meant, FUNCTIONS.map(|(name, _)| name));
            refuse(place, format!("no function is named {text:?}{hint}"))
        }
    }
}

/// The arguments of a function, from just after its '('.
fn call(rest: &mut &str, function: Function, name: &Name) -> Parsed<Expression> {
    let (first, mut others) = (sum(rest)?, Vec::new());
    while opt(',').parse_next(rest)?.is_some() {
        others.push(sum(rest)?);
    }
    close(rest)?;
    match (function, others.is_empty()) {
        (Function::OfOne(operator), true) => Ok(Expression::Unary(operator, Box::new(first))),
        (Function::OfOne(_), false) => refuse(name.place, format!("{} takes one value", name.text)),
        (Function::OfSeveral(_), true) => {
            refuse(name.place, format!("{} takes two or more values", name.text))
        }
        (Function::OfSeveral(operator), false) => {
            Ok(others.into_iter().fold(first, |left, right| binary(operator, left, right)))
        }
    }
}
