//! Setting up the HTTP library: time-outs, certificates and proxies.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, Proxy};

use super::url::Url;
use crate::error::{Error, Result};
use crate::store::CONNECTIONS;

/// In the order that the library tries them.
const PROXY_VARIABLES: [&str; 6] =
    ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/// A site reached by HTTPS is never left for plain HTTP. `patience` is how long its host may stay
/// silent.
pub(super) fn agent(site: &Url, patience: Duration) -> Result<Agent> {
    check_proxy()?;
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
    let config = Agent::config_builder()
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

/// The library would pass over a proxy that it cannot read, and go straight to the host.
fn check_proxy() -> Result<()> {
    let setting = |name| Some((name, env::var(name).ok().filter(|value| !value.is_empty())?));
    match PROXY_VARIABLES.into_iter().find_map(setting) {
        Some((name, value)) if Proxy::new(&value).is_err() => Err(Error::bad_input(format!(
            "{name} is not the URL of a proxy. Good ones are http://example.org:3128 and \
             socks5h://example.org:1080"
        ))),
        _ => Ok(()),
    }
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
