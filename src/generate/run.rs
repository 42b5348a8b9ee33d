//! Generating a table: check the room, take the lock, solve, and put the file in its place.

use super::resources::{Plan, thread_pool};
use super::workspace::Workspace;
use crate::bits::VectorWidth;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, Metric};
use crate::slabs::{Alone, Job, Run, Stage, Team};
use crate::store::{Folder, GameTable, Info, file_name, identity};
use crate::table::{Layout, Medium, TableFile};
use crate::verify::check_bytes;

/// How to generate. Only the metric affects the table's bytes.
#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    pub(crate) metric: Metric,
    /// 0 for all cores.
    pub(crate) threads: usize,
    /// A cap on resident memory; by default a safe share of the machine's.
    pub(crate) memory: Option<u64>,
    pub(crate) force: bool,
    pub(crate) width: VectorWidth,
    pub(crate) team: &'a dyn Team,
}

impl Default for Settings<'_> {
    fn default() -> Self {
        let width = VectorWidth::widest();
        Self {
            metric: Metric::Outcome,
            threads: 0,
            memory: None,
            force: false,
            width,
            team: &Alone,
        }
    }
}

/// News of a long task.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    /// Another run is generating the same table.
    Waiting,
    /// `done` of `total` units are behind. A stage that starts above zero has been resumed.
    Progress { stage: &'static str, unit: &'static str, done: u64, total: u64 },
}

pub(crate) enum Generated {
    Now(Info),
    /// A sound table was there, and was left alone.
    Before(Info),
    /// This process helped; the first of the team stores the table.
    Elsewhere,
}

pub(crate) fn generate<G: Game>(
    game: &G,
    folder: &Folder,
    settings: &Settings,
    report: &dyn Fn(Event),
) -> Result<Generated> {
    let Settings { metric, team, .. } = *settings;
    let plan = Plan::new(game, settings)?;
    if team.size() > 1 && !plan.spreadable {
        return Err(Error::bad_input(format!(
            "{} by {metric} is solved in one process's memory and cannot be spread; run it without mpirun",
            plan.game
        )));
    }
    let pool = thread_pool(plan.threads)?;
    let leads = team.rank() == 0;
    let path = folder.path().join(file_name(&game.table_name(), metric));
    let open = || {
        TableFile::open_unmapped(&path)?.map(|file| GameTable::new(game, metric, file)).transpose()
    };
    let stored = || -> Result<Option<Info>> {
        let Some(table) = open()? else { return Ok(None) };
        pool.install(|| check_bytes(table.codes.file()))?;
        Ok(Some(Info::new(table.codes.file(), game.spec())))
    };
    let finished = || if leads && !settings.force { stored() } else { Ok(None) };

    let workspace = Workspace::of(path.clone());
    let (mut before, mut lock) = (finished()?, None);
    if leads && before.is_none() {
        plan.check(folder.path(), workspace.bytes())?;
        lock = Some(workspace.lock(|| report(Event::Waiting))?);
        before = finished()?;
    }
    if team.all_agree(before.is_none()) {
        if !leads {
            // The disk is the leader's concern.
            plan.check(folder.path(), u64::MAX)?;
        }
        let index = pool.install(|| game.index_within(plan.budget.resident_bytes))?;
        let draft = if leads { Medium::open(&workspace.draft())? } else { Medium::memory() };
        draft.truncate(0)?;
        let identity = identity(game, metric);
        let job = Job {
            folder: Some(&workspace.folder),
            width: settings.width,
            budget: plan.budget,
            ..Job::in_memory(&identity, &index, &draft, &pool)
        };
        let report = |stage, share: f64| {
            let stage = if stage == Stage::Solving { "solving" } else { "writing" };
            let total = if plan.is_lower_bound { index.slots() } else { plan.positions };
            let done = (share * total as f64) as u64;
            report(Event::Progress { stage, unit: "positions", done, total });
        };
        game.solver(&index, metric).run(&Run { job, team, report: &report })?;
        if leads {
            draft.sync()?;
            workspace.install()?;
        }
    }
    if let Some(lock) = lock {
        workspace.clear(lock);
    }
    Ok(match before {
        Some(info) => Generated::Before(info),
        None if leads => {
            let gone =
                || Error::new(ErrorKind::Io, "the new table has been removed; generate it again");
            let table = open()?.ok_or_else(gone)?;
            Generated::Now(Info::new(table.codes.file(), game.spec()))
        }
        None => Generated::Elsewhere,
    })
}

/// Solves a small game without touching the disk.
pub(crate) fn solve_in_memory<G: Game>(game: &G, metric: Metric) -> Result<GameTable<G>> {
    let (pool, medium, identity) = (thread_pool(0)?, Medium::memory(), identity(game, metric));
    let index = pool.install(|| game.index(None))?;
    let job = Job::in_memory(&identity, &index, &medium, &pool);
    game.solver(&index, metric).run(&Run { job, team: &Alone, report: &|_, _| () })?;
    let bytes = medium.into_bytes().unwrap_or_default();
    GameTable::new(game, metric, TableFile::new(Box::new(bytes), game.spec())?)
}
