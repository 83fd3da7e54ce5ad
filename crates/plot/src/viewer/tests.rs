use loa_core::Game;
use loa_records::{Termination, Verdict};
use serde_json::{Value, json};

use super::*;

fn shortest_win() -> Game {
    let mut game = Game::default();
    for text in "d1-b3 h5-g4 b1-b4 g4xg1 b4-e7 a3xc1 b3-e6 h3xf1 e1-e5".split(' ') {
        game.play(game.parse_move(text).unwrap()).unwrap();
    }
    game
}

fn record(black: &str, white: &str, game: Game) -> Record {
    Record::new(game).with_players(black, white)
}

fn embedded(viewer: &Viewer) -> String {
    let page = viewer.page("games");
    let (_, rest) = page.split_once("id=\"viewer-data\">").unwrap();
    rest.split_once("</script>").unwrap().0.to_owned()
}

fn data(viewer: &Viewer) -> Value {
    serde_json::from_str(&embedded(viewer)).unwrap()
}

#[test]
fn the_rules_give_the_result_and_the_record_fills_in_for_them() {
    let mut viewer = Viewer::new();
    let resigned = Verdict::new(Some(Color::White), Termination::Resignation);
    viewer.add(&record("a", "b", shortest_win()), &mut Scores::default());
    viewer.add(&record("b", "a", Game::default()).with_verdict(resigned), &mut Scores::default());
    viewer.add(&record("a", "b", Game::default()), &mut Scores::default());
    let data = data(&viewer);
    let games = data["pairings"][0]["games"].as_array().unwrap();
    let shown: Vec<_> =
        games.iter().map(|game| json!([game["result"], game["connected"]])).collect();
    let expected = [
        json!(["Black wins by connection", ["black"]]),
        json!(["White wins by resignation", []]),
        json!(["Unfinished", []]),
    ];
    assert_eq!(shown, expected);
    assert_eq!(data["note"], "");
}

#[test]
fn names_stay_text() {
    let name = "</script><!--<img src=x>&\"名";
    let mut viewer = Viewer::new();
    viewer.add(&record(name, name, Game::default()), &mut Scores::default());
    assert!(!viewer.page(name).contains("<img"));
    assert_eq!(data(&viewer)["pairings"][0]["games"][0]["black"], name);
}

#[test]
fn a_link_spells_out_what_an_address_would_misread() {
    assert_eq!(games_link("mcts:nodes=5", None), "#agent=mcts%3Anodes%3D5");
    assert_eq!(games_link("a+b &c", Some("é\"")), "#agent=a%2Bb%20%26c&opponent=%C3%A9%22");
}

#[test]
fn a_sample_holds_the_first_games_of_every_pairing_in_any_order_of_arrival() {
    let mut viewer = Viewer::with_budget(20_000);
    for opponent in ["b", "c", "d"] {
        for number in 0..500 {
            viewer.offer("a", opponent, || {
                Some(game_json(
                    number,
                    &record("a", opponent, shortest_win()),
                    &mut Scores::default(),
                ))
            });
        }
    }
    let data = data(&viewer);
    let mut counts = Vec::new();
    for pairing in data["pairings"].as_array().unwrap() {
        let games = pairing["games"].as_array().unwrap();
        assert!(games.iter().enumerate().all(|(n, game)| game["number"] == n));
        counts.push(games.len());
    }
    assert!(counts[2] > 20 && counts[0] - counts[2] <= 1, "{counts:?}");
    let stated = format!("A sample of {} of the 1,500 games", counts.iter().sum::<usize>());
    assert!(data["note"].as_str().unwrap().starts_with(&stated), "{}", data["note"]);
}

#[test]
fn many_pairings_with_long_names_stay_within_the_budget() {
    let mut viewer = Viewer::with_budget(100_000);
    for number in 0..2000 {
        viewer.add(
            &record("a", &format!("{number}{}", "<".repeat(5000)), Game::default()),
            &mut Scores::default(),
        );
    }
    assert!((90_000..100_200).contains(&embedded(&viewer).len()));
    assert!(data(&viewer)["note"].as_str().unwrap().contains("one from each of the first"));
}

#[test]
fn no_games_make_no_viewer() {
    assert_eq!(Viewer::for_report().fragment(), None);
    assert!(Viewer::new().page("empty").contains("no games"));
}

#[test]
fn rows_that_cannot_be_replayed_are_left_out_and_counted() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.csv");
    let win = "d1-b3 h5-g4 b1-b4 g4xg1 b4-e7 a3xc1 b3-e6 h3xf1 e1-e5";
    let rows = format!("a,b,black,b1-b2\na,b,white,{win}\na,b,black,1. {win}\n");
    std::fs::write(&path, format!("black,white,winner,moves\n{rows}")).unwrap();
    let (mut reader, mut viewer) = (loa_records::GamesReader::open(&path).unwrap(), Viewer::new());
    while let Some(row) = reader.next_row().unwrap() {
        viewer.add_row(&row, 0, &mut Scores::default());
    }
    let data = data(&viewer);
    assert_eq!(data["pairings"][0]["games"][0]["number"], 3);
    assert_eq!(data["note"], "A sample of 1 of the 3 games: those with legal moves on record.");
}
