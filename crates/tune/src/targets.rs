//! What a game teaches. Fits and trainings, of fresh games and of stored ones, all ask here.

use loa_agents::expected_score;
use loa_core::Move;
use loa_records::PositionRow;

/// How rows become targets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TargetRules {
    /// The λ of the return: 1 is the game's result, and 0 the position's own score.
    pub(crate) lambda: f64,
    /// The share of the target that is the position's own score even so.
    pub(crate) blend: f64,
    /// Below 1, each ply draws the return toward a draw.
    pub(crate) discount: f64,
    /// Whether what follows such a move is kept out of the earlier positions' returns.
    pub(crate) cut_at_random_moves: bool,
    pub(crate) cut_at_sampled_moves: bool,
    /// Whether a search's best move is a target where chance played another.
    pub(crate) policy_at_random_moves: bool,
}

/// What is to be learnt of one position.
pub(crate) struct Target<'a> {
    pub(crate) row: &'a PositionRow,
    /// The value to the mover, from 0 to 1.
    pub(crate) value: f64,
    teaches_best_move: bool,
}

impl Target<'_> {
    /// The weights of the good moves. It is empty where the row teaches its value alone.
    pub(crate) fn policy(&self) -> Vec<(Move, f64)> {
        match self.teaches_best_move {
            true => self.row.policy_target(),
            false => self.row.search_policy().unwrap_or_default(),
        }
    }
}

impl TargetRules {
    /// Each position's target is its game's result, blended with its own score.
    pub(crate) fn of_results(blend: f64) -> Self {
        Self {
            lambda: 1.0,
            blend,
            discount: 1.0,
            cut_at_random_moves: false,
            cut_at_sampled_moves: false,
            policy_at_random_moves: false,
        }
    }

    /// The targets of consecutive rows of one game, in their order.
    ///
    /// A row that has neither a score nor a result to go by has none. Nor has a game that was
    /// forfeited, since a forfeit says nothing about the positions before it.
    pub(crate) fn targets<'a>(&self, rows: &'a [PositionRow]) -> Vec<Target<'a>> {
        let Some(last) = rows.last().filter(|row| !row.is_forfeit) else { return Vec::new() };
        let mut targets = Vec::with_capacity(rows.len());
        // The return after each row's move, for its mover.
        let mut future = last.result.map(f64::from);
        for row in rows.iter().rev() {
            let score = score_of(row);
            let later = future.filter(|_| !self.cuts_return(row));
            let lambda_return = match (score, later) {
                (Some(score), Some(later)) => Some(score + self.lambda * (later - score)),
                _ => score.or(later),
            };
            future = lambda_return.map(|value| 0.5 - self.discount * (value - 0.5));
            if let Some(value) = lambda_return {
                let value = value + self.blend * (score.unwrap_or(value) - value);
                targets.push(Target { row, value, teaches_best_move: self.teaches_best_move(row) });
            }
        }
        targets.reverse();
        targets
    }

    fn cuts_return(&self, row: &PositionRow) -> bool {
        match row.marks {
            Some(marks) if marks.is_random => self.cut_at_random_moves,
            Some(marks) => marks.is_sampled && self.cut_at_sampled_moves,
            None => self.cut_at_random_moves && looks_random(row),
        }
    }

    fn teaches_best_move(&self, row: &PositionRow) -> bool {
        let Some(marks) = row.marks else { return true };
        let is_by_chance = marks.is_random || marks.is_sampled;
        !marks.is_stale && (!is_by_chance || self.policy_at_random_moves)
    }
}

/// What the search expected. The points are more exact than the score, which is a 32-bit float.
fn score_of(row: &PositionRow) -> Option<f64> {
    if row.marks.is_some_and(|marks| marks.is_stale) {
        return None;
    }
    match row.marks.and_then(|marks| marks.points) {
        Some(points) => Some(expected_score(points.into())),
        None => row.score.map(f64::from),
    }
}

/// Without marks, a move that was not the most visited is taken to be random.
fn looks_random(row: &PositionRow) -> bool {
    let most = row.visits.iter().map(|&(_, visits)| visits).max();
    match (row.played, most) {
        (Some(played), Some(most)) => !row.is_proven() && !row.visits.contains(&(played, most)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use loa_core::Position;
    use loa_records::Marks;

    use super::*;

    const RULES: TargetRules = TargetRules {
        lambda: 0.5,
        blend: 0.25,
        discount: 1.0,
        cut_at_random_moves: true,
        cut_at_sampled_moves: false,
        policy_at_random_moves: false,
    };

    /// A row whose move is the first legal one, and whose search preferred the second.
    fn row(score: Option<f32>, mark: fn(&mut Marks)) -> PositionRow {
        let moves = Position::start().moves();
        let mut row = PositionRow::new(Position::start(), 0, 0, moves[0]);
        row.score = score;
        mark(row.marks.insert(Marks::new(moves[1])));
        row
    }

    fn values(rules: TargetRules, mut rows: Vec<PositionRow>, result: Option<f32>) -> Vec<f64> {
        rows.last_mut().unwrap().result = result;
        rules.targets(&rows).iter().map(|target| target.value).collect()
    }

    #[test]
    fn returns_alternate_sides_and_stop_at_a_random_move() {
        let plain = |score| row(score, |_| {});
        let game = vec![
            row(Some(0.25), |marks| marks.is_random = true),
            plain(Some(0.5)),
            row(Some(0.1), |marks| marks.is_stale = true),
            plain(Some(0.5)),
        ];
        // The last ply's return is 0.75, the one before has no score, and the next is 0.625.
        assert_eq!(values(RULES, game, Some(1.0)), [0.25, 0.59375, 0.25, 0.6875]);
        assert_eq!(values(RULES, vec![plain(None), plain(None)], Some(0.0)), [1.0, 0.0]);
        assert_eq!(values(RULES, vec![plain(Some(0.5)), plain(None)], None), [0.5]);
    }

    #[test]
    fn a_sampled_move_cuts_the_return_off_only_on_request() {
        let game = vec![row(Some(0.25), |marks| marks.is_sampled = true), row(Some(0.3), |_| {})];
        let rules = TargetRules { lambda: 1.0, blend: 0.0, ..RULES };
        assert_eq!(values(rules, game.clone(), Some(0.0)), [1.0, 0.0]);
        let cutting = TargetRules { cut_at_sampled_moves: true, ..rules };
        assert_eq!(values(cutting, game, Some(0.0)), [0.25, 0.0]);
    }

    #[test]
    fn a_random_move_is_never_the_policy() {
        let rows = [row(Some(0.5), |marks| marks.is_random = true)];
        assert_eq!(RULES.targets(&rows)[0].policy(), []);
        let rules = TargetRules { policy_at_random_moves: true, ..RULES };
        assert_eq!(rules.targets(&rows)[0].policy(), [(Position::start().moves()[1], 1.0)]);
    }

    #[test]
    fn a_forfeited_game_teaches_nothing() {
        let mut forfeited = row(Some(0.5), |_| {});
        forfeited.is_forfeit = true;
        assert_eq!(values(RULES, vec![forfeited], Some(1.0)), [0.0; 0]);
    }

    #[test]
    fn without_marks_a_move_that_was_not_the_most_visited_cuts_the_return_off() {
        let moves = Position::start().moves();
        let cuts = |played: usize, visits: &[u32]| {
            let mut row = PositionRow::new(Position::start(), 0, 0, moves[played]);
            row.visits = moves.iter().copied().zip(visits.iter().copied()).collect();
            RULES.cuts_return(&row)
        };
        assert!(!cuts(1, &[3, 9, 9]) && !cuts(0, &[]));
        assert!(cuts(0, &[3, 9, 9]) && cuts(3, &[3, 9, 9]));
    }
}
