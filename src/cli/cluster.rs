//! Running a command as one of the processes of an MPI job.

use super::context::Context;
use crate::{Cluster, Result};

/// Only the first process shows progress. One that fails ends them all, since the others would
/// wait for it for ever.
pub(super) fn in_cluster(
    context: &mut Context,
    command: impl FnOnce(&Cluster, &mut Context) -> Result<()>,
) -> Result<()> {
    let cluster = Cluster::join()?;
    context.quiet |= cluster.rank() > 0;
    let result = command(&cluster, context);
    if let Err(error) = &result
        && cluster.size() > 1
    {
        context.complain(error);
        cluster.abandon(context.status());
    }
    result
}
