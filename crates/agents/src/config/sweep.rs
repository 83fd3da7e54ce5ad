//! The values of a swept key: a list, or a range.

use loa_files::{Content, Result, Setting};
use serde::{Deserialize, Serialize};

use super::Value;

pub(crate) const MOST_SWEPT: usize = 256;

/// Where in a sweep an agent stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SweepPoint {
    /// The name that all agents of this sweep share.
    pub base: String,
    /// Each swept key with this agent's value, in the order written.
    pub at: Vec<(String, String)>,
}

/// The values if `setting` is a list or a range, and `None` if it is one value.
pub fn swept_values(setting: &Setting) -> Result<Option<Vec<Value>>> {
    match &setting.content {
        Content::List(items) if items.is_empty() => Err(setting.error("the list is empty")),
        Content::List(items) => items.iter().map(Value::of).collect::<Result<_>>().map(Some),
        Content::Table(_) => range(setting).map(Some),
        _ => Ok(None),
    }
}

/// `{ from, to }` with a `step` to add (1 by default) or a `factor` to multiply by.
fn range(setting: &Setting) -> Result<Vec<Value>> {
    let table = setting.table(&["from", "to", "step", "factor"])?;
    let (from, to) = (table.require("from")?.number()?, table.require("to")?.number()?);
    let (step, factor) =
        (table.read("step", Setting::number)?, table.read("factor", Setting::number)?);
    let problem = match (step, factor) {
        _ if to < from => Some("`to` is below `from`"),
        (Some(_), Some(_)) => Some("give `step` or `factor`, not both"),
        (Some(step), None) if step <= 0.0 => Some("`step` must be above 0"),
        (None, Some(factor)) if factor <= 1.0 || from <= 0.0 => {
            Some("`factor` must be above 1, and `from` above 0")
        }
        _ => None,
    };
    if let Some(problem) = problem {
        return Err(setting.error(problem));
    }
    let step = step.unwrap_or(1.0);
    let point = |index: usize| match factor {
        Some(factor) => (0..index).fold(from, |value, _| value * factor),
        None => from + step * index as f64,
    };
    // Rounded, so that 0.1 + 0.2 is 0.3 and the last value is not lost.
    let tidy = |value: f64| format!("{value:.10}").parse().unwrap_or(value) + 0.0;
    let points = (0..=MOST_SWEPT).map(point).map(tidy).take_while(|&value| value <= tidy(to));
    let typed = |value: f64| match value.fract() == 0.0 && value.abs() < 9e15 {
        true => Value::Integer(value as i64),
        false => Value::Number(value),
    };
    let values: Vec<_> = points.map(typed).collect();
    if values.len() > MOST_SWEPT {
        return Err(setting.error(format!("a range may have at most {MOST_SWEPT} values")));
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(range: &str) -> Result<String> {
        let file = Setting::parse(&format!("x = {range}"), "f".as_ref())?;
        let values = swept_values(file.open_table()?.require("x")?)?.unwrap();
        Ok(Value::List(values).to_string())
    }

    #[test]
    fn a_range_has_round_values_and_includes_its_end() {
        assert_eq!(values("{from=1, to=4}").unwrap(), "[1,2,3,4]");
        assert_eq!(values("{from=0.1, to=0.3, step=0.1}").unwrap(), "[0.1,0.2,0.3]");
        assert_eq!(values("{from=-0.3, to=0.1, step=0.1}").unwrap(), "[-0.3,-0.2,-0.1,0,0.1]");
        assert_eq!(values("{from=100, to=1000, factor=3}").unwrap(), "[100,300,900]");
    }

    #[test]
    fn an_endless_or_empty_range_is_refused() {
        for range in [
            "[]",
            "{from=1, to=0}",
            "{from=1, to=2, step=0}",
            "{from=0, to=2, factor=2}",
            "{from=1, to=1e300}",
            "{from=1, to=inf}",
            "{from=1}",
        ] {
            assert!(values(range).is_err(), "{range}");
        }
    }
}
