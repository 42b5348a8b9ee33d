//! Tables on a published site, read in place through HTTP ranges or downloaded whole.

mod agent;
mod client;
mod download;
mod failure;
mod persistence;
mod proxy;
mod ranges;
mod site;
mod url;

pub(crate) use site::Site;
