//! A result shown on a table's page: a picture, and the figures behind it as CSV.

use std::io;

use crate::text::as_text;
use crate::{Picture, Result};

pub(super) struct Figure {
    /// What its files are called after the table's name.
    pub(super) name: &'static str,
    pub(super) caption: String,
    pub(super) picture: Picture,
    pub(super) csv: String,
}

impl Figure {
    /// Whether its text would be too small to read, if it were shrunk to fit the page.
    pub(super) fn is_wide(&self) -> bool {
        self.picture.size[0] > 720
    }
}

pub(super) fn csv(header: &[&str], rows: &[Vec<String>]) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header).map_err(io::Error::from)?;
    for row in rows {
        let fields = row.iter().map(|field| as_text(field).into_owned());
        writer.write_record(fields).map_err(io::Error::from)?;
    }
    let bytes = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
