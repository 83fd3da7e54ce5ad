//! Help with a misspelt name.

/// The end of an "unknown name" message: `; did you mean "x"?`, or else the valid names.
pub fn did_you_mean<S: AsRef<str>>(name: &str, valid: impl IntoIterator<Item = S>) -> String {
    let name: String = name.to_lowercase().chars().take(100).collect();
    let valid: Vec<S> = valid.into_iter().collect();
    let valid: Vec<&str> = valid.iter().map(AsRef::as_ref).collect();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        let is_part = name.len() >= 3 && other.contains(&name);
        strsim::normalized_damerau_levenshtein(&name, &other).max(if is_part { 0.5 } else { 0.0 })
    };
    // Reversed, so that the first of equally near names wins.
    match valid.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => String::new(),
        Some(nearest) if likeness(nearest) >= 0.5 => format!("; did you mean {nearest:?}?"),
        Some(_) => format!("; the choices are {}", valid.join(", ")),
    }
}
