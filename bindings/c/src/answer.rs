//! A position's value with all its moves, in memory that C can read.

use std::ffi::c_char;

use tablebase::Prober;

use crate::arguments::{Text, required};
use crate::probe::Value;
use crate::status::{Message, Out, Status, guarded};

/// `tablebase_move`.
#[repr(C)]
struct Move {
    name: *const c_char,
    position: *const c_char,
    value: Value,
    keeps_turn: bool,
}

/// `tablebase_answer`, followed by the owners of what it points to.
#[repr(C)]
struct Answer {
    position: *const c_char,
    value: Value,
    moves: *const Move,
    move_count: usize,
    json: *const c_char,
    owned_moves: Vec<Move>,
    owned_texts: Vec<String>,
}

impl Answer {
    fn new(answer: tablebase::Answer) -> Self {
        let (value, mut owned_texts) = (Value::new(answer.value()), Vec::new());
        // A string's bytes stay where they are when the string is moved.
        let mut keep = |text: String| {
            owned_texts.push(text + "\0");
            owned_texts[owned_texts.len() - 1].as_ptr().cast()
        };
        let json = keep(serde_json::to_string(&answer).expect("an answer is valid JSON"));
        let as_move = |step: tablebase::Move| Move {
            value: Value::new(step.value()),
            name: keep(step.name),
            position: keep(step.position),
            keeps_turn: step.keeps_turn,
        };
        let owned_moves: Vec<_> = answer.moves.into_iter().map(as_move).collect();
        Self {
            position: keep(answer.position),
            value,
            moves: owned_moves.as_ptr(),
            move_count: owned_moves.len(),
            json,
            owned_moves,
            owned_texts,
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn tablebase_ask(
    prober: Option<&Prober>,
    position: Text,
    answer: Out<Option<Box<Answer>>>,
    error: Out<Message>,
) -> Status {
    guarded(error, || {
        let answer = required(answer, "answer")?.write(None);
        let found = required(prober, "prober")?.probe(position.read("position")?)?;
        *answer = Some(Box::new(Answer::new(found)));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tablebase_free_answer(answer: Option<Box<Answer>>) {
    drop(answer);
}
