//! The advice to generate a missing table, which is given only if this machine can.

use std::path::Path;
use std::sync::Arc;

use super::plan::Plan;
use super::settings::Settings;
use super::workspace::Workspace;
use crate::error::{Error, Remedy};
use crate::game::Metric;
use crate::model::Model;
use crate::store::{Store, file_name, missing_table};

/// The error for a table that `store` lacks, with the way to make it or the reason why there is none.
pub(crate) fn advise_on_missing(store: &dyn Store, game: &Arc<Model>, metric: Metric) -> Error {
    let plan = match Plan::new(game, &Settings { metric, ..Settings::default() }) {
        Ok(plan) => plan,
        Err(too_large) => return too_large,
    };
    let name = &game.table_name;
    let missing = missing_table(store, &plan.game, name, metric);
    // A site's table would be made in the working folder.
    let place = if store.fetches() { ".".to_owned() } else { store.place() };
    let folder = Path::new(&place);
    let doubt =
        match plan.check(folder, Workspace::of(folder.join(file_name(name, metric))).bytes()) {
            Err(refusal) => {
                let reason = refusal.reason();
                return missing
                    .reworded(|cause| format!("{cause}, and it cannot be made here: {reason}"));
            }
            Ok(()) if plan.is_lower_bound => ", and only solving will tell whether it fits here",
            Ok(()) => "",
        };
    let remedy = Remedy::Generate { spec: plan.game, metric };
    missing.reworded(|cause| format!("{cause}{doubt}")).with_remedy(remedy)
}
