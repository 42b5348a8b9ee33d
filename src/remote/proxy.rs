//! The proxy that the environment names, and the hosts that are reached without it.

use std::env;
use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use ureq::http::Uri;

use crate::error::{Error, Result};

const VARIABLES: [&str; 6] =
    ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/// The first that is set. One that cannot be read is an error, and is never passed over.
pub(super) fn from_environment() -> Result<Option<Proxy>> {
    let setting = |name| Some((name, env::var(name).ok().filter(|value| !value.is_empty())?));
    let read = |(name, value): (&str, String)| {
        Proxy::new(value.trim()).map_err(|_| {
            Error::bad_input(format!(
                "{name} is not the URL of a proxy. Good ones are http://example.org:3128 and \
                 socks5h://example.org:1080"
            ))
        })
    };
    VARIABLES.into_iter().find_map(setting).map(read).transpose()
}

/// The list in `NO_PROXY`, in lower case.
pub(super) struct DirectHosts(String);

impl DirectHosts {
    pub(super) fn from_environment() -> Self {
        let list = env::var("NO_PROXY").or_else(|_| env::var("no_proxy"));
        Self(list.unwrap_or_default().to_ascii_lowercase())
    }

    pub(super) fn contain(&self, url: &Uri) -> bool {
        let host = url.host().unwrap_or_default().to_ascii_lowercase();
        let port =
            url.port_u16().unwrap_or(if url.scheme_str() == Some("https") { 443 } else { 80 });
        let port = format!(":{port}");
        let mut entries = self.0.split(|it: char| it == ',' || it.is_whitespace());
        entries.any(|it| {
            covers(it, &host) || it.strip_suffix(&port).is_some_and(|it| covers(it, &host))
        })
    }
}

/// An entry is an address, a range of them, a domain, or a name that starts or ends with `*`.
fn covers(entry: &str, host: &str) -> bool {
    let address = |text: &str| text.trim_matches(['[', ']']).parse::<IpAddr>().ok();
    if let Some(range) = entry.parse::<IpNet>().ok().or(address(entry).map(IpNet::from)) {
        return address(host).is_some_and(|host| range.contains(&host));
    }
    if let Some(end) = entry.strip_prefix('*') {
        return host.ends_with(end);
    }
    if let Some(start) = entry.strip_suffix('*').or(entry.ends_with('.').then_some(entry)) {
        return host.starts_with(start);
    }
    let domain = entry.trim_start_matches('.');
    let is_under = |rest: &str| rest.is_empty() || rest.ends_with('.') && address(host).is_none();
    !domain.is_empty() && host.strip_suffix(domain).is_some_and(is_under)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_takes_names_addresses_and_ranges() {
        for (list, direct, proxied) in [
            ("localhost, example.org", "www.Example.org", "notexample.org"),
            ("localhost example.org,", "example.org", "example.org.uk"),
            (".example.org", "example.org", "org"),
            ("*.example.org", "a.b.example.org", "example.com"),
            ("example.org:8080", "example.org:8080", "example.org"),
            ("example.org:80", "example.org", "example.org:8080"),
            (" 10.0.0.0/8 ", "10.2.3.4:81", "11.0.0.1"),
            ("10.1.2.3/24", "10.1.2.200", "10.1.2.example.org"),
            ("10.1.*,3.4", "10.1.2.3", "1.2.3.4"),
            ("fd00::/8", "[fd12::1]", "[fe80::1]"),
            ("::1", "[::1]:81", "[::2]"),
            ("[::1]:81", "[0::1]:81", "[::1]"),
        ] {
            let has =
                |host| DirectHosts(list.into()).contain(&format!("http://{host}").parse().unwrap());
            assert!(has(direct) && !has(proxied), "{list}");
        }
        let url = Uri::from_static("https://example.org");
        assert!(DirectHosts("*".into()).contain(&url) && !DirectHosts(", ".into()).contain(&url));
    }
}
