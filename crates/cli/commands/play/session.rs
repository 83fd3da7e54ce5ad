//! The turns of a game, and the player's commands.

use std::{io, ops::ControlFlow};

use anyhow::Context;
use loa_agents::{Agent, AgentError, PreparedAgent, Rng, rand::SeedableRng};
use loa_board::advice::{hint, how_connected, threat};
use loa_core::{Bitboard, Color, Game, Move, MoveError, did_you_mean};
use loa_records::{Record, Termination, Verdict, move_number};

use super::{advice, console, files};
use crate::terminal::{
    board,
    failure::bad_input,
    output::{note, outln},
};

/// The name of a person in a saved game, by which loading it finds their side again.
const PERSON: &str = "Player";
const COMMANDS: [&str; 12] = [
    "help", "moves", "hint", "undo", "board", "history", "rules", "save", "load", "resign", "new",
    "quit",
];

pub(super) struct Opponent {
    name: String,
    color: Color,
    prepared: PreparedAgent,
    agent: Box<dyn Agent>,
}

impl Opponent {
    pub(super) fn new(
        name: &str,
        prepared: PreparedAgent,
        color: Color,
        seed: u64,
    ) -> anyhow::Result<Self> {
        let agent = prepared.spawn(Rng::seed_from_u64(seed)).map_err(bad_input)?;
        agent.warnings().iter().for_each(|warning| note!("warning: {name}: {warning}"));
        Ok(Self { name: name.to_owned(), color, prepared, agent })
    }
}

pub(super) struct Session {
    game: Game,
    /// A result that the board does not show, such as a resignation.
    stated: Option<Verdict>,
    opponent: Option<Opponent>,
    adviser: PreparedAgent,
    needs_drawing: bool,
}

impl Session {
    pub(super) fn new(game: Game, opponent: Option<Opponent>, adviser: PreparedAgent) -> Self {
        Self { game, stated: None, opponent, adviser, needs_drawing: true }
    }

    pub(super) fn resume(&mut self, record: Record) {
        let people = Color::ALL.map(|color| record.player(color) == Some(PERSON));
        if let Some(opponent) = &mut self.opponent {
            opponent.color = match people {
                [true, false] => Color::White,
                [false, true] => Color::Black,
                _ => !record.game().turn(),
            };
        }
        self.set_game(record.game().clone());
        self.stated = record.verdict().filter(|_| self.game.outcome().is_none());
    }

    pub(super) fn run(mut self) -> anyhow::Result<()> {
        outln!("Lines of Action: join all your pieces into one group.\n{}", self.sides())?;
        outln!("Type a move (b1-b3), a square to see its piece's moves, `rules` or `help`.")?;
        loop {
            self.play_until_a_person_decides()?;
            if std::mem::take(&mut self.needs_drawing) {
                self.show()?;
            }
            let prompt = match self.is_over() {
                true => "> ".to_owned(),
                false => {
                    let number = move_number(&self.game, self.game.moves().len());
                    format!("{number} {}> ", self.game.turn())
                }
            };
            let Some(line) = console::ask(&prompt)? else { return Ok(()) };
            match self.obey(&line)? {
                ControlFlow::Break(()) => return Ok(()),
                ControlFlow::Continue(reply) if reply.is_empty() => {}
                ControlFlow::Continue(reply) => outln!("{reply}")?,
            }
        }
    }

    fn sides(&self) -> String {
        match &self.opponent {
            Some(Opponent { name, color, .. }) => format!("You are {} against {name}.", !*color),
            None => "Two players take turns.".to_owned(),
        }
    }

    fn is_over(&self) -> bool {
        self.game.outcome().is_some() || self.stated.is_some()
    }

    fn is_a_persons_choice(&self, game: &Game) -> bool {
        self.opponent.as_ref().is_none_or(|opponent| opponent.color != game.turn())
            && *game.legal_moves() != [Move::PASS]
    }

    fn set_game(&mut self, game: Game) {
        (self.game, self.stated, self.needs_drawing) = (game, None, true);
    }

    fn play_until_a_person_decides(&mut self) -> anyhow::Result<()> {
        while !self.is_over() && !self.is_a_persons_choice(&self.game) {
            let side = self.game.turn();
            self.needs_drawing = true;
            let can_move = *self.game.legal_moves() != [Move::PASS];
            let Some(opponent) = self.opponent.as_mut().filter(|_| can_move) else {
                outln!("{side} has no move, and passes.")?;
                self.game.play(Move::PASS)?;
                continue;
            };
            match opponent.agent.choose(&self.game, opponent.prepared.limits()) {
                Ok(choice) => {
                    let mv = choice.mv;
                    self.game.play(mv).with_context(|| format!("{} chose {mv}", opponent.name))?;
                    outln!("{side} plays {mv}.")?;
                }
                Err(AgentError::Forfeit(_, reason)) => {
                    outln!("{side} forfeits: {reason}")?;
                    self.stated = Some(Verdict::new(Some(!side), Termination::StatedResult));
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    fn show(&self) -> io::Result<()> {
        outln!("\n{}\n", board::draw(&self.game, Bitboard::EMPTY))?;
        match self.ending() {
            Some(ending) => outln!("{ending}\nType new, undo, save or quit."),
            None => threat(&self.game).map_or(Ok(()), |(_, warning)| outln!("{warning}")),
        }
    }

    /// Who won and why.
    fn ending(&self) -> Option<String> {
        let verdict = self.record().verdict()?;
        let why = how_connected(&self.game);
        let for_you = match (&self.opponent, verdict.winner()) {
            (Some(opponent), Some(winner)) if winner == opponent.color => " You lose.",
            (Some(_), Some(_)) => " You win!",
            _ => "",
        };
        Some(format!("{verdict}{why}.{for_you}"))
    }

    fn record(&self) -> Record {
        let [black, white] = Color::ALL.map(|color| match &self.opponent {
            Some(opponent) if opponent.color == color => opponent.name.as_str(),
            _ => PERSON,
        });
        let record = Record::new(self.game.clone()).with_players(black, white);
        self.stated.into_iter().fold(record, Record::with_verdict)
    }

    /// Does what `line` says, and gives the reply.
    fn obey(&mut self, line: &str) -> anyhow::Result<ControlFlow<(), String>> {
        let (word, argument) = line.split_once(' ').unwrap_or((line, ""));
        let word = word.to_lowercase();
        let apologise = |error: anyhow::Error| format!("Cannot {word}: {error:#}.");
        Ok(ControlFlow::Continue(match word.as_str() {
            "" => String::new(),
            "quit" | "exit" | "q" => return Ok(ControlFlow::Break(())),
            "help" | "h" | "?" => advice::HELP.to_owned(),
            "rules" => advice::rules(self.game.rules()),
            "history" | "fen" => {
                let moves = self.record().numbered_moves();
                format!("{moves}\nFEN: {}", self.game.fen()).trim_start().to_owned()
            }
            "board" => {
                self.needs_drawing = true;
                String::new()
            }
            "new" => {
                self.set_game(Game::new(*self.game.start(), *self.game.rules()));
                format!("New game. {}", self.sides())
            }
            "undo" | "u" => self.undo(),
            "save" => {
                files::save(&self.record(), &files::typed_path(argument)).unwrap_or_else(apologise)
            }
            "load" => self.load(argument).unwrap_or_else(apologise),
            _ if self.is_over() => "The game is over. Type new, undo, save or quit.".to_owned(),
            "moves" => advice::legal_moves(&self.game),
            "hint" => self.hint()?,
            "resign" => {
                self.stated = Some(Verdict::new(Some(!self.game.turn()), Termination::Resignation));
                self.needs_drawing = true;
                String::new()
            }
            _ => self.try_move(line)?,
        }))
    }

    fn try_move(&mut self, text: &str) -> anyhow::Result<String> {
        if let Ok(square) = text.to_lowercase().parse() {
            return Ok(advice::reach(&self.game, square));
        }
        Ok(match self.game.parse_move(text) {
            Ok(mv) => {
                self.game.play(mv)?;
                self.needs_drawing = true;
                // The opponent's reply will be the last move on the next board.
                if mv.is_capture() {
                    format!("You capture on {}.", mv.target())
                } else {
                    String::new()
                }
            }
            Err(error @ MoveError::Syntax(_)) if text.contains(char::is_numeric) => {
                format!("{error}.")
            }
            Err(MoveError::Syntax(word)) => {
                format!("{word:?} is not a move or a command{}", did_you_mean(&word, COMMANDS))
            }
            Err(error) => format!("Illegal: {error}."),
        })
    }

    fn undo(&mut self) -> String {
        if self.stated.take().is_some() {
            self.needs_drawing = true;
            return "The game goes on.".to_owned();
        }
        let mut game = self.game.clone();
        while let Some(mv) = game.undo() {
            if self.is_a_persons_choice(&game) {
                self.set_game(game);
                return format!("Took back {mv}.");
            }
        }
        "There is no move to take back.".to_owned()
    }

    fn hint(&self) -> anyhow::Result<String> {
        let mut adviser = self.adviser.spawn(Rng::seed_from_u64(0))?;
        Ok(hint(&adviser.choose(&self.game, self.adviser.limits())?))
    }

    fn load(&mut self, argument: &str) -> anyhow::Result<String> {
        let numbered =
            argument.rsplit_once(' ').and_then(|(name, n)| Some((name, n.parse().ok()?)));
        let (path, number) = match numbered.filter(|_| !files::typed_path(argument).exists()) {
            Some((name, number)) => (files::typed_path(name), Some(number)),
            None => (files::typed_path(argument), None),
        };
        self.resume(files::load(&path, number)?);
        Ok(format!("Loaded {}. {}", path.display(), self.sides()))
    }
}
