//! How a manifest spells the types of other crates, for `#[serde(with)]`.

/// A position as its FEN.
pub mod layout {
    use loa_core::Position;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    /// Writes it.
    pub fn serialize<S: Serializer>(layout: &Position, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&layout.short_fen())
    }

    /// Reads it.
    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Position, D::Error> {
        Position::from_layout(&String::deserialize(from)?).map_err(Error::custom)
    }
}

/// Rules as a table of every option. An option that is left out has its standard value.
pub mod rules {
    use loa_core::Rules;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};
    use toml::Value;

    /// Writes them.
    pub fn serialize<S: Serializer>(rules: &Rules, to: S) -> Result<S::Ok, S::Error> {
        let typed = |text: String| text.parse().map_or(Value::String(text), Value::Integer);
        to.collect_map(rules.options().into_iter().map(|(key, value)| (key, typed(value))))
    }

    /// Reads them.
    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Rules, D::Error> {
        let options = toml::Table::deserialize(from)?;
        let rules = options.iter().try_fold(Rules::STANDARD, |rules, (key, value)| match value {
            Value::String(text) => rules.with(key, text),
            other => rules.with(key, &other.to_string()),
        });
        rules.map_err(Error::custom)
    }
}
