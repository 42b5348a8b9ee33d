//! Coloured edges that stand on the ground.
//!
//! A node's height is its distance from the ground, so every edge is level or climbs one step, and
//! no straight edge passes through a node. Sideways, the nodes are spread as the tree of a
//! breadth-first search: each leaf has its own column, and a parent stands amid its children.

use std::collections::{HashMap, HashSet};

use super::caption::shortened;
use super::picture::{Picture, Point, text_width};
use crate::game::{Edge, GROUND};

const STEP: i64 = 48;
const MARGIN: i64 = 12;
/// How much further out each edge bends than the last between the same nodes.
const BEND: i64 = 26;
/// A longer name is cut short.
const LONGEST_NAME: usize = 24;

/// `names` may be empty. `marked` has the places in `edges` of those to mark.
pub(super) fn draw(
    picture: &mut Picture,
    names: &[String],
    edges: &[Edge],
    marked: &HashSet<usize>,
) {
    let names: Vec<String> = names.iter().map(|name| shortened(name, LONGEST_NAME)).collect();
    let widest = names.iter().skip(1).map(|name| text_width("name", name)).max().unwrap_or(0);
    let column = (widest + 24).max(if names.is_empty() { 40 } else { 64 });
    let mut nodes = place_nodes(edges, column);
    let mut curves = route(edges, &nodes);

    // So far the ground is at height 0, and what stands on it is above the picture.
    let bounds = |axis: usize| {
        let along = curves.iter().flat_map(|curve| (0..=4).map(|it| along(curve, it, 4)[axis]));
        (along.clone().min().unwrap_or(0), along.max().unwrap_or(0))
    };
    let ((left, right), (top, _)) = (bounds(0), bounds(1));
    let [x, ground] = [2 * MARGIN - left, 2 * MARGIN - top];
    for point in nodes.values_mut().chain(curves.iter_mut().flatten()) {
        *point = [point[0] + x, point[1] + ground];
    }
    picture.size = [right + x + (widest + MARGIN).max(2 * MARGIN), ground + MARGIN];

    for (_, &curve) in curves.iter().enumerate().filter(|(place, _)| marked.contains(place)) {
        picture.curve("winning edge", curve);
    }
    for (edge, curve) in edges.iter().zip(&curves) {
        picture.curve(edge.colour, *curve);
        picture.text("number", beside(curve, edge.number), edge.number);
    }
    picture.line("", [[MARGIN / 2, ground], [picture.size[0] - MARGIN / 2, ground]]);
    let mut nodes = Vec::from_iter(nodes);
    nodes.sort_unstable();
    for (node, [x, y]) in nodes {
        picture.circle("empty", [x, y], 4);
        if let Some(name) = names.get(node) {
            picture.text("name", name_place(node, [x, y], edges, &curves), name);
        }
    }
}

/// Where a node's name starts: on its right, at whichever height is furthest from its edges.
fn name_place(node: usize, [x, y]: Point, edges: &[Edge], curves: &[[Point; 4]]) -> Point {
    let own = edges.iter().zip(curves).filter(|(edge, _)| edge.ends.contains(&node));
    let near = Vec::from_iter(own.flat_map(|(_, curve)| (1..10).map(|it| along(curve, it, 10))));
    let room = |[x, y]: &Point| near.iter().map(|[a, b]| (a - x - 5).pow(2) + (b - y).pow(2)).min();
    [[x + 7, y + 10], [x + 7, y - 10], [x + 9, y]].into_iter().max_by_key(room).unwrap_or([x, y])
}

/// Where each node but the ground lies. A part with no path to the ground floats beside the others.
fn place_nodes(edges: &[Edge], column: i64) -> HashMap<usize, Point> {
    let mut neighbours: HashMap<usize, Vec<usize>> = HashMap::new();
    for &Edge { ends: [one, other], .. } in edges {
        neighbours.entry(one).or_default().push(other);
        neighbours.entry(other).or_default().push(one);
    }
    // Each node with its parent, which comes before it.
    let (mut order, mut seen) = (vec![(GROUND, GROUND)], HashSet::from([GROUND]));
    let (mut ends, mut next) = (edges.iter().map(|edge| edge.ends[0]), 0);
    while let Some(&(node, _)) = order.get(next) {
        let found = neighbours.get(&node).into_iter().flatten().filter(|&&it| seen.insert(it));
        order.extend(found.map(|&child| (child, node)));
        next += 1;
        if next == order.len() {
            order.extend(ends.find(|&end| seen.insert(end)).map(|loose| (loose, GROUND)));
        }
    }
    let mut leaves: HashMap<usize, i64> = HashMap::new();
    for &(node, parent) in order[1..].iter().rev() {
        let own = *leaves.entry(node).or_insert(1);
        *leaves.entry(parent).or_default() += own;
    }
    // For each node, the first column that its children have not yet taken, and its height.
    let mut room = HashMap::from([(GROUND, [0, 0])]);
    let mut places = HashMap::new();
    for &(node, parent) in &order[1..] {
        let [first, height] = room[&parent];
        room.insert(parent, [first + leaves[&node], height]);
        room.insert(node, [first, height + 1]);
        places.insert(node, [(2 * first + leaves[&node] - 1) * column / 2, -(height + 1) * STEP]);
    }
    places
}

/// The curve of each edge.
fn route(edges: &[Edge], nodes: &HashMap<usize, Point>) -> Vec<[Point; 4]> {
    let pair = |edge: &Edge| [edge.ends[0].min(edge.ends[1]), edge.ends[0].max(edge.ends[1])];
    let mut totals: HashMap<[usize; 2], i64> = HashMap::new();
    edges.iter().for_each(|edge| *totals.entry(pair(edge)).or_default() += 1);
    let mut counts: HashMap<[usize; 2], i64> = HashMap::new();
    let rightmost = nodes.values().map(|point| point[0]).max().unwrap_or(0);
    let curve = |edge: &Edge| {
        let ends @ [one, other] = pair(edge);
        let earlier = *counts.entry(ends).and_modify(|count| *count += 1).or_default();
        // Edges between the same nodes fan out to both sides.
        let fan = (2 * earlier + 1 - totals[&ends]) * BEND / 2;
        if other == GROUND {
            return looped([rightmost + STEP * (earlier + 2), 0], 0);
        }
        let to = nodes[&other];
        if one == other {
            return looped(to, earlier);
        }
        if one == GROUND {
            return bent([to[0] + fan, 0], to, 0);
        }
        let from = nodes[&one];
        if from[1] != to[1] {
            return bent(from, to, fan * 4 / 3);
        }
        // A level edge arches over any nodes between its ends.
        let (left, right) = (from.min(to), from.max(to));
        let between = nodes.values().filter(|&&it| it[1] == left[1] && left < it && it < right);
        match between.count() as i64 {
            0 => bent(left, right, fan),
            count => bent(left, right, -(18 + 6 * count.min(6) + earlier * BEND)),
        }
    };
    edges.iter().map(curve).collect()
}

fn looped([x, y]: Point, earlier: i64) -> [Point; 4] {
    let reach = 40 + earlier * BEND;
    [[x, y], [x - reach * 3 / 4, y - reach], [x + reach * 3 / 4, y - reach], [x, y]]
}

/// From one point to another, with its control points `bend` to the right of the way.
fn bent(from: Point, to: Point, bend: i64) -> [Point; 4] {
    let [x, y] = to_the_right(from, to, bend);
    let control = |thirds: i64| {
        [from[0] + (to[0] - from[0]) * thirds / 3 + x, from[1] + (to[1] - from[1]) * thirds / 3 + y]
    };
    [from, control(1), control(2), to]
}

/// A step of this length at right angles to the way between two points.
fn to_the_right(from: Point, to: Point, step: i64) -> Point {
    let [across, down] = [to[0] - from[0], to[1] - from[1]];
    let length = (across * across + down * down).isqrt().max(1);
    [-down * step / length, across * step / length]
}

/// The point `part` in `whole` of the way along a curve.
fn along(curve: &[Point; 4], part: i64, whole: i64) -> Point {
    let rest = whole - part;
    let weights = [rest.pow(3), 3 * rest * rest * part, 3 * rest * part * part, part.pow(3)];
    let sum =
        |axis: usize| curve.iter().zip(weights).map(|(it, weight)| it[axis] * weight).sum::<i64>();
    [sum(0) / whole.pow(3), sum(1) / whole.pow(3)]
}

/// Where an edge's number goes: by its middle, above it or else on its left.
fn beside(curve: &[Point; 4], number: u32) -> Point {
    let [x, y] = along(curve, 1, 2);
    let [across, down] = to_the_right(along(curve, 2, 5), along(curve, 3, 5), 10);
    let side = if (down, across) > (0, 0) { -1 } else { 1 };
    let room = 7 + text_width("number", &number.to_string()) / 2;
    [x + side * across * room / 10, y + side * down]
}
