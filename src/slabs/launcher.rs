//! Finds out from the environment whether an MPI launcher, such as `mpirun`, started this process.

use std::env;

use super::processes::{OneProcess, Processes};
use crate::error::{Error, Result};

/// This process, with any that were launched together with it.
pub(crate) fn join_processes() -> Result<Box<dyn Processes>> {
    let ranks = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"].into_iter().find_map(env::var_os);
    #[cfg(feature = "mpi")]
    if ranks.is_some() || env::var_os("PMIX_RANK").is_some() {
        return Ok(Box::new(super::mpi_processes::MpiProcesses::join()?));
    }
    if ranks.is_some_and(|ranks| ranks != "1") {
        return Err(Error::bad_input(
            "this program was built without MPI; install it with `--features mpi`, or run it without mpirun",
        ));
    }
    Ok(Box::new(OneProcess))
}
