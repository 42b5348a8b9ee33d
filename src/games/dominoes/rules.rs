//! Cram: each move covers two adjacent free cells, and a player with no move loses, or in misère
//! play wins. In Domineering one side lays only vertical dominoes, the other only horizontal.
//!
//! A position is its set of free cells, written row by row:
//!
//! ```text
//! 1  . . #
//! 2  . . .        ..x/.../xx.     r1c1-r2c1 leaves x.x/x../xx.
//! 3  # # .
//! ```

use std::hint::select_unpredictable;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::search::PartValues;
use super::surface::Surface;
use crate::error::{Error, Result};
use crate::game::grid::{Board, Cells};
use crate::game::{About, Cell, Diagram, Game, Spec, Visit, misere_option};
use crate::kernels::balanced::excess;
use crate::kernels::subset::{Field, Play, Scheme, SubsetRules, bitboard};
use crate::text::{normalise, quote};

/// A table may be one row of 36 cells.
pub(super) const LONGEST_SIDE: usize = 36;
/// A Cram board of one row or one column may be this long.
const LONGEST_STRIP: usize = 1000;

/// Domineering's planes.
pub(crate) const VERTICAL: usize = 0;
pub(crate) const HORIZONTAL: usize = 1;
pub(super) const SIDE_NAMES: [&str; 2] = ["vertical", "horizontal"];

/// Its two cells, the lower first.
pub(crate) type Domino = [usize; 2];

#[derive(Clone)]
pub(crate) struct Dominoes {
    pub(crate) scheme: Scheme,
    pub(super) surface: Surface,
    /// Whether the positions are only those with the balance of colours that play keeps.
    pub(super) is_reachable_only: bool,
    pub(super) dominoes: Arc<[Domino]>,
    pub(super) part_values: Arc<PartValues>,
    pub(super) packing_rules: Arc<OnceLock<SubsetRules>>,
}

impl Dominoes {
    pub(super) fn standard_spec(&self) -> String {
        let name = if self.has_sides() { "domineering" } else { Self::ABOUT.name };
        let misere = misere_option(self.is_misere());
        let reachable = if self.is_reachable_only { ",reachable" } else { "" };
        format!("{name}:{}{misere}{reachable}{}", self.board(), self.surface)
    }

    /// A position as a table of reachable positions has it, which takes the same board, or its
    /// transpose.
    fn fit_reachable(&self, field: &Field, host: &Self) -> Option<Field> {
        let (_, place) = self.board().placement(&self.start().free, host.board())?;
        let free = Cells::of(host.board(), field.free.iter().map(place));
        let fits = host.board().cells() == self.board().cells() && host.is_balanced(&free);
        fits.then_some(Field { free, plane: field.plane })
    }

    /// The game with the smallest table that holds the position.
    pub(super) fn smallest_holding(&self, field: &Field) -> Self {
        if !self.surface.is_rectangle() {
            return self.clone();
        }
        let (_, bounds) = self.board().bounds(&self.playable(&field.free));
        let is_better = bounds.cells() > self.scheme.most_table_cells()
            || self.is_reachable_only && bounds == self.board();
        let reachable =
            self.reachable_only().filter(|_| is_better && self.is_balanced(&field.free));
        reachable.unwrap_or_else(|| Self::new(self.scheme.on(bounds)))
    }

    pub(crate) fn new(scheme: Scheme) -> Self {
        Self::on(Surface::rectangle(scheme.board), scheme)
    }

    fn on(surface: Surface, scheme: Scheme) -> Self {
        let lying = |cell| {
            surface.neighbours(cell).filter(move |&other| other > cell).map(move |it| [cell, it])
        };
        let dominoes = surface.cells().flat_map(lying).collect();
        Self {
            scheme,
            surface,
            is_reachable_only: false,
            dominoes,
            part_values: Arc::default(),
            packing_rules: Arc::default(),
        }
    }

    pub(crate) fn board(&self) -> Board {
        self.scheme.board
    }

    pub(super) fn has_sides(&self) -> bool {
        self.scheme.play == Play::Partizan
    }

    /// Who lays this domino in Domineering. Two cells of a row are less than a row apart.
    #[inline]
    pub(super) fn side_of(&self, [first, second]: Domino) -> usize {
        if second - first >= self.board().columns { VERTICAL } else { HORIZONTAL }
    }

    #[inline]
    fn can_lay(&self, field: &Field, [first, second]: Domino) -> bool {
        field.free.has(first)
            & field.free.has(second)
            & (!self.has_sides() | (field.plane == Some(self.side_of([first, second]))))
    }

    /// Whether as many cells of each colour are covered, as they are in play.
    pub(super) fn is_balanced(&self, free: &Cells) -> bool {
        excess(self.board(), free.iter()) == excess(self.board(), self.surface.cells())
    }

    /// The free cells that a domino could still cover.
    pub(super) fn playable(&self, free: &Cells) -> Cells {
        let is_playable = |&cell: &usize| self.surface.neighbours(cell).any(|it| free.has(it));
        Cells::of(self.board(), free.iter().filter(is_playable))
    }

    /// For a board that is no plain rectangle: the game as a list of moves, with its symmetries.
    pub(super) fn packing_rules(&self) -> Result<&SubsetRules> {
        let places: Vec<usize> = self.surface.cells().collect();
        self.scheme.check_cells(places.len(), &"this board")?;
        Ok(self.packing_rules.get_or_init(|| {
            let mut sides = vec![Vec::new(); 1 + usize::from(self.has_sides())];
            for &domino in self.dominoes.iter() {
                let [first, second] = domino.map(|cell| places.partition_point(|&it| it < cell));
                let side = if self.has_sides() { self.side_of(domino) } else { 0 };
                sides[side].push(1 << first | 1 << second);
            }
            SubsetRules::packing((self.board(), places), &sides, self.scheme.is_misere)
        }))
    }

    pub(crate) fn domino_name(&self, &[first, second]: &Domino) -> String {
        format!("{}-{}", self.board().square(first), self.board().square(second))
    }

    #[inline]
    fn field(&self, free: Cells, side: usize) -> Result<Field> {
        if self.is_reachable_only && !self.is_balanced(&free) {
            return Err(self.unreachable(&free));
        }
        if !self.surface.is_rectangle()
            && let Some(absent) = free.iter().find(|&cell| !self.surface.has(cell))
        {
            let square = self.board().square(absent);
            return Err(Error::bad_input(format!(
                "{square} is free, but the shape has no cell there; mark it as covered"
            )));
        }
        Ok(Field { free, plane: Some(side) })
    }

    #[cold]
    fn unreachable(&self, free: &Cells) -> Error {
        let covered = (0..self.board().cells()).filter(|&cell| !free.has(cell));
        let (black, white): (Vec<_>, Vec<_>) = covered.partition(|&it| self.board().is_even(it));
        let (_, bounds) = self.board().bounds(&self.playable(free));
        let remedy = if bounds.cells() <= self.scheme.most_table_cells() {
            "leave `,reachable` out of the spec to probe it"
        } else {
            "probe one that play can reach"
        };
        Error::bad_input(format!(
            "play cannot reach it, since every domino covers one black cell and one white, and it \
             has {} black and {} white covered (r1c1 is black); {remedy}",
            black.len(),
            white.len()
        ))
    }
}

impl Game for Dominoes {
    type Position = Field;
    type Move = Domino;

    const ABOUT: About = About::new("cram:3x3", "..x/.../xx.")
        .spec("cram:RxC[,misere][,reachable][,cylinder|torus][,shape=BOARD]")
        .aliases(&["domination"])
        .rules(
            "A move lays a domino, either way round, on two free neighbouring cells. Whoever \
             cannot move loses, or with misere wins. A cylinder joins the last column to the \
             first, and a torus the last row too. A shape is written as a position, with x where \
             there is no cell, in the spec or in a file that it names.",
        )
        .notation(
            "Rows joined by / or |, with . for a free cell and x or # for a covered one. A move \
             is its two cells, such as r1c1-r1c2.",
        )
        .limits(
            "Tables up to 36 cells that exist, or on a plain rectangle 49 with reachable, which \
             keeps only the positions that have as many black cells covered as white. Under \
             normal play, endgames on boards up to 36x36 are split into connected parts; each \
             must fit a nimber table or be small enough to solve on the spot. A strip may be \
             1x1000.",
        )
        .stage("free cells")
        .compared_by_size();

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let is_cram = spec.name() == Self::ABOUT.name;
        let board = spec.board(if is_cram { LONGEST_STRIP } else { LONGEST_SIDE })?;
        if board.rows.max(board.columns) > LONGEST_SIDE && board.rows.min(board.columns) > 1 {
            return Err(Error::bad_input(format!(
                "a side is limited to {LONGEST_SIDE}, or to {LONGEST_STRIP} on a strip one cell wide"
            )));
        }
        let play = if is_cram { Play::Impartial } else { Play::Partizan };
        let scheme = Scheme { play, is_misere: spec.flag("misere"), board };
        let is_reachable_only = is_cram && spec.flag("reachable");
        let surface = Surface::from_spec(spec, board)?;
        if is_reachable_only && !surface.is_rectangle() {
            return Err(Error::bad_input(
                "`reachable` is for plain rectangles, and not for a shape, a cylinder or a torus; \
                 leave it out",
            ));
        }
        Ok(Self { is_reachable_only, ..Self::on(surface, scheme) })
    }

    fn start(&self) -> Field {
        Field { free: Cells::of(self.board(), self.surface.cells()), plane: Some(VERTICAL) }
    }

    #[inline]
    fn moves(&self, field: &Field, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let mut after = field.clone();
        after.plane = field.plane.map(|side| if self.has_sides() { 1 - side } else { side });
        for &[first, second] in self.dominoes.iter() {
            if self.can_lay(field, [first, second]) {
                [first, second].into_iter().for_each(|cell| after.free.toggle(cell));
                visit([first, second], &after)?;
                [first, second].into_iter().for_each(|cell| after.free.toggle(cell));
            }
        }
        ControlFlow::Continue(())
    }

    /// The positions one move from another nearly all share a move. So on a large board, trying the
    /// last one found saves a search of the board for each.
    fn is_finished(&self, field: &Field) -> bool {
        let fits = |&domino: &Domino| self.can_lay(field, domino);
        if self.board().cells() <= 64 {
            return !self.dominoes.iter().any(fits);
        }
        let last = &self.part_values.last_laid;
        if self.dominoes.get(last.load(Relaxed)).is_some_and(fits) {
            return false;
        }
        self.dominoes.iter().position(fits).map(|place| last.store(place, Relaxed)).is_none()
    }

    fn is_misere(&self) -> bool {
        self.scheme.is_misere
    }

    /// Those of any other board than a rectangle are searched for, if it is small enough for a table.
    fn symmetries(&self, field: &Field, mut visit: impl FnMut(&Field)) {
        if self.surface.is_rectangle() {
            self.scheme.without_moves().images(field).for_each(|image| visit(&image));
        } else if let Ok(rules) = self.packing_rules() {
            rules.images(field).for_each(|image| visit(&image));
        }
    }

    fn parse(&self, text: &str) -> Result<Field> {
        let text = normalise(text);
        let (board, side) = text.split_once(':').unwrap_or((&text, ""));
        let side = match side.trim_matches([' ', '\n', ',', ';']) {
            "" => VERTICAL,
            _ if !self.has_sides() => {
                return Err(Error::bad_input(
                    "both sides have the same moves in Cram, so none is named",
                ));
            }
            "v" | "vertical" => VERTICAL,
            "h" | "horizontal" => HORIZONTAL,
            other => {
                return Err(Error::bad_input(format!(
                    "the side to move is :v or :h, not {}",
                    quote(other)
                )));
            }
        };
        if board.trim() == "start" {
            return Ok(Field { plane: Some(side), ..self.start() });
        }
        let letters = self.board().read(board, ".x#", "`.` is free, and `x` or `#` is covered")?;
        self.field(Cells::showing('.', &letters), side)
    }

    /// The free cells, one bit each and row by row. In Domineering, 1 may follow for Horizontal.
    #[inline]
    fn parse_numbers(&self, numbers: &[u64]) -> Result<Field> {
        let (free, side) = bitboard(numbers, self.board().cells(), self.has_sides())?;
        self.field(free, side)
    }

    fn legend(&self) -> &'static str {
        ".#"
    }

    fn parse_cells(&self, codes: &[u8], side: usize) -> Result<Field> {
        self.field(Cells::showing(0, codes), if self.has_sides() { side } else { VERTICAL })
    }

    fn action_count(&self) -> Option<usize> {
        Some(2 * self.board().cells())
    }

    /// The vertical dominoes by their upper cells, and then the horizontal by their left.
    fn action(&self, _: &Field, &[lower, higher]: &Domino) -> Option<usize> {
        let Board { columns, .. } = self.board();
        let is_horizontal = lower / columns == higher / columns;
        let is_joined = higher - lower > if is_horizontal { 1 } else { columns };
        let first = if is_joined { higher } else { lower };
        Some(first + usize::from(is_horizontal) * self.board().cells())
    }

    fn write(&self, field: &Field) -> String {
        let board = self.board().write(|cell| select_unpredictable(field.free.has(cell), '.', 'x'));
        match self.sides(field) {
            Some([mover, _]) => board + ":" + &mover[..1],
            None => board,
        }
    }

    fn write_move(&self, domino: &Domino, _: &Field) -> String {
        self.domino_name(domino)
    }

    fn diagram(&self, field: &Field) -> Option<Diagram> {
        Some(Diagram::new(self.board(), |cell| match field.free.has(cell) {
            true => Cell::Empty,
            false if self.surface.has(cell) => Cell::Covered,
            false => Cell::Absent,
        }))
    }

    fn cells_touched(&self, _: &Field, domino: &Domino) -> Vec<usize> {
        domino.to_vec()
    }

    fn stage(&self, field: &Field) -> u64 {
        field.free.count() as u64
    }

    fn sides(&self, field: &Field) -> Option<[&'static str; 2]> {
        field
            .plane
            .filter(|_| self.has_sides())
            .map(|side| [SIDE_NAMES[side], SIDE_NAMES[1 - side]])
    }

    fn table_size(&self) -> Option<u64> {
        self.surface.is_rectangle().then_some(self.board().cells() as u64)
    }

    fn fit(&self, field: &Field, host: &Self) -> Option<Field> {
        let are_rectangles = self.surface.is_rectangle() && host.surface.is_rectangle();
        if !self.scheme.is_same_game(host.scheme) || !are_rectangles {
            return None;
        }
        if host.is_reachable_only {
            return self.fit_reachable(field, host);
        }
        let playable = self.playable(&field.free);
        let (transposes, place) = self.board().placement(&playable, host.board())?;
        let plane = field.plane.map(|side| side ^ usize::from(transposes && self.has_sides()));
        Some(Field { free: Cells::of(host.board(), playable.iter().map(place)), plane })
    }

    fn smallest_table(&self, field: &Field) -> Option<String> {
        self.table_size().map(|_| self.smallest_holding(field).standard_spec())
    }
}
