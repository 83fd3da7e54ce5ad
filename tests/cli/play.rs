//! `loa play`, through a pipe.

use crate::{replay::WIN, support::Sandbox};

/// Types `lines`, then ends the input. Returns the transcript.
fn play(sandbox: &Sandbox, args: &[&str], lines: &str) -> String {
    sandbox.typed(&[&["play", "--seed", "1"], args].concat(), lines)
}

#[track_caller]
fn assert_in_order(transcript: &str, parts: &[&str]) {
    parts.iter().fold(transcript, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is missing:\n{transcript}")).1
    });
}

#[test]
fn two_people_play_to_the_end_with_a_warning_and_a_hint() {
    let typed = WIN.replace(' ', "\n").replace("e1-e5", "hint\nE1 E5\nb8b6\n");
    let transcript = play(&Sandbox::new(), &["--two-players"], &typed);
    assert_in_order(
        &transcript,
        &[
            "Last move: g4xg1, a capture",
            "xWx",
            "Try e1-e5, which wins.",
            "Black wins by connection: all of Black's pieces form one group.",
            "The game is over.",
        ],
    );
    assert!(!transcript.contains('\x1b'));
    let threatened = play(&Sandbox::new(), &["--two-players", "--layout", "L3l/5/2L2/5/l4 b"], "");
    assert!(!threatened.contains("Careful"), "{threatened}");
    let threatened = play(&Sandbox::new(), &["--two-players", "--layout", "L1L2/5/4l/5/l4 b"], "");
    assert!(threatened.contains("Careful: Black threatens to connect with "), "{threatened}");
}

#[test]
fn mistakes_are_explained_and_a_square_shows_its_lines() {
    let transcript = play(&Sandbox::new(), &[], "b1b4\nundu\nundo\nC1\nd4\nrules\n");
    assert_in_order(
        &transcript,
        &[
            "Illegal: the line holds 2 pieces",
            "1. Black> ",
            "did you mean \"undo\"?",
            "no move to take back",
            "*W*",
            "6 pieces: no room",
            "2 pieces: c1-c3",
            "no piece on d4",
            "the mover wins",
        ],
    );
}

#[test]
fn undo_takes_back_the_reply_too_and_a_saved_game_keeps_its_sides() {
    let sandbox = Sandbox::new();
    let typed = "undo\nh3f3\nundo\nsave one\nresign\nsave two.sgf\nsave one\nn\nquit\nrules\n";
    let args = ["random", "--side", "white", "--layout", "scrambled-eggs"];
    let transcript = play(&sandbox, &args, typed);
    assert_in_order(
        &transcript,
        &[
            "Black plays",
            "no move to take back",
            "Black plays",
            "Took back h3-f3",
            "You lose.",
            "Not saved",
        ],
    );
    assert!(!transcript.contains("exactly as many"));
    assert!(sandbox.ok(&["replay", "one.pgn"]).contains("Unfinished, White to move (1 ply)"));
    assert!(sandbox.ok(&["replay", "two.sgf"]).contains("Black wins by resignation"));
    let transcript = play(&sandbox, &["beginner"], "load nothing\nload one\n");
    assert_in_order(&transcript, &["Cannot load: nothing.pgn", "You are White", "1... White> "]);
    assert!(play(&sandbox, &["--load", "one.pgn"], "").contains("You are White"));
}

#[test]
fn a_blocked_player_passes_without_being_asked() {
    let transcript =
        play(&Sandbox::new(), &["--two-players", "--layout", "3lL/3ll/5/ll3/Ll3 w"], "undo\n");
    assert_in_order(
        &transcript,
        &["Black has no move, and passes.", "White> ", "no move to take back"],
    );
}

#[test]
fn every_level_can_be_chosen_and_a_wrong_name_is_refused() {
    let sandbox = Sandbox::new();
    for level in ["beginner", "easy", "medium", "hard", "full"] {
        assert!(play(&sandbox, &["--level", level], "").contains(&format!("against loa ({level}")));
    }
    assert!(sandbox.refused(&["play", "gredy"]).contains("greedy"));
    assert!(sandbox.refused(&["play", "--load", "none.pgn"]).contains("none.pgn"));
}
