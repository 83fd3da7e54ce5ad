//! How one parameter may depend on the others.

use std::{fmt, panic::RefUnwindSafe, sync::Arc};

use super::Settings;

type Function<T> = dyn Fn(&Settings) -> Option<T> + Send + Sync + RefUnwindSafe;

/// Something that holds of a parameter only under some settings.
#[derive(Clone)]
pub(super) struct Dependence<T>(Option<Arc<Function<T>>>);

impl<T> Dependence<T> {
    pub(super) const NONE: Self = Self(None);

    pub(super) fn new(
        function: impl Fn(&Settings) -> Option<T> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self(Some(Arc::new(function)))
    }

    pub(super) fn exists(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn under(&self, settings: &Settings) -> Option<T> {
        self.0.as_ref()?(settings)
    }
}

/// Functions cannot be compared, and a parameter's name and type are enough to tell it by.
impl<T> PartialEq for Dependence<T> {
    fn eq(&self, other: &Self) -> bool {
        self.exists() == other.exists()
    }
}

impl<T> fmt::Debug for Dependence<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.exists() { "Some(..)" } else { "None" })
    }
}
