//! Generating a table: check the room, take the lock, solve, and put the file in its place.

use super::plan::Plan;
use super::settings::Settings;
use super::workspace::Workspace;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{TableIndex, Tuned};
use crate::progress::Event;
use crate::slabs::{Job, Run, Stage, Task};
use crate::store::check_bytes;
use crate::store::{Folder, GameTable, Info, file_name, identity};
use crate::sys::{catch_out_of_memory, thread_pool};
use crate::table::{Layout, Medium, TableFile};

/// What came of generating a table.
#[non_exhaustive]
pub enum Generated {
    /// It has just been solved and stored.
    Now(Info),
    /// A sound table was there, and was left alone.
    Before(Info),
    /// This process helped; the first of the processes stores the table.
    Elsewhere,
}

pub(crate) fn generate<G: Tuned>(
    game: &G,
    folder: &Folder,
    settings: &Settings,
    report: &dyn Fn(Event),
) -> Result<Generated> {
    catch_out_of_memory(|| run(game, folder, settings, report))
}

fn run<G: Tuned>(
    game: &G,
    folder: &Folder,
    settings: &Settings,
    report: &dyn Fn(Event),
) -> Result<Generated> {
    let Settings { metric, processes, ref cancel, .. } = *settings;
    cancel.check()?;
    let plan = Plan::new(game, settings)?;
    if processes.size() > 1 && !plan.spreadable {
        return Err(Error::bad_input(format!(
            "{} by {metric} is solved in one process's memory and cannot be spread; run it without mpirun",
            plan.game
        )));
    }
    let pool = thread_pool(plan.threads)?;
    let leads = processes.rank() == 0;
    let path = folder.path().join(file_name(&game.table_name(), metric));
    let open = || {
        TableFile::open_unmapped(&path)?.map(|file| GameTable::new(game, metric, file)).transpose()
    };
    let stored = || -> Result<Option<Info>> {
        let Some(table) = open()? else { return Ok(None) };
        pool.install(|| check_bytes(table.codes.file(), cancel))?;
        Ok(Some(Info::new(table.codes.file(), game.spec())))
    };
    let finished = || if leads && !settings.force { stored() } else { Ok(None) };

    let workspace = Workspace::of(path.clone());
    let (mut before, mut lock) = (finished()?, None);
    if leads && before.is_none() {
        plan.check(folder.path(), workspace.bytes())?;
        lock = Some(workspace.lock(cancel, || report(Event::Waiting))?);
        before = finished()?;
    }
    if processes.all_agree(before.is_none()) {
        if !leads {
            // The disk is the leader's concern.
            plan.check(folder.path(), u64::MAX)?;
        }
        let identity = identity(game, metric);
        let mut search = Task::new(plan.budget.resident_bytes, cancel.clone());
        (search.folder, search.table) = (Some(workspace.folder.clone()), format!("{identity:?}"));
        search.is_shared = processes.size_on_this_machine() < processes.size();
        let report_found = |done| {
            if done > 0 {
                report(Event::Searching { found: done });
            }
        };
        // The leader searches first, and the others then find its work done.
        if !leads {
            processes.all_agree(true);
        }
        let index = search.run_on(&pool, || game.index_within(&search), report_found);
        let index = index.inspect_err(|error| workspace.forget_if_at_fault(error))?;
        if leads {
            processes.all_agree(true);
        }
        let draft = if leads { Medium::open(&workspace.draft())? } else { Medium::memory() };
        let job = Job {
            folder: Some(&workspace.folder),
            width: settings.width,
            budget: plan.budget,
            cancel: cancel.clone(),
            ..Job::in_memory(&identity, &index, index.sections(), &draft, &pool)
        };
        let report = |stage, share: f64| {
            let stage = if stage == Stage::Solving { "solving" } else { "writing" };
            let (unit, total) = if plan.is_lower_bound {
                ("slots", index.slots())
            } else {
                ("positions", plan.positions)
            };
            let done = (share * total as f64) as u64;
            report(Event::Progress { stage, unit, done, total });
        };
        let solved = game.solver(&index, metric).run(&Run { job, processes, report: &report });
        solved.inspect_err(|error| workspace.forget_if_at_fault(error))?;
        if let Some(lock) = &lock {
            draft.sync()?;
            workspace.install(lock)?;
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
