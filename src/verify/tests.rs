//! `verify` on tables whose checksums are right and whose content is not.

use std::path::Path;

use crate::bits::{Planes, VectorWidth, words_mut};
use crate::game::Tuned;
use crate::game::grid::Board;
use crate::game::{Game, Metric, Outcome, TableIndex};
use crate::games::dominoes::Dominoes;
use crate::kernels::subset::Kind;
use crate::store::{Folder, GameTable};
use crate::table::{Coder, Counts, Medium, STRIPE_SLOTS, Stripe, TableWriter};
use crate::{ErrorKind, Tablebase};

/// Writes the table again, with good checksums and digest, after `change` has seen each stripe.
fn forge(table: &GameTable<Dominoes>, counts: Counts, change: impl Fn(u64, &mut Planes)) {
    let (file, medium) = (table.codes.file(), Medium::memory());
    let mut writer =
        TableWriter::new(&medium, file.header().identity.clone(), &*table.index, &[]).unwrap();
    for number in 0..file.header().slots.div_ceil(STRIPE_SLOTS as u64) {
        let (mut values, mut bytes) = (table.codes.stripe(number).unwrap(), Vec::new());
        change(number, &mut values);
        Stripe::encode(
            &mut Coder::new(VectorWidth::widest()),
            &*table.index,
            number,
            &mut values,
            &mut bytes,
        )
        .unwrap();
        writer.push(Stripe { number, bytes: &bytes }).unwrap();
    }
    writer.finish(counts).unwrap();
    std::fs::remove_file(file.name()).unwrap();
    std::fs::write(file.name(), medium.into_bytes().unwrap()).unwrap();
}

fn generated(folder: &Path, metric: Metric) -> (Tablebase, GameTable<Dominoes>) {
    let (tables, game) = (
        Tablebase::new(folder).metric(metric),
        Dominoes::new(Kind::Cram, Board { rows: 3, columns: 4 }),
    );
    tables.generate(&game.spec()).unwrap();
    tables.verify(&game.spec()).unwrap();
    (tables, GameTable::open(&game, metric, &Folder::new(folder)).unwrap().unwrap())
}

#[test]
fn one_flipped_value_is_caught_and_named() {
    for (metric, plane) in [(Metric::Outcome, 0), (Metric::Nimber, 1), (Metric::Distance, 3)] {
        let folder = tempfile::tempdir().unwrap();
        let (tables, table) = generated(folder.path(), metric);
        // The start has no parents, so it is the only position that can be found wrong.
        let start = table.game.parse("start").unwrap();
        let slot = table.index.stored_slot(&start).unwrap().unwrap() as usize;
        forge(&table, table.codes.file().header().counts, |number, values| {
            let flip = u64::from(number as usize == slot / STRIPE_SLOTS) << (slot % 64);
            words_mut(values.plane_mut(plane))[slot % STRIPE_SLOTS / 64] ^= flip;
        });
        for result in [tables.verify("cram:3x4"), tables.verify_sample("cram:3x4", 50_000, 1)] {
            let error = result.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Damaged);
            assert!(error.to_string().contains("position ..../..../...."), "{error}");
        }
    }
}

#[test]
fn wrong_counts_are_caught() {
    let folder = tempfile::tempdir().unwrap();
    let (tables, table) = generated(folder.path(), Metric::Outcome);
    forge(&table, table.codes.file().header().counts + Outcome::Loss.counted(1), |_, _| ());
    assert!(tables.verify("cram:3x4").unwrap_err().to_string().contains("its header counts"));
}
