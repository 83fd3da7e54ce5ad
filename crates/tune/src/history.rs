//! history.csv: a row for each step.

use std::collections::BTreeMap;

use loa_stats::Elo;

use crate::state::Step;

pub(crate) const HISTORY: &str = "history.csv";

pub(crate) struct Column {
    name: &'static str,
    cell: fn(&Step) -> String,
}

pub(crate) const LOSS_COLUMNS: &[Column] = &[
    Column { name: "positions", cell: |step| fixed(step.positions.map(|count| count as f64), 0) },
    Column { name: "training_loss", cell: |step| fixed(step.training_loss, 6) },
    Column { name: "validation_loss", cell: |step| fixed(step.validation_loss, 6) },
];

/// These are estimates from the stored results, which a later release may correct.
pub(crate) const ELO_COLUMNS: &[Column] = &[
    Column { name: "elo", cell: |step| fixed(step.elo().as_ref().map(Elo::value), 2) },
    Column { name: "elo_low", cell: |step| fixed(step.elo().and_then(|elo| elo.low()), 2) },
    Column { name: "elo_high", cell: |step| fixed(step.elo().and_then(|elo| elo.high()), 2) },
];

pub(crate) const NETWORK_COLUMNS: &[Column] = &[
    Column { name: "training_policy_loss", cell: |step| fixed(step.training_policy_loss, 6) },
    Column { name: "validation_policy_loss", cell: |step| fixed(step.validation_policy_loss, 6) },
    Column { name: "network_sha256", cell: |step| step.network.clone().unwrap_or_default() },
];

pub(crate) fn fixed(value: Option<f64>, places: usize) -> String {
    value.map_or(String::new(), |value| format!("{value:.places$}"))
}

/// The steps' numbers under `step_column`, then the `columns`, then their values under `names`.
pub(crate) fn to_csv(
    step_column: &str,
    columns: &[&[Column]],
    names: Vec<String>,
    steps: &[Step],
) -> Vec<u8> {
    let columns = || columns.iter().copied().flatten();
    let mut header = vec![step_column.to_owned()];
    header.extend(columns().map(|column| column.name.to_owned()));
    header.extend(names);
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header).expect("writing to memory cannot fail");
    for step in steps {
        let mut row = vec![step.number.to_string()];
        row.extend(columns().map(|column| (column.cell)(step)));
        row.extend(step.values.iter().map(f64::to_string));
        writer.write_record(row).expect("the rows are equally long");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

/// The rows of such a file without the estimates, or `None` if it is damaged.
pub(crate) fn without_estimates(history: &[u8]) -> Option<Vec<BTreeMap<String, String>>> {
    let mut rows = Vec::new();
    for row in csv::Reader::from_reader(history).into_deserialize() {
        let mut row: BTreeMap<String, String> = row.ok()?;
        row.retain(|name, _| ELO_COLUMNS.iter().all(|column| column.name != name));
        rows.push(row);
    }
    Some(rows)
}
