//! The claim that a drawing beside its copy, with blue and red swapped, is won by the second
//! player, who answers each cut with the same cut in the other half.
//!
//! If the halves meet only at the ground and match edge for edge, then the answer is always legal
//! and makes them match again. That is checked at any size, and a small drawing is also played out.

use foldhash::HashSet;

use super::drawing::{Edge, GROUND, node_count};
use super::rules::{self, Hackenbush};
use crate::error::{Error, ErrorKind, Result};
use crate::values::Side;

/// Checks the claim for the game's drawing, and says what was covered.
pub(crate) fn prove_mirror(Hackenbush { drawing }: &Hackenbush) -> Result<String> {
    let (original, shift) = (drawing.edges(), node_count(drawing.edges()) as u32 - 1);
    let twin = |edge: &Edge| Edge {
        number: edge.number + original.len() as u32,
        ends: edge.ends.map(|node| if node == GROUND { GROUND } else { node + shift }),
        colour: edge.colour.swapped(),
    };
    let copy: Vec<Edge> = original.iter().map(twin).collect();
    check_match(original, &copy)?;
    let mut covered = format!(
        "copying each cut wins for the second player: each of the {} edges has a twin that the \
         other player may cut, in a copy that meets the drawing only at the ground",
        original.len()
    );
    if 2 * original.len() <= rules::MOST_EDGES {
        let positions = play_out(original, &copy)?;
        covered += &format!("; every cut by either side was answered in all {positions} positions");
    }
    Ok(covered)
}

/// Pairs the edges in order, and with them their ends. It is not told how the copy was numbered.
fn check_match(original: &[Edge], copy: &[Edge]) -> Result<()> {
    let original_nodes = node_count(original);
    let mut partners = vec![None; original_nodes.max(node_count(copy))];
    partners[GROUND as usize] = Some(GROUND);
    let mut pair = |node: u32, twin: u32| {
        let is_apart = twin == GROUND || twin as usize >= original_nodes;
        is_apart
            && *partners[node as usize].get_or_insert(twin) == twin
            && *partners[twin as usize].get_or_insert(node) == node
    };
    for (edge, twin) in original.iter().zip(copy) {
        let answers =
            |side: Side| edge.colour.is_cut_by(side) == twin.colour.is_cut_by(side.other());
        let ends_match = (0..2).all(|end| pair(edge.ends[end], twin.ends[end]));
        if !ends_match || !Side::BOTH.into_iter().all(answers) {
            return Err(not_shown(format!("edge {} does not match its twin", edge.number)));
        }
    }
    Ok(())
}

/// Tries every cut in every position that the strategy can reach, and counts those positions.
fn play_out(original: &[Edge], copy: &[Edge]) -> Result<usize> {
    let edges = [original, copy].concat();
    let start = rules::standing(&edges, (1 << edges.len()) - 1);
    let (mut seen, mut unplayed) = (HashSet::from_iter([start]), vec![start]);
    while let Some(set) = unplayed.pop() {
        for side in Side::BOTH {
            for (place, left) in rules::cuts(&edges, set, side) {
                let twin = (place + original.len()) % edges.len();
                let answer = rules::cuts(&edges, left, side.other()).find(|cut| cut.0 == twin);
                let (_, answered) = answer.ok_or_else(|| {
                    not_shown(format!("a cut of edge {} cannot always be copied", place + 1))
                })?;
                if seen.insert(answered) {
                    unplayed.push(answered);
                }
            }
        }
    }
    Ok(seen.len())
}

fn not_shown(reason: String) -> Error {
    Error::new(ErrorKind::NotShown, reason)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::hackenbush::drawing::Drawing;
    use crate::games::tests::game;

    #[test]
    fn copying_wins_and_the_positions_are_counted() {
        let covered = |stalks: &str| prove_mirror(&game(&format!("hackenbush:{stalks}"))).unwrap();
        assert!(covered("BRR+GB").ends_with("all 12 positions"));
        assert!(covered(&"BRG".repeat(1000)).contains("3000 edges"));
    }

    #[test]
    fn a_wrong_copy_fails_both_checks() {
        // The colours not swapped, and the shape not kept.
        for both in ["BG+BG", "BG+R+G"] {
            let both = Drawing::open(both).unwrap();
            let (original, copy) = both.edges().split_at(2);
            assert_eq!(check_match(original, copy).unwrap_err().kind(), ErrorKind::NotShown);
            assert_eq!(play_out(original, copy).unwrap_err().kind(), ErrorKind::NotShown);
        }
    }

    #[test]
    fn a_copy_may_have_any_nodes_of_its_own() {
        let stalks = Drawing::open("G+G").unwrap();
        let matches = |tops: [u32; 2]| {
            let twin = |(edge, top): (&Edge, u32)| Edge { ends: [GROUND, top], ..*edge };
            let copy = Vec::from_iter(stalks.edges().iter().zip(tops).map(twin));
            check_match(stalks.edges(), &copy).is_ok()
        };
        assert!(matches([3, 4]) && matches([9, 5]));
        assert!(!matches([2, 1]) && !matches([3, 3]) && !matches([3, GROUND]));
    }
}
