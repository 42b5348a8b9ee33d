//! The table file as a whole: what is written is read back, and damage never passes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::bits::{Planes, Vector, VectorWidth};
use crate::error::{ErrorKind, Result};
use crate::metric::Counts;

/// Stores the slots whose bits are set in `stored`, repeated every 64 slots.
struct Repeating {
    slots: u64,
    block_slots: usize,
    stored: u64,
    format: u32,
    is_joined: bool,
}

impl Layout for Repeating {
    fn slots(&self) -> u64 {
        self.slots
    }

    fn block_slots(&self) -> usize {
        self.block_slots
    }

    fn storage(&self) -> Storage {
        let (format, is_joined) = (self.format, self.is_joined);
        Storage { format, zstd_level: 4 * format as i32 - 3, is_joined, ..Storage::QUICKEST }
    }

    fn has_unstored_slots(&self) -> bool {
        self.stored != !0
    }

    fn mark_stored(&self, _: VectorWidth, _: u64, mask: &mut [Vector]) -> Result<()> {
        mask.fill(Vector([self.stored; 8]));
        Ok(())
    }
}

fn layout(values: &[u64], block_slots: usize, stored: u64) -> Arc<Repeating> {
    Arc::new(Repeating {
        slots: values.len() as u64,
        block_slots,
        stored,
        format: 1,
        is_joined: false,
    })
}

fn write(values: &[u64], layout: &Repeating, section: &[u8], width: VectorWidth) -> Vec<u8> {
    let identity = Identity {
        game: "test".into(),
        metric: "any".into(),
        index_version: 1,
        ..Identity::default()
    };
    let medium = Medium::memory();
    let mut writer =
        TableWriter::new(&medium, identity, layout, &[SectionBytes::Slice(section)]).unwrap();
    for (number, values) in (0..).zip(values.chunks(STRIPE_SLOTS)) {
        let (mut planes, mut bytes) = (Planes::new(STRIPE_SLOTS), Vec::new());
        planes.insert_run(0, values.iter().copied());
        Stripe::encode(&mut Coder::new(width), layout, number, &mut planes, &mut bytes).unwrap();
        writer.push(Stripe { number, bytes: &bytes }).unwrap();
    }
    writer.finish(Counts::default()).unwrap();
    medium.into_bytes().unwrap()
}

fn read(bytes: Vec<u8>, layout: Arc<Repeating>) -> Result<(Vec<u64>, Vec<u8>)> {
    let file = TableFile::new(Box::new(bytes), "the test table".into())?;
    let section = Section::open(&file, 0)?;
    let table = Table::new(file, layout.clone())?;
    let values = (0..layout.slots).map(|slot| table.get(slot)).collect::<Result<_>>()?;
    Ok((values, section.read(0, section.length())?))
}

/// Values in stretches of every density, some repeating, so that each coding has its turn.
fn varied_values(seed: u64, length: usize, width: u32) -> Vec<u64> {
    let (mut random, mut values) = (fastrand::Rng::with_seed(seed), Vec::new());
    while values.len() < length {
        let (background, odds) = ([0, !0][random.usize(..2)], 1 << random.u32(..14));
        let period: Vec<u64> = (0..random.choice([24, 5000]).unwrap())
            .map(|_| if random.u32(..odds) == 0 { random.u64(..) } else { background } >> (64 - width))
            .collect();
        values.extend(period.iter().cycle().take(5000));
    }
    values.truncate(length);
    values
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_value_comes_back_from_the_same_bytes_at_every_width(
        seed: u64,
        length in prop_oneof![1..30_000usize, 131_000..140_000usize],
        width in prop_oneof![1..3u32, 1..=64u32],
        block_bits in 9..=17usize,
        stored in prop_oneof![Just(!0), any::<u64>()],
        format in 1..=2u32,
    ) {
        let values = varied_values(seed, length, width);
        let layout = Arc::new(Repeating { format, ..*layout(&values, 1 << block_bits, stored) });
        let bytes = write(&values, &layout, &[], VectorWidth::widest());
        for width in VectorWidth::available() {
            prop_assert!(write(&values, &layout, &[], width) == bytes);
        }
        let kept = |(slot, value): (usize, &u64)| value * (stored >> (slot % 64) & 1);
        let expected: Vec<u64> = values.iter().enumerate().map(kept).collect();
        prop_assert!(read(bytes, layout).unwrap().0 == expected);
    }

    #[test]
    fn a_mangled_block_decodes_or_is_refused_without_a_panic(seed: u64, at: usize, byte: u8) {
        let values = varied_values(seed, 4096, 3);
        let (layout, mut planes, mut coded) = (layout(&values, 4096, !0), Planes::new(4096), vec![]);
        planes.insert_run(0, values.iter().copied());
        let mut coder = Coder::new(VectorWidth::widest());
        coder.encode(&*layout, 0..4096, &mut planes, 0, &mut coded).unwrap();
        prop_assume!(coded.len() > 1);
        let at = at % coded.len().min(12);
        let mut decode = |coded: &[u8]| coder.decode(&*layout, 0..4096, coded, &mut Planes::new(4096), 0);
        prop_assert!(!decode(&coded[..coded.len() - 1]).unwrap());
        coded[at] = byte;
        prop_assert!(decode(&coded).is_ok());
    }
}

#[test]
fn the_digest_follows_the_values_and_not_the_blocks() {
    let digest = |values: &[u64], block_slots| {
        let bytes = write(values, &layout(values, block_slots, !0), &[], VectorWidth::widest());
        TableFile::new(Box::new(bytes), String::new()).unwrap().header().values_digest.clone()
    };
    let mut values = varied_values(5, 140_000, 3);
    let before = digest(&values, 512);
    assert_eq!(before, digest(&values, STRIPE_SLOTS));
    values[139_999] ^= 4;
    assert_ne!(before, digest(&values, 512));
}

#[test]
fn every_flipped_byte_and_every_cut_is_caught() {
    let values = varied_values(6, 1500, 2);
    let layout = layout(&values, 512, !0);
    let bytes = write(&values, &layout, b"section", VectorWidth::widest());
    assert_eq!(read(bytes.clone(), layout.clone()).unwrap(), (values, b"section".to_vec()));
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [flipped, bytes[..at].to_vec()] {
            let error = read(damaged, layout.clone()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Damaged, "byte {at}");
            assert!(error.to_string().contains("the test table"));
        }
    }
}

#[test]
fn a_probe_reads_the_header_one_page_and_one_block() {
    struct Counted(Vec<u8>, Arc<AtomicUsize>);
    impl ReadAt for Counted {
        fn length(&self) -> u64 {
            self.0.length()
        }

        fn read_at(&self, offset: u64, length: usize) -> Result<std::borrow::Cow<'_, [u8]>> {
            self.1.fetch_add(length, Relaxed);
            self.0.read_at(offset, length)
        }
    }
    fn shared_between_threads(_: &(impl Send + Sync)) {}

    let values = varied_values(7, 500_000, 1);
    let (layout, bytes_read) = (layout(&values, 4096, !0), Arc::new(AtomicUsize::new(0)));
    let source = Counted(write(&values, &layout, &[], VectorWidth::widest()), bytes_read.clone());
    let table =
        Table::new(TableFile::new(Box::new(source), String::new()).unwrap(), layout).unwrap();
    shared_between_threads(&table);
    assert_eq!(table.get(400_000).unwrap(), values[400_000]);
    assert!(bytes_read.swap(0, Relaxed) <= 1024 + 256 + 512 + 10);
    assert_eq!(table.get(400_001).unwrap(), values[400_001]);
    assert_eq!(bytes_read.load(Relaxed), 0);
}

#[test]
fn stored_keys_are_ranked_across_pages() {
    let sorted: Vec<u64> = (0..1000).map(|rank| rank * 3).collect();
    let content = bytemuck::cast_slice(&sorted);
    let bytes = write(&[0], &layout(&[0], 512, !0), content, VectorWidth::widest());
    let file = TableFile::new(Box::new(bytes), String::new()).unwrap();
    let keys = Keys::from_section(Section::open(&file, 0).unwrap());
    for key in 0..3005 {
        assert_eq!(keys.rank(key).unwrap(), (key % 3 == 0 && key < 3000).then_some(key / 3));
    }
    assert_eq!(keys.key(999).unwrap(), 2997);
    assert!(keys.key(1000).is_err());
}

#[test]
fn a_table_gives_no_value_from_a_file_copied_over_it() {
    // The two differ in their values alone, so the blocks of each pass the other's checksums.
    let [old, new] = [1, 2].map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..4096).map(|_| random.u64(..256)).collect::<Vec<_>>()
    });
    let (layout, folder) = (layout(&old, 1024, !0), tempfile::tempdir().unwrap());
    let [old_bytes, new_bytes] =
        [&old, &new].map(|it| write(it, &layout, b"", VectorWidth::widest()));
    let path = folder.path().join("table");
    for (access, is_scanned) in
        [(Access::Read, false), (Access::Read, true), (Access::Mapped, false)]
    {
        std::fs::write(&path, &old_bytes).unwrap();
        let file = TableFile::open(&path, access).unwrap().unwrap();
        let table = Table::new(file.clone(), layout.clone()).unwrap();
        if is_scanned {
            file.expect_scan();
        }
        assert_eq!(table.get(0).unwrap(), old[0]);
        // Nothing can save a map whose file is cut short.
        let lengths = [new_bytes.len() as u64, new_bytes.len() as u64 / 2, 0];
        for &length in &lengths[..if matches!(access, Access::Mapped) { 1 } else { 3 }] {
            let mut writer = std::fs::File::options().write(true).open(&path).unwrap();
            std::io::Write::write_all(&mut writer, &new_bytes).unwrap();
            if length < new_bytes.len() as u64 {
                writer.set_len(length).unwrap();
            }
            let error = table.get(4000).unwrap_err();
            assert!(error.to_string().contains("overwritten or cut short"), "{error}");
        }
        let mut writer = std::fs::File::options().write(true).open(&path).unwrap();
        std::io::Write::write_all(&mut writer, &old_bytes).unwrap();
        assert!((0..4096).all(|slot| table.get(slot).unwrap() == old[slot as usize]));
    }
}

#[test]
fn a_joined_table_has_the_same_values_and_digest_in_less_room() {
    let mut random = fastrand::Rng::with_seed(8);
    let pattern =
        Vec::from_iter((0..STRIPE_SLOTS).map(|_| u64::from(random.u8(..).saturating_sub(252))));
    let mut values =
        [&pattern[..], &vec![0; STRIPE_SLOTS], &pattern, &pattern, &pattern[..999]].concat();
    values[2 * STRIPE_SLOTS + 5] ^= 2;
    let apart = layout(&values, STRIPE_SLOTS, !0);
    let joined = Arc::new(Repeating { format: 2, is_joined: true, ..*apart });
    let [long, short] =
        [&apart, &joined].map(|it| write(&values, it, b"kept", VectorWidth::widest()));
    assert!(3 * short.len() < 2 * long.len());
    assert_eq!(read(short.clone(), joined.clone()).unwrap(), (values, b"kept".to_vec()));
    let [long, short] =
        [long, short].map(|it| TableFile::new(Box::new(it), "test".into()).unwrap());
    assert_eq!(long.header().values_digest, short.header().values_digest);
    let [long, short] =
        [(long, apart), (short, joined)].map(|(file, it)| Table::new(file, it).unwrap());
    let slots = 64..4 * STRIPE_SLOTS as u64 + 64;
    assert_eq!(long.planes(slots.clone()).unwrap(), short.planes(slots).unwrap());
    assert_eq!(long.stripe(2).unwrap().plane(1), short.stripe(2).unwrap().plane(1));
}
