//! From a file of games to tables and charts.

use std::{collections::HashMap, fs, path::Path, time::Duration};

use loa_plot::{Chart, Effort, Font, IntervalChart, LineChart, Report, Series, Summary};
use loa_stats::{Sprt, SprtModel, Tally};
use tempfile::TempDir;

const HEADER: &str = "pair,black,white,winner,moves\n";

fn report(csv: &str) -> Report {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("games.csv"), csv).unwrap();
    Report::new("test", Summary::read(&dir.path().join("games.csv")).unwrap(), None).unwrap()
}

fn written(report: &Report) -> TempDir {
    let dir = TempDir::new().unwrap();
    report.write(dir.path(), &Font::default()).unwrap();
    dir
}

fn read(dir: &TempDir, name: &str) -> String {
    fs::read_to_string(dir.path().join(name)).unwrap()
}

/// The first row of pairings.csv, by column.
fn first_pairing(csv: &str) -> HashMap<String, String> {
    let text = read(&written(&report(csv)), "pairings.csv");
    let mut lines = text.lines().map(|line| line.split(',').map(String::from));
    lines.next().unwrap().zip(lines.next().unwrap()).collect()
}

/// Rows in which `a` scores 0, ½, 1, 1½ and 2 points against `b` so many times.
fn pairs(a: &str, b: &str, counts: [u64; 5]) -> Vec<String> {
    let winners = [
        ["white", "black"],
        ["draw", "black"],
        ["black", "black"],
        ["draw", "white"],
        ["black", "white"],
    ];
    let pairs =
        winners.iter().zip(counts).flat_map(|(winners, count)| (0..count).map(move |_| winners));
    let rows = pairs.enumerate().flat_map(|(pair, [first, second])| {
        [
            format!("{pair},{a},{b},{first},b1-b3 {pair}\n"),
            format!("{pair},{b},{a},{second},c1-c3 {pair}\n"),
        ]
    });
    rows.collect()
}

#[test]
fn games_pair_up_in_any_order() {
    let counts = [2, 1, 5, 1, 3];
    let mut rows = pairs("a", "b", counts);
    let in_order = first_pairing(&(HEADER.to_owned() + &rows.concat()));
    let expected = Tally::from_pairs(counts);
    assert_eq!(in_order["elo"], "29.02");
    assert_eq!(in_order["nelo"], "30.47");
    assert_eq!(in_order["score_low"], format!("{:.6}", expected.score().low()));
    assert_eq!(["wins", "draws", "losses", "p2"].map(|key| &in_order[key]), ["12", "2", "10", "5"]);
    rows.sort_by_key(|row| row.split_once(',').unwrap().1.chars().rev().collect::<String>());
    rows.sort_by_key(|row| row.contains("b,a"));
    rows.reverse();
    assert_eq!(first_pairing(&(HEADER.to_owned() + &rows.concat())), in_order);
}

#[test]
fn repeats_are_counted_and_narrow_nothing() {
    let rows = pairs("a", "b", [1, 0, 2, 0, 2]);
    let once = first_pairing(&(HEADER.to_owned() + &rows.concat()));
    let whole_file_again = rows.concat().repeat(20);
    let each_row_again: String = rows.iter().map(|row| row.repeat(20)).collect();
    for rows in [whole_file_again, each_row_again] {
        let csv = HEADER.to_owned() + &rows;
        let repeated = first_pairing(&csv);
        assert_eq!([&repeated["games"], &repeated["distinct_games"]], ["200", "10"]);
        for column in ["score", "score_low", "score_high", "elo_low", "elo_high", "los"] {
            assert_eq!(repeated[column], once[column], "{column}");
        }
        assert!(report(&csv).warnings()[0].contains("only 10 distinct games among 200"));
    }
}

#[test]
fn chance_makes_equal_games_count_but_a_copied_file_or_a_crash_does_not() {
    let low = |rows: &str| {
        let header = "pair,black,white,winner,opening_plies,moves,termination\n";
        first_pairing(&(header.to_owned() + rows))["score_low"].parse::<f64>().unwrap()
    };
    let pair = |n: u32, moves: &str, ending: &str| {
        format!("{n},a,b,black,0,{moves},{ending}\n{n},b,a,white,0,c1-c3,connection\n")
    };
    let alike: String = (1..100).map(|n| pair(n, "b1-b3", "connection")).collect();
    let [one, hundred] = [1, 100].map(|won| Tally::from_pairs([0, 0, 0, 0, won]).score().low());
    let varied = alike.clone() + &pair(100, "d1-d3", "connection");
    let crashed = alike.clone() + &pair(100, "d1-d3", "crash");
    for (rows, expected) in
        [(&alike, one), (&crashed, one), (&varied, hundred), (&varied.repeat(3), hundred)]
    {
        assert!((low(rows) - expected).abs() < 1e-5, "{} for {expected}", low(rows));
    }
}

#[test]
fn half_a_pair_counts_as_a_game() {
    let rows = pairs("a", "b", [0, 0, 3, 0, 1]);
    let row = first_pairing(&(HEADER.to_owned() + &rows[..7].concat()));
    assert_eq!(["games", "wins", "score", "p4"].map(|key| &row[key]), ["7", "4", "0.571429", "0"]);
}

#[test]
fn bounds_that_do_not_exist_are_empty_cells() {
    let dir = written(&report(&format!("black,white,winner\n{}", "a,b,black\n".repeat(100))));
    let pairings = read(&dir, "pairings.csv");
    let expected = "a,b,100,100,100,0,0,1.000000,0.963007,1.000000,921.28,566.20,,1.000000,";
    assert!(pairings.lines().nth(1).unwrap().starts_with(expected), "{pairings}");
    assert!(
        pairings.contains("\nb,a,100,100,0,0,100,0.000000,0.000000,0.036993,-921.28,,-566.20,")
    );
    assert!(read(&dir, "standings.csv").contains("\nb,100,0,0,100,0.000000,-460.64,,-"));
}

#[test]
fn forfeits_groups_and_self_play_are_reported() {
    let report = report(
        "black,white,winner,termination\na,b,black,crash\nb,a,black,connection\n\
         c,C,draw,repetition\nd,d,white,connection\n",
    );
    let standings = report.standings();
    let column = |name: &str| {
        let place = standings.header().iter().position(|header| header == name).unwrap();
        standings.rows().iter().map(|row| row[place].as_str()).collect::<String>()
    };
    assert_eq!(["Agent", "Forfeits", "Group"].map(column), ["abCc", "0100", "1122"]);
    let warnings = report.warnings().join("\n");
    for part in
        ["2 groups that never met", "1 game ended in a forfeit", "both sides", "`c` and `C`"]
    {
        assert!(warnings.contains(part), "{warnings}");
    }
}

#[test]
fn names_that_look_alike_get_a_warning() {
    for (other, is_alike) in [("Zoe\u{308}", true), ("Zoë.", true), ("Ｚoë", true), ("Zoë+", false)]
    {
        let warnings = report(&format!("black,white,winner\nZoë,{other},draw\n")).warnings();
        assert_eq!(warnings.len(), usize::from(is_alike), "{other}");
    }
}

#[test]
fn names_stay_text() {
    let name = "=1+1</text><script>\u{1b}名";
    let report = report(&format!("black,white,winner\n{name},\"b,\"\"c\",black\n"));
    let dir = TempDir::new().unwrap();
    let warnings = report.write(dir.path(), &Font::default()).unwrap();
    assert!(warnings[0].contains("名 (U+540D)") && warnings[0].contains("--font"), "{warnings:?}");
    assert!(read(&dir, "pairings.csv").contains(&format!("\n'{name},\"b,\"\"c\",1,")));
    for file in ["report.html", "charts/win-rates.svg", "charts/head-to-head.svg"] {
        let text = read(&dir, file);
        assert!(text.contains("&lt;script&gt;") && !text.contains(['\u{1b}']), "{file}");
        // The page has one script of its own, which saves charts.
        assert_eq!(text.matches("<script").count(), usize::from(file == "report.html"), "{file}");
    }
}

#[test]
fn an_sprt_is_decided_unfinished_or_inconclusive() {
    let test = Sprt::new(SprtModel::Normalized, 0.0, 50.0).unwrap();
    for (counts, cap, tested, verdict) in [
        ([0, 0, 2, 0, 48], 1000, "a", "for a: H1 accepted after 100 games"),
        ([0, 0, 2, 0, 48], 1000, "b", "for b: H0 accepted"),
        ([2, 1, 5, 1, 3], 24, "a", "inconclusive after 24 games, LLR 0.05"),
        ([2, 1, 5, 1, 3], 26, "a", "undecided so far"),
    ] {
        let mut report = report(&(HEADER.to_owned() + &pairs("a", "b", counts).concat()));
        report.set_sprt(test, tested);
        report.set_scheduled_games(cap);
        let text = report.sprt_verdict().unwrap();
        assert!(text.contains(verdict) && text.contains("normalized"), "{text}");
        assert_eq!(report.warnings().len(), usize::from(cap == 26));
    }
}

#[test]
fn sweeps_and_times_add_their_charts() {
    let members = [(10, "x"), (100, "x"), (1000, "x"), (10, "y"), (100, "y")];
    let name = |(nodes, mode): (u64, &str)| format!("{mode}{nodes}");
    let rows =
        members.map(|member| pairs(&name(member), "base", [3, 0, 4, 0, member.0 / 100]).concat());
    let mut report = report(&(HEADER.to_owned() + &rows.concat()));
    for member @ (nodes, mode) in members {
        let at = [("mode".to_owned(), mode.to_owned()), ("nodes".to_owned(), nodes.to_string())];
        report.set_sweep_point(&name(member), "mcts", &at);
        let time = Some(Duration::from_micros(nodes));
        report.set_effort(&name(member), Effort { time, ..Effort::default() });
    }
    let dir = written(&report);
    assert!(read(&dir, "charts/sweep.svg").contains("mode = y"));
    assert!(read(&dir, "charts/sweep-grid.svg").contains("mcts: Elo by mode and nodes"));
    assert!(read(&dir, "charts/strength-vs-time.svg").contains("x1000"));
}

#[test]
fn elo_per_doubling_is_the_slope_of_a_familys_ratings() {
    // Each scores 75% against the one below, which is 190.8 Elo, for four times the nodes.
    let steps = [pairs("b", "a", [0, 0, 20, 0, 20]), pairs("c", "b", [0, 0, 20, 0, 20])];
    let mut report = report(&(HEADER.to_owned() + &steps.concat().concat()));
    for (name, nodes, milliseconds) in [("a", 10.0, 1), ("b", 40.0, 2), ("c", 160.0, 4)] {
        let (node_limit, time) = (Some(nodes), Some(Duration::from_millis(milliseconds)));
        report.set_effort(name, Effort { node_limit, time, nodes: None, counts_simulations: true });
    }
    report.add_family("tree", &["c", "a", "b"]);
    report.add_family("alone", &["a"]);
    let table = report.scaling_table().unwrap();
    let [row] = table.rows() else { panic!("{table:?}") };
    assert!(row[1].starts_with("+95 [+") && row[2].starts_with("+191 [+"), "{row:?}");
    let chart = read(&written(&report), "charts/scaling.svg");
    assert!(chart.contains("tree: +95 Elo per doubling of simulations, +191 of time"));
    assert!(chart.contains("Simulations per move") && chart.contains("time per move"));
}

#[test]
fn a_difference_of_ratings_has_the_interval_of_an_anchored_rating() {
    let rows = [("a", "b", 5), ("b", "c", 9), ("c", "a", 2), ("d", "e", 1)];
    let rows = rows.map(|(a, b, won)| pairs(a, b, [3, 1, 8, 0, won]).concat());
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("games.csv"), HEADER.to_owned() + &rows.concat()).unwrap();
    let summary = Summary::read(&dir.path().join("games.csv")).unwrap();
    let differences = [vec![(0, 1.0), (2, -1.0)], vec![(0, 1.0), (3, -1.0)]];
    let anchored = summary.results().ratings(Some(2)).elos()[0];
    assert!(anchored.low().is_some() && anchored.high().is_some());
    assert_eq!(summary.results().contrasts(&differences), [Some(anchored), None]);
}

/// The paragraphs that a page opens with, as plain text.
fn answer(report: &Report) -> String {
    let page = read(&written(report), "report.html");
    let paragraphs = page.lines().filter(|line| line.starts_with("<p class=\"answer\">"));
    let text = |html: &str| {
        String::from_iter(html.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)))
    };
    Vec::from_iter(paragraphs.map(text)).join("\n")
}

fn report_of(pairings: &[(&str, &str, [u64; 5])]) -> Report {
    let rows = pairings.iter().map(|&(a, b, counts)| pairs(a, b, counts).concat());
    report(&(HEADER.to_owned() + &String::from_iter(rows)))
}

const CLEAR: [u64; 5] = [0, 0, 20, 0, 20];
const SLIGHT: [u64; 5] = [4, 0, 4, 0, 5];
const PERFECT: [u64; 5] = [0, 0, 0, 0, 20];

#[test]
fn the_page_leads_with_who_is_stronger() {
    for (rows, expected) in [
        (&[("b", "a", CLEAR)][..], "“b” is stronger than “a” by 191 Elo (95% interval 1"),
        (&[("b", "a", SLIGHT)], "“b” leads “a” by 27 Elo (95% interval −"),
        (&[("b", "a", PERFECT)], "“b” is stronger than “a” by at least 287 Elo (with"),
        (&[("a", "c", CLEAR), ("b", "c", SLIGHT)], " “b” by 164 Elo"),
    ] {
        let lead = answer(&report_of(rows));
        assert!(lead.contains(expected), "{lead}");
        assert_eq!(lead.contains("never met"), rows.len() == 2, "{lead}");
    }
}

#[test]
fn an_ablation_leads_with_the_removals_that_hurt() {
    let removals = [("no pvs", SLIGHT), ("no table", CLEAR), ("no eval", PERFECT)];
    assert_eq!(
        answer(&report_of(&removals.map(|(name, counts)| ("all", name, counts)))),
        "2 of 3 agents are weaker than “all”: “no eval” by at least 287 Elo and “no table” by 191 Elo.\n\
         The games do not tell the other one from it. The best score against it is 46.2%, by “no pvs”."
    );
}

#[test]
fn a_scaling_study_leads_with_its_slope_or_with_a_bound() {
    let study = |top| {
        let mut report = report_of(&[("b", "a", CLEAR), ("c", "b", top)]);
        for (name, nodes) in [("a", 10.0), ("b", 40.0), ("c", 160.0)] {
            report.set_effort(name, Effort { node_limit: Some(nodes), ..Effort::default() });
        }
        report.add_family("tree", &["a", "b", "c"]);
        report
    };
    assert!(answer(&study(CLEAR)).starts_with("“tree” gains 95 Elo (95% interval "));
    let unbounded = study(PERFECT);
    assert!(answer(&unbounded).starts_with("“tree” gains at least "));
    assert!(unbounded.scaling_table().unwrap().rows()[0][1].starts_with("at least +"));
    assert!(read(&written(&unbounded), "charts/scaling.svg").contains("tree: at least +"));
}

#[test]
fn times_that_only_noise_sets_apart_give_no_slope() {
    let mut report = report_of(&[("b", "a", SLIGHT)]);
    for (name, nodes, milliseconds) in [("a", 50.0, 1), ("b", 52.0, 2)] {
        let (node_limit, time) = (Some(nodes), Some(Duration::from_millis(milliseconds)));
        report.set_effort(name, Effort { node_limit, time, ..Effort::default() });
    }
    report.add_family("tree", &["a", "b"]);
    assert_eq!(report.scaling_table().unwrap().rows(), [["tree", "n/a", "n/a"]]);
}

#[test]
fn a_run_with_no_games_yet_has_empty_tables() {
    let dir = written(&Report::new("early", Summary::default(), None).unwrap());
    assert_eq!(read(&dir, "standings.csv").lines().count(), 1);
    assert!(dir.path().join("charts/head-to-head.png").exists());
}

#[test]
fn charts_survive_any_numbers() {
    let font = Font::default();
    let numbers =
        [0.0, -0.0, 1e-300, 1.0, 1.0 + 1e-8, -3e7, 1e99, f64::MAX, f64::NAN, f64::INFINITY];
    for (index, (a, b)) in numbers.iter().flat_map(|&a| numbers.map(|b| (a, b))).enumerate() {
        let series = Series::new("s").points([(a, b)]).point_within(b, a, Some(b), None);
        let line = LineChart::new("", "x", "y").series(series.clone()).reference(a, "level");
        let intervals = IntervalChart::new("", "x").row("r", a, (None, Some(b)), "");
        let log = line.clone().series(series.band()).log_x();
        for chart in [Chart::from(line), log.into(), intervals.into()] {
            let svg = chart.svg(&font).unwrap();
            assert!(!svg.contains("NaN") && !svg.contains("inf") && svg.len() < 20_000, "{a} {b}");
            assert!(index % 11 != 3 || chart.png(&font).unwrap().starts_with(b"\x89PNG"));
        }
    }
}

#[test]
fn a_png_shows_each_value_where_the_axis_says() {
    let half = Tally::from_games(500_000, 0, 500_000).score();
    let full = Tally::from_games(1_000_000, 0, 0).score();
    let none = Tally::from_games(0, 0, 1_000_000).score();
    let chart = IntervalChart::new("", "").score("a", none).score("b", half).score("c", full);
    let file = Chart::from(chart).png(&Font::default()).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let blue = pixels.chunks(3).enumerate().filter(|(_, pixel)| *pixel == [0x00, 0x72, 0xb2]);
    let columns: Vec<_> = blue.map(|(index, _)| index % width).collect();
    let [left, middle, right] = [0, columns.len() / 2, columns.len() - 1].map(|at| columns[at]);
    assert!(
        right > left + 600 && middle.abs_diff(left.midpoint(right)) < 12,
        "{left} {middle} {right}"
    );
}

#[test]
fn another_font_is_named_in_the_svg_and_drawn_in_the_png() {
    let dir = TempDir::new().unwrap();
    let path = dir.path().join("serif.ttf");
    fs::write(&path, dejavu::serif::regular()).unwrap();
    let (serif, chart) = (Font::load(&path).unwrap(), Chart::from(LineChart::new("Title", "", "")));
    assert!(chart.svg(&serif).unwrap().contains("DejaVu Serif"));
    assert_ne!(chart.png(&serif).unwrap(), chart.png(&Font::default()).unwrap());
    let error = Font::load(Path::new("Cargo.toml")).unwrap_err().to_string();
    assert!(error.contains("Cargo.toml") && error.contains("not a TrueType"), "{error}");
}
