//! A numeric key of a tuning file. Its range is stated once, and holds for a file and a manifest alike.

use std::{fmt::Display, ops::RangeInclusive};

use loa_files::{Result, Setting, Table, refuse};

pub(crate) const MOST_GAMES: u64 = 10_000_000;
pub(crate) const SHARE: RangeInclusive<f64> = 0.0..=1.0;

// A fit and a training share these.
pub(crate) const ROUNDS: Key<u64> = Key::new("rounds", 1..=1000);
pub(crate) const WINDOW: Key<u64> = Key::new("window", 1..=1000);
pub(crate) const BLEND: Key<f64> = Key::new("blend", SHARE);
pub(crate) const RANDOM_MOVES: Key<f64> = Key::new("random_moves", SHARE);
pub(crate) const VALIDATION: Key<f64> = Key::new("validation", 0.0..=0.5);
pub(crate) const ROUND_GAMES: Key<u64> = Key::new("round_games", 0..=MOST_GAMES);

pub(crate) struct Key<T> {
    pub(crate) name: &'static str,
    pub(crate) range: RangeInclusive<T>,
}

pub(crate) trait Number: Copy + Display + PartialOrd {
    fn read(setting: &Setting, range: RangeInclusive<Self>) -> Result<Self>;
}

impl Number for u64 {
    fn read(setting: &Setting, range: RangeInclusive<Self>) -> Result<Self> {
        setting.whole(range)
    }
}

impl Number for f64 {
    fn read(setting: &Setting, range: RangeInclusive<Self>) -> Result<Self> {
        let number = setting.number()?;
        if !range.contains(&number) {
            let (least, most) = range.into_inner();
            return Err(setting.error(format!("it must be from {least} to {most}, not {number}")));
        }
        Ok(number)
    }
}

impl<T: Number> Key<T> {
    pub(crate) const fn new(name: &'static str, range: RangeInclusive<T>) -> Self {
        Self { name, range }
    }

    pub(crate) fn read(&self, table: Table<'_>, default: T) -> Result<T> {
        let value = table.read(self.name, |setting| T::read(setting, self.range.clone()))?;
        Ok(value.unwrap_or(default))
    }

    /// The item at `index` of a list, whose last value holds for all that follow.
    pub(crate) fn read_item(&self, table: Table<'_>, index: usize) -> Result<Option<T>> {
        let items = list(table, self.name);
        let item = items.get(index).or(items.last());
        item.map(|setting| T::read(setting, self.range.clone())).transpose()
    }

    /// Checks a manifest's value, which may have been edited.
    pub(crate) fn check(&self, value: T) -> Result<()> {
        if !self.range.contains(&value) {
            let (name, least, most) = (self.name, self.range.start(), self.range.end());
            refuse!("`{name}` is out of range: it must be from {least} to {most}, not {value}");
        }
        Ok(())
    }
}

impl Key<u64> {
    /// Reads the number of games in a match.
    pub(crate) fn read_even(&self, table: Table<'_>, default: u64) -> Result<u64> {
        let games = self.read(table, default)?;
        match table.get(self.name) {
            Some(setting) if games % 2 == 1 => {
                Err(setting.error("it must be even: each opening is played with both colours"))
            }
            _ => Ok(games),
        }
    }
}

/// The items of a key that takes one value or several.
pub(crate) fn list<'a>(table: Table<'a>, key: &str) -> &'a [Setting] {
    table.get(key).map_or(&[], Setting::one_or_more)
}
