//! Generating a table: check the room, take the lock, solve, and put the file in its place.

use std::sync::Arc;

use super::drafting::Drafting;
use super::plan::Plan;
use super::settings::Settings;
use super::workspace::Workspace;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Game;
use crate::model::{Kind, Model};
use crate::progress::Event;
use crate::store::{Candidate, Folder, GameTable, Info, check_bytes, file_name};
use crate::sys::{catch_out_of_memory, thread_pool, within_pool};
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

pub(crate) fn generate(
    game: &Arc<Model>,
    kind: &Kind,
    folder: &Folder,
    settings: &Settings,
    report: &dyn Fn(Event),
) -> Result<Generated> {
    catch_out_of_memory(|| run(game, kind, folder, settings, report))
}

fn run(
    game: &Arc<Model>,
    kind: &Kind,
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
    let path = folder.path().join(file_name(&game.table_name, metric));
    let stored = || -> Result<Option<Info>> {
        let Some(file) = TableFile::open_unmapped(&path)? else { return Ok(None) };
        let table = GameTable::new(game, metric, file.clone())?;
        within_pool(&pool, || check_bytes(&file, cancel))?;
        table.check_rules(false)?;
        Ok(Some(Info::new(&file, game.spec.clone())))
    };
    let finished = || if leads && !settings.force { stored() } else { Ok(None) };

    let workspace = Workspace::of(path.clone());
    let (mut before, mut lock) = (finished()?, None);
    if leads && before.is_none() {
        plan.check(folder.path(), workspace.bytes())?;
        lock = Some(workspace.lock(cancel, report)?);
        before = finished()?;
    }
    if before.is_some() {
        lock = None;
        workspace.clear_if_finished();
    }
    if processes.all_agree(before.is_none()) {
        if !leads {
            // The disk is the leader's concern.
            plan.check(folder.path(), u64::MAX)?;
        }
        // A table that is made anew owes nothing to any other.
        let others = if settings.force || game.rules.table_size().is_none() {
            Vec::new()
        } else {
            Candidate::others(game, kind, folder)?
        };
        let drafting = Drafting {
            settings,
            plan: &plan,
            pool: &pool,
            workspace: &workspace,
            folder,
            others,
            report,
        };
        match (drafting.write(game), lock) {
            (Ok(draft), Some(lock)) => {
                draft.sync()?;
                workspace.install(&lock)?;
                workspace.clear(lock);
            }
            // The game's code is at fault, so none of the work can be trusted.
            (Err(error), Some(lock)) if error.kind() == ErrorKind::BadInput => {
                workspace.clear(lock);
                return Err(error);
            }
            (written, _) => drop(written?),
        }
    }
    Ok(match before {
        Some(info) => Generated::Before(info),
        None if leads => {
            let gone =
                || Error::new(ErrorKind::Io, "the new table has been removed; generate it again");
            let file = TableFile::open_unmapped(&path)?.ok_or_else(gone)?;
            Generated::Now(Info::new(&file, game.spec.clone()))
        }
        None => Generated::Elsewhere,
    })
}
