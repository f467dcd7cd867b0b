//! Bytes that no world wrote: damaged ones, and ones that are put together as the manual says.

use impel::{ErrorKind, Random, Snapshot, World, World2};
use xxhash_rust::xxh64::xxh64;

use super::worlds::everything;

const CHECKSUM: usize = 8;

fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(xxh64(&bytes, 0).to_le_bytes());
    bytes
}

fn unsealed<const D: usize>(world: &World<D>) -> Vec<u8> {
    let mut bytes = world.snapshot().unwrap();
    bytes.truncate(bytes.len() - CHECKSUM);
    bytes
}

fn text(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat()
}

fn chunk(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u64).to_le_bytes(), bytes].concat()
}

/// A table of one block, in which every byte is said to vary.
fn table(name: &str, columns: &[(&str, &[u64])], values: &[u8]) -> Vec<u8> {
    let mut cells = vec![columns.len() as u8];
    cells.extend(columns.iter().flat_map(|column| text(column.0)));
    for (_, words) in columns {
        cells.extend([0xff, 0]);
        cells
            .extend((0..8).flat_map(|byte| words.iter().map(move |word| word.to_le_bytes()[byte])));
    }
    let rows = columns[0].1.len() as u64;
    [text(name), rows.to_le_bytes().into(), chunk(&cells), chunk(values)].concat()
}

/// A value that leaves every key at its default.
const EMPTY_TABLE: &[u8] = &[6, 0, 0, 0, 0];

/// A 2D snapshot at step 9, of bodies 0 and 1 with these columns, and then of some more tables.
fn by_hand(columns: &[(&str, &[u64])], tables: &[Vec<u8>]) -> Vec<u8> {
    let header = [&b"\x89IMPEL\r\n\x01\x02"[..], &chunk(&[])].concat();
    let world = table("world", &[("step", &[9]), ("next_body", &[2])], EMPTY_TABLE);
    let bodies = table("bodies", &[&[("id", &[0, 0][..])], columns].concat(), EMPTY_TABLE);
    sealed([header, world, bodies, tables.concat()].concat())
}

fn bits(numbers: [f32; 2]) -> [u64; 2] {
    numbers.map(|number| number.to_bits().into())
}

fn names(stem: &str, bodies: &[u64], numbers: &[u64], counts: &[u64]) -> Vec<u8> {
    let columns = [("body", bodies), ("number", numbers), ("count", counts)];
    table("names", &columns, &[vec![4], text(stem)].concat())
}

#[test]
fn what_a_snapshot_lacks_is_at_its_default() {
    let bytes = by_hand(&[("position.y", &bits([3.0, 4.5]))], &[names("b", &[0], &[6], &[2])]);
    let world = World2::from_snapshot(&bytes).unwrap();
    let body = world.body("b/6").unwrap();
    assert_eq!((world.steps(), world.rate(), world.body_count()), (9, 60.0, 2));
    assert_eq!((body.id().number(), body.position(), body.mass()), (1, [0.0, 4.5].into(), 1.0));
}

#[test]
fn impossible_contents_are_refused_by_name() {
    let refusal = |columns: &[(&str, &[u64])], tables: &[Vec<u8>]| {
        World2::from_snapshot(&by_hand(columns, tables)).unwrap_err().headline()
    };
    let spring = [("a", &[1][..]), ("b", &[8]), ("stiffness", &[1])];
    let group = table("groups", &[("value", &[0])], &[vec![4], text("b")].concat());
    let deep = [[5, 1, 0, 0, 0].repeat(100_000), vec![0]].concat();
    for (found, expected) in [
        (refusal(&[("mass", &bits([1.0, -1.0]))], &[]), "bodies[1].mass: must be at least"),
        (refusal(&[("velocity.x", &bits([f32::NAN; 2]))], &[]), "bodies[0].velocity[0]: must be"),
        (refusal(&[("last_step", &[0, 5])], &[]), "bodies[1]: this snapshot is damaged"),
        (refusal(&[("value", &[0, 1])], &[]), "bodies[1]: this snapshot is damaged"),
        (refusal(&[], &[table("springs", &spring, EMPTY_TABLE)]), "springs.values[0]: `stiffness`"),
        (refusal(&[], &[table("bends", &[("c", &[7])], &[])]), "bends[0].c: body 7 is not in"),
        (refusal(&[], &[names("b", &[0], &[1], &[3])]), "names[0]: this snapshot is damaged"),
        (refusal(&[], &[names("b", &[0, 1], &[4, 4], &[1, 1])]), "names[1]: this snapshot is"),
        (refusal(&[], &[names("b/1", &[0], &[0], &[1])]), "names[0]: this snapshot is damaged"),
        (refusal(&[], &[names("b", &[0], &[0], &[1]), group]), "this snapshot is damaged: a body"),
        (refusal(&[], &[table("walls", &[("id", &[0])], &deep)]), "walls.values[0]: this snapshot"),
    ] {
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn what_a_later_release_may_write_is_refused_as_that() {
    for (bytes, name) in [
        (by_hand(&[("charge", &[1, 2])], &[]), "column called \"charge\""),
        (by_hand(&[], &[table("fluids", &[("id", &[0])], &[])]), "table called \"fluids\""),
    ] {
        let error = World2::from_snapshot(&bytes).unwrap_err();
        assert!(error.kind() == ErrorKind::UnknownKey && error.message().contains(name), "{error}");
    }
    let mut bytes = unsealed(&World2::new());
    bytes[8] = 2;
    let error = Snapshot::open(&sealed(bytes)).unwrap_err();
    assert_eq!(error.message(), "this snapshot is in format 2, and this impel reads up to 1");
}

#[test]
fn any_cut_or_flipped_bit_is_noticed() {
    let mut bytes = everything::<2>().snapshot_with(b"attached").unwrap();
    for at in 0..bytes.len() {
        assert!(Snapshot::open(&bytes[..at]).is_err(), "cut at {at}");
        bytes[at] ^= 1 << (at % 8);
        assert!(Snapshot::open(&bytes).is_err(), "flipped at {at}");
        bytes[at] ^= 1 << (at % 8);
    }
    assert!(Snapshot::open(&[bytes, vec![0]].concat()).is_err());
}

#[test]
fn a_few_bytes_cannot_ask_for_many_bodies() {
    let mut bodies = table("bodies", &[("id", &[0])], EMPTY_TABLE);
    bodies[text("bodies").len()..][..8].copy_from_slice(&9_000_000_u64.to_le_bytes());
    let error = Snapshot::open(&sealed([unsealed(&World2::new()), bodies].concat())).unwrap_err();
    assert_eq!(error.message(), "this snapshot is damaged: a table has more rows than cells");

    let long_name = [vec![4], text(&"n".repeat(100_000))].concat();
    let copies = table("groups", &[("value", &[0; 200])], &long_name);
    let error = World2::from_snapshot(&by_hand(&[], &[copies])).unwrap_err();
    assert!(error.message().ends_with("missing or too large"), "{error}");
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    let mut below = |count: usize| random.bits() as usize % count;
    let at = below(bytes.len());
    match below(8) {
        0..4 => bytes[at] ^= 1 << below(8),
        4 | 5 => bytes[at] = [0, 1, 0x7f, 0x80, 0xff][below(5)],
        6 => bytes[at..].iter_mut().take(below(9)).for_each(|byte| *byte = 0xff),
        _ => drop(bytes.remove(at)),
    }
}

/// Returns how many of the mutants were sound worlds.
fn try_mutants<const D: usize>(count: usize) -> usize {
    let whole = unsealed(&everything::<D>());
    let mut random = Random::new(D as u64);
    let mut loads = |turn: &usize| {
        let mut bytes = whole.clone();
        (0..=turn % 3).for_each(|_| mutate(&mut bytes, &mut random));
        let bytes = sealed(bytes);
        let mut loaded = None;
        let memory =
            allocation_counter::measure(|| loaded = World::<D>::from_snapshot(&bytes).ok());
        assert!(memory.bytes_max < 1 << 20, "mutant {turn} took {memory:?}");
        let Some(mut world) = loaded else { return false };
        let mut copy = World::<D>::from_snapshot(&world.snapshot().unwrap()).unwrap();
        assert_eq!((copy.step(), copy.hash()), (world.step(), world.hash()), "mutant {turn}");
        true
    };
    (0..count).filter(|turn| loads(turn)).count()
}

#[test]
fn a_mutant_with_a_right_checksum_is_refused_or_is_a_sound_world() {
    for sound in [try_mutants::<2>(2000), try_mutants::<3>(2000)] {
        assert!((50..1500).contains(&sound), "{sound} of 2000 were sound");
    }
}
