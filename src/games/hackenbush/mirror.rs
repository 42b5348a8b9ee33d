//! The claim that a drawing beside its copy, with blue and red swapped, is won by the second
//! player, who answers each cut with the same cut in the other half.
//!
//! If the halves meet only at the ground and match edge for edge, then the answer is always legal
//! and makes them match again. That is checked at any size, and a small drawing is also played out.

use foldhash::HashSet;

use super::drawing::{Drawing, Edge, GROUND, node_count};
use super::rules;
use crate::error::{Error, ErrorKind, Result};
use crate::values::Side;

/// Checks the claim for a sum of stalks or a file, and says what was covered.
pub(crate) fn prove_mirror(drawing: &str) -> Result<String> {
    let drawing = Drawing::open(drawing)?;
    let (original, shift) = (drawing.edges(), node_count(drawing.edges()) as u32 - 1);
    let twin = |edge: &Edge| Edge {
        number: edge.number + original.len() as u32,
        ends: edge.ends.map(|node| twin_node(node, shift)),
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

fn twin_node(node: u32, shift: u32) -> u32 {
    if node == GROUND { GROUND } else { node + shift }
}

fn check_match(original: &[Edge], copy: &[Edge]) -> Result<()> {
    let shift = node_count(original) as u32 - 1;
    for (edge, twin) in original.iter().zip(copy) {
        let answers =
            |side: Side| edge.colour.is_cut_by(side) == twin.colour.is_cut_by(side.other());
        if !Side::BOTH.into_iter().all(answers)
            || twin.ends != edge.ends.map(|node| twin_node(node, shift))
        {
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

    #[test]
    fn copying_wins_and_the_positions_are_counted() {
        assert!(prove_mirror("BRR+GB").unwrap().ends_with("all 12 positions"));
        assert!(prove_mirror(&"BRG".repeat(1000)).unwrap().contains("3000 edges"));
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
}
