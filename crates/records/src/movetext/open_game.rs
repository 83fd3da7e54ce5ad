//! The game being read, and the result that its tags, score and words come to.

use loa_core::{Color, Game, Repetition};

use super::{remark::Remark, tags::Tags, tokens::Marker};
use crate::{Termination, Verdict, builder::RecordBuilder};

pub(super) struct OpenGame {
    pub(super) builder: RecordBuilder,
    pub(super) tags: Tags,
    pub(super) move_lines: usize,
    pub(super) has_short_moves: bool,
    /// The side that the record gives the next move to.
    pub(super) mover: Option<Color>,
    /// The result in words.
    pub(super) said: Option<Verdict>,
    /// Whether there are words about a result that could not be read as one.
    is_vague: bool,
}

impl OpenGame {
    pub(super) fn new(builder: RecordBuilder) -> Self {
        let (tags, move_lines, has_short_moves, mover, said, is_vague) = Default::default();
        Self { builder, tags, move_lines, has_short_moves, mover, said, is_vague }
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
