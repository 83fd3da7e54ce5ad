//! The list of the methods of learning. A new one is added here, and nowhere else.

use loa_files::Result;
use serde::{Deserialize, Serialize};

use crate::{
    fit::Fit,
    method::Method,
    setup::{MethodFile, MethodSource},
    spsa::Spsa,
    train::Train,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AnyMethod {
    Fit(Fit),
    Spsa(Spsa),
    Train(Train),
}

type Reader = fn(&MethodSource<'_>) -> Result<MethodFile<AnyMethod>>;

/// The table that asks for each method in a tuning file, and how it is read.
pub(crate) const METHODS: [(&str, Reader); 3] = [
    ("fit", |source| Ok(Fit::read(source)?.map(AnyMethod::Fit))),
    ("spsa", |source| Ok(Spsa::read(source)?.map(AnyMethod::Spsa))),
    ("train", |source| Ok(Train::read(source)?.map(AnyMethod::Train))),
];

impl AnyMethod {
    pub(crate) fn get(&self) -> &dyn Method {
        match self {
            Self::Fit(fit) => fit,
            Self::Spsa(spsa) => spsa,
            Self::Train(train) => train,
        }
    }

    pub(crate) fn get_mut(&mut self) -> &mut dyn Method {
        match self {
            Self::Fit(fit) => fit,
            Self::Spsa(spsa) => spsa,
            Self::Train(train) => train,
        }
    }
}
