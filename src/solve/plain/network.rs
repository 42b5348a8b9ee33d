//! A game's rules as a [`Network`]. This is the only part of the solver that is compiled for each
//! game, and all the game's own code is inlined into it.

use std::mem::needs_drop;
use std::ops::ControlFlow;

use crate::bits::{Unsigned, VectorWidth, vectorised};
use crate::error::{Error, Result};
use crate::game::{Game, Metric, Outcome, spot_check, unmove_fault};
use crate::solve::tiers::{Child, Moves, Network};
use crate::table::Counts;
use crate::text::quote;

/// The keys that canonical positions go by.
pub(super) trait Keying<Position>: Sync {
    type Key: Unsigned;

    /// `None` for a gap.
    fn position(&self, key: Self::Key) -> Option<Position>;

    /// The same, for a key that is known not to be a gap.
    #[inline(always)]
    fn known_position(&self, key: Self::Key) -> Option<Position> {
        self.position(key)
    }

    /// For a position that play may not reach.
    fn key(&self, position: &Position) -> Option<Self::Key>;

    /// Fills in the key and the tier of each of some positions that play reaches.
    fn locate(&self, positions: &[Position], children: &mut [Child<Self::Key>]) -> Result<()>;
}

pub(super) struct RulesNetwork<'a, G, K> {
    pub(super) game: &'a G,
    pub(super) keying: &'a K,
}

impl<G: Game, K: Keying<G::Position>> RulesNetwork<'_, G, K> {
    #[inline(always)]
    fn make_moves(&self, keys: &[K::Key], moves: &mut Moves<K::Key>) -> Result<()> {
        let (game, first) = (self.game, moves.children.len());
        let mut reached = Vec::with_capacity((32 * keys.len()).min(2 * Moves::<K::Key>::BATCH));
        for &key in keys {
            let Some(position) = self.keying.position(key) else {
                moves.end_row(None);
                continue;
            };
            if moves.shortcut.finds_win(
                #[inline(always)]
                || self.wins_at_once(&position),
            ) {
                moves.end_won_row();
                continue;
            }
            let before = reached.len();
            let _ = game.moves(
                &position,
                #[inline(always)]
                |step, child: &_| {
                    let keeps_turn = game.keeps_turn(&position, &step);
                    self.gather(child, &mut reached);
                    moves.children.push(Child { key, tier: 0, keeps_turn });
                    ControlFlow::Continue(())
                },
            );
            moves.end_row(if reached.len() == before {
                Some(game.ending(&position))
            } else {
                None
            });
            if reached.len() >= Moves::<K::Key>::BATCH {
                break;
            }
        }
        self.make_canonical(&mut reached);
        self.keying.locate(&reached, &mut moves.children[first..])
    }

    /// Small positions are made canonical afterwards, in one loop whose branches can be foreseen.
    /// For any that owns memory, that would cost another copy.
    #[inline(always)]
    fn gather(&self, position: &G::Position, gathered: &mut Vec<G::Position>) {
        let owns_memory = needs_drop::<G::Position>();
        gathered.push(if owns_memory { self.game.canonical(position) } else { position.clone() });
    }

    #[inline(always)]
    fn make_canonical(&self, gathered: &mut [G::Position]) {
        if !needs_drop::<G::Position>() {
            for position in gathered {
                *position = self.game.canonical(position);
            }
        }
    }

    #[inline(always)]
    fn wins_at_once(&self, position: &G::Position) -> bool {
        let game = self.game;
        let search = game.moves(
            position,
            #[inline(always)]
            |step, child: &_| {
                let wanted =
                    if game.keeps_turn(position, &step) { Outcome::Win } else { Outcome::Loss };
                if game.is_finished(child) && game.ending(child) == wanted {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            },
        );
        search.is_break()
    }

    #[inline(always)]
    fn make_unmoves(&self, keys: &[K::Key], parents: &mut Moves<K::Key>) {
        let (mut gathered, first) = (Vec::with_capacity(16 * keys.len()), parents.children.len());
        for &key in keys {
            if let Some(position) = self.keying.known_position(key) {
                self.game.unmoves(
                    &position,
                    #[inline(always)]
                    |parent| {
                        self.gather(parent, &mut gathered);
                        parents.children.push(Child { key, tier: 0, keeps_turn: false });
                    },
                );
            }
            parents.end_row(None);
        }
        self.make_canonical(&mut gathered);
        // A parent that has no key keeps its child's, and the child is decided already.
        for (position, parent) in gathered.iter().zip(&mut parents.children[first..]) {
            parent.key = self.keying.key(position).unwrap_or(parent.key);
        }
    }

    #[inline(always)]
    fn count_outcomes(&self, keys: &[K::Key], codes: &[u32], metric: Metric) -> Counts {
        let mut counts = [0; 3];
        for (&key, &code) in keys.iter().zip(codes) {
            // A gap has the code 0.
            let position =
                if code == 0 { self.keying.position(key) } else { self.keying.known_position(key) };
            if let Some(position) = position {
                counts[metric.decode(code.into()).outcome as usize] +=
                    self.game.class_size(&position);
            }
        }
        let [wins, losses, draws] = counts;
        Counts { wins, losses, draws }
    }
}

/// The rules are compiled for each kind of processor, so that they get its instructions for bits.
impl<G: Game, K: Keying<G::Position>> Network<K::Key> for RulesNetwork<'_, G, K> {
    fn is_misere(&self) -> bool {
        self.game.is_misere()
    }

    fn moves(&self, keys: &[K::Key], moves: &mut Moves<K::Key>) -> Result<()> {
        vectorised!(VectorWidth::widest(), |_simd| self.make_moves(keys, moves))
    }

    fn unmoves(&self, keys: &[K::Key], parents: &mut Moves<K::Key>) {
        vectorised!(VectorWidth::widest(), |_simd| self.make_unmoves(keys, parents))
    }

    fn count(&self, keys: &[K::Key], codes: &[u32], metric: Metric) -> Counts {
        vectorised!(VectorWidth::widest(), |_simd| self.count_outcomes(keys, codes, metric))
    }

    fn is_trusted(&self) -> bool {
        !G::ABOUT.is_own
    }

    fn spot_check(&self, key: K::Key, nth: usize) -> Result<usize> {
        if const { G::ABOUT.is_own }
            && let Some(position) = self.keying.position(key)
        {
            return spot_check(self.game, &position, nth);
        }
        Ok(0)
    }

    fn unmove_fault(&self, parent: K::Key, child: K::Key) -> Option<Error> {
        if !const { G::ABOUT.is_own } {
            return None;
        }
        Some(unmove_fault(self.game, &self.keying.position(parent)?, &self.keying.position(child)?))
    }

    fn name(&self, key: K::Key) -> String {
        let position = self.keying.position(key);
        position.map_or_else(|| "a gap in the index".to_owned(), |it| quote(&self.game.write(&it)))
    }
}
