//! The fast code against plain square-by-square code, on seeded positions of every size.

use std::collections::{BTreeSet, HashMap};

use loa_core::{
    Action, Bitboard, Color, Game, Move, Position, Rules, Square, Symmetry,
    fast::{self, Cpu, Portable},
};
use rand::{Rng, RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn step(position: &Position, from: Square, (files, ranks): (i8, i8)) -> Option<Square> {
    Square::new(from.file().checked_add_signed(files)?, from.rank().checked_add_signed(ranks)?)
        .filter(|to| to.file() < position.size() && to.rank() < position.size())
}

fn plain_moves(position: &Position) -> BTreeSet<(Square, Square)> {
    let ray = |from, way| -> Vec<Square> {
        std::iter::successors(step(position, from, way), |&at| step(position, at, way)).collect()
    };
    let mut moves = BTreeSet::new();
    for from in position.us() {
        for way in [(1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1), (-1, 1)] {
            let (ahead, behind) = (ray(from, way), ray(from, (-way.0, -way.1)));
            let others =
                ahead.iter().chain(&behind).filter(|&&s| position.piece_at(s).is_some()).count();
            if let Some(&to) = ahead.get(others)
                && !position.us().contains(to)
                && !ahead[..others].iter().any(|&passed| position.them().contains(passed))
            {
                moves.insert((from, to));
            }
        }
    }
    moves
}

fn plain_is_connected(pieces: Bitboard) -> bool {
    let mut rest: Vec<Square> = pieces.into_iter().collect();
    let mut frontier = vec![rest.pop().unwrap()];
    while let Some(square) = frontier.pop() {
        frontier.extend(rest.extract_if(.., |other| other.distance(square) == 1));
    }
    rest.is_empty()
}

/// From nearly empty to nearly full boards.
fn positions(count: usize) -> impl Iterator<Item = Position> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let scatter = move || {
        let (size, density) = (rng.random_range(4..=8), rng.random_range(0.05..1.0_f64));
        let mut sides = [Bitboard::EMPTY; 2];
        for square in Position::standard(size).unwrap().squares() {
            if rng.random_bool(density * density) {
                sides[usize::from(rng.random_bool(0.5))].0 |= 1 << square.index();
            }
        }
        Position::new(size, sides[0], sides[1], Color::ALL[usize::from(rng.random_bool(0.5))]).ok()
    };
    std::iter::repeat_with(scatter).flatten().take(count)
}

fn check_generator(cpu: impl Cpu) {
    for (index, mut position) in positions(600).enumerate() {
        // Several plies, so that the line counts come from updates and not from set-up.
        for _ in 0..5 {
            let landings = position.landings(cpu);
            let moves = position.moves_onto(&landings, !Bitboard::EMPTY);
            let expected = plain_moves(&position);
            assert_eq!(moves.len(), expected.len(), "{position}");
            assert_eq!(
                moves.iter().filter_map(|mv| mv.squares()).collect::<BTreeSet<_>>(),
                expected
            );
            for (n, &mv) in moves.iter().enumerate() {
                assert_eq!(position.nth_move(cpu, &landings, n as u32), mv);
            }
            let mv = moves.get(index % moves.len().max(1)).copied().unwrap_or(Move::PASS);
            position = position.after(cpu, mv);
        }
    }
}

#[test]
fn the_portable_generator_matches_the_plain_one() {
    check_generator(Portable);
}

#[test]
fn the_chosen_generator_matches_the_plain_one() {
    loa_core::with_cpu!(|cpu| check_generator(cpu));
}

#[test]
fn playouts_are_the_same_on_both_paths() {
    for (seed, start) in (0..)
        .zip(positions(300))
        .filter(|(_, p)| Game::new(*p, Rules::STANDARD).outcome().is_none())
    {
        let [mut first, mut second] = [seed; 2].map(ChaCha8Rng::seed_from_u64);
        let rules = &Rules::STANDARD;
        assert_eq!(
            fast::playout(Portable, &start, rules, 200, || first.next_u32(), drop),
            loa_core::with_cpu!(|cpu| fast::playout(
                cpu,
                &start,
                rules,
                200,
                || second.next_u32(),
                drop
            ))
        );
    }
}

#[test]
fn the_referee_accepts_exactly_the_plain_moves() {
    for position in positions(200) {
        let pairs = position
            .us()
            .into_iter()
            .flat_map(|from| (!Bitboard::EMPTY).into_iter().map(move |to| (from, to)));
        let accepted: BTreeSet<_> =
            pairs.filter(|&(from, to)| position.find_move(from, to).is_ok()).collect();
        assert_eq!(accepted, plain_moves(&position), "{position}");
    }
}

#[test]
fn connection_and_wins_in_one_match_trying_every_move() {
    let mut wins = 0;
    for position in positions(5000) {
        assert_eq!(position.us().is_connected(), plain_is_connected(position.us()), "{position}");
        for rules in [Rules::STANDARD, Rules::TOURNAMENT] {
            let game = Game::new(position, rules);
            let is_win = |mv: &Move| {
                let mut next = game.clone();
                next.play(*mv).unwrap();
                next.outcome().and_then(|outcome| outcome.winner()) == Some(position.turn())
            };
            if game.outcome().is_none() {
                let found = position.winning_move(&rules);
                assert_eq!(found.is_some(), game.legal_moves().iter().any(is_win), "{position}");
                assert!(found.iter().all(is_win));
                wins += usize::from(found.is_some());
            }
        }
    }
    assert!(wins > 300, "only {wins} positions had a win to find");
}

#[test]
fn symmetries_carry_moves_to_moves() {
    for position in positions(300) {
        for symmetry in Symmetry::ALL {
            let image = position.transformed(symmetry);
            let carried = position
                .moves()
                .iter()
                .map(|&mv| position.transformed_move(mv, symmetry))
                .collect::<BTreeSet<_>>();
            assert_eq!(carried, image.moves().iter().copied().collect());
            assert_eq!(image.canonical(), position.canonical());
        }
    }
    let lopsided: Position = "L1l1/4/4/4 w".parse().unwrap();
    let images: BTreeSet<_> = Symmetry::ALL.map(|s| lopsided.transformed(s).to_string()).into();
    assert_eq!(images.len(), 8);
}

#[test]
fn fens_read_back_and_keys_differ() {
    let mut seen = HashMap::new();
    for position in positions(5000).flat_map(|position| [position, position.passed()]) {
        assert_eq!(position.to_string().parse(), Ok(position));
        let content = (position.us(), position.them(), position.turn());
        assert_eq!(*seen.entry(position.key()).or_insert(content), content);
    }
}

#[test]
fn undo_restores_the_game() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut game = Game::new(Position::standard(6).unwrap(), Rules::STANDARD);
    let mut fens = Vec::new();
    while game.outcome().is_none() {
        fens.push(game.fen());
        game.play(game.pick_move(|count| rng.random_range(0..count))).unwrap();
    }
    while game.undo().is_some() {
        assert_eq!((Some(game.fen()), game.outcome()), (fens.pop(), None));
    }
    assert!(fens.is_empty());
}

#[test]
fn actions_are_the_legal_moves_and_turn_with_the_board() {
    let compass = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
    let actions = || (0..).map_while(Action::new);
    assert_eq!(actions().count(), 513);
    for position in positions(200) {
        let mut found = BTreeSet::new();
        for action in actions() {
            let Ok(mv) = position.move_for(action) else { continue };
            assert_eq!(mv.action(), action);
            for symmetry in Symmetry::ALL {
                let image = position.transformed_move(mv, symmetry);
                assert_eq!(action.transformed(symmetry, position.size()), image.action());
            }
            let Some((from, to)) = mv.squares() else { continue };
            let ((files, ranks), far) = (compass[action.index() % 8], from.distance(to) as i8);
            assert_eq!(from.index(), action.index() / 8);
            assert_eq!(step(&position, from, (far * files, far * ranks)), Some(to));
            found.insert((from, to));
        }
        assert_eq!(found, plain_moves(&position));
        assert_eq!(position.move_for(Action::PASS).is_ok(), found.is_empty());
    }
    for (size, symmetry) in (4..=8).flat_map(|size| Symmetry::ALL.map(|s| (size, s))) {
        let images: BTreeSet<_> = actions().map(|a| a.transformed(symmetry, size)).collect();
        assert_eq!(images.len(), Action::COUNT);
    }
}
