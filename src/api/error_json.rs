//! An error as JSON, for a front end in another language to word.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::error::{Error, ErrorKind, Remedy};

/// As `kind`, `reason` and `remedy`. A remedy is null, or an `action` with its particulars.
impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kind = match self.kind() {
            ErrorKind::BadInput => "bad_input",
            ErrorKind::NoTable => "no_table",
            ErrorKind::Damaged => "damaged",
            ErrorKind::TooLarge => "too_large",
            ErrorKind::Io => "io",
            ErrorKind::NotShown => "not_shown",
            ErrorKind::ClosedPipe => "closed_pipe",
            ErrorKind::Cancelled => "cancelled",
            ErrorKind::Lacking => "lacking",
        };
        json!({"kind": kind, "reason": self.reason(), "remedy": self.remedy().map(particulars)})
            .serialize(serializer)
    }
}

fn particulars(remedy: &Remedy) -> Value {
    let (action, fields): (_, &[(_, Value)]) = match *remedy {
        Remedy::Generate { ref spec, metric } => {
            ("generate", &[("spec", spec.as_str().into()), ("metric", metric.name().into())])
        }
        Remedy::Replace => ("replace", &[]),
        Remedy::Regenerate => ("regenerate", &[]),
        Remedy::Upgrade => ("upgrade", &[]),
        Remedy::UseMetric(metric) => ("use_metric", &[("metric", metric.name().into())]),
        Remedy::LeaveOut(field) => ("leave_out", &[("field", field.into())]),
        Remedy::AllowMemory(bytes) => ("allow_memory", &[("bytes", bytes.into())]),
        Remedy::AllowTime => ("allow_time", &[]),
        Remedy::Force => ("force", &[]),
        Remedy::Fetch => ("fetch", &[]),
        Remedy::ListGames => ("list_games", &[]),
        Remedy::ListClaims => ("list_claims", &[]),
        Remedy::ListTables(ref url) => ("list_tables", &[("url", url.as_str().into())]),
    };
    let mut object = json!({"action": action});
    fields.iter().for_each(|(name, value)| object[name] = value.clone());
    object
}
