//! A game's rules as a [`Network`]. This is the only part of the solver that is compiled for each
//! game, and all the game's own code is inlined into it.

use std::mem::needs_drop;
use std::num::TryFromIntError;
use std::ops::ControlFlow;

use num_traits::{Bounded, Zero};

use super::checked::{ByIndex, ByKey};
use super::shared::Plain;
use crate::bits::{Unsigned, with_bit_instructions};
use crate::error::Result;
use crate::game::{
    Absent, AnyPosition, Game, Index, Key, Metric, at_number, at_position, has_no, stored_form,
    wins_at_once,
};
use crate::metric::{Counts, OUT_OF_RANGE};
use crate::model::Audit;
use crate::solve::discover::locate;
use crate::solve::tiers::{Child, Lists, Moves, Network, Portion, never_found};
use crate::table::Address;
use crate::text::quote;

/// What the solver knows canonical positions by. Whichever of `I` and `K` is not used is [`Absent`].
pub(super) enum Numbering<'a, G: Game, I = Absent, K = Absent> {
    Index(&'a ByIndex<G, I>),
    Key(&'a ByKey<G, K>),
    /// Their places among all that play reaches.
    Order(&'a [G::Position]),
}

pub(super) struct RulesNetwork<'a, G: Game, I, K> {
    pub(super) game: &'a G,
    numbering: Numbering<'a, G, I, K>,
    audit: Option<&'a dyn Audit>,
}

impl<'a, G: Game, I: Index<G::Position>, K: Key<G::Position>> RulesNetwork<'a, G, I, K> {
    pub(super) fn new(plain: &'a Plain<G>, numbering: Numbering<'a, G, I, K>) -> Self {
        Self { game: &plain.game, numbering, audit: plain.audit.as_deref() }
    }

    /// `None` for a gap, which is looked for only if the key `may_be_gap`.
    #[inline(always)]
    fn position_of(&self, key: K::Bits, may_be_gap: bool) -> Option<G::Position> {
        match self.numbering {
            Numbering::Index(by) => by.position_in(key.low(), may_be_gap),
            Numbering::Key(by) => Some(at_number(
                "key",
                key,
                #[inline(always)]
                || by.key.unpack(key),
            )),
            Numbering::Order(sorted) => Some(sorted[key.low() as usize].clone()),
        }
    }

    /// For a position that play may not reach.
    #[inline(always)]
    fn key_of(&self, position: &G::Position) -> Option<K::Bits> {
        match self.numbering {
            Numbering::Index(by) => by.index.slot(position).map(Unsigned::widen),
            Numbering::Key(by) => Some(by.key.pack(position)),
            Numbering::Order(sorted) => {
                Some(Unsigned::widen(sorted.binary_search(position).ok()? as u64))
            }
        }
    }

    /// Fills in the key and the tier of each of some positions that play reaches.
    #[inline(always)]
    fn locate(&self, positions: &[G::Position], children: &mut [Child<K::Bits>]) -> Result<()> {
        let (game, each) = (self.game, positions.iter().zip(children));
        match self.numbering {
            Numbering::Index(by) => {
                for (position, child) in each {
                    at_position(
                        game,
                        position,
                        #[inline(always)]
                        || by.locate(position, child),
                    )?;
                }
            }
            Numbering::Key(by) => {
                for (position, child) in each {
                    Address { tier: child.tier, key: child.key } = at_position(
                        game,
                        position,
                        #[inline(always)]
                        || by.address(position),
                    )?;
                }
            }
            Numbering::Order(sorted) => {
                let mut places = Vec::new();
                locate(sorted, positions, &mut places);
                for ((position, child), place) in each.zip(places) {
                    if sorted[place as usize] != *position {
                        return Err(never_found(&quote(&game.write(position))));
                    }
                    child.key = Unsigned::widen(place.into());
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn make_moves(&self, keys: &[K::Bits], moves: &mut Moves<K::Bits>) -> Result<()> {
        let (game, first) = (self.game, moves.children.len());
        let mut reached = Vec::with_capacity((32 * keys.len()).min(2 * Moves::<K::Bits>::BATCH));
        let may_be_gap = !matches!(moves.portion, Portion::Inner(_));
        for &key in keys {
            let Some(position) = self.position_of(key, may_be_gap) else {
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
            if reached.len() >= Moves::<K::Bits>::BATCH {
                break;
            }
        }
        self.make_canonical(&mut reached);
        self.locate(&reached, &mut moves.children[first..])?;
        if matches!(self.numbering, Numbering::Key(_)) && moves.portion == Portion::Unfinished {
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
        moves: &mut Moves<K::Bits>,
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
    fn make_unmoves(&self, keys: &[K::Bits], parents: &mut Lists<K::Bits>) {
        let (game, first) = (self.game, parents.items.len());
        let mut gathered = Vec::with_capacity(24 * keys.len());
        for &key in keys {
            if let Some(position) = self.position_of(key, false) {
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
        parents.items.resize(first + gathered.len(), K::Bits::zero());
        for (position, key) in gathered.iter().zip(&mut parents.items[first..]) {
            *key = at_position(
                game,
                position,
                #[inline(always)]
                || self.key_of(position),
            )
            .unwrap_or(K::Bits::max_value());
        }
    }

    #[inline(always)]
    fn count_outcomes(&self, keys: &[K::Bits], codes: &[u32], metric: Metric) -> Counts {
        let mut counts = [0; 3];
        for (&key, &code) in keys.iter().zip(codes) {
            // A gap has the code 0, which no distance has.
            if code == 0 && metric == Metric::Distance {
                continue;
            }
            if let Some(position) = self.position_of(key, code == 0) {
                counts[metric.decode(code.into()).outcome as usize] +=
                    self.game.class_size(&position);
            }
        }
        let [wins, losses, draws] = counts;
        Counts { wins, losses, draws }
    }
}

impl<G: Game, I: Index<G::Position>, K: Key<G::Position>> Network<K::Bits>
    for RulesNetwork<'_, G, I, K>
{
    fn is_misere(&self) -> bool {
        self.game.is_misere()
    }

    fn moves(&self, keys: &[K::Bits], moves: &mut Moves<K::Bits>) -> Result<()> {
        with_bit_instructions(
            #[inline(always)]
            || self.make_moves(keys, moves),
        )
    }

    fn unmoves(&self, keys: &[K::Bits], parents: &mut Lists<K::Bits>) {
        with_bit_instructions(
            #[inline(always)]
            || self.make_unmoves(keys, parents),
        )
    }

    fn portion(&self, parent: K::Bits) -> Result<Portion> {
        let mut inner = Moves::default();
        inner.portion = Portion::Inner(1);
        self.moves(&[parent], &mut inner)?;
        Ok(match self.numbering {
            _ if !inner.children.is_empty() => Portion::Exits,
            // Finding a key takes far longer than telling whether a game has ended.
            Numbering::Key(_) => Portion::Unfinished,
            _ => Portion::All,
        })
    }

    fn count(&self, keys: &[K::Bits], codes: &[u32], metric: Metric) -> Counts {
        with_bit_instructions(
            #[inline(always)]
            || self.count_outcomes(keys, codes, metric),
        )
    }

    fn audit(&self) -> Option<&dyn Audit> {
        self.audit
    }

    fn position(&self, key: K::Bits) -> Option<AnyPosition> {
        self.position_of(key, true).map(AnyPosition::new)
    }

    fn name(&self, key: K::Bits) -> String {
        let position = self.position_of(key, true);
        position.map_or_else(|| "a gap in the index".to_owned(), |it| quote(&self.game.write(&it)))
    }
}
