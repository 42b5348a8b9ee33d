//! Generating a table: check the room, take the lock, solve, and put the file in its place.

use super::drafting::Drafting;
use super::plan::Plan;
use super::settings::Settings;
use super::workspace::Workspace;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Tuned;
use crate::progress::Event;
use crate::store::{Folder, GameTable, Info, check_bytes, file_name};
use crate::sys::{catch_out_of_memory, thread_pool};
use crate::table::TableFile;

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
    let leads = settings.leads();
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
        lock = Some(workspace.lock(cancel, report)?);
        before = finished()?;
    }
    if processes.all_agree(before.is_none()) {
        if !leads {
            // The disk is the leader's concern.
            plan.check(folder.path(), u64::MAX)?;
        }
        let drafting =
            Drafting { settings, plan: &plan, pool: &pool, workspace: &workspace, report };
        let draft =
            drafting.write(game).inspect_err(|error| workspace.forget_if_at_fault(error))?;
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
