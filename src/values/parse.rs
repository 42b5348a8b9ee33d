//! Reads sums of values.
//!
//! ```text
//! sum    = term { ("+" | "-") term | "±" term }
//! term   = { "+" | "-" | "±" } ( simple | stalk | "(" sum ")" | "{" list { bars list } "}" )
//!        | "±" ( "{" list "}" | "(" list ")" )
//! simple = [ number ] { ("^" | "v" | "*") [ digits ] | named }
//! named  = ("^" | "v") ( "[" digits "]" | "<" digits ">" ) | ("Tiny" | "Miny") "(" sum ")"
//! list   = [ sum { "," sum } ]
//! ```

use num_bigint::BigInt;
use num_traits::{One, Pow, Zero};

use super::arena::{Arena, Id};
use super::dyadic::Dyadic;
use super::sides::Colour;
use super::simple::Simple;
use crate::error::{Error, Result};
use crate::text::{plain, quote};

const DEEPEST_BRACKETS: usize = 500;
const LARGEST_POWER: u32 = 10_000_000;

/// Signs that books use, and how they are typed.
const SIGNS: [(char, &str); 12] = [
    ('↑', "^"),
    ('↓', "v"),
    ('⇑', "^^"),
    ('⇓', "vv"),
    ('∗', "*"),
    ('¼', " 1/4"),
    ('½', " 1/2"),
    ('¾', " 3/4"),
    ('⅛', " 1/8"),
    ('⅜', " 3/8"),
    ('⅝', " 5/8"),
    ('⅞', " 7/8"),
];

pub(super) fn expression(arena: &mut Arena, text: &str) -> Result<Id> {
    read(arena, text, false)
}

/// An expression whose value must be a number. No ups are expected, so `1/2^3` is an eighth.
pub(super) fn number(arena: &mut Arena, text: &str) -> Result<Dyadic> {
    let value = read(arena, text, true)?;
    arena.as_number(value).cloned().ok_or_else(|| {
        Error::bad_input(format!(
            "{} is not a number, and a red-blue stalk always is; give one such as 3/8 or -1.25",
            quote(text)
        ))
    })
}

fn read(arena: &mut Arena, text: &str, allows_powers: bool) -> Result<Id> {
    let text = SIGNS.iter().fold(plain(text), |text, &(sign, typed)| text.replace(sign, typed));
    let rest = text.trim().trim_matches(['"', '\'']);
    let mut parser = Parser { arena, rest, depth: 0, allows_powers };
    let sum = parser.sum()?;
    if parser.rest.trim().is_empty() { Ok(sum) } else { Err(parser.expected("`+` or `-`")) }
}

struct Parser<'a> {
    arena: &'a mut Arena,
    rest: &'a str,
    depth: usize,
    allows_powers: bool,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<Id> {
        let mut sum = self.term()?;
        loop {
            if self.rest.trim_start().starts_with("+-") {
                return Err(self.doubt(
                    "take a value away, or add a switch as in CGSuite, where 3+-1 is {4|2}; write \
                     3-1 for the one, and 3±1 or 3+(+-1) for the other",
                ));
            }
            let term = if self.take("+") || self.rest.starts_with('±') {
                self.term()?
            } else if self.take("-") {
                let term = self.term()?;
                self.arena.negate(term)?
            } else {
                return Ok(sum);
            };
            sum = self.arena.add(sum, term)?;
        }
    }

    fn term(&mut self) -> Result<Id> {
        if self.depth > DEEPEST_BRACKETS {
            return Err(Error::bad_input(format!(
                "the expression nests deeper than the limit of {DEEPEST_BRACKETS} levels; simplify it"
            )));
        }
        self.depth += 1;
        let term = self.nested_term();
        self.depth -= 1;
        term
    }

    fn nested_term(&mut self) -> Result<Id> {
        if self.take("±") || self.take("+-") {
            let gains = self.gains()?;
            Ok(self.arena.switch(gains)?)
        } else if self.take("+") {
            self.term()
        } else if self.take("-") {
            // The sign belongs to the number alone: `-1^` is minus one, plus up.
            if starts_with_number(self.rest.trim_start()) {
                return self.simple(true);
            }
            let term = self.term()?;
            Ok(self.arena.negate(term)?)
        } else if self.take("(") {
            let sum = self.sum()?;
            if self.take(")") { Ok(sum) } else { Err(self.expected("`)`")) }
        } else if self.take("{") {
            let left = self.list()?;
            self.form(left)
        } else if starts_with_number(self.rest)
            || ["^", "v", "*", "tiny", "miny"].iter().any(|sign| self.rest.starts_with(sign))
        {
            self.simple(false)
        } else {
            self.stalk()
        }
    }

    fn stalk(&mut self) -> Result<Id> {
        let colours: Vec<Colour> = self.rest.chars().map_while(Colour::from_letter).collect();
        let rest = &self.rest[colours.len()..];
        if colours.is_empty() || rest.starts_with(char::is_alphabetic) {
            return Err(self.expected("a value, or a stalk of the letters B, R and G,"));
        }
        self.rest = rest;
        Ok(self.arena.stalk(&colours)?)
    }

    /// What follows `±`: a term, or a list in braces or brackets.
    fn gains(&mut self) -> Result<Vec<Id>> {
        if self.take("(") {
            let list = self.list()?;
            if !list.is_empty() && self.take(")") { Ok(list) } else { Err(self.expected("`)`")) }
        } else if self.take("{") {
            let list = self.list()?;
            Ok(if !list.is_empty() && self.take("}") { list } else { vec![self.form(list)?] })
        } else {
            Ok(vec![self.term()?])
        }
    }

    /// What follows an opening brace and its first list.
    fn form(&mut self, first: Vec<Id>) -> Result<Id> {
        let (mut lists, mut bars) = (vec![first], Vec::new());
        while self.rest.starts_with('|') {
            bars.push(self.take_while(|letter| letter == '|').len());
            lists.push(self.list()?);
        }
        if bars.is_empty() && !lists[0].is_empty() {
            return Err(self.expected("`,` or `|` (or `±` before a list)"));
        }
        if !self.take("}") {
            return Err(self.expected("`,` or `}`"));
        }
        Ok(self.join(&mut lists, &bars)?.pop().unwrap_or(Id::ZERO))
    }

    /// The longest run of bars divides last, so `{3||2|1}` is `{3|{2|1}}`. Each level needs a
    /// longer run, so the depth is at most the square root of twice the text's length.
    fn join(&mut self, lists: &mut [Vec<Id>], bars: &[usize]) -> Result<Vec<Id>> {
        let Some((place, longest)) = bars.iter().enumerate().max_by_key(|&(_, length)| length)
        else {
            return Ok(std::mem::take(&mut lists[0]));
        };
        if bars[..place].contains(longest) || *longest > DEEPEST_BRACKETS {
            return Err(Error::bad_input(
                "the bars do not show which divides Left from Right; add braces, as in {3|{2|1}}",
            ));
        }
        let left = self.join(&mut lists[..=place], &bars[..place])?;
        let right = self.join(&mut lists[place + 1..], &bars[place + 1..])?;
        Ok(vec![self.arena.game([left, right])?])
    }

    fn list(&mut self) -> Result<Vec<Id>> {
        let mut list = Vec::new();
        self.rest = self.rest.trim_start();
        if !self.rest.starts_with(['|', '}']) {
            list.push(self.sum()?);
            while self.take(",") {
                if matches!(self.rest.as_bytes(), [b'0', b'0'..=b'9', ..]) {
                    return Err(self.doubt(
                        "be an option, or the end of a number such as 1,000; write plain digits",
                    ));
                }
                list.push(self.sum()?);
            }
        }
        Ok(list)
    }

    fn simple(&mut self, is_negative: bool) -> Result<Id> {
        let mut simple = Simple::default();
        self.rest = self.rest.trim_start();
        if starts_with_number(self.rest) {
            let start = self.rest;
            let number = self.number()?;
            let has_point = start[..start.len() - self.rest.len()].trim_end().ends_with('.');
            let after_star = self.rest.strip_prefix('*').map(str::trim_start);
            // Books write 2.↑ for two ups, and CGSuite 2*^.
            if has_point && self.rest.starts_with(['^', 'v', '*'])
                || after_star.is_some_and(|rest| rest.starts_with(['^', 'v', '*', 't', 'm']))
            {
                self.rest = start;
                return Err(self.doubt("be a multiple or a sum; write out the sum, as ^+^ or 2+^*"));
            }
            simple.number = if is_negative { -&number } else { number };
        }
        let mut sum = Id::ZERO;
        loop {
            if let Some(named) = self.named()? {
                sum = self.arena.add(sum, named)?;
            } else if self.take("^") {
                simple.ups += i64::from(self.count(u32::MAX)?);
            } else if self.take("v") {
                simple.ups -= i64::from(self.count(u32::MAX)?);
            } else if self.take("*") {
                simple.nimber ^= self.count(u32::MAX)?;
            } else {
                let simple = self.arena.simple(simple)?;
                return Ok(self.arena.add(sum, simple)?);
            }
        }
    }

    /// An infinitesimal under CGSuite's name for it, if one comes next.
    fn named(&mut self) -> Result<Option<Id>> {
        let is_negative = self.rest.trim_start().starts_with(['m', 'v']);
        let value = if self.take("tiny") || self.take("miny") {
            if !self.rest.trim_start().starts_with('(') {
                return Err(self.expected("`(`, as in Tiny(1),"));
            }
            let threat = self.term()?;
            self.arena.tiny(threat)?
        } else if self.take("^[") || self.take("v[") {
            let count = self.power_of_up("]")?;
            self.arena.sum_of_up_powers(count)?
        } else if self.take("^<") || self.take("v<") {
            let power = self.power_of_up(">")?;
            self.arena.up_power(power)?
        } else {
            return Ok(None);
        };
        Ok(Some(if is_negative { self.arena.negate(value)? } else { value }))
    }

    fn power_of_up(&mut self, close: &str) -> Result<u32> {
        self.rest = self.rest.trim_start();
        if !self.rest.trim_start_matches('0').starts_with(is_digit) {
            return Err(self.expected("a power from 1 up"));
        }
        let power = self.count(DEEPEST_BRACKETS as u32)?;
        if self.take(close) { Ok(power) } else { Err(self.expected(&quote(close))) }
    }

    /// `3`, `3/8`, `1 1/4` or `0.375`.
    fn number(&mut self) -> Result<Dyadic> {
        let start = self.rest;
        let (mut numerator, mut denominator) = self.decimal()?;
        let after_space = self.rest.trim_start_matches(' ');
        let is_mixed = after_space.starts_with(is_digit)
            && after_space.trim_start_matches(is_digit).starts_with('/');
        let mut whole = BigInt::zero();
        if is_mixed && denominator.is_one() {
            self.rest = after_space;
            whole = std::mem::replace(&mut numerator, self.decimal()?.0);
        }
        if self.take("/") {
            let (divisor, scale) = self.decimal()?;
            numerator *= scale;
            denominator *= divisor;
        }
        let typed = quote(start[..start.len() - self.rest.len()].trim());
        if denominator.is_zero() {
            return Err(Error::bad_input(format!("{typed} divides by zero; write it like 3/8")));
        }
        Dyadic::from_fraction(&(whole * &denominator + numerator), &denominator).ok_or_else(|| {
            Error::bad_input(format!(
                "{typed} is not a dyadic fraction, so no finite stalk or other finite game has that \
                 value: each edge adds at most one binary digit, and its digits never end; \
                 choose a denominator that is a power of 2"
            ))
        })
    }

    /// Digits with an optional point or power, as a numerator and a denominator.
    fn decimal(&mut self) -> Result<(BigInt, BigInt)> {
        self.rest = self.rest.trim_start();
        if !starts_with_number(self.rest) {
            return Err(self.expected("a number"));
        }
        let whole = self.take_while(is_digit);
        let fraction = match self.rest.strip_prefix('.') {
            Some(rest) => {
                self.rest = rest;
                self.take_while(is_digit)
            }
            None => "",
        };
        let digits: BigInt = [whole, fraction].concat().parse().unwrap_or_default();
        let decimal = (digits, BigInt::from(10).pow(fraction.len()));
        let Some(power) = self.rest.strip_prefix('^').filter(|rest| rest.starts_with(is_digit))
        else {
            return Ok(decimal);
        };
        // CGSuite prints 1+^3 as `1^3`.
        if !self.allows_powers || (whole, fraction) != ("2", "") {
            return Err(self
                .doubt("be a power or some ups; write the number out, or add the ups as in 2+^3"));
        }
        self.rest = power;
        Ok((BigInt::one() << self.count(LARGEST_POWER)?, BigInt::one()))
    }

    /// The digits after a sign such as `*`; 1 if there are none.
    fn count(&mut self, most: u32) -> Result<u32> {
        match self.take_while(is_digit) {
            "" => Ok(1),
            digits => digits.parse().ok().filter(|&count| count <= most).ok_or_else(|| {
                let digits = quote(digits);
                Error::bad_input(format!(
                    "{digits} passes the limit of {most}; write a smaller one"
                ))
            }),
        }
    }

    /// Skips white space, and then `sign` if it comes next.
    fn take(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !fits(c)).unwrap_or(self.rest.len()));
        taken
    }

    /// The error for what comes next, which may do either of two things.
    fn doubt(&self, readings: &str) -> Error {
        Error::bad_input(format!("{} may {readings}", quote(self.rest.trim())))
    }

    fn expected(&self, what: &str) -> Error {
        let place = match self.rest.trim() {
            "" => "the end".to_owned(),
            rest => quote(rest),
        };
        Error::bad_input(format!(
            "expected {what} at {place}; values look like -5/4, 0.375, *2, ^*, {{2|-1/2}} or BRRB"
        ))
    }
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

fn starts_with_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(is_digit)
}
