//! A game's rules as a [`Network`]. This is the only part of the solver that is compiled for each
//! game, and all the game's own code is inlined into it.

use std::mem::needs_drop;
use std::num::TryFromIntError;
use std::ops::ControlFlow;

use num_traits::{Bounded, Zero};

use super::shared::Plain;
use crate::bits::{Unsigned, with_bit_instructions};
use crate::error::Result;
use crate::game::{AnyPosition, Game, Metric, at_position, has_no, stored_form, wins_at_once};
use crate::metric::{Counts, OUT_OF_RANGE};
use crate::model::Audit;
use crate::solve::tiers::{Child, Lists, Moves, Network, Portion};
use crate::text::quote;

/// The keys that canonical positions go by.
pub(super) trait Keying<Position>: Sync {
    type Key: Unsigned;

    /// Whether the solver must search a list for a key's slot.
    const IS_SEARCHED: bool = false;

    /// `None` for a gap, which is looked for only if the key `may_be_gap`.
    fn position(&self, key: Self::Key, may_be_gap: bool) -> Option<Position>;

    /// For a position that play may not reach.
    fn key(&self, position: &Position) -> Option<Self::Key>;

    /// Fills in the key and the tier of each of some positions that play reaches.
    fn locate(&self, positions: &[Position], children: &mut [Child<Self::Key>]) -> Result<()>;
}

pub(super) struct RulesNetwork<'a, G, K> {
    pub(super) game: &'a G,
    keying: &'a K,
    audit: Option<&'a dyn Audit>,
}

impl<'a, G: Game, K: Keying<G::Position>> RulesNetwork<'a, G, K> {
    pub(super) fn new(plain: &'a Plain<G>, keying: &'a K) -> Self {
        Self { game: &plain.game, keying, audit: plain.audit.as_deref() }
    }

    #[inline(always)]
    fn make_moves(&self, keys: &[K::Key], moves: &mut Moves<K::Key>) -> Result<()> {
        let (game, first) = (self.game, moves.children.len());
        let mut reached = Vec::with_capacity((32 * keys.len()).min(2 * Moves::<K::Key>::BATCH));
        let may_be_gap = !matches!(moves.portion, Portion::Inner(_));
        for &key in keys {
            let Some(position) = self.keying.position(key, may_be_gap) else {
                moves.end_row(None);
                continue;
            };
            at_position(
                game,
                &position,
                #[inline(always)]
                || self.make_row(&position, moves, &mut reached),
            )
            .map_err(|_| has_no("this game", Metric::Score, OUT_OF_RANGE))?;
            if reached.len() >= Moves::<K::Key>::BATCH {
                break;
            }
        }
        self.make_canonical(&mut reached);
        self.keying.locate(&reached, &mut moves.children[first..])?;
        if K::IS_SEARCHED && moves.portion == Portion::Unfinished {
            for (position, child) in reached.iter().zip(&mut moves.children[first..]) {
                at_position(
                    game,
                    position,
                    #[inline(always)]
                    || {
                        game.is_finished(position)
                            .then(|| child.leave_out(game.ending(position), 0))
                    },
                );
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn make_row(
        &self,
        position: &G::Position,
        moves: &mut Moves<K::Key>,
        reached: &mut Vec<G::Position>,
    ) -> Result<(), TryFromIntError> {
        let (game, before, mut result) = (self.game, reached.len(), Ok(()));
        if !game.is_scored()
            && moves.shortcut.finds_win(
                #[inline(always)]
                || wins_at_once(game, position),
            )
        {
            moves.end_won_row();
            return result;
        }
        let (has_exits, most_inner) = match moves.portion {
            Portion::All | Portion::Unfinished => (true, u32::MAX),
            Portion::Exits => (true, 0),
            Portion::Inner(most) => (false, most),
        };
        let mut has_more = false;
        // One call in a loop, so that the game's code is inlined once.
        for are_inner in (u8::from(!has_exits)..2).map(|part| part == 1) {
            let end = reached.len() as u64 + u64::from(most_inner);
            let _ = game.split_moves(
                position,
                are_inner,
                #[inline(always)]
                |step, child: &_| {
                    if are_inner && most_inner == 0 {
                        has_more = true;
                        return ControlFlow::Break(());
                    }
                    let keeps_turn = game.keeps_turn(position, &step);
                    let points = game.points(position, &step).try_into();
                    let points = points.inspect_err(|&error| result = Err(error)).unwrap_or(0);
                    self.gather(child, reached);
                    moves.children.push(Child::new(keeps_turn, points));
                    match are_inner && reached.len() as u64 == end {
                        true => ControlFlow::Break(()),
                        false => ControlFlow::Continue(()),
                    }
                },
            );
        }
        if has_more || !has_exits {
            moves.end_partial_row();
            return result;
        }
        let is_finished = reached.len() == before;
        moves.end_row(if is_finished { Some(game.ending(position)) } else { None });
        if is_finished && game.is_scored() {
            moves.add_ending_points(game.ending_points(position).try_into()?);
        }
        result
    }

    /// Small positions are made canonical afterwards, in one loop whose branches can be foreseen.
    /// For any that owns memory, that would cost another copy.
    #[inline(always)]
    fn gather(&self, position: &G::Position, gathered: &mut Vec<G::Position>) {
        let owns_memory = needs_drop::<G::Position>();
        gathered.push(if owns_memory {
            stored_form(self.game, position)
        } else {
            position.clone()
        });
    }

    #[inline(always)]
    fn make_canonical(&self, gathered: &mut [G::Position]) {
        if !needs_drop::<G::Position>() {
            for position in gathered {
                *position = at_position(
                    self.game,
                    position,
                    #[inline(always)]
                    || stored_form(self.game, position),
                );
            }
        }
    }

    #[inline(always)]
    fn make_unmoves(&self, keys: &[K::Key], parents: &mut Lists<K::Key>) {
        let (game, first) = (self.game, parents.items.len());
        let mut gathered = Vec::with_capacity(24 * keys.len());
        for &key in keys {
            if let Some(position) = self.keying.position(key, false) {
                at_position(
                    game,
                    &position,
                    #[inline(always)]
                    || {
                        game.unmoves(
                            &position,
                            #[inline(always)]
                            |parent| self.gather(parent, &mut gathered),
                        )
                    },
                );
            }
            parents.ends.push(first + gathered.len());
        }
        self.make_canonical(&mut gathered);
        parents.items.resize(first + gathered.len(), K::Key::zero());
        for (position, key) in gathered.iter().zip(&mut parents.items[first..]) {
            *key = at_position(
                game,
                position,
                #[inline(always)]
                || self.keying.key(position),
            )
            .unwrap_or(K::Key::max_value());
        }
    }

    #[inline(always)]
    fn count_outcomes(&self, keys: &[K::Key], codes: &[u32], metric: Metric) -> Counts {
        let mut counts = [0; 3];
        for (&key, &code) in keys.iter().zip(codes) {
            // A gap has the code 0, which no distance has.
            if code == 0 && metric == Metric::Distance {
                continue;
            }
            if let Some(position) = self.keying.position(key, code == 0) {
                counts[metric.decode(code.into()).outcome as usize] +=
                    self.game.class_size(&position);
            }
        }
        let [wins, losses, draws] = counts;
        Counts { wins, losses, draws }
    }
}

impl<G: Game, K: Keying<G::Position>> Network<K::Key> for RulesNetwork<'_, G, K> {
    fn is_misere(&self) -> bool {
        self.game.is_misere()
    }

    fn moves(&self, keys: &[K::Key], moves: &mut Moves<K::Key>) -> Result<()> {
        with_bit_instructions(
            #[inline(always)]
            || self.make_moves(keys, moves),
        )
    }

    fn unmoves(&self, keys: &[K::Key], parents: &mut Lists<K::Key>) {
        with_bit_instructions(
            #[inline(always)]
            || self.make_unmoves(keys, parents),
        )
    }

    fn count(&self, keys: &[K::Key], codes: &[u32], metric: Metric) -> Counts {
        with_bit_instructions(
            #[inline(always)]
            || self.count_outcomes(keys, codes, metric),
        )
    }

    fn audit(&self) -> Option<&dyn Audit> {
        self.audit
    }

    fn position(&self, key: K::Key) -> Option<AnyPosition> {
        self.keying.position(key, true).map(AnyPosition::new)
    }

    fn name(&self, key: K::Key) -> String {
        let position = self.keying.position(key, true);
        position.map_or_else(|| "a gap in the index".to_owned(), |it| quote(&self.game.write(&it)))
    }
}
