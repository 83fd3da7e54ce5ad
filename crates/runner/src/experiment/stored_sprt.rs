//! A test as the table that an experiment file has, for `#[serde(with)]`.

use loa_stats::Sprt;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

#[derive(Serialize, Deserialize)]
struct Stored {
    model: String,
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
}

pub(super) fn serialize<S: Serializer>(test: &Option<Sprt>, to: S) -> Result<S::Ok, S::Error> {
    let stored = test.map(|test| Stored {
        model: test.model().to_string(),
        elo0: test.elo0(),
        elo1: test.elo1(),
        alpha: test.alpha(),
        beta: test.beta(),
    });
    stored.serialize(to)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Sprt>, D::Error> {
    let Stored { model, elo0, elo1, alpha, beta } = Stored::deserialize(from)?;
    let test = model.parse().and_then(|model| Sprt::new(model, elo0, elo1));
    test.and_then(|test| test.with_error_rates(alpha, beta)).map(Some).map_err(Error::custom)
}
