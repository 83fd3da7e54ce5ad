//! The recipes as tables, for people and as CSV files.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

use loa_files::write_atomically;
use loa_records::push_cell;

use super::{Recipe, Recipes, Trial, recipe::Average};
use crate::{
    Table,
    draw::printable,
    grouped,
    report::{elo_cells, push_value},
};

impl Recipes {
    /// The files that [`write_tables`](Self::write_tables) writes.
    pub const FILES: [&str; 3] = ["sweep.csv", "recipes.csv", "curves.csv"];

    /// A row for each recipe that has a result, the strongest first.
    pub fn table(&self) -> Table {
        let standings = self.standings();
        let has_leads = standings.len() > 1 && self.zero_point.is_some();
        let has_costs = standings.iter().any(|standing| standing.result.computation.is_some());
        let mut header = vec!["Recipe", "Seeds", "Elo"];
        if has_leads {
            header.extend(["Behind the best", "p"]);
        }
        if has_costs {
            header.push("Nodes");
        }
        let rows = standings.iter().map(|standing| {
            let Average { seeds, elo, computation, .. } = &standing.result;
            let name = printable(&standing.recipe.name);
            let mut row = vec![name, seeds.count().to_string(), format!("{elo:.0}")];
            if has_leads {
                let lead = self.lead(&standings[0], standing);
                row.push(lead.map_or(String::new(), |lead| format!("{:.0}", lead.elo)));
                row.push(match lead.and_then(|lead| lead.p) {
                    Some(p) if p < 0.001 => "<0.001".to_owned(),
                    p => fixed(p, 3),
                });
            }
            if has_costs {
                row.push(computation.map_or(String::new(), |nodes| grouped(nodes.round() as u64)));
            }
            row
        });
        Table::new(&header, 1, rows).dispensing_with(&["Nodes", "Seeds", "p"])
    }

    pub(super) fn seeds_table(&self) -> Table {
        let mut rows = Vec::new();
        for recipe in &self.recipes {
            for trial in &recipe.trials {
                let elo = trial.result.map_or("unfinished".into(), |it| format!("{:.0}", it.elo));
                let [name, source] = [&recipe.name, &trial.source].map(|text| printable(text));
                rows.push(vec![name, source, trial.seed.to_string(), elo]);
            }
        }
        Table::new(&["Recipe", "Member", "Seed", "Elo"], 2, rows).dispensing_with(&["Member"])
    }

    /// Writes the CSV files in `dir`. Someone else's file of such a name stays, with a warning.
    pub fn write_tables(&self, dir: &Path) -> io::Result<Vec<String>> {
        let contents = [self.sweep_csv(), self.recipes_csv(), self.curves_csv()];
        let mut warnings = Vec::new();
        for (name, content) in Self::FILES.into_iter().zip(contents) {
            let path = dir.join(name);
            if is_foreign(&path) {
                let path = path.display();
                warnings.push(format!("loa did not write {path}, so that table was not saved"));
            } else {
                write_atomically(&path, &content)?;
            }
        }
        Ok(warnings)
    }

    /// A row for each recipe and seed.
    pub fn sweep_csv(&self) -> Vec<u8> {
        let mut out = self.header("member,seed,step,computation,elo,elo_low,elo_high");
        for recipe in &self.recipes {
            for Trial { source, seed, result, .. } in &recipe.trials {
                start_row(&mut out, recipe);
                push_cell(&mut out, source);
                let step = result.map_or(String::new(), |result| result.step.to_string());
                let computation = fixed(result.and_then(|result| result.computation), 0);
                let elo = elo_cells(result.map(|result| result.elo));
                out.extend(format!(",{seed},{step},{computation},{elo}\n").bytes());
            }
        }
        out
    }

    /// A row for each recipe.
    fn recipes_csv(&self) -> Vec<u8> {
        let standings = self.standings();
        let mut out = self.header(&format!("{AVERAGE_COLUMNS},behind,behind_low,behind_high,p"));
        for recipe in &self.recipes {
            let standing = standings.iter().find(|it| std::ptr::eq(it.recipe, recipe));
            let lead = standing.and_then(|standing| self.lead(&standings[0], standing));
            let average = average_cells(standing.map(|standing| &standing.result));
            let behind = elo_cells(lead.map(|lead| lead.elo));
            let p = fixed(lead.and_then(|lead| lead.p), 5);
            start_row(&mut out, recipe);
            out.extend(format!("{average},{behind},{p}\n").bytes());
        }
        out
    }

    /// A row for each recipe and step: the points of the charts.
    fn curves_csv(&self) -> Vec<u8> {
        let mut out = self.header(AVERAGE_COLUMNS);
        for recipe in &self.recipes {
            for average in recipe.curve() {
                start_row(&mut out, recipe);
                out.extend(format!("{}\n", average_cells(Some(&average))).bytes());
            }
        }
        out
    }

    fn header(&self, columns: &str) -> Vec<u8> {
        let mut out = b"name,".to_vec();
        for key in &self.keys {
            push_cell(&mut out, key);
            out.push(b',');
        }
        out.extend(format!("{columns}\n").bytes());
        out
    }
}

const AVERAGE_COLUMNS: &str = "seeds,step,computation,elo,elo_low,elo_high";

/// Each row starts with its recipe's name and values.
fn start_row(out: &mut Vec<u8>, recipe: &Recipe) {
    for text in [&recipe.name].into_iter().chain(&recipe.values) {
        push_value(out, text);
        out.push(b',');
    }
}

fn is_foreign(path: &Path) -> bool {
    let header = || BufReader::new(File::open(path).ok()?).lines().next()?.ok();
    path.exists() && !header().is_some_and(|header| header.contains(",step,computation,elo,"))
}

fn average_cells(average: Option<&Average>) -> String {
    let Some(Average { seeds, step, computation, elo }) = average else {
        return format!("0,,,{}", elo_cells(None));
    };
    format!("{},{step},{},{}", seeds.count(), fixed(*computation, 0), elo_cells(Some(*elo)))
}

fn fixed(value: Option<f64>, places: usize) -> String {
    value.map_or(String::new(), |value| format!("{value:.places$}"))
}
