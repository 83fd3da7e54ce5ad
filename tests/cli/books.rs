//! `loa book`, a book's order, and openings.csv.

use std::collections::BTreeSet;

use crate::{
    experiments::{assert_says, column, words},
    support::Sandbox,
};

fn total(table: &str, name: &str) -> u32 {
    column(table, name).iter().map(|cell| cell.parse::<u32>().unwrap()).sum()
}

#[test]
fn a_book_decides_fewer_pairs_than_random_openings_do() {
    let sandbox = Sandbox::new();
    let make = "book --count 60 --layout 5x5 --agent alphabeta:nodes=1500 --out";
    sandbox.ok(&words(&format!("{make} even.txt --threads 1")));
    sandbox.ok(&words(&format!("{make} again.txt --threads 3")));
    assert_eq!(sandbox.read("even.txt"), sandbox.read("again.txt"));

    let play = "match alphabeta:nodes=1500 alphabeta:nodes=500 --layout 5x5 --games 120 --out";
    let random = sandbox.expect(0, &words(&format!("{play} random"))).1;
    let even = sandbox.expect(0, &words(&format!("{play} even --book even.txt"))).1;
    assert!(
        random.contains("the openings decide more") && !even.contains("the openings decide"),
        "{random}{even}"
    );
    let [random, even] = ["random", "even"].map(|dir| sandbox.read(&format!("{dir}/openings.csv")));
    assert!(total(&even, "decided_pairs") + 10 < total(&random, "decided_pairs"));
    assert_eq!(column(&even, "moves"), Vec::from_iter(sandbox.read("even.txt").lines().skip(1)));

    for (rest, cause) in [
        ("--count 61 --layout 5x5 --out even.txt", "is not this book"),
        ("--count 5 --agent random --out b.txt", "gives no scores"),
        ("--count 100 --plies 1 --agent greedy --out b.txt", "there are only"),
        ("--count 0 --out b.txt", "from 1 to"),
    ] {
        assert_says(&sandbox.refused(&words(&format!("book {rest}"))), &[cause]);
    }
    assert!(!sandbox.path("b.txt").exists());
}

#[test]
fn the_head_of_a_sorted_book_is_warned_of_and_the_seed_shuffles_it() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("book --count 40 --candidates 1 --agent greedy --out b.txt"));
    let book = sandbox.read("b.txt");
    let sorted = BTreeSet::from_iter(book.lines().skip(1));
    sandbox.write("sorted.txt", Vec::from_iter(sorted.iter().copied()).join("\n"));
    let play = |rest: &str| {
        let notes =
            sandbox.expect(0, &words(&format!("match random greedy --out m --fresh {rest}"))).1;
        (notes.contains("the book is sorted"), column(&sandbox.read("m/openings.csv"), "moves"))
    };
    assert!(play("--book sorted.txt --games 20").0);
    assert!(!play("--book b.txt --games 20").0);
    let (warns, all) = play("--book sorted.txt --games 80 --shuffle");
    assert!(
        !warns && BTreeSet::from_iter(all.iter().map(String::as_str)) == sorted && !all.is_sorted()
    );
    assert_eq!(play("--book sorted.txt --games 20 --shuffle"), (false, all[..10].to_vec()));
    assert_ne!(play("--book sorted.txt --games 80 --shuffle --seed 1").1, all);
    sandbox.write("e.toml", "games = 80\nagents = ['random', 'greedy']\n[openings]\nfile = 'sorted.txt'\norder = 'shuffled'");
    sandbox.ok(&words("run e.toml --out e"));
    assert_eq!(column(&sandbox.read("e/openings.csv"), "moves"), all);
}

#[test]
fn each_opening_has_one_row_with_all_of_its_games() {
    let sandbox = Sandbox::new();
    sandbox.write("b.txt", "b1-b3\nc1-c3 h4-f2\n");
    sandbox.ok(&words("match random random greedy --book b.txt --games 10 --out m"));
    let (openings, games) = (sandbox.read("m/openings.csv"), sandbox.read("m/games.csv"));
    assert_eq!(column(&openings, "games"), ["18", "12"]);
    assert_eq!(column(&openings, "pairs"), ["9", "6"]);
    let winners = column(&games, "winner");
    assert_eq!(
        total(&openings, "black_wins") as usize,
        winners.iter().filter(|it| *it == "black").count()
    );
    let decided = winners.chunks(2).filter(|pair| pair[0] == pair[1] && pair[0] != "draw");
    assert_eq!(total(&openings, "decided_pairs") as usize, decided.count());
    sandbox.write("m/openings.csv", "my own");
    sandbox.ok(&words("report m"));
    assert_eq!(sandbox.read("m/openings.csv"), "my own");
}

#[test]
fn the_default_judge_gives_the_book_that_release_2_gave() {
    let sandbox = Sandbox::new();
    let openings = "b1-f1 a3-c3 d1xf3 f5-e4\nd1xf3 a2-c4 e6-e4 a4xe4\nb1-d3 a2-c4 d3-b1 a5-c5\n";
    let stored = format!(
        "# loa book: count 3, candidates 4, plies 4, rules standard, seed 0, layout 6x6, \
         agent alphabeta:preset=strongest,nodes=10000\n{openings}"
    );
    sandbox.write("old.txt", &stored);
    for name in ["old.txt", "new.txt"] {
        sandbox.ok(&words(&format!("book --count 3 --candidates 4 --layout 6x6 --out {name}")));
    }
    assert_eq!(sandbox.read("old.txt"), stored);
    assert_eq!(sandbox.read("new.txt").split_once('\n').unwrap().1, openings);
}
