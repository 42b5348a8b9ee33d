//! Finds out from the environment whether an MPI launcher, such as `mpirun`, started this process.

use std::env;

use super::processes::{OneProcess, Processes};
use crate::error::{Error, Result};

/// Where launchers put a process's rank, and how many ranks there are. PMIx gives only the first.
const RANK_VARIABLES: [&str; 3] = ["OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"];
const SIZE_VARIABLES: [&str; 2] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"];
/// Slurm sets this with or without MPI.
const SLURM_SIZE_VARIABLE: &str = "SLURM_STEP_NUM_TASKS";

/// This process, with any that were launched together with it.
pub(crate) fn join_processes() -> Result<Box<dyn Processes>> {
    let rank = RANK_VARIABLES.into_iter().find_map(env::var_os);
    let size = SIZE_VARIABLES.into_iter().find_map(env::var_os);
    let is_launched = rank.is_some() || size.is_some();
    #[cfg(feature = "mpi")]
    if is_launched {
        return Ok(Box::new(super::mpi_processes::MpiProcesses::join()?));
    }
    let size = size.or_else(|| env::var_os(SLURM_SIZE_VARIABLE).filter(|_| is_launched));
    if rank.is_some_and(|rank| rank != "0") || size.is_some_and(|size| size != "1") {
        return Err(Error::bad_input(
            "this program was built without MPI; install it with `--features mpi`, or run it without mpirun or srun",
        ));
    }
    Ok(Box::new(OneProcess))
}
