//! The class `Store`, behind Python's `Tablebase`: what the commands do to a folder or a site.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;
use serde_json::{Value as Json, json};
use tablebase::{Generated, Publishing, Result, Sampling, Table, Tablebase};

use crate::errors::{exception, warn};
use crate::long_call::{Call, long_call};
use crate::rows::{Rows, selection};
use crate::words::{Object, metric_named, plain_data};

/// A spec, and the name of a metric.
pub(crate) type Game = (String, String);

#[pyclass(frozen, module = "tablebase._native")]
pub(crate) struct Store {
    tables: Tablebase,
    pub(crate) threads: usize,
}

impl Store {
    /// Does long work with the table of a game, and passes on any doubts about the game's file.
    pub(crate) fn with_table<T: Send + 'static>(
        &self,
        py: Python<'_>,
        (spec, metric): Game,
        progress: Option<&Object>,
        work: impl FnOnce(Table, &Call) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let tables = self.tables.clone().metric(metric_named(&metric)?);
        let (warnings, result) = long_call(py, self.threads, progress, move |call| {
            let table = tables.cancel_on(call.cancel.clone()).table(&spec)?;
            Ok((table.warnings(), work(table, call)))
        })?;
        warn(py, warnings, 2)?;
        result.map_err(exception)
    }

    /// The same, for a result that Python gets as plain data.
    fn ask<'py, T: Serialize + Send + 'static>(
        &self,
        py: Python<'py>,
        game: Game,
        progress: Option<&Object>,
        work: impl FnOnce(Table, &Call) -> Result<T> + Send + 'static,
    ) -> PyResult<Object<'py>> {
        plain_data(py, &self.with_table(py, game, progress, work)?)
    }

    /// The same, for work on no one table.
    fn ask_all<'py, T: Serialize + Send + 'static>(
        &self,
        py: Python<'py>,
        work: impl FnOnce(Tablebase) -> Result<T> + Send + 'static,
    ) -> PyResult<Object<'py>> {
        let tables = self.tables.clone();
        let work = move |call: &Call| work(tables.cancel_on(call.cancel.clone()));
        plain_data(py, &long_call(py, self.threads, None, work)?)
    }
}

#[pymethods]
impl Store {
    #[new]
    fn new(
        place: PathBuf,
        threads: usize,
        memory: Option<u64>,
        memory_map: Option<bool>,
        time: Option<f64>,
    ) -> Self {
        let time =
            time.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        let tables = time.into_iter().fold(Tablebase::new(place).threads(threads), Tablebase::time);
        let tables = memory_map.into_iter().fold(tables, Tablebase::memory_map);
        Self { tables: memory.into_iter().fold(tables, Tablebase::memory), threads }
    }

    fn forcing(&self, force: bool) -> Self {
        Self { tables: self.tables.clone().force(force), ..*self }
    }

    fn place(&self) -> String {
        self.tables.place()
    }

    fn games<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain_data(py, &Vec::from_iter(self.tables.games()))
    }

    fn plan<'py>(&self, py: Python<'py>, game: Game) -> PyResult<Object<'py>> {
        self.ask(py, game, None, |table, _| table.plan(None))
    }

    fn generate<'py>(&self, game: Game, progress: &Object<'py>) -> PyResult<Object<'py>> {
        self.ask(progress.py(), game, Some(progress), |table, call| {
            match table.generate(None, |event| call.report(event))? {
                Generated::Now(info) | Generated::Before(info) => Ok(info),
                _ => Ok(table.stored()?.info().clone()),
            }
        })
    }

    fn fetch<'py>(&self, url: String, game: Game, progress: &Object<'py>) -> PyResult<Object<'py>> {
        self.ask(progress.py(), game, Some(progress), move |table, call| {
            table.fetch(&url, |event| call.report(event))?;
            Ok(table.stored()?.info().clone())
        })
    }

    fn info<'py>(&self, py: Python<'py>, game: Game) -> PyResult<Object<'py>> {
        self.ask(py, game, None, |table, _| {
            let mut info = json!(table.stored()?.info());
            table.facts()?.into_iter().for_each(|(field, fact)| info[field] = fact);
            Ok(info)
        })
    }

    fn tables<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.ask_all(py, |tables| {
            tables.list()?.map(|table| Ok(json!(table?.info()))).collect::<Result<Json>>()
        })
    }

    fn verify<'py>(
        &self,
        game: Game,
        sample: Option<u64>,
        seed: Option<u64>,
        progress: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        let mut sampling = Sampling::default();
        (sampling.positions, sampling.seed) = (sample, seed.unwrap_or(sampling.seed));
        self.ask(progress.py(), game, Some(progress), move |table, call| {
            table.verify(sampling, |event| call.report(event))
        })
    }

    fn stats<'py>(&self, game: Game, progress: &Object<'py>) -> PyResult<Object<'py>> {
        self.ask(progress.py(), game, Some(progress), |table, call| {
            table.stats(|event| call.report(event))
        })
    }

    fn rows(&self, game: Game, keywords: &Bound<'_, PyDict>) -> PyResult<Rows> {
        let selection = selection(keywords)?;
        self.with_table(keywords.py(), game, None, move |table, call| {
            Ok(Rows::new(table.rows(&selection)?, call.cancel.clone()))
        })
    }

    fn openings<'py>(&self, py: Python<'py>, game: Game) -> PyResult<Object<'py>> {
        self.ask(py, game, None, |table, _| table.openings())
    }

    fn rectangles<'py>(&self, py: Python<'py>, game: Game) -> PyResult<Object<'py>> {
        self.ask(py, game, None, |table, _| table.rectangles())
    }

    fn prove<'py>(
        &self,
        py: Python<'py>,
        claim: String,
        patience: Option<Duration>,
    ) -> PyResult<Object<'py>> {
        self.ask_all(py, move |tables| {
            let tablebase::Verdict { says, shown, grounds, certificate, .. } =
                tables.prove(&claim, patience)?;
            Ok(json!({"says": says, "shown": shown, "grounds": grounds, "certificate": certificate}))
        })
    }

    fn publish<'py>(
        &self,
        py: Python<'py>,
        out: PathBuf,
        part_size: Option<u64>,
        credit: (Option<String>, Option<u16>, Option<String>),
        prune: bool,
        force: bool,
    ) -> PyResult<Object<'py>> {
        let mut how = Publishing::default();
        (how.credit.author, how.credit.year, how.credit.url) = credit;
        (how.part_bytes, how.prune, how.force) = (part_size, prune, force);
        self.ask_all(py, move |tables| tables.publish_with(&out, &how, |_| ()))
    }
}
