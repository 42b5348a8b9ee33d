//! Making a small table in memory by work that may take long, as the findings of `verify` are made.
//! The work has journals like any other, so that it resumes and spreads over processes.

use std::path::PathBuf;

use super::settings::Settings;
use super::workspace::Workspace;
use crate::error::{Error, ErrorKind, Result};
use crate::progress::Event;
use crate::slabs::{Job, Run, Solver, Stage};
use crate::sys::ThreadPool;
use crate::table::{Identity, Layout, Medium};

pub(crate) struct Resumable<'a> {
    pub(crate) solver: &'a dyn Solver,
    pub(crate) layout: &'a dyn Layout,
    /// Journals are taken up only by work of the same identity.
    pub(crate) identity: Identity,
    /// The journals lie where they would for a table of this path. With none, or in a folder that
    /// cannot be written, one process can still do the work at one go.
    pub(crate) path: Option<PathBuf>,
}

impl Resumable<'_> {
    /// The table's bytes, in the first of the processes. `report_share` is told how much is done.
    pub(crate) fn run(
        self,
        settings: &Settings,
        pool: &ThreadPool,
        report: &dyn Fn(Event),
        report_share: &dyn Fn(f64),
    ) -> Result<Option<Vec<u8>>> {
        let Settings { processes, ref cancel, .. } = *settings;
        let (leads, is_alone) = (settings.leads(), processes.size() == 1);
        let (mut workspace, mut lock) = (self.path.map(Workspace::of), None);
        match &workspace {
            None if !is_alone => {
                return Err(Error::bad_input(
                    "processes share this work through a folder, and the table is not in one; \
                     fetch it first, or run without mpirun",
                ));
            }
            Some(place) if leads => match place.lock(cancel, report) {
                Err(error) if is_alone && error.kind() == ErrorKind::Io => workspace = None,
                locked => {
                    lock = Some(locked?);
                    place.take_over(settings.force)?;
                }
            },
            _ => {}
        }
        // The others wait until the leader has the lock.
        processes.all_agree(true);
        let output = Medium::memory();
        let job = Job {
            folder: workspace.as_ref().map(|it| it.folder.as_path()),
            cancel: cancel.clone(),
            ..Job::in_memory(&self.identity, self.layout, Vec::new(), &output, pool)
        };
        let report = |stage, share| {
            if stage == Stage::Solving {
                report_share(share);
            }
        };
        let result = self.solver.run(&Run { job, processes, report: &report });
        // Work that has met a wrong table would only meet it again.
        let is_over = result.as_ref().map_or_else(|it| it.kind() == ErrorKind::Damaged, |()| true);
        if let (Some(workspace), Some(lock), true) = (workspace, lock, is_over) {
            workspace.clear(lock);
        }
        result.map(|()| output.into_bytes().filter(|_| leads))
    }
}
