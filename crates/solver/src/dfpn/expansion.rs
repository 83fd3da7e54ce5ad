//! Listing a node's children, with what is known or guessed of each.

use loa_core::{Bitboard, Move, Outcome, Position, Repetition, fast::Cpu};

use super::{
    numbers::{Child, HELD, Numbers},
    root::Node,
    search::{MAX_PLY, Search, Worker},
};

/// In place of the numbers of a child that has none yet.
const UNVALUED: Numbers = Numbers::open(-1.0, -1.0);

impl<C: Cpu> Search<'_, C> {
    /// Adds the node's children to `worker.children`, from the cheapest test to the dearest. Once
    /// one is known to be lost, the rest do not matter.
    #[inline(always)]
    pub(super) fn expand(&mut self, node: &Node) {
        let first = self.worker.children.len();
        let enemy_connecting = node.position.them().connecting_squares();
        self.generate(node, enemy_connecting);
        let mut quickest = None;
        for index in first..self.worker.children.len() {
            let child = self.worker.children[index];
            let numbers = self.known(node, &child, enemy_connecting).unwrap_or(UNVALUED);
            self.worker.children[index].numbers = numbers;
            if numbers.delta == 0.0 {
                quickest = Some(numbers.height.min(quickest.unwrap_or(HELD)));
            }
        }
        // A win in three plies is looked for even where a slower one is known, since its proof is
        // much smaller.
        if quickest.is_some_and(|height| height <= 2) {
            return;
        }
        let wins_in_three_plies = self.count_replies(node, first);
        if !wins_in_three_plies && quickest.is_none() {
            self.estimate(node, first);
        }
    }

    /// Whether nothing but the board decides the next few plies, as the tests for threats assume.
    #[inline(always)]
    fn sees_threats(&self, node: &Node) -> bool {
        self.shared.options.threats
            && !self.shared.root.can_meet_avoided(node.pieces)
            && self.shared.root.plies_left(node.ply) > 3
    }

    #[inline(always)]
    fn generate(&mut self, node: &Node, enemy_connecting: Bitboard) {
        let (cpu, position) = (self.cpu, &node.position);
        let threat = if self.sees_threats(node) {
            position.passed().winning_move_onto(cpu, self.shared.rules, enemy_connecting)
        } else {
            None
        };
        let (landings, line) = (position.landings(cpu), parrying_line(position, threat));
        if landings.is_empty() {
            return self.add_child(node, Move::PASS);
        }
        position.each_move_onto(
            &landings,
            !Bitboard::EMPTY,
            #[inline(always)]
            |mv| {
                if may_parry(mv, line) && (node.ply > 0 || !self.shared.root.excluded.contains(&mv))
                {
                    self.add_child(node, mv);
                }
            },
        );
    }

    #[inline(always)]
    fn add_child(&mut self, node: &Node, mv: Move) {
        let key = self.shared.root.child_key(self.shared.zobrist, node, mv);
        self.shared.table.prefetch(key);
        self.worker.children.push(Child { key, numbers: UNVALUED, mv, replies: 0 });
        self.nodes += 1;
    }

    /// What the rules, the path or the table say of a child.
    #[inline(always)]
    fn known(&self, node: &Node, child: &Child, enemy_connecting: Bitboard) -> Option<Numbers> {
        let (cpu, mv, ply) = (self.cpu, child.mv, node.ply + 1);
        let position = node.position.after(cpu, mv);
        let drawn = Numbers::solved(position.turn() != self.shared.root.attacker, HELD);
        let ended = |outcome: Outcome| {
            outcome.winner().map_or(drawn, |winner| Numbers::solved(winner == position.turn(), 0))
        };
        // No node is expanded whose mover can win at once, so only a capture can connect anyone.
        let connecting = match mv.is_capture() {
            true => match self.shared.rules.judge_connection(&position, true) {
                Some(outcome) => return Some(ended(outcome)),
                None => position.us().connecting_squares(),
            },
            false => enemy_connecting,
        };
        let repeats = self.worker.path.contains(child.key)
            || self.shared.root.can_meet_avoided(node.pieces)
                && self.shared.avoided.contains(&self.shared.zobrist.of(&position).key())
            || mv.is_pass() && self.shared.rules.repetition() == Repetition::SecondBoard;
        if let Some(outcome) = self.shared.rules.judge_unconnected(
            cpu,
            &position,
            repeats,
            self.shared.root.plies_left(ply),
        ) {
            return Some(ended(outcome));
        }
        if position.winning_move_onto(cpu, self.shared.rules, connecting).is_some() {
            return Some(Numbers::solved(true, 1));
        }
        let stored = self.shared.table.probe(child.key);
        // Open numbers from a shorter path must not lead the search deeper still.
        if ply >= MAX_PLY { stored.filter(|it| it.is_solved()).or(Some(drawn)) } else { stored }
    }

    /// Counts the replies to each new child that do not lose at once, and says if one has none.
    #[inline(always)]
    fn count_replies(&mut self, node: &Node, first: usize) -> bool {
        let (cpu, rules, sees_threats) = (self.cpu, self.shared.rules, self.sees_threats(node));
        for child in self.worker.children[first..].iter_mut().filter(|it| it.numbers == UNVALUED) {
            let position = node.position.after(cpu, child.mv);
            let landings = position.landings(cpu);
            child.replies = landings.count().max(1) as u16;
            if !sees_threats || landings.is_empty() {
                continue;
            }
            let connecting = position.them().connecting_squares();
            let threat = position.passed().winning_move_onto(cpu, rules, connecting);
            if threat.is_none() {
                continue;
            }
            let line = parrying_line(&position, threat);
            child.replies = 0;
            for &reply in &position.moves_onto(&landings, !Bitboard::EMPTY) {
                if !may_parry(reply, line) {
                    continue;
                }
                let next = position.moved(cpu, reply);
                let parries = match reply.is_capture() {
                    false => next.winning_move_onto(cpu, rules, connecting).is_none(),
                    true => match rules.judge_connection(&next, true) {
                        Some(outcome) => outcome.winner() != Some(next.turn()),
                        None => next
                            .winning_move_onto(cpu, rules, next.us().connecting_squares())
                            .is_none(),
                    },
                };
                child.replies += u16::from(parries);
                self.nodes += 1;
            }
            if child.replies == 0 {
                child.numbers = Numbers::solved(false, 2);
                return true;
            }
        }
        false
    }

    /// Gives each new child its first numbers, which grow with the odds against each side.
    #[inline(always)]
    fn estimate(&mut self, node: &Node, first: usize) {
        let (options, Worker { children, guide, .. }) = (self.shared.options, &mut *self.worker);
        let children = &mut children[first..];
        if !children.iter().any(|child| child.numbers == UNVALUED) {
            return;
        }
        let attacks = node.position.turn() == self.shared.root.attacker;
        let policy_weight = if attacks { options.attack_policy } else { options.defence_policy };
        let policy_weight = options.policy.then_some(policy_weight);
        let proof =
            |odds_against: f32| options.floor + rough_exp(options.proof_guidance * odds_against);
        let disproof = |odds_for: f32| 1.0 + rough_exp(options.disproof_guidance * odds_for);
        guide.begin(self.cpu, &node.position, children.iter().map(|child| child.mv), policy_weight);
        for (index, child) in
            children.iter_mut().enumerate().filter(|(_, it)| it.numbers == UNVALUED)
        {
            let (logit, replies) =
                (guide.logit(self.cpu, &node.position, index), f32::from(child.replies));
            child.numbers = match attacks {
                true => Numbers::open(
                    options.disproof_scale * disproof(-logit),
                    (replies + 1.0) * proof(logit),
                ),
                false => {
                    Numbers::open(options.proof_scale * proof(-logit), replies * disproof(logit))
                }
            };
        }
    }
}

/// About e to the power of `x`, within 6%, and the same on every platform.
#[inline(always)]
fn rough_exp(x: f32) -> f32 {
    let exponent = (x * std::f32::consts::LOG2_E).clamp(-40.0, 40.0);
    f32::from_bits(((exponent + 127.0) * (1 << 23) as f32) as i32 as u32)
}

/// The squares on which a quiet move must begin or end, if it is to stop a threat to connect.
#[inline(always)]
fn parrying_line(position: &Position, threat: Option<Move>) -> Bitboard {
    // A threat that captures also depends on whether it would connect the other side, which any
    // move may change.
    let line =
        threat.filter(|mv| !mv.is_capture()).and_then(|mv| position.line(mv.origin(), mv.target()));
    line.unwrap_or(!Bitboard::EMPTY)
}

#[inline(always)]
fn may_parry(mv: Move, line: Bitboard) -> bool {
    mv.is_capture() | line.contains(mv.origin()) | line.contains(mv.target())
}
