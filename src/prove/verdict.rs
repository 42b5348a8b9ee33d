//! What came of checking a claim.

/// Whether a claim was shown, and on what grounds.
#[derive(Debug)]
pub(crate) struct Verdict {
    pub(crate) shown: bool,
    /// Exactly what was checked, if shown; otherwise the counter-example or the reason.
    pub(crate) grounds: String,
    /// A drawing of the certificate, where there is one.
    pub(crate) certificate: Option<String>,
}

impl Verdict {
    pub(super) fn shown(covered: impl Into<String>) -> Self {
        Self { shown: true, grounds: covered.into(), certificate: None }
    }

    pub(super) fn not_shown(reason: impl Into<String>) -> Self {
        Self { shown: false, grounds: reason.into(), certificate: None }
    }

    pub(super) fn with_certificate(self, drawing: String) -> Self {
        Self { certificate: Some(drawing), ..self }
    }
}
