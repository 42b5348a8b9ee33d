//! The tables of a site whose bytes the caller fetches.

use std::sync::Arc;

use super::place::Place;
use super::tablebase::Tablebase;
use crate::store::Mirror;

impl Tablebase {
    /// The tables of a [`Mirror`]. Probe them within [`Mirror::attempt`].
    pub fn mirrored(mirror: &Mirror) -> Self {
        let mut tables = Self::new("");
        tables.options.place = Place::ReadOnly(Arc::new(mirror.clone()));
        tables
    }
}
