//! The options that an engine declares, and the values that each takes.

use loa_core::did_you_mean;

use crate::OPTION_KEYWORDS;

const MAX_CHOICES_SHOWN: usize = 10;

pub(super) struct EngineOption {
    pub(super) name: String,
    /// `spin`, `check`, `combo`, `string` or `button`.
    kind: String,
    min: Option<i128>,
    max: Option<i128>,
    pub(super) choices: Vec<String>,
}

/// What the `option` lines among an engine's output declare.
#[derive(Default)]
pub(super) struct Declared(Vec<EngineOption>);

impl Declared {
    pub(super) fn parse(lines: &[String]) -> Self {
        Self(lines.iter().filter_map(|line| EngineOption::parse(line)).collect())
    }

    pub(super) fn get(&self, name: &str) -> Option<&EngineOption> {
        self.0.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// The engine's spelling of `name`. It would ignore a misspelt option without a word.
    pub(super) fn spelling<'a>(&'a self, name: &'a str) -> Result<&'a str, String> {
        match self.get(name) {
            Some(option) => Ok(&option.name),
            None if self.0.is_empty() => Ok(name),
            None => {
                let hint = did_you_mean(name, self.0.iter().map(|option| &option.name));
                Err(format!("it has no option {name:?}{hint}"))
            }
        }
    }
}

impl EngineOption {
    fn parse(line: &str) -> Option<Self> {
        let words: Vec<_> = line.split_whitespace().collect();
        let words = words.strip_prefix(&["option", "name"])?;
        let (name, rest) = words.split_at(words.iter().position(|&word| word == "type")?);
        // A keyword is a value if it follows another, as in `var default`.
        let mut fields: Vec<(&str, Vec<&str>)> = Vec::new();
        for &word in rest {
            match fields.last_mut() {
                Some((_, value)) if value.is_empty() || !OPTION_KEYWORDS.contains(&word) => {
                    value.push(word);
                }
                _ => fields.push((word, Vec::new())),
            }
        }
        let values = |key| fields.iter().filter(move |f| f.0 == key).map(|f| f.1.join(" "));
        let bound = |key| values(key).next()?.parse().ok();
        Some(Self {
            name: name.join(" "),
            kind: values("type").next().unwrap_or_default(),
            min: bound("min"),
            max: bound("max"),
            choices: values("var").collect(),
        })
    }

    pub(super) fn accepts(&self, value: &str) -> bool {
        let (value, choices) = (value.trim(), &self.choices);
        let range = self.min.unwrap_or(i128::MIN)..=self.max.unwrap_or(i128::MAX);
        match self.kind.as_str() {
            "spin" => value.parse().is_ok_and(|number| range.contains(&number)),
            "check" => matches!(value, "true" | "false"),
            _ => choices.is_empty() || choices.iter().any(|c| c.eq_ignore_ascii_case(value)),
        }
    }

    /// What it [accepts](Self::accepts), in words.
    pub(super) fn domain(&self) -> String {
        let bound = |word, bound: Option<i128>| bound.map(|n| format!(" {word} {n}"));
        let bounds = [bound("from", self.min), bound("up to", self.max)].into_iter().flatten();
        match (self.kind.as_str(), self.choices.len()) {
            ("spin", _) => format!("a whole number{}", bounds.collect::<String>()),
            ("check", _) => "true or false".to_owned(),
            (_, ..=MAX_CHOICES_SHOWN) => self.choices.join(" or "),
            (_, count) => format!("one of {count} other values"),
        }
    }

    /// A seed that is in range, and fits the `int` of an engine that states no range.
    pub(super) fn fit(&self, seed: u64) -> u64 {
        let [min, max] = [self.min, self.max].map(|bound| u64::try_from(bound?).ok());
        let (min, max) = (min.unwrap_or(0), max.unwrap_or(i32::MAX as u64));
        min + seed % max.saturating_sub(min).saturating_add(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_checked_against_its_declaration() {
        let spin = "spin default 20 min -20 max 20";
        let combo = "combo default default var default var Very Risky";
        for (declaration, value, takes) in [
            (spin, "-20", None),
            (spin, "-21", Some("a whole number from -20 up to 20")),
            (spin, "21", Some("a whole number from -20 up to 20")),
            (spin, "1.5", Some("a whole number from -20 up to 20")),
            ("spin default 1 min 1", "0", Some("a whole number from 1")),
            ("spin default 1 min 0 max 18446744073709551615", "18446744073709551615", None),
            ("check default true", "false", None),
            ("check default true", "off", Some("true or false")),
            (combo, "default", None),
            (combo, "very risky", None),
            (combo, "Risky", Some("default or Very Risky")),
            ("string default", "anything", None),
        ] {
            let option =
                EngineOption::parse(&format!("option name A B type {declaration}")).unwrap();
            assert_eq!(option.name, "A B");
            let domain = (!option.accepts(value)).then(|| option.domain());
            assert_eq!(domain.as_deref(), takes, "{declaration}: {value}");
        }
    }
}
