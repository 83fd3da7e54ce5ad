//! The checker, on real proofs that have been damaged.

use std::io::{Read, Write};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use loa_core::{Game, Rules};
use loa_solver::{Proof, Solver};

use crate::{bytes_of, game, verified};

const SEEN: u16 = 1 << 10;
const LEAF: u16 = 2 << 10;
const LAST: u16 = 1 << 12;

/// A proof's file, taken apart as docs/formats.md describes it.
#[derive(Clone)]
struct Parts {
    header: String,
    words: Vec<u16>,
}

impl Parts {
    fn of(proof: &Proof) -> Self {
        let mut bytes = Vec::new();
        GzDecoder::new(&bytes_of(proof)[..]).read_to_end(&mut bytes).unwrap();
        let length = bytes.split_inclusive(|&byte| byte == b'\n').take(6).map(<[u8]>::len).sum();
        let words = bytes[length..].as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        Self { header: String::from_utf8(bytes[..length].to_vec()).unwrap(), words }
    }

    fn flaw(&self) -> Option<String> {
        let mut file = GzEncoder::new(Vec::new(), Compression::fast());
        file.write_all(self.header.as_bytes()).unwrap();
        file.write_all(&Vec::from_iter(self.words.iter().flat_map(|it| it.to_le_bytes()))).unwrap();
        Proof::read(&file.finish().unwrap()[..]).err().map(|flaw| flaw.to_string())
    }

    /// The end of the words that the one at `index` heads.
    fn end_of(&self, index: usize) -> usize {
        let (mut next, mut is_open) = (index + 1, self.words[index] & (SEEN | LEAF) == 0);
        while is_open {
            (is_open, next) = (self.words[next] & LAST == 0, self.end_of(next));
        }
        next
    }

    /// Requires a flaw of this name wherever `damage` does any, and that it does some.
    fn assert_caught(&self, name: &str, damage: impl Fn(&mut Vec<u16>, usize) -> bool) {
        let damaged = (0..self.words.len()).filter_map(|index| {
            let mut parts = self.clone();
            damage(&mut parts.words, index).then(|| parts.flaw().unwrap_or_default())
        });
        let flaws = Vec::from_iter(damaged);
        assert!(flaws.len() > 10, "{name} was tried {} times", flaws.len());
        assert_eq!(flaws.iter().find(|flaw| !flaw.starts_with(name)), None);
    }
}

fn proof_of(game: &Game) -> Proof {
    verified(&Solver::new("").unwrap(), game, 1_000_000).unwrap()
}

fn five() -> Parts {
    let parts = Parts::of(&proof_of(&game("5x5", Rules::STANDARD, "")));
    assert_eq!(parts.flaw(), None);
    parts
}

#[test]
fn every_missing_reply_is_found() {
    let parts = five();
    parts.assert_caught("missing reply", |words, index| {
        words[index] & LAST == 0 && words.drain(index..parts.end_of(index)).count() > 0
    });
    // The same for a node's last reply, by cutting its list short.
    parts.assert_caught("missing reply", |words, index| {
        let was_last = words[index] & LAST != 0;
        words[index] |= LAST;
        !was_last
    });
}

#[test]
fn every_illegal_move_is_found() {
    // From h8, which is off this board, and a pass.
    for action in [504, 512] {
        five().assert_caught("illegal move", |words, index| {
            words[index] = words[index] & !1023 | action;
            index > 0
        });
    }
}

#[test]
fn every_false_leaf_is_found() {
    let parts = five();
    for kind in [LEAF, SEEN] {
        parts.assert_caught("false leaf", |words, index| {
            let was_open = words.drain(index + 1..parts.end_of(index)).count() > 0;
            words[index] |= kind;
            was_open
        });
    }
}

#[test]
fn a_cycle_is_found() {
    // A draw's lines go round in circles, which would prove it a win if cycles were allowed.
    let mut drawn = Parts::of(&proof_of(&game(DRAWN, Rules::STANDARD, "")));
    assert_eq!(drawn.flaw(), None);
    drawn.words.truncate(drawn.end_of(0));
    drawn.header = drawn.header.replace("value draw", "value win");
    assert!(drawn.flaw().unwrap().starts_with("cycle"), "{:?}", drawn.flaw());
}

const DRAWN: &str = "4/2l1/LLlL/l1lL w";

#[test]
fn a_proof_does_not_hold_for_another_claim() {
    let parts = five();
    for (old, new, flaw) in [
        ("value win", "value loss", "missing reply"),
        ("rules standard", "rules standard:max_plies=6", "a line takes 7 plies"),
        ("rules standard", "rules openspiel", "its header is wrong: its identity merges"),
        ("loa-proof 1", "loa-proof 2", "its header is wrong: this release reads format 1"),
    ] {
        let found =
            Parts { header: parts.header.replace(old, new), ..parts.clone() }.flaw().unwrap();
        assert!(found.starts_with(flaw), "{new}: {found}");
    }
}

#[test]
fn a_file_that_is_cut_short_or_has_any_byte_changed_is_refused() {
    let bytes = bytes_of(&proof_of(&game("5x5", Rules::STANDARD, "")));
    // gzip's own header, which says nothing of the content, is the first ten.
    for place in 10..bytes.len() {
        let mut changed = bytes.clone();
        changed[place] ^= 0xff;
        assert!(
            Proof::read(&changed[..]).is_err() && Proof::read(&bytes[..place]).is_err(),
            "{place}"
        );
    }
}
