use impel_sound::Scale;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// 12 log2(3/2).
const FIFTH: f64 = 7.019_550_008_653_874;

#[test]
fn degrees_climb_through_the_octaves() {
    let scale = Scale::tempered(&[0, 2, 4, 7, 9]);
    let pitches: Vec<f64> = (0..8).map(|degree| scale.semitones(degree)).collect();
    assert_eq!((scale.notes(), pitches), (5, vec![0.0, 2.0, 4.0, 7.0, 9.0, 12.0, 14.0, 16.0]));
}

#[test]
fn a_scale_repeats_at_its_last_pitch_even_if_that_is_no_octave() {
    let scale = Scale::from_scala("twelfths\n2\n3/2\n3/1\n").unwrap();
    assert!((scale.semitones(3) - (12.0 + 2.0 * FIFTH)).abs() < 1e-9);
}

#[test]
fn layouts_as_people_write_them_read_alike() {
    for text in [
        "! a.scl\n!\nA fifth\n 2\n!\n 3/2\n 2/1\n",
        "! a.scl\r\n\r\n2\r\n3/2\r\n2\r\n\u{1a}",
        "! a.scl\rold Mac\r2\r3/2\r2/1",
        "\u{feff}! a.scl\nmarked\n2\n3/2\n2/1",
        "\n\n! a.scl\n\nspaced out\n\n2\n\n3/2\n\n2/1\n\n",
        "! no description\n2\n3/2\n2/1",
        "1958\n2\n3/2\n2/1",
        "2 notes, as a description\n2 ! notes\n  ! indented\n\t3/2\t\n2/1",
        "prose after\n2 notes\n3/2\n2/1\n\n1523, after Aaron\n",
    ] {
        let scale = Scale::from_scala(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!((scale.notes(), scale.semitones(2)), (2, 12.0), "{text:?}");
        assert!((scale.semitones(1) - FIFTH).abs() < 1e-9, "{text:?}");
    }
}

#[test]
fn pitches_as_people_write_them() {
    for (line, semitones) in [
        ("3/2 ! 1.5", FIFTH),
        ("3 / 2", FIFTH),
        ("3/2   G", FIFTH),
        ("3/2, pure", FIFTH),
        ("300000000000000000000/200000000000000000000", FIFTH),
        ("10/20", -12.0),
        ("4", 24.0),
        ("2 C", 12.0),
        ("408.", 4.08),
        ("408.0 E\\", 4.08),
        ("386.3 / just third", 3.863),
        ("-5.0", -0.05),
        ("−5.0", -0.05),
        ("+.5", 0.005),
        ("701,955", 7.01955),
        ("1,200.0", 12.0),
        ("1.200,0", 12.0),
        ("7.02e2", 7.02),
        ("700 cents", 7.0),
        ("700c", 7.0),
        ("7\\24", 3.5),
    ] {
        let scale = Scale::from_scala(&format!("one\n1\n{line}\n"));
        let got = scale.unwrap_or_else(|error| panic!("{line}: {error}")).semitones(1);
        assert!((got - semitones).abs() < 1e-9, "{line}: {got}");
    }
}

#[test]
fn an_error_names_the_line_and_cause() {
    for (text, line, cause) in [
        ("", 1, "no note count"),
        ("! a.scl\nonly words\n", 2, "number of notes should follow"),
        ("a\nseven\n", 2, "expected the number of notes, found `seven`"),
        ("a\n0\n", 2, "no notes"),
        ("a\n99999999999999999999999\n", 2, "at most 100000"),
        ("a\n3\n3/2\n2/1\n", 2, "says 3 notes, but the file lists 2"),
        ("a\n1\n3/2\n2/1\n", 2, "says 1 notes, but the file lists 2"),
        ("a\r\n!\r\n2\r\nfifth\r\n2/1", 4, "`fifth` is not a pitch"),
        ("a\n1\n3/0", 3, "above zero"),
        ("a\n1\n-3/2", 3, "above zero"),
        ("a\n1\n0", 3, "above zero"),
        ("a\n1\n3/", 3, "not a pitch"),
        ("a\n1\n3:2", 3, "not a pitch"),
        ("a\n1\n7O0.0", 3, "not a pitch"),
        ("a\n1\n3/2/1", 3, "one slash"),
        ("a\n1\n1.5/1", 3, "whole numbers"),
        ("a\n1\n1200", 3, "write 1200.0 for cents"),
        ("a\n1\n1,200", 3, "could be 1200.0 or 1.200"),
        ("a\n1\n1.0e999", 3, "20 octaves"),
        ("a\n1\n0\\0", 3, "20 octaves"),
    ] {
        let error = Scale::from_scala(text).expect_err(text);
        assert!(error.line == line && error.cause.contains(cause), "{text:?}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_pitch_line_is_finite_or_an_error(line in prop::collection::vec(
        prop::sample::select(&['0', '1', '9', '.', ',', '/', '\\', '-', '−', 'e', 'c', ' ', '!', 'é'][..]),
        0..9,
    )) {
        let line: String = line.into_iter().collect();
        match Scale::from_scala(&format!("a\n1\n{line}")) {
            Ok(scale) => prop_assert!(scale.semitones(1).is_finite()),
            Err(error) => prop_assert!(error.line == 2 || error.line == 3),
        }
    }
}
