//! What came of checking a claim.

/// Whether a claim was shown, and on what grounds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// What the claim says.
    pub says: &'static str,
    /// Whether it holds for this size.
    pub shown: bool,
    /// Exactly what was checked, if shown; otherwise the counter-example or the reason.
    pub grounds: String,
    /// A drawing of the certificate, where there is one.
    pub certificate: Option<String>,
}

impl Verdict {
    pub(super) fn shown(covered: impl Into<String>) -> Self {
        Self { says: "", shown: true, grounds: covered.into(), certificate: None }
    }

    pub(super) fn not_shown(reason: impl Into<String>) -> Self {
        Self { says: "", shown: false, grounds: reason.into(), certificate: None }
    }

    pub(super) fn with_certificate(self, drawing: String) -> Self {
        Self { certificate: Some(drawing), ..self }
    }
}
