//! Sharing the machine between requests.
//!
//! Reading a table takes microseconds and solving on the spot takes up to seconds, so each has a
//! queue of its own, and a lookup never waits behind a solve. A batch gives up its place after every
//! slice of time and joins the queue again.
//!
//! Far more requests may be solving than there are cores. The system then shares the cores between
//! them, so a quick one ends soon, however slow the others are.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hyper::StatusCode;
use tokio::sync::Semaphore;

use super::reply::{Failure, to_json};
use crate::{Error, Prober, Request, Result, sys};

const READERS_A_CORE: usize = 2;
/// How many requests may be solving at once, if there is [`SOLVER_BYTES`] of memory for each.
const SOLVERS: RangeInclusive<u64> = 4..=64;
/// Room for a search or a small table. The library itself builds only a few large ones at a time.
const SOLVER_BYTES: u64 = 128 << 20;
const SLICE: Duration = Duration::from_millis(10);
/// No work on a request starts later than this.
const TIME_LIMIT: Duration = Duration::from_secs(20);
const LONGEST_REPLY: usize = 32 << 20;

/// A position as typed, `None` for the start, or what is wrong with it.
pub(super) type Question = Result<Option<String>>;

pub(super) struct Queues {
    reading: Arc<Semaphore>,
    solving: Arc<Semaphore>,
}

impl Queues {
    pub(super) fn new() -> Self {
        let solvers = (sys::usable_memory() / SOLVER_BYTES).clamp(*SOLVERS.start(), *SOLVERS.end());
        let queue = |places| Arc::new(Semaphore::new(places));
        Self { reading: queue(READERS_A_CORE * sys::cores()), solving: queue(solvers as usize) }
    }

    /// The JSON that `work` gives. It may wait for a disk or a site but does not solve.
    pub(super) async fn read(
        &self,
        work: Box<dyn FnOnce() -> Result<Vec<u8>> + Send>,
    ) -> Result<Vec<u8>, Failure> {
        Ok(run_in(&self.reading, Instant::now() + TIME_LIMIT, work).await??)
    }

    /// The JSON of each answer, in order.
    pub(super) async fn probe(
        &self,
        prober: Prober,
        mut request: Request,
        questions: Vec<Question>,
    ) -> Result<Vec<Result<Vec<u8>>>, Failure> {
        let deadline = Instant::now() + TIME_LIMIT;
        request.most_bytes = SOLVER_BYTES;
        let answers = Vec::new();
        let mut batch = Batch { prober, request, questions, answers, bytes: 0, must_solve: false };
        while batch.answers.len() < batch.questions.len() {
            let queue = if batch.must_solve { &self.solving } else { &self.reading };
            batch = run_in(queue, deadline, || batch.after_slice()).await?;
            if batch.bytes > LONGEST_REPLY {
                return Err(Failure::bad_request(format!(
                    "the answers pass the limit of {LONGEST_REPLY} bytes; send fewer positions, or \
                     add \"moves\": false"
                )));
            }
        }
        Ok(batch.answers)
    }
}

/// Runs `work` on a thread of its own, once it has a place in `queue`.
async fn run_in<T: Send + 'static>(
    queue: &Arc<Semaphore>,
    deadline: Instant,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Failure> {
    let place = match tokio::time::timeout_at(deadline.into(), queue.clone().acquire_owned()).await
    {
        Ok(Ok(place)) if Instant::now() < deadline => place,
        _ => {
            let message = format!(
                "the request was not done within {} s; send fewer positions, or try again later",
                TIME_LIMIT.as_secs()
            );
            return Err(Failure::new(StatusCode::SERVICE_UNAVAILABLE, message));
        }
    };
    // The place goes with the work, which runs on even if the client hangs up.
    let task = tokio::task::spawn_blocking(move || (work(), place).0);
    task.await.map_err(|cause| Failure::new(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()))
}

struct Batch {
    prober: Prober,
    request: Request,
    questions: Vec<Question>,
    answers: Vec<Result<Vec<u8>>>,
    bytes: usize,
    /// No table holds the next position, or a line of play is wanted, which may be as slow.
    must_solve: bool,
}

impl Batch {
    /// Answers questions until the slice is over, or until one belongs in the other queue.
    fn after_slice(mut self) -> Self {
        let (started, may_solve) = (Instant::now(), std::mem::take(&mut self.must_solve));
        for question in &self.questions[self.answers.len()..] {
            let position = question.as_ref().map(Option::as_deref).map_err(Error::clone);
            let is_unstored =
                |&position: &Option<&str>| matches!(self.prober.is_stored(position), Ok(false));
            if !may_solve && (self.request.line || position.as_ref().is_ok_and(is_unstored)) {
                self.must_solve = true;
                break;
            }
            let answer = position.and_then(|position| self.prober.ask(position, &self.request));
            let json = answer.map(|answer| to_json(&answer));
            self.bytes += json.as_ref().map_or(0, Vec::len);
            self.answers.push(json);
            if started.elapsed() > SLICE {
                break;
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_read_while_every_solver_is_taken() {
        let folder = tempfile::tempdir().unwrap();
        let tables = crate::Tablebase::new(folder.path());
        tables.generate("chomp:3x3").unwrap();
        let (queues, prober) = (Queues::new(), tables.open("chomp:4x4").unwrap());
        let probe = |position: &str| {
            queues.probe(prober.clone(), Request::default(), vec![Ok(Some(position.to_owned()))])
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        runtime.block_on(async {
            let taken = queues
                .solving
                .acquire_many(queues.solving.available_permits() as u32)
                .await
                .unwrap();
            let mut unstored = Box::pin(probe("4,4"));
            assert!(tokio::time::timeout(Duration::from_millis(100), &mut unstored).await.is_err());
            assert!(probe("3,3").await.is_ok_and(|answers| answers[0].is_ok()));
            drop(taken);
            assert!(unstored.await.is_ok_and(|answers| answers[0].is_ok()));
        });
    }
}
