//! Solving a game into the draft of its table: first its index, and then its values.

use std::sync::Arc;

use super::plan::Plan;
use super::settings::Settings;
use super::workspace::Workspace;
use crate::error::Result;
use crate::game::{AnyPosition, Metric};
use crate::model::{AnyIndex, Model};
use crate::progress::Event;
use crate::slabs::{Job, Origin, Run, Stage, Task};
use crate::store::{Candidate, Folder, identity, rules_fingerprint};
use crate::sys::ThreadPool;
use crate::table::{Identity, Medium};

/// One process's share of the work, once the first of them has the lock.
pub(super) struct Drafting<'a> {
    pub(super) settings: &'a Settings<'a>,
    pub(super) plan: &'a Plan,
    pub(super) pool: &'a ThreadPool,
    pub(super) workspace: &'a Workspace,
    pub(super) folder: &'a Folder,
    /// The game's other tables in the folder, whose values need not be worked out again.
    pub(super) others: Vec<Candidate>,
    pub(super) report: &'a dyn Fn(Event),
}

impl Drafting<'_> {
    /// Returns the draft, which is whole in the first of the processes and empty in the others.
    pub(super) fn write(&self, game: &Arc<Model>) -> Result<Medium> {
        let Self { settings, plan, pool, workspace, .. } = *self;
        let Settings { metric, processes, width, ref cancel, .. } = *settings;
        let (mut identity, mut draft) = (identity(game, metric), Medium::memory());
        if settings.leads() {
            let of_keys = game.audit.as_ref().and_then(|audit| audit.fingerprint_of_keys());
            workspace.take_over(settings.force)?;
            Origin::Rules.note(
                &workspace.folder,
                &format!("{identity:?}{}", of_keys.unwrap_or_default()),
                settings.force,
            )?;
            draft = Medium::open(&workspace.draft())?;
        }
        let index = self.find_index(game, metric, &identity)?;
        if game.audit.is_some() {
            identity.rules_fingerprint = rules_fingerprint(game, &*index).collect::<Result<_>>()?;
        }
        let layout = index.layout();
        let job = Job {
            folder: Some(&workspace.folder),
            may_discard: settings.force,
            width,
            budget: plan.budget,
            cancel: cancel.clone(),
            ..Job::in_memory(&identity, &*layout, index.sections(), &draft, pool)
        };
        let report = |stage, share| self.report_share(stage, share, index.slots());
        // A table that cannot be read is passed over, and its part is solved again.
        let (stored, others, folder) = (game.stored_metric(metric), &self.others, self.folder);
        let smaller = |position: &AnyPosition| {
            others
                .iter()
                .filter(|it| {
                    it.game.book_of.is_none() && it.game.stored_metric(it.metric) == stored
                })
                .find_map(|other| {
                    let fitted = game.fit(position, &other.game)?;
                    let table = other.open(folder).ok()??;
                    let will_do = metric == Metric::Outcome || !table.lacks_distances();
                    will_do.then(|| (table.holder_of(game), fitted))
                })
        };
        game.solver(&*index, metric, &smaller).run(&Run { job, processes, report: &report })?;
        Ok(draft)
    }

    /// The first process makes any search, and the others then find its work done. Any other index
    /// is made by all at once.
    fn find_index(
        &self,
        game: &Arc<Model>,
        metric: Metric,
        identity: &Identity,
    ) -> Result<Arc<dyn AnyIndex>> {
        let Settings { processes, ref cancel, .. } = *self.settings;
        let mut search = Task::new(self.plan.budget.resident_bytes, cancel.clone());
        search.folder = Some(self.workspace.folder.clone());
        search.table = format!("{identity:?}");
        search.is_shared = processes.size_on_this_machine() < processes.size();
        let report = |found| {
            if found > 0 {
                (self.report)(Event::Searching { found });
            }
        };
        if self.plan.searches && !self.settings.leads() {
            processes.all_agree(true);
        }
        let index = search.run_on(self.pool, || game.new_index(&search, metric), report)?;
        if self.plan.searches && self.settings.leads() {
            processes.all_agree(true);
        }
        Ok(index)
    }

    fn report_share(&self, stage: Stage, share: f64, slots: u64) {
        let stage = if stage == Stage::Solving { "solving" } else { "writing" };
        let Plan { is_lower_bound, positions, .. } = *self.plan;
        let (unit, total) =
            if is_lower_bound { ("slots", slots) } else { ("positions", positions) };
        (self.report)(Event::Progress { stage, unit, done: (share * total as f64) as u64, total });
    }
}
