mod analysis;
mod drawing;
mod file;
mod fusion;
mod mirror;
mod parts;
mod reach;
mod red_blue;
mod rules;
mod search;
#[cfg(test)]
mod tests;
mod tree;
