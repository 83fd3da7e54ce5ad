//! Reading the keys that every method has, with their defaults and limits.

use std::ops::RangeInclusive;

use loa_files::{Result, Setting, Table};

use super::MOST_GAMES;

pub(crate) fn whole(
    table: Table<'_>,
    key: &str,
    default: u64,
    range: RangeInclusive<u64>,
) -> Result<u64> {
    Ok(table.read(key, |setting| setting.whole(range))?.unwrap_or(default))
}

pub(crate) fn even(table: Table<'_>, key: &str, default: u64, least: u64) -> Result<u64> {
    let games = whole(table, key, default, least..=MOST_GAMES)?;
    match table.get(key).filter(|_| games % 2 == 1) {
        Some(setting) => {
            Err(setting.error("it must be even: each opening is played with both colours"))
        }
        None => Ok(games),
    }
}

pub(crate) fn number(
    table: Table<'_>,
    key: &str,
    default: f64,
    range: RangeInclusive<f64>,
) -> Result<f64> {
    Ok(table.read(key, |setting| within(setting, range))?.unwrap_or(default))
}

pub(crate) fn within(setting: &Setting, range: RangeInclusive<f64>) -> Result<f64> {
    match setting.number()? {
        number if range.contains(&number) => Ok(number),
        number => {
            let (least, most) = range.into_inner();
            Err(setting.error(format!("it must be from {least} to {most}, not {number}")))
        }
    }
}

pub(crate) fn list<'a>(table: Table<'a>, key: &str) -> &'a [Setting] {
    table.get(key).map_or(&[], Setting::one_or_more)
}
