//! The game being read, and the result that its tags, score and words come to.

use loa_core::{Color, Game, Repetition};

use super::{remark::Remark, tags::Tags, tokens::Marker};
use crate::{Termination, Verdict, builder::RecordBuilder};

pub(super) struct OpenGame {
    pub(super) builder: RecordBuilder,
    pub(super) tags: Tags,
    pub(super) move_lines: usize,
    pub(super) has_short_moves: bool,
    /// Whether a FEN among its moves, and not in a tag, gave its start.
    pub(super) has_fen: bool,
    /// The first move number that it has, and the plies that came before that.
    pub(super) first_number: Option<(u64, usize)>,
    /// Whether a line with no number has been joined to it.
    pub(super) has_bare_join: bool,
    /// Whether any of its lines could not be an entry of a numbered list of games.
    pub(super) has_dependent_line: bool,
    /// The last line that holds any of its moves.
    pub(super) last_line: u64,
    /// The side that the record gives the next move to.
    pub(super) mover: Option<Color>,
    /// The result in words.
    pub(super) said: Option<Verdict>,
    /// Whether there are words about a result that could not be read as one.
    is_vague: bool,
}

impl OpenGame {
    pub(super) fn new(builder: RecordBuilder) -> Self {
        Self {
            builder,
            tags: Tags::default(),
            move_lines: 0,
            has_short_moves: false,
            has_fen: false,
            first_number: None,
            has_bare_join: false,
            has_dependent_line: false,
            last_line: 0,
            mover: None,
            said: None,
            is_vague: false,
        }
    }

    /// Whether a FEN that came now would belong to another game.
    pub(super) fn has_begun(&self) -> bool {
        let has_start = self.has_fen || self.tags.has("fen");
        has_start || !self.builder.game().moves().is_empty() || self.builder.has_failed()
    }

    /// Whether the next move could have this number, on a sheet that counts moves or plies.
    pub(super) fn is_next_number(&self, number: u64) -> bool {
        let Some((first, plies_before)) = self.first_number else { return true };
        let game = self.builder.game();
        let full_moves = |plies: usize| (plies + game.start().turn().index()) / 2;
        let plies = game.moves().len();
        let steps = [full_moves(plies) - full_moves(plies_before), plies - plies_before];
        steps.into_iter().any(|step| number.checked_sub(first) == Some(step as u64))
    }

    pub(super) fn take_remark(&mut self, line: u64, remark: &Remark, has_score: bool) {
        let has_score =
            has_score || self.tags.score.is_some_and(|score| score != Marker::Unfinished);
        match remark.verdict(&self.builder.record) {
            Ok(Some(verdict)) => self.said = Some(verdict),
            // On a score sheet, `resigns` stands in the place of the loser's move.
            Ok(None) if remark.has_resignation() && !has_score => {
                let winner = !self.builder.game().turn();
                self.said.get_or_insert(Verdict::new(Some(winner), Termination::Resignation));
            }
            Ok(None) => self.is_vague = true,
            Err(fault) => self.builder.fail(line, fault),
        }
    }

    /// `written` is the score after the moves, with its line.
    pub(super) fn finish(self, written: Option<(u64, Marker)>) -> RecordBuilder {
        let Self { mut builder, tags, said, .. } = self;
        let could_be_several = self.has_bare_join || !self.has_dependent_line;
        if tags.is_empty() && self.last_line > builder.record.line && could_be_several {
            builder.record.joined_until = Some(self.last_line);
        }
        let line = written.map_or(builder.record.line, |(line, _)| line);
        let first = tags.side_credited_first(self.has_short_moves);
        let winner = |score| match score {
            Marker::First => Some(Some(first)),
            Marker::Second => Some(Some(!first)),
            Marker::Draw => Some(None),
            Marker::Unfinished => None,
        };
        let (tagged, written) =
            (tags.score.and_then(winner), written.and_then(|(_, score)| winner(score)));
        if tagged.zip(written).is_some_and(|(tagged, written)| tagged != written) {
            builder.fail(line, "the result after the moves differs from the Result tag");
        }
        let is_open = builder.game().outcome().is_none();
        match (tagged.or(written), said) {
            (Some(winner), Some(said)) if winner != said.winner() && is_open => {
                builder.fail(line, format!("the words and the score name different winners; here 1-0 means that {first} won"));
            }
            // With a score, the words add only a forfeit, which a rating must know of.
            (Some(winner), Some(said)) if winner == said.winner() => {
                let forfeit = Some(said.termination()).filter(|how| how.is_forfeit());
                builder.state(winner, tags.termination().or(forfeit));
            }
            (_, Some(said)) => {
                builder.state(said.winner(), tags.termination().or(Some(said.termination())))
            }
            (Some(None), None) if is_open && is_threefold(builder.game()) => {
                builder.state(None, tags.termination().or(Some(Termination::Repetition)));
            }
            (Some(winner), None) => builder.state(winner, tags.termination()),
            (None, None) if self.is_vague && is_open => {
                builder.warn(
                    "the words after the moves give no clear result, so the game is unfinished",
                );
            }
            (None, None) => {}
        }
        tags.settle_players(&mut builder);
        builder
    }
}

/// Whether a draw could be claimed, under rules that do not end the game by themselves.
fn is_threefold(game: &Game) -> bool {
    let rounds = game.repeatable_boards().rchunks_exact(2);
    game.rules().repetition() == Repetition::Off
        && rounds.filter(|round| round[0] == game.position().board()).count() >= 2
}
