//! Checking tables, claims and puzzles: the part of the interface that the feature `verify` adds.

use std::sync::Arc;
use std::time::Duration;

use super::cluster::Cluster;
use super::place::Place;
use super::stored_table::StoredTable;
use super::table::Table;
use super::tablebase::Tablebase;
use crate::error::Result;
use crate::progress::{Cancel, Event};
use crate::prove::{Means, Verdict, prove};
use crate::puzzles::{Puzzle, Solution};
use crate::table::Access;
use crate::verify::{Checks, Receipt, Sampling, Witness, sha256, verify};

impl Table {
    /// Checks every checksum of the stored table, and its values against the plain rules. A check
    /// of every value goes on from where any earlier attempt stopped.
    pub fn verify(&self, sampling: Sampling, report: impl Fn(Event)) -> Result<Receipt> {
        Ok(self.check(None, sampling, &report)?.expect("a process on its own gets the receipt"))
    }

    /// The same as one of a cluster, whose first process gets the receipt.
    pub fn verify_in(
        &self,
        cluster: &Cluster,
        sampling: Sampling,
        report: impl Fn(Event),
    ) -> Result<Option<Receipt>> {
        self.check(Some(cluster), sampling, &report)
    }

    fn check(
        &self,
        cluster: Option<&Cluster>,
        sampling: Sampling,
        report: &dyn Fn(Event),
    ) -> Result<Option<Receipt>> {
        let store = match &self.options.place {
            Place::Folder(folder) if self.options.memory.is_some() => {
                Arc::new(folder.clone().with_access(Access::Frugal))
            }
            place => place.store()?,
        };
        let (table, settings) = (self.open(&*store)?, self.settings(cluster));
        let witness = (table.lacks_distances() && sampling.positions.is_none())
            .then(|| Witness::of(&table, (&self.kind, &*store), &settings, report))
            .transpose()?;
        let checks = Checks { sampling, settings, witness: witness.as_ref().map(|it| &it.table) };
        let receipt = verify(&table, &checks, report)?;
        Ok(receipt.map(|it| Receipt { table: self.with_warnings(it.table), ..it }))
    }
}

impl StoredTable {
    /// The digest of the file, as `sha256sum` prints it.
    pub fn sha256(&self) -> Result<String> {
        sha256(&self.file, &Cancel::default())
    }
}

/// Checks.
impl Tablebase {
    /// Checks every checksum of a stored table, and every value against the plain rules.
    pub fn verify(&self, spec: &str) -> Result<Receipt> {
        self.table(spec)?.verify(Sampling::default(), |_| ())
    }

    /// Checks a [claim](crate::Claim) in full for one size, such as `cards-end:10,9`. `patience`
    /// limits the search for a certificate, and is refused by a claim that makes none.
    pub fn prove(&self, claim: &str, patience: Option<Duration>) -> Result<Verdict> {
        prove(claim, &self.means(patience)?)
    }

    /// Works out the answer to a puzzle.
    pub fn solve_puzzle(&self, puzzle: &Puzzle) -> Result<Solution> {
        puzzle.solve(&self.means(None)?)
    }

    fn means(&self, patience: Option<Duration>) -> Result<Means<'_>> {
        Ok(Means { catalogue: &self.catalogue, store: self.options.place.store()?, patience })
    }
}
