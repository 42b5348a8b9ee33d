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
    match remedy {
        Remedy::Generate { spec, metric } => {
            json!({"action": "generate", "spec": spec, "metric": metric.name()})
        }
        Remedy::Replace => json!({"action": "replace"}),
        Remedy::Regenerate => json!({"action": "regenerate"}),
        Remedy::Upgrade => json!({"action": "upgrade"}),
        Remedy::UseMetric(metric) => json!({"action": "use_metric", "metric": metric.name()}),
        Remedy::LeaveOut(field) => json!({"action": "leave_out", "field": field}),
        Remedy::AllowMemory(bytes) => json!({"action": "allow_memory", "bytes": bytes}),
        Remedy::AllowTime => json!({"action": "allow_time"}),
        Remedy::Force => json!({"action": "force"}),
        Remedy::Fetch => json!({"action": "fetch"}),
        Remedy::ListGames => json!({"action": "list_games"}),
        Remedy::ListClaims => json!({"action": "list_claims"}),
        Remedy::ListTables(url) => json!({"action": "list_tables", "url": url}),
    }
}
