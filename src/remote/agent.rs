//! Single requests through the HTTP library: time-outs, certificates, passwords and redirects.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use ureq::http::{Response, Uri, header};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Body, Proxy};

use super::proxy::{self, DirectHosts};
use super::url::{Url, authorization, redirected};
use crate::error::{Error, Result};
use crate::store::CONNECTIONS;

const MOST_REDIRECTS: usize = 10;

/// It follows redirects itself, since the proxy and the password depend on each step's host.
pub(super) struct Agent {
    direct: ureq::Agent,
    proxied: Option<(ureq::Agent, DirectHosts)>,
}

impl Agent {
    /// A site reached by HTTPS is never left for plain HTTP. `patience` is how long its host may
    /// stay silent.
    pub(super) fn new(site: &Url, patience: Duration) -> Result<Self> {
        let through = |proxy| agent(site, patience, Some(proxy));
        let proxied = proxy::from_environment()?.map(through).transpose()?;
        let proxied = proxied.map(|agent| (agent, DirectHosts::from_environment()));
        Ok(Self { direct: agent(site, patience, None)?, proxied })
    }

    /// Asks for a file, or for the bytes in `span`. Gives the reply, and the address that it came from.
    pub(super) fn get(
        &self,
        address: &str,
        span: Option<&str>,
    ) -> Result<(Response<Body>, String), ureq::Error> {
        let (mut address, malformed) = (address.to_owned(), || ureq::Error::BadUri(String::new()));
        for _ in 0..=MOST_REDIRECTS {
            let url: Uri = address.parse().map_err(|_| malformed())?;
            let proxied = self.proxied.as_ref().filter(|(_, direct)| !direct.contain(&url));
            let mut request = proxied.map_or(&self.direct, |(agent, _)| agent).get(&url);
            if let Some(span) = span {
                request = request.header(header::RANGE, span);
            }
            if let Some(login) = authorization(&url) {
                request = request.header(header::AUTHORIZATION, login);
            }
            let response = request.call()?;
            let location = response.headers().get(header::LOCATION);
            let Some(location) = location.filter(|_| response.status().is_redirection()) else {
                return Ok((response, address));
            };
            let next = location.to_str().ok().and_then(|it| redirected(&address, it));
            address = next.ok_or_else(malformed)?;
            // Meeting the end of the body frees the connection for the next request.
            let _ = response.into_body().with_config().limit(64 << 10).read_to_vec();
        }
        Err(ureq::Error::TooManyRedirects)
    }
}

fn agent(site: &Url, patience: Duration, proxy: Option<Proxy>) -> Result<ureq::Agent> {
    let roots = match env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) {
        None => RootCerts::WebPki,
        Some(path) => match roots_in(path.as_ref()) {
            Ok(roots) => roots,
            Err(error) if site.is_https() => return Err(error.at("SSL_CERT_FILE")),
            Err(_) => RootCerts::new_with_certs(&[]),
        },
    };
    #[allow(deprecated, reason = "tables are public, and ring builds with a C compiler alone")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography);
    let config = ureq::Agent::config_builder()
        .proxy(proxy)
        .max_redirects(0)
        .tls_config(tls.root_certs(roots).build())
        .https_only(site.is_https())
        .http_status_as_error(false)
        .user_agent(concat!("tablebase/", env!("CARGO_PKG_VERSION")))
        .accept_encoding("identity")
        // The site's host, and one that it redirects to.
        .max_idle_connections(2 * CONNECTIONS)
        .max_idle_connections_per_host(CONNECTIONS)
        .timeout_resolve(Some(patience))
        .timeout_connect(Some(patience))
        .timeout_recv_response(Some(patience))
        .timeout_per_read(Some(patience));
    Ok(config.build().into())
}

fn roots_in(path: &Path) -> Result<RootCerts> {
    let pem = fs::read(path).map_err(|cause| Error::io("read", path, cause))?;
    let certificate = |item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    };
    let roots: Vec<_> = parse_pem(&pem).filter_map(certificate).collect();
    if roots.is_empty() {
        let path = path.display();
        return Err(Error::bad_input(format!("{path} has no certificate; name a PEM file")));
    }
    Ok(roots.into())
}
